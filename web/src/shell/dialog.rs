//! The page's one modal dialog, which holds whatever `App::dialog` names.

use leptos::html;
use leptos::prelude::*;

use super::keyboard::Shortcuts;
use super::share::Share;
use crate::app::{App, Dialog};
use crate::browser::dom;

#[component]
pub fn Modal() -> impl IntoView {
    let app = App::get();
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (element.get(), app.dialog.get()) {
        (Some(element), Some(_)) => _ = element.show_modal(),
        (Some(element), None) => element.close(),
        (None, _) => {}
    });
    // The event comes late, so another dialog may have opened since.
    let on_close = move |_| {
        if !dom::is_dialog_open() {
            app.dialog.set(None);
        }
    };
    let close = move |_| app.dialog.set(None);
    view! {
        <dialog node_ref=element aria-labelledby="dialog-title" on:close=on_close>
            <button class="button close" on:click=close>
                "Close"
            </button>
            {move || app.dialog.get().map(content)}
        </dialog>
    }
}

fn content(dialog: Dialog) -> AnyView {
    match dialog {
        Dialog::Share => view! { <Share /> }.into_any(),
        Dialog::Keys => view! { <Shortcuts /> }.into_any(),
    }
}

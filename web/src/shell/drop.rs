//! Opens what is dropped or pasted anywhere on the page.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::DataTransfer;

use crate::app::App;
use crate::browser::dom;
use crate::{intake, opening};

/// Covers the page while something is dragged over it.
#[component]
pub fn DropVeil() -> impl IntoView {
    let app = App::get();
    // A drag enters the next element before it leaves the last, so it is over the page while this is above zero.
    let entered = RwSignal::new(0u32);
    window_event_listener(ev::dragenter, move |_| entered.set(entered.get_untracked() + 1));
    window_event_listener(ev::dragleave, move |_| {
        entered.set(entered.get_untracked().saturating_sub(1))
    });
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        entered.set(0);
        open(app, event.data_transfer());
    });
    window_event_listener(ev::paste, move |event| {
        if !dom::is_typing() {
            open(app, event.clipboard_data());
        }
    });
    view! {
        <div class="drop-veil" hidden=move || entered.get() == 0>
            "Drop to open"
        </div>
    }
}

fn open(app: App, transfer: Option<DataTransfer>) {
    let Some(transfer) = transfer else { return };
    let files = intake::dropped(&transfer);
    spawn_local(async move { opening::choose(app, files.await).await });
}

//! The bar at the top of the page.

use leptos::prelude::*;

use crate::app::{App, Dialog};
use crate::widgets::{Pick, PickButton, Pickers};

#[component]
pub fn TopBar(pickers: Pickers) -> impl IntoView {
    let app = App::get();
    let is_open = Memo::new(move |_| app.summary.with(Option::is_some));
    let review_buttons = move || is_open.get().then(|| view! { <ReviewButtons /> });
    let show_keys = move |_| app.dialog.set(Some(Dialog::Keys));
    view! {
        <header class="bar">
            <a class="brand" href="./">
                "tfcause"
            </a>
            {pickers.inputs()}
            {review_buttons}
            <button class="button keys" aria-label="Keyboard shortcuts" on:click=show_keys>
                "?"
            </button>
        </header>
    }
}

#[component]
fn ReviewButtons() -> impl IntoView {
    let app = App::get();
    let share = move |_| app.dialog.set(Some(Dialog::Share));
    view! {
        <PickButton pick=Pick::Files label="Open or add files" />
        <button class="button primary" on:click=share>
            "Share"
        </button>
    }
}

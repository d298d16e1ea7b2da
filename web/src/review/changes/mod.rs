//! The Changes tab: a list to search, and beside it the chosen change.

mod detail;
mod filters;
mod lifecycle;
mod row;
mod rows;
mod scroll;
mod search;
mod trail;

use leptos::prelude::*;

use self::detail::DetailPane;
use self::filters::Filters;
use self::rows::RowList;
use self::search::SearchBox;
pub use self::search::{focus_search, leave_search};
use crate::app::App;

#[component]
pub fn Changes() -> impl IntoView {
    let app = App::get();
    let filter = Memo::new(move |_| app.navigator.route().filter());
    let chosen = Memo::new(move |_| app.navigator.route().item);
    let detail = move || match chosen.get() {
        Some(id) => view! { <DetailPane id /> }.into_any(),
        None => view! { <p class="empty">"Choose a row, or press " <kbd>"j"</kbd> "."</p> }.into_any(),
    };
    view! {
        <div class="changes" class:has-item=move || chosen.get().is_some()>
            <section class="list" aria-label="Changes">
                <div class="tools">
                    <SearchBox filter />
                    <Filters filter />
                </div>
                <RowList filter chosen />
            </section>
            <section class="detail" aria-label="Detail" tabindex="0">
                {detail}
            </section>
        </div>
    }
}

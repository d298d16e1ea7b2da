//! A list that asks the worker for one more page each time the reader wants it.

use leptos::prelude::*;
use serde::de::DeserializeOwned;

use crate::report::{Page, Request, Window, number};
use crate::watch::watch;

/// `draw` is given each item's position and the item, and returns an `<li>`.
pub fn paged<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    class: &'static str,
    page_size: usize,
    request: impl Fn(Window) -> Request + Copy + Send + Sync + 'static,
    draw: impl Fn(usize, T) -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView {
    let total = RwSignal::new(0);
    let draw_page = move |from: usize| {
        let answer = watch::<Page<T>>(move || request(Window { from, count: page_size }));
        let items = move || {
            let page = answer.get()?;
            total.set(page.total);
            let numbered = (from..).zip(page.items);
            Some(numbered.map(|(at, item)| draw(at, item)).collect_view())
        };
        items.into_any()
    };
    view! { <Pages class page_size total draw_page=Callback::new(draw_page) /> }.into_any()
}

/// The part that does not depend on the type of the items, and so is compiled once.
#[component]
fn Pages(
    class: &'static str,
    page_size: usize,
    total: RwSignal<usize>,
    /// Is given the position of the page's first item.
    draw_page: Callback<usize, AnyView>,
) -> impl IntoView {
    let shown = RwSignal::new(page_size);
    let starts = move || (0..shown.get()).step_by(page_size);
    let left = move || total.get().saturating_sub(shown.get());
    let show_more = move |_| shown.update(|shown| *shown += page_size);
    view! {
        <ul class=class>
            <For each=starts key=|from| *from children=move |from| draw_page.run(from) />
        </ul>
        <button class="button more" hidden=move || left() == 0 on:click=show_more>
            {move || format!("Show more ({} left)", number(left()))}
        </button>
    }
}

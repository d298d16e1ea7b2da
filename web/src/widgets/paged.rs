//! A list that asks the worker for one more page each time the reader wants it.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use tfcause_core::internal::dashboard::{Page, Request, Window};
use tfcause_core::internal::text::number;

use crate::app::App;

/// `draw` is given each item and its position, and returns an `<li>`.
pub fn paged<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    class: &'static str,
    size: usize,
    request: impl Fn(Window) -> Request + Copy + Send + Sync + 'static,
    draw: impl Fn(usize, T) -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView {
    let (app, total) = (App::get(), RwSignal::new(0));
    let page = move |from: usize| {
        let answer = app.watch::<Page<T>>(move || request(Window { from, count: size }));
        let items = move |page: Page<T>| {
            total.set(page.total);
            page.items
                .into_iter()
                .zip(from..)
                .map(|(item, at)| draw(at, item))
                .collect::<Vec<_>>()
        };
        (move || answer.get().map(items)).into_any()
    };
    frame(class, size, total, Callback::new(page))
}

/// The part that does not depend on the type of the items, and so is compiled once.
fn frame(class: &'static str, size: usize, total: RwSignal<usize>, page: Callback<usize, AnyView>) -> AnyView {
    let shown = RwSignal::new(size);
    let left = move || total.get().saturating_sub(shown.get());
    view! {
        <ul class=class>
            <For each=move || (0..shown.get()).step_by(size) key=|from| *from children=move |from| page.run(from) />
        </ul>
        <button class="button more" hidden=move || left() == 0 on:click=move |_| shown.update(|shown| *shown += size)>
            {move || format!("Show more ({} left)", number(left()))}
        </button>
    }
    .into_any()
}

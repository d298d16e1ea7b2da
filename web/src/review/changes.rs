//! The list of changes. Only the rows in view exist in the page.

use leptos::html;
use leptos::prelude::*;
use tfcause_core::internal::dashboard::{Filter, ItemId, Page, Request, Row, Window};
use tfcause_core::internal::text::number;
use wasm_bindgen::JsCast;

use super::detail::DetailPane;
use crate::app::App;
use crate::route::{Route, Tab};
use crate::widgets;

/// Pixels; the same as `.row` in the styles.
const ROW: usize = 34;
/// Rows drawn above and below those in view.
const SPARE: usize = 12;
/// Browsers cap an element near 15 million pixels. A longer list scrolls by more than a pixel per pixel.
const TALLEST: usize = 14_000_000;

pub fn changes_filter(route: &Route, search: String) -> Filter {
    Filter {
        search,
        action: route.action.clone(),
        plan: route.plan,
        cause: route.cause,
        node: route.node,
    }
}

pub fn focus_search(app: App) {
    if app.route.with_untracked(|route| route.tab != Some(Tab::Changes)) {
        app.go(Route::to(Tab::Changes));
    }
    let focus = || {
        drop(
            document()
                .get_element_by_id("search")
                .map(|input| input.unchecked_into::<web_sys::HtmlElement>().focus()),
        )
    };
    // The box may be about to be drawn; a task runs after that, and before the next key.
    focus();
    leptos::task::spawn_local(async move {
        leptos::task::tick().await;
        focus();
    });
}

#[component]
pub fn Changes() -> impl IntoView {
    let app = App::get();
    let filter = Memo::new(move |_| app.route.with(|route| changes_filter(route, app.search.get())));
    let item = Memo::new(move |_| app.route.with(|route| route.item));
    let narrowed = move || {
        filter.with(|it| {
            it.cause
                .map(|_| "One cause")
                .or(it.plan.map(|_| "One plan"))
                .or(it.action.as_ref().map(|_| "One action"))
        })
    };
    view! {
        <div class="changes" class:has-item=move || item.get().is_some()>
            <section class="list" aria-label="Changes">
                <div class="tools">
                    <input
                        id="search"
                        type="search"
                        placeholder="Search addresses and values  ( / )"
                        aria-label="Search addresses and values"
                        autocomplete="off"
                        spellcheck="false"
                        prop:value=app.search
                        on:input=move |event| app.search.set(event_target_value(&event))
                    />
                    {move || narrowed().map(|what| view! {
                        <button class="button" on:click=move |_| app.go(Route { item: item.get(), ..Route::to(Tab::Changes) })>{what}" · show all"</button>
                    })}
                </div>
                <Rows filter item />
            </section>
            <section class="detail" aria-label="Detail" tabindex="0">
                {move || match item.get() {
                    Some(id) => view! { <DetailPane id /> }.into_any(),
                    None => view! { <p class="empty">"Choose a row, or press "<kbd>"j"</kbd>"."</p> }.into_any(),
                }}
            </section>
        </div>
    }
}

#[component]
fn Rows(filter: Memo<Filter>, item: Memo<Option<ItemId>>) -> impl IntoView {
    let app = App::get();
    let (scroller, top, total) = (
        NodeRef::<html::Div>::new(),
        RwSignal::new(0usize),
        RwSignal::new(0usize),
    );
    let in_view = window()
        .screen()
        .and_then(|screen| screen.height())
        .map_or(1200, |height| height.max(1200)) as usize
        / ROW;
    let stretch = move || ((total.get() * ROW) as f64 / TALLEST as f64).max(1.0);
    let first = Memo::new(move |_| ((top.get() as f64 * stretch()) as usize / ROW / SPARE).saturating_sub(1) * SPARE);
    let page = app.watch::<Page<Row>>(move || {
        Request::Rows(
            filter.get(),
            Window {
                from: first.get(),
                count: in_view + 3 * SPARE,
            },
        )
    });
    Effect::new(move || page.with(|page| page.iter().for_each(|page| total.set(page.total))));
    Effect::new(move || {
        filter.with(|_| {
            scroller
                .get_untracked()
                .iter()
                .for_each(|element| element.set_scroll_top(0))
        })
    });

    // Brings the chosen row into view, as when it was reached by keyboard or from another screen.
    let is_ready = Memo::new(move |_| total.get() > 0);
    let position = app.watch::<usize>(move || Request::Position(item.get().filter(|_| is_ready.get())));
    Effect::new(move || {
        let Some((row, element)) = position.get().zip(scroller.get_untracked()) else {
            return;
        };
        let (offset, height) = (((row * ROW) as f64 / untrack(stretch)) as i32, element.client_height());
        element.set_scroll_top(
            element
                .scroll_top()
                .min(offset - ROW as i32)
                .max(offset + 2 * ROW as i32 - height),
        );
    });

    let rows = move || {
        page.get()
            .map(|page| page.items.into_iter().zip(page.from..).collect::<Vec<_>>())
            .unwrap_or_default()
    };
    let shift = move || (top.get() as f64 * (stretch() - 1.0)) as usize;
    let offset = move || {
        format!(
            "translateY({}px)",
            page.with(|page| page.as_ref().map_or(0, |page| page.from * ROW))
                .saturating_sub(shift())
        )
    };
    let key = |(row, at): &(Row, usize)| match row {
        Row::Item { id, .. } => (*id, String::new()),
        Row::Heading { title, count } => ((*at, *count), title.clone()),
    };
    view! {
        <div class="rows" tabindex="0" node_ref=scroller on:scroll=move |event| top.set(event_target::<web_sys::Element>(&event).scroll_top().max(0) as usize)>
            <div style:height=move || format!("{}px", (total.get() * ROW).min(TALLEST))>
                <div style:transform=offset>
                    <For each=rows key=key children=move |(each, _)| row(app, each, item) />
                </div>
            </div>
            <Show when=move || page.with(|page| page.as_ref().is_some_and(|page| page.total == 0))>
                <p class="empty">"Nothing matches."</p>
            </Show>
        </div>
    }
}

fn row(app: App, row: Row, chosen: Memo<Option<ItemId>>) -> AnyView {
    match row {
        Row::Heading { title, count } => view! { <div class="row heading"><span title=title.clone()>{title.clone()}</span><span class="count">{number(count)}</span></div> }.into_any(),
        Row::Item { id, name, action, label, data_loss } => view! {
            <button class="row" aria-current=move || (chosen.get() == Some(id)).then_some("true") on:click=move |_| app.go(Route { tab: Some(Tab::Changes), item: Some(id), ..app.route.get() })>
                {(!label.is_empty()).then(|| widgets::badge(action, label))}
                <code title=name.clone()>{name.clone()}</code>
                {data_loss.then(widgets::data_loss)}
            </button>
        }
        .into_any(),
    }
}

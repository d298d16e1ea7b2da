//! Keyboard shortcuts.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tfcause_core::internal::dashboard::{ItemId, Request, Window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use crate::app::{App, Dialog};
use crate::review::{changes_filter, focus_search};
use crate::route::{Route, Tab};

pub const SHORTCUTS: [(&str, &str); 5] = [
    ("j", "Next cause or change"),
    ("k", "Previous cause or change"),
    ("/", "Search addresses and values"),
    ("Esc", "Leave the search, or close the change"),
    ("?", "Show these keys"),
];

pub fn is_typing() -> bool {
    document()
        .active_element()
        .is_some_and(|element| element.matches("input[type=search], input[type=text], textarea") == Ok(true))
}

/// Asks the document, because a dialog's `close` event can arrive after the next key.
pub fn is_dialog_open() -> bool {
    find("dialog[open]").is_some()
}

fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok().flatten()
}

fn focus(element: Option<Element>) {
    let _ = element.map(|element| element.unchecked_into::<HtmlElement>().focus());
}

pub fn listen(app: App) {
    window_event_listener(ev::keydown, move |event| {
        let is_open = app.summary.with_untracked(Option::is_some);
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() || is_dialog_open() => {
                return;
            }
            "Escape" | "Enter" if is_typing() && is_open => focus(find(".rows")),
            _ if is_typing() => return,
            "?" => app.dialog.set(Some(Dialog::Keys)),
            "/" if is_open => focus_search(app),
            key @ ("j" | "k") if is_open => step(app, key == "j"),
            "Escape" => app.adjust(|route| route.item = None),
            _ => return,
        }
        event.prevent_default();
    });
}

fn step(app: App, forward: bool) {
    if let Some(first) = find("li.cause") {
        let beside = |card: Element| {
            if forward {
                card.next_element_sibling()
            } else {
                card.previous_element_sibling()
            }
        };
        let card = find("li.cause:focus-within").map_or(Some(first), beside);
        return focus(card.and_then(|card| card.query_selector("button").ok()?));
    }
    spawn_local(async move {
        let route = app.route.get_untracked();
        let route = if route.tab == Some(Tab::Changes) {
            route
        } else {
            Route {
                cause: route.cause,
                ..Route::to(Tab::Changes)
            }
        };
        // Asking for no rows sets the filter that the neighbour is looked for under.
        let filter = changes_filter(&route, app.search.get_untracked());
        app.ask::<serde::de::IgnoredAny>(Request::Rows(filter, Window { from: 0, count: 0 }))
            .await;
        let from = app.route.with_untracked(|route| route.item);
        if let Some(id) = app.ask::<ItemId>(Request::Neighbour(from, forward)).await {
            app.go(Route {
                item: Some(id),
                ..route
            });
        }
    });
}

//! Moves to the next or the previous cause or change.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Element;

use crate::app::App;
use crate::browser::dom;
use crate::report::{Request, Window};
use crate::route::{Route, Tab};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Next,
    Previous,
}

/// Steps through the causes if they are on screen, and otherwise through the changes.
pub fn step(app: App, direction: Direction) {
    match dom::find("li.cause") {
        Some(first) => dom::focus(neighbouring_cause(first, direction)),
        None => spawn_local(go_to_neighbouring_change(app, direction)),
    }
}

/// The button of the card beside the one in focus, or of the first if none is.
fn neighbouring_cause(first: Element, direction: Direction) -> Option<Element> {
    let card = match (dom::find("li.cause:focus-within"), direction) {
        (None, _) => first,
        (Some(focused), Direction::Next) => focused.next_element_sibling()?,
        (Some(focused), Direction::Previous) => focused.previous_element_sibling()?,
    };
    card.query_selector("button").ok()?
}

async fn go_to_neighbouring_change(app: App, direction: Direction) {
    let mut route = on_changes(app.navigator.route_now());
    // Asking for no rows sets the filter that the neighbour is looked for under.
    let filter = route.filter(app.search.get_untracked());
    let no_rows = Request::Rows(filter, Window { from: 0, count: 0 });
    app.workers.ask_json(&no_rows).await;
    // An earlier key may have moved the reader meanwhile.
    let from = app.navigator.route_now().item;
    let neighbour = Request::Neighbour(from, direction == Direction::Next);
    route.item = app.workers.ask(&neighbour).await;
    if route.item.is_some() {
        app.navigator.go(route);
    }
}

/// From another tab, only the cause is kept.
fn on_changes(route: Route) -> Route {
    if route.tab == Some(Tab::Changes) {
        return route;
    }
    Route {
        cause: route.cause,
        ..Route::to(Tab::Changes)
    }
}

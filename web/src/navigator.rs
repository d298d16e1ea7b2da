//! Moves the reader, and keeps the browser's history in step so that back and forward work.

use leptos::prelude::*;

use crate::browser::history::{self, Entry};
use crate::fragment;
use crate::route::Route;

/// The only way to change the route.
#[derive(Clone, Copy, Default)]
pub struct Navigator {
    route: RwSignal<Route>,
}

impl Navigator {
    /// The route, for a view that should follow it.
    pub fn route(self) -> Route {
        self.route.get()
    }

    /// The route, for an event's handler.
    pub fn route_now(self) -> Route {
        self.route.get_untracked()
    }

    pub fn go(self, route: Route) {
        if route != self.route_now() {
            history::write(&route.to_fragment(&link_in_address()), Entry::New);
            self.route.set(route);
        }
    }

    /// Goes to the current route, with no change chosen.
    pub fn close_item(self) {
        self.go(Route {
            item: None,
            ..self.route_now()
        });
    }

    /// Goes to the start of a review that has just opened.
    pub fn start(self, link: &str) {
        let entry = if link == link_in_address() {
            Entry::Current
        } else {
            Entry::New
        };
        history::write(link, entry);
        self.route.set(Route::default());
    }

    /// Shows a route that came from the address bar. A link's target is rewritten there as a position.
    pub fn arrive(self, route: Route, link: &str) {
        if !link.is_empty() {
            history::write(&route.to_fragment(link), Entry::Current);
        }
        self.route.set(route);
    }
}

fn link_in_address() -> String {
    fragment::link(&history::fragment())
}

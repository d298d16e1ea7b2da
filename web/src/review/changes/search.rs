//! The search box above the list of changes, and the way out of any other filter.

use leptos::prelude::*;
use leptos::task::{spawn_local, tick};

use crate::app::App;
use crate::browser::dom;
use crate::report::Filter;
use crate::route::{Route, Tab};

#[component]
pub fn Tools(filter: Memo<Filter>) -> impl IntoView {
    let search = App::get().search;
    let show_all = move || filter.with(narrowing).map(|narrowing| view! { <ShowAll narrowing /> });
    view! {
        <div class="tools">
            <input
                id="search"
                type="search"
                placeholder="Search addresses and values  ( / )"
                aria-label="Search addresses and values"
                autocomplete="off"
                spellcheck="false"
                prop:value=search
                on:input=move |event| search.set(event_target_value(&event))
            />
            {show_all}
        </div>
    }
}

/// What the list is narrowed to, apart from the search.
fn narrowing(filter: &Filter) -> Option<&'static str> {
    if filter.cause.is_some() {
        Some("One cause")
    } else if filter.plan.is_some() {
        Some("One plan")
    } else if filter.facet.is_some() {
        Some("One action")
    } else {
        None
    }
}

#[component]
fn ShowAll(narrowing: &'static str) -> impl IntoView {
    let navigator = App::get().navigator;
    let show_all = move |_| {
        navigator.go(Route {
            item: navigator.route_now().item,
            ..Route::to(Tab::Changes)
        });
    };
    view! {
        <button class="button" on:click=show_all>
            {narrowing}
            " · show all"
        </button>
    }
}

/// Works from any tab.
pub fn focus_search(app: App) {
    if app.navigator.route_now().tab != Some(Tab::Changes) {
        app.navigator.go(Route::to(Tab::Changes));
    }
    dom::focus(dom::find("#search"));
    // The box may be about to be drawn. A tick comes after that, and unlike a timer it comes before the next key.
    spawn_local(async {
        tick().await;
        dom::focus(dom::find("#search"));
    });
}

pub fn leave_search() {
    dom::focus(dom::find(".rows"));
}

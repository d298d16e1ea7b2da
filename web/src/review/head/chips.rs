//! The count of each action. A click on one lists its changes.

use leptos::prelude::*;

use crate::app::App;
use crate::report::{Tally, number};
use crate::review::context::summary;
use crate::route::{Route, Tab};
use crate::widgets::{Faint, TallyBadge, pressed};

#[component]
pub fn Chips() -> impl IntoView {
    let summary = summary();
    let chip = |tally| view! { <Chip tally /> };
    let text = format!("{} unchanged", number(summary.unchanged));
    let unchanged = (summary.unchanged > 0).then(|| view! { <Faint text /> });
    view! {
        <div class="chips" role="group" aria-label="Filter by action">
            {summary.counts.tallies().into_iter().map(chip).collect_view()}
            {unchanged}
        </div>
    }
}

#[component]
fn Chip(tally: Tally) -> impl IntoView {
    let navigator = App::get().navigator;
    let is_on = move || navigator.route().facet == Some(tally.facet);
    let toggle = move |_| {
        let facet = if is_on() { None } else { Some(tally.facet) };
        navigator.go(Route {
            facet,
            ..Route::to(Tab::Changes)
        });
    };
    view! {
        <button class="chip" aria-pressed=move || pressed(is_on()) on:click=toggle>
            <TallyBadge tally />
        </button>
    }
}

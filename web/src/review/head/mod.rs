//! What stands above every screen of a review: alerts, the verdict, the counts and the tabs.

mod alerts;
mod chips;
mod tabs;

use leptos::prelude::*;

use self::alerts::Alerts;
use self::chips::Chips;
use self::tabs::Tabs;
pub use self::tabs::current_tab;
use super::context::summary;
use crate::report::{Summary, some_of};
use crate::route::Tab;

/// Plans named above the verdict.
const MOST_NAMES: usize = 3;

#[component]
pub fn Head(tab: Memo<Tab>) -> impl IntoView {
    let summary = summary();
    let shared = if summary.live { "" } else { " · shared review" };
    view! {
        <div class="head">
            <Alerts />
            <p class="eyebrow">{names(&summary) + shared}</p>
            <h1>{summary.verdict.clone()}</h1>
            <Chips />
            <Tabs current=tab />
        </div>
    }
}

/// The plans, or the first file if there is none.
fn names(summary: &Summary) -> String {
    let names: Vec<String> = summary.plans.iter().map(|plan| plan.name.to_string()).collect();
    match (&names[..], summary.files.first()) {
        ([], None) => String::new(),
        ([], Some(file)) => file.name.to_string(),
        ([only], _) => only.clone(),
        _ => some_of(&names, MOST_NAMES),
    }
}

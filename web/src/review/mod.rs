//! An open review: its verdict, its counts and its tabs.

mod apply;
mod causes;
mod changes;
mod compare;
mod detail;
mod drift;
mod files;
mod findings;
mod graph;
mod overview;

use std::sync::Arc;

use leptos::prelude::*;
use tfcause_core::internal::dashboard::Summary;
use tfcause_core::internal::report::{Severity, Tally};
use tfcause_core::internal::text::number;

pub use self::changes::{changes_filter, focus_search};
use crate::app::App;
use crate::route::{Route, Tab};
use crate::widgets::{self, prose};

/// Warnings about plans shown above the verdict. The rest are in the list of plans.
const MOST_ALERTS: usize = 6;

/// The number beside a tab's name; nothing if the tab has nothing to show.
fn size(summary: &Summary, tab: Tab) -> Option<usize> {
    let positive = |count: usize| Some(count).filter(|count| *count > 0);
    match tab {
        Tab::Compare => summary.comparison.as_ref().map(|_| 0),
        Tab::Causes => (!summary.plans.is_empty()).then_some(summary.causes),
        Tab::Changes => positive(summary.items),
        Tab::Findings => Some(summary.groups.len()),
        Tab::Drift => positive(summary.drift + summary.drift_noise).map(|_| summary.drift),
        Tab::Apply => positive(summary.timelines.len()).map(|_| 0),
        Tab::Files => Some(summary.files.len()),
    }
}

#[component]
pub fn ReviewPage(summary: Arc<Summary>) -> impl IntoView {
    let app = App::get();
    provide_context(summary.clone());
    let tabs: Vec<_> = Tab::ALL
        .into_iter()
        .filter_map(|tab| Some((tab, size(&summary, tab)?)))
        .collect();
    let available: Vec<_> = tabs.iter().map(|(tab, _)| *tab).collect();
    let current = Memo::new(move |_| {
        app.route
            .with(|route| route.tab)
            .filter(|tab| available.contains(tab))
            .unwrap_or(available[0])
    });
    let cause = Memo::new(move |_| app.route.with(|route| route.cause));
    let tab = move |(tab, size): (Tab, usize)| {
        view! {
            <button aria-current=move || (current.get() == tab).then_some("page") on:click=move |_| app.go(Route::to(tab))>
                {tab.name()}{(size > 0).then(|| view! { " "<span class="count">{number(size)}</span> })}
            </button>
        }
    };
    let names = match &summary.plans[..] {
        [only] => only.name.clone(),
        [] => summary.files.first().map(|file| file.name.clone()).unwrap_or_default(),
        plans => tfcause_core::internal::text::some_of(&plans.iter().map(|plan| &plan.name).collect::<Vec<_>>(), 3),
    };
    view! {
        <div class="review" class:filling=move || current.get() == Tab::Changes>
            <div class="head">
                {alerts(&summary)}
                <p class="eyebrow">{names}{(!summary.live).then_some(" · shared review")}</p>
                <h1>{summary.verdict.clone()}</h1>
                <div class="chips" role="group" aria-label="Filter by action">
                    {summary.counts.tallies().into_iter().map(|tally| chip(app, tally)).collect::<Vec<_>>()}
                    {(summary.unchanged > 0).then(|| view! { <span class="faint">{format!("{} unchanged", number(summary.unchanged))}</span> })}
                </div>
                <nav class="tabs" aria-label="Sections">{tabs.into_iter().map(tab).collect::<Vec<_>>()}</nav>
            </div>
            {move || match current.get() {
                Tab::Causes => match cause.get() {
                    Some(id) => view! { <causes::CausePage id /> }.into_any(),
                    None => view! { <overview::Overview /> }.into_any(),
                },
                Tab::Changes => view! { <changes::Changes /> }.into_any(),
                Tab::Findings => view! { <findings::Findings /> }.into_any(),
                Tab::Drift => view! { <drift::DriftList /> }.into_any(),
                Tab::Apply => view! { <apply::Apply /> }.into_any(),
                Tab::Compare => view! { <compare::Compare /> }.into_any(),
                Tab::Files => view! { <files::Files /> }.into_any(),
            }}
        </div>
    }
}

fn summary() -> Arc<Summary> {
    expect_context()
}

fn chip(app: App, tally: Tally) -> AnyView {
    let is_on = move || app.route.with(|route| route.action.as_deref() == Some(tally.name));
    let toggle = move |_| {
        app.go(Route {
            action: (!is_on()).then(|| tally.name.into()),
            ..Route::to(Tab::Changes)
        })
    };
    let label = widgets::badge(tally.action, format!("{} {}", number(tally.count), tally.word));
    view! { <button class="chip" aria-pressed=move || is_on().to_string() on:click=toggle>{label}</button> }.into_any()
}

fn alerts(summary: &Summary) -> AnyView {
    let mut all: Vec<_> = summary
        .problems
        .iter()
        .map(|problem| (Severity::Error, format!("Not reviewed: {problem}")))
        .collect();
    for plan in &summary.plans {
        let name = if summary.plans.len() > 1 {
            format!("{}: ", plan.name)
        } else {
            String::new()
        };
        let notices = plan
            .notices
            .iter()
            .filter(|notice| notice.severity != Severity::Note || summary.plans.len() == 1);
        all.extend(notices.map(|notice| (notice.severity, format!("{name}{}", notice.text))));
    }
    let noted = summary
        .files
        .iter()
        .filter(|file| file.role != tfcause_core::Role::Sources && summary.plans.len() < 2);
    all.extend(noted.filter_map(|file| Some((Severity::Note, format!("{}: {}", file.name, file.note.as_ref()?)))));
    all.sort_by_key(|(severity, _)| *severity);
    if all.len() > MOST_ALERTS {
        all[MOST_ALERTS].1 = format!("And {} more; see Files and the list of plans.", all.len() - MOST_ALERTS);
        all.truncate(MOST_ALERTS + 1);
    }
    all.extend((!summary.omitted.is_empty()).then(|| {
        (
            Severity::Note,
            format!(
                "To stay short, this link leaves out {}. The counts are complete.",
                summary.omitted.join(", ")
            ),
        )
    }));
    let alert = |(severity, text): (Severity, String)| view! { <div class=format!("alert {}", severity.name())>{widgets::severity(severity)}<p>{prose(&text)}</p></div> };
    all.into_iter().map(alert).collect::<Vec<_>>().into_any()
}

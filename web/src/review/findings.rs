//! Findings in groups, each with its explanation and what to do.

use leptos::prelude::*;
use tfcause_core::internal::Explanation;
use tfcause_core::internal::dashboard::{GroupSummary, ItemId, Request};
use tfcause_core::internal::report::{Finding, Severity};
use tfcause_core::internal::text::number;

use super::{files, summary};
use crate::route::Route;
use crate::widgets::{self, paged};

#[component]
pub fn Findings() -> impl IntoView {
    let summary = summary();
    let several = summary.plans.len() > 1;
    // A few notes are open when there is nothing worse to read.
    let starts_open =
        |group: &GroupSummary| group.severity != Severity::Note || (summary.serious == 0 && group.count <= 5);
    view! {
        <div class="page">
            {summary.groups.is_empty().then(|| view! { <p class="empty">"The checks that these files allow found nothing."</p> })}
            {summary.groups.iter().enumerate().map(|(at, each)| group(at, each.clone(), starts_open(each) && at < 6, several)).collect::<Vec<_>>()}
            {files::hints(&summary)}
        </div>
    }
}

fn group(at: usize, group: GroupSummary, starts_open: bool, several: bool) -> AnyView {
    let opened = RwSignal::new(starts_open);
    let codes = group
        .explanations
        .iter()
        .map(|each| &*each.code)
        .collect::<Vec<_>>()
        .join(", ");
    let body = move || {
        let list = paged(
            "findings",
            10,
            move |window| Request::Findings(at, window),
            move |_, (found, item)| finding(found, item, several),
        );
        view! { {list}{group.explanations.iter().map(explanation).collect::<Vec<_>>()} }
    };
    view! {
        <details class="card group" open=starts_open on:toggle=move |_| if !opened.get() { opened.set(true) }>
            <summary>{widgets::severity(group.severity)}<strong>{group.title}</strong><span class="count">{number(group.count)}</span><code class="faint">{codes}</code></summary>
            {move || opened.get().then(&body)}
        </details>
    }
    .into_any()
}

fn finding(finding: Finding, item: Option<ItemId>, several: bool) -> AnyView {
    view! {
        <li>
            <p>
                {finding.address.map(|address| widgets::address(address.to_string(), item.map(Route::item)))}
                {finding.path.map(|path| view! { " "<code class="faint">{path}</code> })}
                {finding.plan.filter(|_| several).map(|plan| view! { <span class="faint">{format!(" in {plan}")}</span> })}
            </p>
            <p>{finding.message}</p>
            {widgets::diff(finding.diff)}
            {finding.fix.map(widgets::snippet)}
        </li>
    }
    .into_any()
}

fn explanation(explanation: &Explanation) -> AnyView {
    let advice = explanation
        .advice()
        .into_iter()
        .map(|(reader, advice)| view! { <dt>{reader}</dt><dd>{advice.to_owned()}</dd> });
    view! { <dl class="advice"><dt>"What it means"</dt><dd>{explanation.meaning.to_string()}</dd>{advice.collect::<Vec<_>>()}</dl> }.into_any()
}

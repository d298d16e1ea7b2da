//! Changes made outside Terraform: last applied, found now and planned, side by side.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::Request;
use tfcause_core::internal::report::{Drift, DriftedValue, Outcome};
use tfcause_core::internal::text::count;

use super::summary;
use crate::widgets::paged;

#[component]
pub fn DriftList() -> impl IntoView {
    let summary = summary();
    let several = summary.plans.len() > 1;
    let noise = format!(
        "Not listed: {} whose only difference is between null and empty.",
        count(summary.drift_noise, "object")
    );
    view! {
        <div class="page">
            {paged("cards", 20, Request::Drift, move |_, (drift, plan): (Drift, String)| card(drift, several.then_some(plan)))}
            {(summary.drift_noise > 0).then(|| view! { <p class="faint">{noise}</p> })}
        </div>
    }
}

fn card(drift: Drift, plan: Option<String>) -> AnyView {
    let row = |value: &DriftedValue| {
        let cell = |text: &String| view! { <td><code>{text.clone()}</code></td> };
        view! { <tr><th scope="row"><code>{value.path.clone()}</code></th>{cell(&value.applied)}{cell(&value.found)}{cell(&value.planned)}</tr> }
    };
    let tone = match drift.outcome {
        Outcome::Destroyed => "delete",
        Outcome::Recreated => "replace",
        Outcome::Reverted => "update",
        Outcome::Kept => "note",
    };
    view! {
        <li class="card">
            <div class="badges">
                <span class=format!("badge {tone}")>{drift.outcome.name()}</span>
                <strong><code>{drift.address.to_string()}</code></strong>
                <span class="faint">{drift.sentence()}{plan.map(|plan| format!(", in {plan}"))}</span>
            </div>
            {(!drift.values.is_empty()).then(|| view! {
                <table class="even">
                    <thead><tr><th>"Attribute"</th><th>"Last applied"</th><th>"Found now"</th><th>"Planned"</th></tr></thead>
                    <tbody>{drift.values.iter().map(row).collect::<Vec<_>>()}</tbody>
                </table>
            })}
        </li>
    }
    .into_any()
}

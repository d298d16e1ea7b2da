//! The Compare tab: how the open plan or state differs from an earlier one.

use leptos::prelude::*;

use super::context::summary;
use crate::report::{Difference, Request};
use crate::widgets::{ActionBadge, Diff, Note, paged};

const PAGE_SIZE: usize = 10;

#[component]
pub fn Compare() -> impl IntoView {
    let (verdict, old, new) = summary().comparison.clone().unwrap_or_default();
    view! {
        <div class="page">
            <h2>{verdict}</h2>
            <Note text=format!("Earlier: {old}. Now: {new}.") />
            {paged("cards", PAGE_SIZE, Request::Differences, |_, difference| card(difference))}
        </div>
    }
}

fn card(difference: Difference) -> AnyView {
    let warning = difference.newly_destructive.then(|| view! { <NewDestructionBadge /> });
    let in_plan = difference.plan.map(|plan| format!(" in {plan}"));
    view! {
        <li class="card">
            <div class="badges">
                {warning} <ActionBadge action=difference.action label=difference.action.label().into() /> <strong>
                    <code>{difference.address.to_string()}</code>
                </strong> <span>{difference.summary.to_string()} {in_plan}</span>
            </div>
            <Diff lines=difference.diff name=format!("difference {}", difference.address) />
        </li>
    }
    .into_any()
}

#[component]
fn NewDestructionBadge() -> impl IntoView {
    view! { <span class="badge loss">"new destruction"</span> }
}

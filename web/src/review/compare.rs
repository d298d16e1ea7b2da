//! How the open plan or state differs from an earlier one.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::Request;
use tfcause_core::internal::report::Difference;

use super::summary;
use crate::widgets::{self, paged};

#[component]
pub fn Compare() -> impl IntoView {
    let (verdict, old, new) = summary().comparison.clone().unwrap_or_default();
    view! {
        <div class="page">
            <h2>{verdict}</h2>
            <p class="faint">{format!("Earlier: {old}. Now: {new}.")}</p>
            {paged("cards", 10, Request::Differences, |_, difference| card(difference))}
        </div>
    }
}

fn card(difference: Difference) -> AnyView {
    view! {
        <li class="card">
            <div class="badges">
                {difference.newly_destructive.then(|| view! { <span class="badge loss">"new destruction"</span> })}
                {widgets::badge(difference.action, difference.action.label().into())}
                <strong><code>{difference.address}</code></strong>
                <span>{difference.summary}{difference.plan.map(|plan| format!(" in {plan}"))}</span>
            </div>
            {widgets::diff(difference.diff)}
        </li>
    }
    .into_any()
}

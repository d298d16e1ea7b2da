//! The plans of a review that has several. A click on one lists only its causes.

use leptos::prelude::*;

use crate::app::App;
use crate::report::{PlanSummary, Severity, count};
use crate::review::context::summary;
use crate::route::{Route, Tab};
use crate::widgets::{Faint, Note, SeverityBadge, Tallies, pressed};

#[component]
pub fn Plans() -> impl IntoView {
    let mut rows = Vec::new();
    let mut names = Vec::new();
    for (at, plan) in summary().plans.iter().enumerate() {
        if plan.quiet {
            names.push(plan.name.to_string());
        } else {
            rows.push(plan_row(at, plan));
        }
    }
    let quiet = (!names.is_empty()).then(|| view! { <QuietPlans names /> });
    view! {
        <section class="plans" aria-label="Plans">
            <h3>"Plans, the most dangerous first"</h3>
            <div>{rows}</div>
            {quiet}
        </section>
    }
}

fn plan_row(at: usize, plan: &PlanSummary) -> AnyView {
    let navigator = App::get().navigator;
    let is_on = move || navigator.route().plan == Some(at);
    let toggle = move |_| {
        let plan = if is_on() { None } else { Some(at) };
        navigator.go(Route {
            plan,
            ..Route::to(Tab::Causes)
        });
    };
    let flag = worst_warning(plan).map(|severity| view! { <SeverityBadge severity /> });
    view! {
        <button class="plan" aria-pressed=move || pressed(is_on()) on:click=toggle>
            <strong>{plan.name.to_string()}</strong>
            <span class="badges">{flag} {counts_or_verdict(plan)}</span>
        </button>
    }
    .into_any()
}

fn worst_warning(plan: &PlanSummary) -> Option<Severity> {
    let worst = plan.notices.iter().map(|notice| notice.severity).min()?;
    (worst != Severity::Note).then_some(worst)
}

fn counts_or_verdict(plan: &PlanSummary) -> AnyView {
    if plan.counts.tallies().is_empty() {
        view! { <Faint text=plan.verdict.clone() /> }.into_any()
    } else {
        view! { <Tallies counts=plan.counts /> }.into_any()
    }
}

#[component]
fn QuietPlans(names: Vec<String>) -> impl IntoView {
    view! {
        <details>
            <summary>{count(names.len(), "unchanged plan")}</summary>
            <Note text=names.join(", ") />
        </details>
    }
}

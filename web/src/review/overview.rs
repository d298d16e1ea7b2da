//! The first screen: what needs attention, the plans if there are several, and the causes.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::{PlanSummary, Request, Summary};
use tfcause_core::internal::report::{ListedCause, Severity};
use tfcause_core::internal::text::{count, number};

use super::{causes, summary};
use crate::app::App;
use crate::route::{Route, Tab};
use crate::widgets::{self, paged};

#[component]
pub fn Overview() -> impl IntoView {
    let (app, summary) = (App::get(), summary());
    let plan = Memo::new(move |_| app.route.with(|route| route.plan));
    let list = move || {
        let plan = plan.get();
        paged(
            "causes",
            25,
            move |window| Request::Causes(plan, window),
            |at, listed: ListedCause| causes::card(at + 1, listed),
        )
    };
    let nothing = match summary.items {
        0 => "No resource is created, changed or destroyed.",
        _ => "No resource is created, changed or destroyed. See Changes for the outputs and the rest.",
    };
    view! {
        <div class="page overview" class:several={summary.plans.len() > 1}>
            {(summary.plans.len() > 1).then(|| plans(app, &summary))}
            <div>
                {attention(app, &summary)}
                <h2 class="unseen">"Causes"</h2>
                {list}
                {(summary.causes > 1).then(|| view! { <p class="faint more">"A change with several causes is counted under each."</p> })}
                {(summary.counts.tallies().is_empty()).then(|| view! { <p class="empty">{nothing}</p> })}
            </div>
        </div>
    }
}

fn attention(app: App, summary: &Summary) -> AnyView {
    let findings = summary.groups.iter().filter(|group| group.severity != Severity::Note).map(|group| {
        let more = (group.count > 1).then(|| format!(" and {} more", number(group.count - 1)));
        view! {
            <li>
                {widgets::severity(group.severity)}
                <button class="link" on:click=move |_| app.go(Route::to(Tab::Findings))>{group.title.clone()}</button>
                {group.example.as_ref().map(|address| view! { <span class="faint"><code>{address.to_string()}</code>{more}</span> })}
            </li>
        }
        .into_any()
    });
    let remarks = summary.remarks.iter().map(|(remark, item)| {
        let address = widgets::address(remark.address.to_string(), item.map(Route::item));
        view! { <li><span class="badge warning">"across plans"</span><span>{address}" "{remark.text.clone()}</span></li> }.into_any()
    });
    let items: Vec<_> = findings.chain(remarks).collect();
    (!items.is_empty())
        .then(|| view! { <ul class="attention" aria-label="Needs attention">{items}</ul> })
        .into_any()
}

fn plans(app: App, summary: &Summary) -> AnyView {
    let row = move |(at, plan): (usize, &PlanSummary)| {
        let is_on = move || app.route.with(|route| route.plan == Some(at));
        let flag = plan
            .notices
            .iter()
            .map(|notice| notice.severity)
            .min()
            .filter(|worst| *worst != Severity::Note);
        let counts = if plan.counts.tallies().is_empty() {
            view! { <span class="faint">{plan.verdict.clone()}</span> }.into_any()
        } else {
            widgets::tallies(&plan.counts)
        };
        let toggle = move |_| {
            app.go(Route {
                plan: (!is_on()).then_some(at),
                ..Route::to(Tab::Causes)
            })
        };
        view! { <button class="plan" aria-pressed=move || is_on().to_string() on:click=toggle><strong>{plan.name.clone()}</strong><span class="badges">{flag.map(widgets::severity)}{counts}</span></button> }
    };
    let (quiet, changing): (Vec<_>, Vec<_>) = summary.plans.iter().enumerate().partition(|(_, plan)| plan.quiet);
    let names = quiet.iter().map(|(_, plan)| &*plan.name).collect::<Vec<_>>().join(", ");
    view! {
        <section class="plans" aria-label="Plans">
            <h2>"Plans, the most dangerous first"</h2>
            {changing.into_iter().map(row).collect::<Vec<_>>()}
            {(!quiet.is_empty()).then(|| view! { <details><summary>{count(quiet.len(), "unchanged plan")}</summary><p class="faint">{names}</p></details> })}
        </section>
    }
    .into_any()
}

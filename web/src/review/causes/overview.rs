//! The first screen: what to check, the picture of the plan, and the plans if there are several.

use leptos::prelude::*;

use super::attention::Attention;
use super::flow::FlowPicture;
use super::gate::Gate;
use super::plans::Plans;
use crate::report::{Summary, number};
use crate::review::context::{has_several_plans, summary};
use crate::review::head::Notes;
use crate::review::left_out::LeftOut;
use crate::widgets::{Empty, Note};

#[component]
pub fn Overview(plan: Option<usize>) -> impl IntoView {
    let summary = summary();
    let title = match plan.and_then(|at| summary.plans.get(at)) {
        Some(plan) => format!("Overview of {}", plan.name),
        None => "Overview".into(),
    };
    let picture = (summary.causes > 0).then(|| view! { <FlowPicture plan /> });
    let plans = has_several_plans().then(|| view! { <Plans /> });
    let nothing = why_no_causes(&summary).map(|reason| view! { <Empty reason /> });
    let text = format!("{} resources stay as they are.", number(summary.unchanged));
    let unchanged = (summary.unchanged > 1 && summary.causes > 0 && plan.is_none()).then(|| view! { <Note text /> });
    view! {
        <section class="pane overview" aria-label="Overview" tabindex="-1">
            <h2 class="unseen" tabindex="-1">
                {title}
            </h2>
            {plans}
            <Gate />
            <Attention />
            {picture}
            <div class="remarks">{nothing} {unchanged} <Notes plan /> <LeftOut /></div>
        </section>
    }
}

fn why_no_causes(summary: &Summary) -> Option<&'static str> {
    if !summary.counts.tallies().is_empty() {
        return None;
    }
    Some(match summary.items {
        0 => "No resource is created, changed or destroyed.",
        _ => "No resource is created, changed or destroyed. See Changes for the outputs and the rest.",
    })
}

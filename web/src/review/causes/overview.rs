//! The first screen: what needs attention, the plans if there are several, and the causes.

use leptos::prelude::*;

use super::attention::Attention;
use super::card::CauseCard;
use super::plans::Plans;
use crate::app::App;
use crate::report::{Request, Summary};
use crate::review::context::{has_several_plans, summary};
use crate::widgets::{Empty, paged};

const PAGE_SIZE: usize = 25;

#[component]
pub fn Overview() -> impl IntoView {
    let navigator = App::get().navigator;
    let summary = summary();
    let plan = Memo::new(move |_| navigator.route().plan);
    let plans = has_several_plans().then(|| view! { <Plans /> });
    let overlap = (summary.causes > 1).then(|| view! { <OverlapNote /> });
    let nothing = why_no_causes(&summary).map(|reason| view! { <Empty reason /> });
    view! {
        <div class="page overview" class:several=has_several_plans()>
            {plans}
            <div>
                <Attention />
                <h2 class="unseen">"Causes"</h2>
                {move || cause_list(plan.get())}
                {overlap}
                {nothing}
            </div>
        </div>
    }
}

/// The causes of one plan, or of all.
fn cause_list(plan: Option<usize>) -> AnyView {
    let request = move |window| Request::Causes(plan, window);
    let card = |at: usize, listed| view! { <CauseCard number=at + 1 listed /> }.into_any();
    paged("causes", PAGE_SIZE, request, card)
}

#[component]
fn OverlapNote() -> impl IntoView {
    view! { <p class="faint more">"A change with several causes is counted under each."</p> }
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

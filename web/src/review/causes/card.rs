//! A cause as a card in the list.

use leptos::prelude::*;

use super::parts::{origin, title, weight};
use crate::app::App;
use crate::report::{Cause, Consequence, ListedCause, Variant, some_of};
use crate::route::Route;
use crate::widgets::Note;

/// Steps of the chain shown on a card.
const MOST_STEPS: usize = 4;
/// Plans named on a card.
const MOST_PLANS: usize = 4;

#[component]
pub fn CauseCard(number: usize, listed: ListedCause) -> impl IntoView {
    let navigator = App::get().navigator;
    let ListedCause {
        id,
        cause,
        plans,
        variants,
    } = listed;
    let open = move |_| navigator.go(Route::cause(id));
    let in_plans = (!plans.is_empty() && variants.is_empty()).then(|| {
        let text = format!("in {}", some_of(&plans, MOST_PLANS));
        view! { <Note text /> }
    });
    view! {
        <li class=format!("cause {}", cause.counts.worst().name())>
            <span class="number">{number.to_string()}</span>
            <div>
                <h3>
                    <button on:click=open>{title(&cause)}</button>
                </h3>
                {origin(&cause)}
                {in_plans}
                {by_plan(&variants)}
            </div>
            <div>{weight(&cause)} {chain(&cause)}</div>
        </li>
    }
}

/// What differs between the plans that share the cause.
fn by_plan(variants: &[Variant]) -> Option<AnyView> {
    let line = |variant: &Variant| {
        view! {
            <dt>
                <code>{variant.subject.to_string()}</code>
            </dt>
            <dd>{variant.sentence()}</dd>
        }
    };
    let lines = variants.iter().take(MOST_PLANS).map(line).collect_view();
    let rest = variants.len().saturating_sub(MOST_PLANS);
    let rest = (rest > 0).then(|| view! { <Note text=format!("And {rest} more; choose a plan to see its own.") /> });
    (!variants.is_empty()).then(|| {
        view! {
            <dl class="steps">{lines}</dl>
            {rest}
        }
        .into_any()
    })
}

/// What follows from the cause, nearest first.
fn chain(cause: &Cause) -> Option<AnyView> {
    if cause.consequences.is_empty() {
        return None;
    }
    let mut steps: Vec<AnyView> = cause.consequences.iter().take(MOST_STEPS).map(step).collect();
    if let Some(rest) = cause.further_on(MOST_STEPS) {
        steps.push(further_on(rest));
    }
    Some(view! { <dl class="steps">{steps}</dl> }.into_any())
}

fn step(step: &Consequence) -> AnyView {
    view! {
        <dt>
            <code>{step.attribute.to_string()}</code>
        </dt>
        <dd>{step.sentence()}</dd>
    }
    .into_any()
}

fn further_on(rest: String) -> AnyView {
    view! {
        <dt>"further on"</dt>
        <dd>{rest}</dd>
    }
    .into_any()
}

//! A cause: as a card in the list, and opened with its graph.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::{CauseView, Request};
use tfcause_core::internal::report::{Cause, CauseKind, Consequence, Edit, ListedCause};
use tfcause_core::internal::text::some_of;

use super::graph::graph;
use crate::app::App;
use crate::route::{Route, Tab};
use crate::widgets;

/// Steps of the chain shown on a card.
const MOST_STEPS: usize = 4;

/// What happened at the root: the edits, or a sentence.
pub fn origin(cause: &Cause) -> AnyView {
    let edit = |edit: &Edit| view! { <code class="edit">{edit.path.clone()}" "<del>{edit.before.clone()}</del>" → "<ins>{edit.after.clone()}</ins></code> };
    view! {
        <div class="origin">
            {(cause.summary != "edited").then(|| view! { <p class="summary">{cause.summary.clone()}</p> })}
            {cause.edits.iter().map(edit).collect::<Vec<_>>()}
            {(!cause.fed_by.is_empty()).then(|| view! { <p class="faint">"fed by "<code>{cause.fed_by.join(", ")}</code></p> })}
        </div>
    }
    .into_any()
}

fn weight(cause: &Cause) -> AnyView {
    let evidence =
        (cause.kind != CauseKind::Untraced).then(|| view! { <span class="faint">{cause.evidence_summary()}</span> });
    view! { <div class="badges">{(cause.data_loss > 0).then(widgets::data_loss)}{widgets::tallies(&cause.counts)}{evidence}</div> }.into_any()
}

pub fn card(number: usize, ListedCause { id, cause, plans }: ListedCause) -> AnyView {
    let app = App::get();
    let step = |step: &Consequence| view! { <dt><code>{step.attribute.clone()}</code></dt><dd>{step.sentence()}</dd> };
    let further = cause
        .further_on(MOST_STEPS)
        .map(|rest| view! { <dt>"further on"</dt><dd>{rest}</dd> });
    view! {
        <li class=format!("cause {}", cause.counts.worst().name())>
            <span class="number">{number}</span>
            <div>
                <h3><button on:click=move |_| app.go(Route::cause(id))>{cause.subject.clone()}</button></h3>
                {origin(&cause)}
                {(!plans.is_empty()).then(|| view! { <p class="faint">{format!("in {}", some_of(&plans, 4))}</p> })}
            </div>
            <div>
                {weight(&cause)}
                {(!cause.consequences.is_empty()).then(|| view! { <dl class="steps">{cause.consequences.iter().take(MOST_STEPS).map(step).collect::<Vec<_>>()}{further}</dl> })}
            </div>
        </li>
    }
    .into_any()
}

#[component]
pub fn CausePage(id: (usize, usize)) -> impl IntoView {
    let app = App::get();
    let answer = app.watch::<CauseView>(move || Request::Cause(id.0, id.1));
    let sibling = move |(name, other): (String, (usize, usize))| {
        view! { <button aria-pressed=(other == id).to_string() on:click=move |_| app.go(Route::cause(other))>{name}</button> }
    };
    view! {
        <div class="page wide">
            <button class="link back" on:click=move |_| app.go(Route::to(Tab::Causes))>"← All causes"</button>
            {move || answer.get().map(|CauseView { cause, graph: drawn, plans }| view! {
                <div class="cause-head">
                    <div>
                        <h2><code>{cause.subject.clone()}</code></h2>
                        {origin(&cause)}
                        {cause.sources.iter().map(|each| widgets::source(each)).collect::<Vec<_>>()}
                        {weight(&cause)}
                    </div>
                    <button class="button" on:click=move |_| app.go(Route { cause: Some(id), ..Route::to(Tab::Changes) })>"List its changes"</button>
                </div>
                {(plans.len() > 1).then(|| view! { <div class="segments" role="group" aria-label="Plan">{plans.into_iter().map(sibling).collect::<Vec<_>>()}</div> })}
                {graph(id, drawn)}
            })}
        </div>
    }
}

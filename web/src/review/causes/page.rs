//! One cause, opened with its graph.

use leptos::prelude::*;

use super::graph::CauseGraph;
use super::parts::{origin, title, weight};
use crate::app::App;
use crate::report::{Cause, CauseId, CauseView, Request, Shown};
use crate::route::{Route, Tab};
use crate::watch::watch;
use crate::widgets::{SourceLines, pressed};

#[component]
pub fn CausePage(id: CauseId) -> impl IntoView {
    let navigator = App::get().navigator;
    let answer = watch::<CauseView>(move || Request::Cause(id));
    let back = move |_| navigator.go(Route::to(Tab::Causes));
    view! {
        <div class="page wide">
            <button class="link back" on:click=back>
                "← All causes"
            </button>
            {move || answer.get().map(|answer| body(id, answer))}
        </div>
    }
}

fn body(id: CauseId, CauseView { cause, graph, plans }: CauseView) -> AnyView {
    let choice = (plans.len() > 1).then(|| view! { <PlanChoice id plans /> });
    view! {
        <CauseHead id cause />
        {choice}
        <CauseGraph cause=id graph />
    }
    .into_any()
}

#[component]
fn CauseHead(id: CauseId, cause: Cause) -> impl IntoView {
    let navigator = App::get().navigator;
    let list_changes = move |_| {
        navigator.go(Route {
            cause: Some(id),
            ..Route::to(Tab::Changes)
        });
    };
    view! {
        <div class="cause-head">
            <div>
                <h2>
                    <code>{title(&cause)}</code>
                </h2>
                {origin(&cause)}
                <SourceLines sources=cause.sources.clone() />
                {weight(&cause)}
            </div>
            <button class="button" on:click=list_changes>
                "List its changes"
            </button>
        </div>
    }
}

/// Leads to the same cause in each plan that shares it.
#[component]
fn PlanChoice(id: CauseId, plans: Vec<(Shown, CauseId)>) -> impl IntoView {
    let navigator = App::get().navigator;
    let choice = |(name, other): (Shown, CauseId)| {
        let open = move |_| navigator.go(Route::cause(other));
        view! {
            <button aria-pressed=pressed(other == id) on:click=open>
                {name.to_string()}
            </button>
        }
        .into_any()
    };
    let choices = plans.into_iter().map(choice).collect_view();
    view! {
        <div class="segments" role="group" aria-label="Plan">
            {choices}
        </div>
    }
}

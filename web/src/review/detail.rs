//! One change: why it happens, its diff, its path back to the root, and the steps Terraform takes.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::{ItemId, ItemView, PathStep, Request};
use tfcause_core::internal::report::{Cause, Detail, LifecycleStep};

use super::{causes, summary};
use crate::app::App;
use crate::route::Route;
use crate::widgets;

#[component]
pub fn DetailPane(id: ItemId) -> impl IntoView {
    let (app, reveal, live) = (App::get(), RwSignal::new(false), summary().live);
    let answer = app.watch::<ItemView>(move || Request::Item(id, reveal.get()));
    let body = move |ItemView {
                         change,
                         stored,
                         detail,
                         path,
                         causes,
                         findings,
                     }: ItemView| {
        let finding = |finding: tfcause_core::internal::report::Finding| {
            view! { <div class=format!("alert {}", finding.severity.name())>{widgets::severity(finding.severity)}<p>{finding.path.map(|path| view! { <code>{path}</code>": " })}{finding.message}</p></div> }
        };
        let values = match detail {
            Some(detail) => values(detail, stored, live.then_some(reveal)),
            None => (
                view! { <p class="empty">"The diff was left out to keep the link short."</p> }.into_any(),
                ().into_any(),
            ),
        };
        view! {
            <div class="badges">{(!stored).then(|| widgets::badge(change.action, change.label().into()))}{change.data_loss.then(widgets::data_loss)}</div>
            <h2><code>{change.title()}</code></h2>
            {change.previous_address.map(|from| view! { <p class="faint">"moved from "<code>{from.to_string()}</code></p> })}
            <p>{change.why.into_owned()}</p>
            {findings.into_iter().map(finding).collect::<Vec<_>>()}
            {trail(id, path, causes)}
            {values}
        }
    };
    view! {
        <button class="link back" on:click=move |_| app.adjust(|route| route.item = None)>"← All changes"</button>
        {move || answer.get().map(body)}
    }
}

/// The diff, and the steps.
fn values(detail: Detail, stored: bool, reveal: Option<RwSignal<bool>>) -> (AnyView, AnyView) {
    let toggle = reveal.filter(|_| detail.has_lookalikes).map(|reveal| {
        let label = if reveal.get_untracked() {
            "Hide values that look secret"
        } else {
            "Reveal values that only look secret"
        };
        view! { <button class="button" on:click=move |_| reveal.update(|on| *on = !*on)>{label}</button> }
    });
    let diff = view! {
        {(!detail.diff.is_empty()).then(|| view! { <div class="section-head"><h3>{if stored { "Values" } else { "Diff" }}</h3>{toggle}</div> })}
        {widgets::diff(detail.diff)}
        {detail.import_id.map(|id| view! { <p>"Import id: "<code>{id}</code></p> })}
        {detail.generated_config.map(|text| view! { <h3>"Generated configuration"</h3>{widgets::snippet(text)} })}
    };
    (diff.into_any(), steps(detail.steps))
}

fn trail(id: ItemId, path: Vec<PathStep>, causes: Vec<(usize, Cause)>) -> AnyView {
    let own = path.first().map(|step| step.reader.clone());
    let hop = |PathStep { reader, hop, from }: PathStep| {
        let attribute = if Some(&reader) == own.as_ref() {
            hop.attribute.to_string()
        } else {
            format!("{reader}.{}", hop.attribute)
        };
        view! {
            <li>
                <code>{attribute}</code>" follows "{widgets::address(hop.source_name(), from.map(Route::item))}" "
                <span class=format!("evidence {}", hop.evidence.name())>{hop.evidence.name()}</span>
                {hop.sources.iter().map(|each| widgets::source(each)).collect::<Vec<_>>()}
            </li>
        }
    };
    let root = |(at, cause): (usize, Cause)| {
        view! { <li class="root">{format!("Cause {}: ", at + 1)}{widgets::address(cause.subject.clone(), Some(Route::cause((id.0, at))))}{causes::origin(&cause)}</li> }
    };
    let (hops, roots): (Vec<_>, Vec<_>) = (
        path.into_iter().map(hop).collect(),
        causes.into_iter().map(root).collect(),
    );
    (!hops.is_empty() || !roots.is_empty())
        .then(|| view! { <h3>"Path to the root"</h3><ol class="trail">{hops}{roots}</ol> })
        .into_any()
}

fn steps(steps: Vec<LifecycleStep>) -> AnyView {
    let row = |step: LifecycleStep| {
        view! {
            <tr>
                <td class="faint">{if step.at_apply { "apply" } else { "plan" }}</td>
                <th scope="row">{step.name}{step.timeout.map(|timeout| view! { <span class="faint">{format!(" · timeout {timeout}")}</span> })}</th>
                <td><code>{step.sdk}</code></td>
                <td><code>{step.framework}</code></td>
            </tr>
        }
    };
    let table = |steps: Vec<LifecycleStep>| {
        view! {
            <h3>"What Terraform does, in order"</h3>
            <table>
                <thead><tr><th>"During"</th><th>"Step"</th><th>"SDKv2"</th><th>"Plugin Framework"</th></tr></thead>
                <tbody>{steps.into_iter().map(row).collect::<Vec<_>>()}</tbody>
            </table>
        }
    };
    (!steps.is_empty()).then(|| table(steps)).into_any()
}

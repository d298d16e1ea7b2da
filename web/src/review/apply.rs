//! The timeline of an apply: each operation as a bar.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::Request;
use tfcause_core::internal::report::{Operation, Status};
use tfcause_core::internal::text::duration;

use super::summary;
use crate::widgets::paged;

#[component]
pub fn Apply() -> impl IntoView {
    let timeline = |(at, (name, seconds)): (usize, &(String, f64))| {
        let seconds = *seconds;
        view! {
            <section class="card">
                <div class="section-head"><h2>{name.clone()}</h2><span class="faint">{format!("{} in all", duration(seconds))}</span></div>
                {paged("timeline", 100, move |window| Request::Operations(at, window), move |_, operation| bar(operation, seconds))}
            </section>
        }
    };
    view! { <div class="page">{summary().timelines.iter().enumerate().map(timeline).collect::<Vec<_>>()}</div> }
}

fn bar(operation: Operation, total: f64) -> AnyView {
    let percent = |seconds: f64| {
        format!(
            "{}%",
            (1000.0 * seconds / total.max(0.001)).clamp(0.0, 1000.0) as u32 / 10
        )
    };
    let (class, sign) = match operation.status {
        Status::Complete => ("complete", "✓"),
        Status::Failed => ("failed", "✕"),
        Status::Unfinished => ("unfinished", "…"),
        Status::NeverStarted => ("unstarted", "○"),
    };
    let used = operation
        .timeout
        .map(|timeout| format!(" ({}% used)", (100.0 * operation.seconds / timeout.max(0.001)) as u32));
    let deadline = operation
        .timeout
        .map(|timeout| operation.start + timeout)
        .filter(|deadline| *deadline <= total);
    view! {
        <li class=class>
            <span><span class="status" aria-hidden="true">{sign}</span><code>{operation.address.clone()}</code></span>
            <span class="track">
                {(operation.status != Status::NeverStarted).then(|| view! { <span class="span" style:left=percent(operation.start) style:width=percent(operation.seconds)></span> })}
                {deadline.map(|deadline| view! { <span class="deadline" title="Timeout" style:left=percent(deadline)></span> })}
            </span>
            <span class="outcome">{format!("{}: {}", operation.action, operation.outcome())}{used}</span>
        </li>
    }
    .into_any()
}

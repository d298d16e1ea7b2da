//! What to read before the causes: serious findings, and remarks that span plans.

use leptos::prelude::*;

use crate::app::App;
use crate::report::{GroupSummary, ItemId, Remark, Severity, number};
use crate::review::context::summary;
use crate::route::{Route, Tab};
use crate::widgets::{Address, SeverityBadge};

#[component]
pub fn Attention() -> impl IntoView {
    let summary = summary();
    let serious = summary.groups.iter().filter(|group| group.severity != Severity::Note);
    let mut items: Vec<AnyView> = serious.map(finding_group).collect();
    items.extend(summary.remarks.iter().map(remark));
    if items.is_empty() {
        return None;
    }
    Some(
        view! {
            <ul class="attention" aria-label="Needs attention">
                {items}
            </ul>
        }
        .into_any(),
    )
}

fn finding_group(group: &GroupSummary) -> AnyView {
    let navigator = App::get().navigator;
    let open = move |_| navigator.go(Route::to(Tab::Findings));
    let example = group.example.as_ref().map(|address| example(address, group.count));
    view! {
        <li>
            <SeverityBadge severity=group.severity />
            <button class="link" on:click=open>
                {group.title.clone()}
            </button>
            {example}
        </li>
    }
    .into_any()
}

fn example(address: &str, count: usize) -> AnyView {
    let more = (count > 1).then(|| format!(" and {} more", number(count - 1)));
    view! {
        <span class="faint">
            <code>{address.to_owned()}</code>
            {more}
        </span>
    }
    .into_any()
}

fn remark((remark, item): &(Remark, Option<ItemId>)) -> AnyView {
    view! {
        <li>
            <span class="badge warning">"across plans"</span>
            <span>
                <Address text=remark.address.to_string() route=item.map(Route::item) />
                {format!(" {}", remark.text)}
            </span>
        </li>
    }
    .into_any()
}

//! What to read before the causes: serious findings, and remarks that span plans.

use leptos::prelude::*;

use crate::app::App;
use crate::report::{CauseId, GroupSummary, ItemId, Lead, Remark, Severity, Shown, number};
use crate::review::context::summary;
use crate::route::{Route, Tab};
use crate::widgets::{Address, Note, SeverityBadge};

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
    let leads = group.leads.iter().map(lead).collect_view();
    let rest = group.count.saturating_sub(group.leads.len());
    let rest = (rest > 0).then(|| view! { <Note text=format!("And {} more.", number(rest)) /> });
    view! {
        <li>
            <SeverityBadge severity=group.severity />
            <button class="link" on:click=open>
                {group.title.clone()}
            </button>
            <div class="leads">{leads} {rest}</div>
        </li>
    }
    .into_any()
}

fn lead(lead: &Lead) -> AnyView {
    let route = lead.item.map(Route::item);
    let address = lead
        .address
        .as_ref()
        .map(|address| view! { <Address text=address.to_string() route /> });
    let message = format!(" {}", lead.message);
    let causes = lead.causes.iter().map(cause).collect_view();
    view! { <p>{address} {message} {causes}</p> }.into_any()
}

fn cause((id, subject): &(CauseId, Shown)) -> AnyView {
    view! {
        <span class="faint">" From " <Address text=subject.to_string() route=Some(Route::cause(*id)) /></span>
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

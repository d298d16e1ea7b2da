//! One line of the list of changes. Its text arrives ready from the worker.

use leptos::prelude::*;

use crate::app::App;
use crate::report::{ItemId, Row, number};
use crate::route::{Route, Tab};
use crate::widgets::{ActionBadge, DataLossBadge};

/// Rows with equal keys look alike, so scrolling and typing can keep the one that is drawn.
#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    Heading { at: usize, title: String, count: usize },
    Item(ItemId),
}

pub fn key(at: usize, row: &Row) -> Key {
    match row {
        Row::Item { id, .. } => Key::Item(*id),
        Row::Heading { title, count } => Key::Heading {
            at,
            title: title.clone(),
            count: *count,
        },
    }
}

#[component]
pub fn ListRow(row: Row, chosen: Memo<Option<ItemId>>) -> impl IntoView {
    match row {
        Row::Heading { title, count } => heading(title, count),
        Row::Item {
            id,
            name,
            action,
            label,
            data_loss,
        } => {
            let badge = (!label.is_empty()).then(|| view! { <ActionBadge action label /> }.into_any());
            view! { <Item id name badge data_loss chosen /> }.into_any()
        }
    }
}

fn heading(title: String, count: usize) -> AnyView {
    let tooltip = title.clone();
    view! {
        <div class="row heading">
            <span title=tooltip>{title}</span>
            <span class="count">{number(count)}</span>
        </div>
    }
    .into_any()
}

#[component]
fn Item(
    id: ItemId,
    name: String,
    badge: Option<AnyView>,
    data_loss: bool,
    chosen: Memo<Option<ItemId>>,
) -> impl IntoView {
    let navigator = App::get().navigator;
    let is_current = move || (chosen.get() == Some(id)).then_some("true");
    let choose = move |_| {
        navigator.go(Route {
            tab: Some(Tab::Changes),
            item: Some(id),
            ..navigator.route_now()
        });
    };
    let tooltip = name.clone();
    let data_loss = data_loss.then(|| view! { <DataLossBadge /> });
    view! {
        <button class="row" aria-current=is_current on:click=choose>
            {badge}
            <code title=tooltip>{name}</code>
            {data_loss}
        </button>
    }
}

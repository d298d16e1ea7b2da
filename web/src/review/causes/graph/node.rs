//! The boxes of the graph. Each stands for one or more changes, and leads to them.

use leptos::prelude::*;
use leptos::{ev, svg};

use super::layout::{NODE_HEIGHT, NODE_WIDTH, corner};
use crate::app::App;
use crate::report::{CauseId, Node, clip, number};
use crate::route::Route;

/// Characters kept from the start and from the end of a title that does not fit.
const TITLE_START: usize = 22;
const TITLE_END: usize = 12;
/// Characters that fit beside the tally.
const LONGEST_MODULE: usize = 24;

pub fn button(cause: CauseId, at: usize, node: &Node, hovered: RwSignal<Option<usize>>) -> AnyView {
    let navigator = App::get().navigator;
    let first = node.first;
    let open = move || {
        navigator.go(Route {
            cause: Some(cause),
            node: Some(at),
            ..Route::item(first)
        });
    };
    let open_by_key = move |event: ev::KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            open();
        }
    };
    let corner = corner(node);
    view! {
        <g
            class=format!("node {}", node.action.name())
            transform=format!("translate({} {})", corner.x, corner.y)
            role="button"
            tabindex="0"
            on:click=move |_| open()
            on:keydown=open_by_key
            on:mouseenter=move |_| hovered.set(Some(at))
            on:mouseleave=move |_| hovered.set(None)
        >
            {face(node)}
        </g>
    }
    .into_any()
}

fn face(node: &Node) -> AnyView {
    let tally = format!("{} {}", number(node.count), node.action.past());
    // In `view!`, a `<title>` here would be HTML's.
    let tooltip = svg::title().child(format!("{} {}: {tally}", node.module, node.title));
    let module = clip(&node.module.replace("module.", ""), LONGEST_MODULE).into_owned();
    view! {
        {tooltip}
        <rect width=NODE_WIDTH height=NODE_HEIGHT rx="7" />
        <text class="name" x="11" y="20">
            {shorten(&node.title)}
        </text>
        <text class="tally" x="11" y="38">
            {format!("{} {tally}", node.action.sign())}
            <tspan class="module" dx="6">
                {module}
            </tspan>
        </text>
    }
    .into_any()
}

/// The type is the start of a title and the own name its end, so a long one loses its middle.
fn shorten(title: &str) -> String {
    let length = title.chars().count();
    if length <= TITLE_START + 1 + TITLE_END {
        return title.into();
    }
    let start: String = title.chars().take(TITLE_START).collect();
    let end: String = title.chars().skip(length - TITLE_END).collect();
    format!("{start}…{end}")
}

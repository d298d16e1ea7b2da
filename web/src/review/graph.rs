//! Draws a cause's graph, left to right. The worker has already folded it and placed each node in a column and a row.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::{Edge, Graph, Node};
use tfcause_core::internal::report::Evidence;
use tfcause_core::internal::text::{clip, number};

use crate::app::App;
use crate::route::Route;

const WIDTH: usize = 272;
const HEIGHT: usize = 50;
const COLUMN: usize = WIDTH + 136;
const ROW: usize = HEIGHT + 16;
const MARGIN: usize = 16;

fn corner(node: &Node) -> (usize, usize) {
    (MARGIN + node.column * COLUMN, MARGIN + node.row * ROW)
}

pub fn graph(cause: (usize, usize), Graph { nodes, edges }: Graph) -> AnyView {
    if nodes.is_empty() {
        return view! { <p class="empty">"The changes of this cause were left out when the review was shared."</p> }
            .into_any();
    }
    let (width, height) = nodes.iter().map(corner).fold((0, 0), |(w, h), (x, y)| {
        (w.max(x + WIDTH + MARGIN), h.max(y + HEIGHT + MARGIN))
    });
    let lit = RwSignal::new(None::<usize>);
    let line = |edge: &Edge| {
        let ((x1, y1), (x2, y2), ends) = (
            corner(&nodes[edge.from]),
            corner(&nodes[edge.to]),
            [Some(edge.from), Some(edge.to)],
        );
        let (x1, y1, y2) = (x1 + WIDTH, y1 + HEIGHT / 2, y2 + HEIGHT / 2);
        // A long edge keeps to the gap between rows, so that it does not seem to enter the nodes it passes.
        let (turn, lane) = (x2 - (COLUMN - WIDTH), y1 + ROW / 2);
        let (start, y) = if turn > x1 {
            (
                format!("C{0} {y1} {0} {lane} {1} {lane}H{turn}", x1 + 30, x1 + 60),
                lane,
            )
        } else {
            (String::new(), y1)
        };
        let path = format!(
            "M{x1} {y1}{start}C{0} {y} {1} {y2} {2} {y2}H{x2}m-6 -4l6 4l-6 4",
            turn + 24,
            turn + 8,
            turn + 40
        );
        let class = if edge.evidence == Evidence::Inferred {
            "edge inferred"
        } else {
            "edge"
        };
        view! { <path d=path class=move || format!("{class}{}", if ends.contains(&lit.get()) { " lit" } else { "" }) /> }
    };
    // Edges into one node share its last stretch, so their labels are stacked there.
    let labels = |(at, node): (usize, &Node)| {
        let mut names: Vec<_> = edges
            .iter()
            .filter(|edge| edge.to == at)
            .flat_map(|edge| edge.label.split(", "))
            .collect();
        names.sort_unstable();
        names.dedup();
        let (x, y) = corner(node);
        let label = move |(name, dy): (&str, usize)| view! { <text class="label" x={x - 9} y={y + dy}>{clip(name, 19).into_owned()}</text> };
        names.into_iter().zip([19, 39, 7, 51]).map(label).collect::<Vec<_>>()
    };
    view! {
        <div class="graph" tabindex="0" role="region" aria-label="Graph of this cause">
            <svg width=width height=height role="group">
                {edges.iter().map(line).collect::<Vec<_>>()}
                {nodes.iter().enumerate().map(labels).collect::<Vec<_>>()}
                {nodes.iter().enumerate().map(|(at, each)| node(cause, at, each, lit)).collect::<Vec<_>>()}
            </svg>
        </div>
        <p class="faint legend">
            "Each arrow is labelled with the attribute that carries the change. A solid arrow is stated by the plan or follows a reference; "
            "a dashed one is inferred from matching values. Choose a box to see its diff."
        </p>
    }
    .into_any()
}

fn node(cause: (usize, usize), at: usize, node: &Node, lit: RwSignal<Option<usize>>) -> AnyView {
    let (app, (x, y), first) = (App::get(), corner(node), node.first);
    let open = move || {
        app.go(Route {
            cause: Some(cause),
            node: Some(at),
            ..Route::item(first)
        })
    };
    let tally = format!("{} {}", number(node.count), node.action.past());
    let name = format!("{} {}: {tally}", node.module, node.title);
    // The type is the start of a name and the own name its end, so a long one loses its middle.
    let chars: Vec<_> = node.title.chars().collect();
    let title: String = if chars.len() > 35 {
        chars[..22]
            .iter()
            .chain(&['…'])
            .chain(&chars[chars.len() - 12..])
            .collect()
    } else {
        node.title.clone()
    };
    view! {
        <g
            class=format!("node {}", node.action.name())
            transform=format!("translate({x} {y})")
            role="button"
            tabindex="0"
            on:click=move |_| open()
            on:keydown=move |event| if matches!(event.key().as_str(), "Enter" | " ") { open() }
            on:mouseenter=move |_| lit.set(Some(at))
            on:mouseleave=move |_| lit.set(None)
        >
            {leptos::svg::title().child(name)}
            <rect width=WIDTH height=HEIGHT rx="7" />
            <text class="name" x="11" y="20">{title}</text>
            <text class="tally" x="11" y="38">
                {format!("{} {tally}", node.action.sign())}
                <tspan class="module" dx="6">{clip(&node.module.replace("module.", ""), 24).into_owned()}</tspan>
            </text>
        </g>
    }
    .into_any()
}

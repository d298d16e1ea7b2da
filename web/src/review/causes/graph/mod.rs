//! Draws a cause's graph, left to right.

mod edge;
mod layout;
mod node;

use leptos::prelude::*;

use crate::report::{CauseId, Graph};
use crate::widgets::Empty;

#[component]
pub fn CauseGraph(cause: CauseId, graph: Graph) -> impl IntoView {
    if graph.nodes.is_empty() {
        let reason = "The changes of this cause were left out when the review was shared.";
        return view! { <Empty reason /> }.into_any();
    }
    view! {
        <div class="graph" tabindex="0" role="region" aria-label="Graph of this cause">
            <Picture cause graph />
        </div>
        <p class="faint legend">
            "Each arrow is labelled with the attribute that carries the change. "
            "A solid arrow is stated by the plan or follows a reference; "
            "a dashed one is inferred from matching values. Choose a box to see its diff."
        </p>
    }
    .into_any()
}

#[component]
fn Picture(cause: CauseId, graph: Graph) -> impl IntoView {
    let hovered = RwSignal::new(None);
    let extent = layout::extent(&graph.nodes);
    // SVG paints in order, so the boxes come last.
    let mut shapes = Vec::new();
    for edge in &graph.edges {
        shapes.push(edge::arrow(&graph, edge, hovered));
    }
    for at in 0..graph.nodes.len() {
        shapes.extend(edge::labels(&graph, at));
    }
    for (at, node) in graph.nodes.iter().enumerate() {
        shapes.push(node::button(cause, at, node, hovered));
    }
    view! {
        <svg width=extent.x height=extent.y role="group">
            {shapes}
        </svg>
    }
}

//! The arrows of the graph, and their labels.

use leptos::prelude::*;

use super::layout;
use crate::report::{Edge, Evidence, Graph, clip};

/// How far below the top of a box each label stands: either side of the arrow first, then further out.
const LABEL_OFFSETS: [usize; 4] = [19, 39, 7, 51];
/// Characters that fit between two columns.
const LONGEST_LABEL: usize = 19;

/// It lights up while the node at either end is `hovered`.
pub fn arrow(graph: &Graph, edge: &Edge, hovered: RwSignal<Option<usize>>) -> AnyView {
    let path = layout::arrow(&graph.nodes[edge.from], &graph.nodes[edge.to]);
    let ends = [Some(edge.from), Some(edge.to)];
    let inferred = if edge.evidence == Evidence::Inferred {
        " inferred"
    } else {
        ""
    };
    let class = move || {
        let lit = if ends.contains(&hovered.get()) { " lit" } else { "" };
        format!("edge{inferred}{lit}")
    };
    view! { <path d=path class=class /> }.into_any()
}

/// Arrows into one node share their last stretch, so their labels are stacked there.
pub fn labels(graph: &Graph, node: usize) -> Vec<AnyView> {
    let corner = layout::corner(&graph.nodes[node]);
    let label = |(attribute, offset): (&str, usize)| {
        let (x, y) = (corner.x - 9, corner.y + offset);
        let text = clip(attribute, LONGEST_LABEL).into_owned();
        view! {
            <text class="label" x=x y=y>
                {text}
            </text>
        }
        .into_any()
    };
    let attributes = attributes_into(graph, node);
    attributes.into_iter().zip(LABEL_OFFSETS).map(label).collect()
}

/// In order, and each once.
fn attributes_into(graph: &Graph, node: usize) -> Vec<&str> {
    let mut attributes = Vec::new();
    for edge in graph.edges.iter().filter(|edge| edge.to == node) {
        for attribute in edge.label.split(", ") {
            if let Err(place) = attributes.binary_search(&attribute) {
                attributes.insert(place, attribute);
            }
        }
    }
    attributes
}

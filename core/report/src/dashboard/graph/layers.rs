//! Places the nodes of a graph in columns and rows.

use tfcause_order::Order;

use crate::dashboard::Graph;

/// Nodes that lie deeper share the last column.
const MAX_COLUMNS: usize = 8;
/// The most nodes, and the most arrows to an earlier node, for which such arrows are checked for closing a cycle.
const MAX_CYCLE_CHECKS: usize = 64;

/// Returns each node's depth, which is one more than that of its deepest predecessor. Nodes in a cycle keep the depth
/// that they had when the walk stopped.
pub(super) fn depths(count: usize, arrows: &[(usize, usize)]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); count];
    let mut in_degree = vec![0usize; count];
    for &(from, to) in arrows {
        successors[from].push(to);
        in_degree[to] += 1;
    }
    let mut depths = vec![0; count];
    let mut ready: Vec<_> = (0..count).filter(|&at| in_degree[at] == 0).collect();
    while let Some(at) = ready.pop() {
        for &to in &successors[at] {
            depths[to] = depths[to].max(depths[at] + 1);
            in_degree[to] -= 1;
            if in_degree[to] == 0 {
                ready.push(to);
            }
        }
    }
    depths
}

/// Returns each node's column. An arrow that would close a cycle is drawn backwards. Arrows between earlier nodes take
/// priority.
pub(in crate::dashboard) fn columns(count: usize, arrows: &[(usize, usize)]) -> Vec<usize> {
    let (mut forward, backward): (Vec<_>, Vec<_>) = arrows.iter().copied().partition(|(from, to)| from < to);
    if count <= MAX_CYCLE_CHECKS {
        for (from, to) in backward.into_iter().take(MAX_CYCLE_CHECKS) {
            if !has_path(count, &forward, to, from) {
                forward.push((from, to));
            }
        }
    }
    depths(count, &forward)
        .into_iter()
        .map(|depth| depth.min(MAX_COLUMNS - 1))
        .collect()
}

fn has_path(count: usize, arrows: &[(usize, usize)], start: usize, end: usize) -> bool {
    let (mut is_reached, mut pending) = (vec![false; count], vec![start]);
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut is_reached[at], true) {
            pending.extend(arrows.iter().filter(|(from, _)| *from == at).map(|(_, to)| *to));
        }
    }
    is_reached[end]
}

/// Orders the nodes of each column by the mean row of their predecessors, so that few arrows cross.
pub(in crate::dashboard) fn assign_rows(Graph { nodes, edges }: &mut Graph) {
    for column in 0..MAX_COLUMNS {
        let mut order = Vec::new();
        for at in (0..nodes.len()).filter(|&at| nodes[at].column == column) {
            let rows: Vec<_> = edges
                .iter()
                .filter(|edge| edge.to == at)
                .map(|edge| nodes[edge.from].row)
                .collect();
            let feeds_others = edges.iter().any(|edge| edge.from == at);
            order.push((100 * rows.iter().sum::<usize>() / rows.len().max(1), !feeds_others, at));
        }
        order.order();
        for (row, (.., at)) in order.into_iter().enumerate() {
            nodes[at].row = row;
        }
    }
}

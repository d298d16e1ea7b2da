//! The graph of one cause, folded until it can be read: instances by resource, then by type, then into "others".

use rustc_hash::FxHashMap;

use super::{Edge, Graph, Node};
use crate::address::Address;
use crate::order::Order;
use crate::report::{Action, Change, Evidence, Shared};

/// More resources than this are folded by type.
const MOST_NODES: usize = 30;
const MOST_ROWS: usize = 12;
const MOST_COLUMNS: usize = 8;

/// The graph, and the positions of the changes in each node.
pub(super) fn build(
    plan: usize,
    changes: &[Change],
    positions: &FxHashMap<Shared, usize>,
    cause: usize,
) -> (Graph, Vec<Vec<usize>>) {
    let mut links = Vec::new();
    let mut involved: Vec<bool> = changes.iter().map(|change| change.causes.contains(&cause)).collect();
    for (to, change) in changes.iter().enumerate() {
        for (hop, &from) in change
            .hops
            .iter()
            .filter(|hop| hop.causes.contains(&cause))
            .filter_map(|hop| Some((hop, positions.get(&hop.from)?)))
        {
            (involved[from], involved[to]) = (true, true);
            links.push((from, to, hop));
        }
    }
    let columns = columns(changes.len(), links.iter().map(|(from, to, _)| (*from, *to)));
    let parts: Vec<_> = (0..changes.len())
        .filter(|&at| involved[at])
        .map(|at| (at, Address::split(&changes[at].address)))
        .collect();

    let fold = |by_type: bool| {
        let mut groups = FxHashMap::<(usize, Action, &str, &str), Vec<usize>>::default();
        for (at, address) in &parts {
            let (module, name) = if by_type {
                ("", address.resource_type())
            } else {
                (address.module, address.resource)
            };
            groups
                .entry((columns[*at], changes[*at].action, name, module))
                .or_default()
                .push(*at);
            if !by_type && groups.len() > MOST_NODES {
                return None;
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.order_by(|a, b| a.0.cmp(&b.0));
        Some(groups)
    };
    let (mut nodes, mut members) = (Vec::<Node>::new(), Vec::<Vec<usize>>::new());
    for ((column, action, name, module), group) in fold(false).or_else(|| fold(true)).unwrap_or_default() {
        let row = nodes
            .last()
            .filter(|last| last.column == column)
            .map_or(0, |last| last.row + 1);
        if let Some((last, held)) = nodes.last_mut().zip(members.last_mut()).filter(|_| row == MOST_ROWS) {
            (last.title, last.module, last.count) = ("other types".into(), String::new(), last.count + group.len());
            held.extend(group);
            continue;
        }
        let first = Address::split(&changes[group[0]].address);
        let (title, module) = if group.len() == 1 {
            ([first.resource, first.key].concat(), first.module)
        } else {
            (name.into(), module)
        };
        nodes.push(Node {
            title,
            module: module.into(),
            action,
            count: group.len(),
            first: (plan, group[0]),
            column,
            row,
        });
        members.push(group);
    }
    members.iter_mut().for_each(|group| group.sort_unstable());

    let mut node_of = vec![0; changes.len()];
    members
        .iter()
        .enumerate()
        .for_each(|(node, group)| group.iter().for_each(|&at| node_of[at] = node));
    let mut joined = FxHashMap::<(usize, usize), (Vec<&str>, Evidence)>::default();
    for (from, to, hop) in links.into_iter().filter(|(from, to, _)| columns[*from] < columns[*to]) {
        let (labels, evidence) = joined.entry((node_of[from], node_of[to])).or_default();
        let label = crate::path::take_name(&hop.attribute).0;
        labels.extend((labels.len() < 4 && !labels.contains(&label)).then_some(label));
        *evidence = hop.evidence.max(*evidence);
    }
    let mut edges: Vec<_> = joined
        .into_iter()
        .map(|((from, to), (labels, evidence))| Edge {
            from,
            to,
            label: labels.join(", "),
            evidence,
        })
        .collect();
    edges.order_by_key(|edge| (edge.from, edge.to));
    untangle(&mut nodes, &edges);
    (Graph { nodes, edges }, members)
}

/// Each change's column: one past the furthest that it follows from. Changes in a cycle stay where they have got to.
fn columns(count: usize, links: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let (mut waiting, mut columns) = (vec![0usize; count], vec![0; count]);
    let mut links: Vec<_> = links.inspect(|(_, to)| waiting[*to] += 1).collect();
    links.sort_unstable();
    let mut ready: Vec<_> = (0..count).filter(|&at| waiting[at] == 0).collect();
    while let Some(at) = ready.pop() {
        for &(_, to) in links[links.partition_point(|(from, _)| *from < at)..]
            .iter()
            .take_while(|(from, _)| *from == at)
        {
            columns[to] = columns[to].max(columns[at] + 1).min(MOST_COLUMNS - 1);
            waiting[to] -= 1;
            ready.extend((waiting[to] == 0).then_some(to));
        }
    }
    columns
}

/// Orders each column by the mean row of what feeds it, so that few edges cross.
fn untangle(nodes: &mut [Node], edges: &[Edge]) {
    for column in 1..MOST_COLUMNS {
        let mut order: Vec<_> = (0..nodes.len()).filter(|&at| nodes[at].column == column).collect();
        order.order_by_key(|&at| {
            let rows: Vec<_> = edges
                .iter()
                .filter(|edge| edge.to == at)
                .map(|edge| nodes[edge.from].row)
                .collect();
            let feeds_others = edges.iter().any(|edge| edge.from == at);
            (100 * rows.iter().sum::<usize>() / rows.len().max(1), !feeds_others)
        });
        order.into_iter().enumerate().for_each(|(row, at)| nodes[at].row = row);
    }
}

//! The graph of one cause, folded until it can be read: instances by resource, then by type, then into "others".

use std::collections::BTreeMap;

use super::places::Places;
use super::{Edge, Graph, Node};
use crate::address::{self, AddressParts};
use crate::{Action, CauseId, Change, Evidence, Hop, ItemId, Report};

/// More resources than this are folded by type.
const MOST_NODES: usize = 30;
const MOST_ROWS: usize = 12;
const MOST_COLUMNS: usize = 8;
const MOST_LABELS: usize = 4;

#[derive(Default)]
pub(super) struct Folded {
    pub graph: Graph,
    /// The positions of the changes in each node.
    pub members: Vec<Vec<usize>>,
}

/// A hop between two changes, by their positions.
struct Link<'r> {
    from: usize,
    to: usize,
    hop: &'r Hop,
}

/// What the changes in one node share. Nodes are laid out in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'r> {
    column: usize,
    action: Action,
    name: &'r str,
    module: &'r str,
}

type Groups<'r> = BTreeMap<Likeness<'r>, Vec<usize>>;

pub(super) fn build(report: &Report, places: &Places, cause: CauseId) -> Folded {
    let Some(changes) = report.plans.get(cause.plan).map(|plan| &plan.changes) else {
        return Folded::default();
    };
    let mut links = links(changes, places, cause);
    let columns = columns(changes.len(), &links);
    let mut is_involved: Vec<_> = changes
        .iter()
        .map(|change| change.causes.contains(&cause.position))
        .collect();
    for link in &links {
        is_involved[link.from] = true;
        is_involved[link.to] = true;
    }
    let involved: Vec<_> = (0..changes.len()).filter(|&at| is_involved[at]).collect();

    let mut groups = group(changes, &involved, &columns, |parts| (parts.resource, parts.module));
    if groups.len() > MOST_NODES {
        groups = group(changes, &involved, &columns, |parts| (parts.resource_type(), ""));
    }
    let mut folded = Folded::default();
    for (likeness, members) in groups {
        folded.add_node(cause.plan, changes, &likeness, members);
    }
    links.retain(|link| columns[link.from] < columns[link.to]);
    folded.add_edges(changes.len(), &links);
    untangle(&mut folded.graph);
    folded
}

fn links<'r>(changes: &'r [Change], places: &Places, cause: CauseId) -> Vec<Link<'r>> {
    let mut links = Vec::new();
    for (to, change) in changes.iter().enumerate() {
        for hop in change.hops.iter().filter(|hop| hop.causes.contains(&cause.position)) {
            let from = places
                .get(hop.from_change)
                .filter(|from| from.owner == cause.plan && from.position < changes.len());
            links.extend(from.map(|from| Link {
                from: from.position,
                to,
                hop,
            }));
        }
    }
    links
}

/// Each change's column: one past the furthest that it follows from. Changes in a cycle stay where they have got to.
fn columns(count: usize, links: &[Link<'_>]) -> Vec<usize> {
    let mut followers = vec![Vec::new(); count];
    let mut waiting = vec![0usize; count];
    for link in links {
        followers[link.from].push(link.to);
        waiting[link.to] += 1;
    }
    let mut columns = vec![0; count];
    let mut ready: Vec<_> = (0..count).filter(|&at| waiting[at] == 0).collect();
    while let Some(at) = ready.pop() {
        for &to in &followers[at] {
            columns[to] = columns[to].max(columns[at] + 1).min(MOST_COLUMNS - 1);
            waiting[to] -= 1;
            if waiting[to] == 0 {
                ready.push(to);
            }
        }
    }
    columns
}

fn group<'r>(
    changes: &'r [Change],
    involved: &[usize],
    columns: &[usize],
    name_and_module: fn(AddressParts<'r>) -> (&'r str, &'r str),
) -> Groups<'r> {
    let mut groups = Groups::new();
    for &at in involved {
        let (name, module) = name_and_module(AddressParts::of(&changes[at].address));
        let likeness = Likeness {
            column: columns[at],
            action: changes[at].action,
            name,
            module,
        };
        groups.entry(likeness).or_default().push(at);
    }
    groups
}

impl Folded {
    /// Once a column is full, its last node takes in the rest.
    fn add_node(&mut self, plan: usize, changes: &[Change], likeness: &Likeness<'_>, members: Vec<usize>) {
        let above = self
            .graph
            .nodes
            .last_mut()
            .filter(|last| last.column == likeness.column);
        let row = above.as_ref().map_or(0, |above| above.row + 1);
        if let Some((last, held)) = above.zip(self.members.last_mut()).filter(|_| row == MOST_ROWS) {
            last.title = "other types".into();
            last.module.clear();
            last.count += members.len();
            return held.extend(members);
        }
        let first = AddressParts::of(&changes[members[0]].address);
        let (title, module) = match members.len() {
            1 => ([first.resource, first.key].concat(), first.module),
            _ => (likeness.name.into(), likeness.module),
        };
        self.graph.nodes.push(Node {
            title,
            module: module.into(),
            action: likeness.action,
            count: members.len(),
            first: ItemId {
                owner: plan,
                position: members[0],
            },
            column: likeness.column,
            row,
        });
        self.members.push(members);
    }

    fn add_edges(&mut self, changes: usize, links: &[Link<'_>]) {
        let mut node_of = vec![0; changes];
        for (node, members) in self.members.iter().enumerate() {
            for &at in members {
                node_of[at] = node;
            }
        }
        let mut joined = BTreeMap::<(usize, usize), (Vec<&str>, Evidence)>::new();
        for link in links {
            let (labels, evidence) = joined.entry((node_of[link.from], node_of[link.to])).or_default();
            let label = address::attribute(&link.hop.attribute);
            if labels.len() < MOST_LABELS && !labels.contains(&label) {
                labels.push(label);
            }
            *evidence = link.hop.evidence.max(*evidence);
        }
        for ((from, to), (labels, evidence)) in joined {
            let label = labels.join(", ");
            self.graph.edges.push(Edge {
                from,
                to,
                label,
                evidence,
            });
        }
    }
}

/// Orders each column by the mean row of what feeds it, so that few edges cross.
fn untangle(Graph { nodes, edges }: &mut Graph) {
    for column in 1..MOST_COLUMNS {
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
        order.sort_unstable();
        for (row, (.., at)) in order.into_iter().enumerate() {
            nodes[at].row = row;
        }
    }
}

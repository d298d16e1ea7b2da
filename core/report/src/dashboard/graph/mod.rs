//! Builds the graph of one cause, merging nodes until it is readable: instances by block, then by type, then the
//! smallest groups together. Every hop is an arrow, or is counted in the node that holds both its ends.

pub(super) mod layers;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use tfcause_order::{Order, distinct};

use super::index::ReportIndex;
use super::{Edge, Graph, Node};
use crate::address::{self, AddressParts};
use crate::text::{count, named_of, number, some_of};
use crate::{CauseId, Change, Evidence, Facet, Hop, Report};

/// More blocks than this are merged by type.
const MAX_BLOCKS: usize = 10;
/// Nodes in one column, beyond which the rest are merged by action.
const MAX_ROWS: usize = 6;
const MAX_ATTRIBUTES: usize = 3;

#[derive(Default)]
pub(super) struct MergedGraph {
    pub graph: Graph,
    /// The positions of the changes in each node, in order.
    pub members: Vec<Vec<usize>>,
}

/// A hop between two changes, by their positions.
struct HopEdge<'r> {
    from: usize,
    to: usize,
    hop: &'r Hop,
}

struct GraphBuilder<'r> {
    cause: usize,
    changes: &'r [Change],
    links: Vec<HopEdge<'r>>,
    groups: Vec<Vec<usize>>,
}

pub(super) fn build(report: &Report, index: &ReportIndex, cause: CauseId) -> MergedGraph {
    let Some(changes) = report.plans.get(cause.plan).map(|plan| &plan.changes) else {
        return MergedGraph::default();
    };
    let links = links(changes, index, cause);
    let mut is_involved: Vec<_> = changes
        .iter()
        .map(|change| change.causes.contains(&cause.position))
        .collect();
    for link in &links {
        (is_involved[link.from], is_involved[link.to]) = (true, true);
    }
    let involved: Vec<_> = (0..changes.len()).filter(|&at| is_involved[at]).collect();

    let mut builder = GraphBuilder {
        cause: cause.position,
        changes,
        links,
        groups: Vec::new(),
    };
    builder.group(&involved, |parts| (parts.resource, parts.module_path()));
    if builder.groups.len() > MAX_BLOCKS {
        builder.group(&involved, |parts| (parts.resource_type(), String::new()));
    }
    let columns = layers::columns(builder.groups.len(), &builder.arrows());
    let columns = builder.shorten(&columns);
    builder.finish(&columns)
}

fn links<'r>(changes: &'r [Change], index: &ReportIndex, cause: CauseId) -> Vec<HopEdge<'r>> {
    let mut links = Vec::new();
    for (to, change) in changes.iter().enumerate() {
        for hop in change.hops.iter().filter(|hop| hop.causes.contains(&cause.position)) {
            let from = index
                .get(hop.from_change)
                .filter(|from| from.owner == cause.plan && from.position < changes.len());
            links.extend(from.map(|from| HopEdge {
                from: from.position,
                to,
                hop,
            }));
        }
    }
    links
}

impl<'r> GraphBuilder<'r> {
    /// Groups changes by action and by `group_key`. Groups nearest the root come first, so that in a cycle the last
    /// arrow is the one that points backwards.
    fn group(&mut self, involved: &[usize], group_key: fn(AddressParts<'r>) -> (&'r str, String)) {
        let pairs: Vec<_> = self.links.iter().map(|link| (link.from, link.to)).collect();
        let depths = layers::depths(self.changes.len(), &pairs);
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for &at in involved {
            let change = &self.changes[at];
            groups
                .entry((
                    change.facet_through(self.cause),
                    group_key(AddressParts::of(&change.address)),
                ))
                .or_default()
                .push(at);
        }
        self.groups = groups.into_values().collect();
        self.groups
            .order_by_key(|members| members.iter().map(|&at| depths[at]).min());
    }

    fn facet(&self, members: &[usize]) -> Facet {
        self.changes[members[0]].facet_through(self.cause)
    }

    /// Each link, with the groups that it leads from and to.
    fn links_between_groups(&self) -> impl Iterator<Item = (usize, usize, &HopEdge<'r>)> {
        let mut group_of = vec![0; self.changes.len()];
        for (group, members) in self.groups.iter().enumerate() {
            members.iter().for_each(|&at| group_of[at] = group);
        }
        self.links
            .iter()
            .map(move |link| (group_of[link.from], group_of[link.to], link))
    }

    fn arrows(&self) -> Vec<(usize, usize)> {
        distinct(self.links_between_groups().map(|(from, to, _)| (from, to)))
    }

    /// Merges the smallest groups of each tall column. Returns the columns of the groups that are left.
    fn shorten(&mut self, columns: &[usize]) -> Vec<usize> {
        let mut placed: Vec<_> = columns.iter().copied().zip(std::mem::take(&mut self.groups)).collect();
        let loses_data = |members: &[usize]| members.iter().any(|&at| self.changes[at].data_loss);
        placed.order_by_key(|(column, members)| {
            (
                *column,
                Reverse((members.len(), loses_data(members))),
                self.facet(members),
            )
        });
        let mut kept = Vec::new();
        for column in placed.chunk_by(|a, b| a.0 == b.0) {
            let (named, rest) = column.split_at(named_of(column.len(), MAX_ROWS));
            let mut merged = BTreeMap::<Facet, Vec<usize>>::new();
            for (_, members) in rest {
                merged.entry(self.facet(members)).or_default().extend(members);
            }
            kept.extend_from_slice(named);
            kept.extend(merged.into_values().map(|members| (column[0].0, members)));
        }
        let columns;
        (columns, self.groups) = kept.into_iter().unzip();
        self.groups.iter_mut().for_each(|members| members.order());
        columns
    }

    fn finish(self, columns: &[usize]) -> MergedGraph {
        let mut arrows = BTreeMap::<(usize, usize), Evidence>::new();
        let mut attributes = vec![BTreeSet::new(); self.groups.len()];
        let mut within = vec![BTreeSet::new(); self.groups.len()];
        for (from, to, link) in self.links_between_groups() {
            attributes[to].insert(address::attribute(&link.hop.attribute));
            if from == to {
                within[to].insert(link.to);
            } else {
                let evidence = arrows.entry((from, to)).or_default();
                *evidence = link.hop.evidence.max(*evidence);
            }
        }
        let node = |(at, members): (usize, &Vec<usize>)| {
            let (title, module) = self.names(members);
            let (facet, names) = (
                self.facet(members),
                some_of(&Vec::from_iter(attributes[at].iter()), MAX_ATTRIBUTES),
            );
            Node {
                title,
                module,
                action: facet.action(),
                tally: format!("{} {}", number(members.len()), facet.planned()),
                count: members.len(),
                through: match within[at].len() {
                    _ if names.is_empty() => "it starts here".into(),
                    0 => format!("by {names}"),
                    _ => format!("by {names}, also among these"),
                },
                within: within[at].len(),
                column: columns[at],
                row: 0,
            }
        };
        let mut graph = Graph {
            nodes: self.groups.iter().enumerate().map(node).collect(),
            edges: arrows
                .into_iter()
                .map(|((from, to), evidence)| Edge { from, to, evidence })
                .collect(),
        };
        layers::assign_rows(&mut graph);
        MergedGraph {
            graph,
            members: self.groups,
        }
    }

    /// Returns the most specific title and module that describe every member.
    fn names(&self, members: &[usize]) -> (String, String) {
        let all: Vec<_> = members
            .iter()
            .map(|&at| AddressParts::of(&self.changes[at].address))
            .collect();
        let first = all[0];
        let types = distinct(all.iter().map(AddressParts::resource_type));
        let title = if all.len() == 1 {
            [first.resource, first.key].concat()
        } else if all.iter().all(|parts| parts.resource == first.resource) {
            first.resource.into()
        } else if types.len() == 1 {
            first.resource_type().into()
        } else {
            count(types.len(), "more type")
        };
        let path = first.module_path();
        let module = if all.iter().all(|parts| parts.module == first.module) {
            first.module.into()
        } else if all.iter().all(|parts| parts.module_path() == path) {
            path
        } else {
            String::new()
        };
        (title, module)
    }
}

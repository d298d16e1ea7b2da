//! Asks why of every change, then of every answer, and carries the origins back down. Chains can be thousands long,
//! so nothing here recurses.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, InstanceId};
use super::explain::explain;
use super::renames::Rename;
use super::{Deferral, Link, Origin, Question};
use crate::limits;
use crate::report::{Action, CauseKind, Evidence};

/// Questions answered between clearings of the catalog's caches. A plan lists a module's changes together, so little is
/// read twice, and with 90,000 changes the peak falls by 80 MB.
const CACHED_FOR: usize = 8_192;

pub(super) type NodeId = usize;
pub(super) type OriginId = usize;

/// One question about one instance, answered.
pub(super) struct Node {
    pub instance: InstanceId,
    pub links: Box<[(NodeId, Link)]>,
    /// The origins that lie on this node.
    pub own: Range<OriginId>,
    /// Every origin at or above it, sorted.
    pub origins: Rc<[OriginId]>,
    /// Links between it and its furthest origin.
    pub depth: usize,
}

/// The first nodes ask for the action of each listed change, in order.
pub(super) struct Chains {
    pub nodes: Vec<Node>,
    pub origins: Vec<Origin>,
}

pub(super) fn follow(catalog: &mut Catalog<'_>, renames: &[Rename]) -> Chains {
    let renamed: FxHashSet<_> = renames.iter().flat_map(|rename| [rename.from, rename.to]).collect();
    let mut later: Vec<(InstanceId, Question)> = Vec::new();
    let mut asked = FxHashMap::default();
    let mut chains = Chains {
        nodes: Vec::with_capacity(catalog.listed),
        origins: Vec::new(),
    };
    let none: Rc<[OriginId]> = Rc::new([]);
    while chains.nodes.len() < catalog.listed + later.len() {
        let at = chains.nodes.len();
        if at.is_multiple_of(CACHED_FOR) {
            catalog.forget_values();
        }
        let (instance, question) = at
            .checked_sub(catalog.listed)
            .map_or((at, Question::Action), |at| later[at].clone());
        let answer = explain(catalog, instance, &question, &renamed);
        let mut node_of = |link: &Link| match link.question {
            Question::Action if link.from < catalog.listed => link.from,
            _ => *asked
                .entry((link.from, link.question.clone()))
                .or_insert_with_key(|key| {
                    later.push(key.clone());
                    catalog.listed + later.len() - 1
                }),
        };
        let links = answer.links.into_iter().map(|link| (node_of(&link), link)).collect();
        let own = chains.origins.len()..chains.origins.len() + answer.origins.len();
        chains.origins.extend(answer.origins);
        chains.nodes.push(Node {
            instance,
            links,
            own,
            origins: none.clone(),
            depth: 0,
        });
    }
    chains.carry_origins();
    chains
}

impl Chains {
    fn carry_origins(&mut self) {
        let mut entered = vec![false; self.nodes.len()];
        let mut stack = Vec::new();
        for start in 0..self.nodes.len() {
            if !std::mem::replace(&mut entered[start], true) {
                stack.push((start, 0));
            }
            while let Some((at, next)) = stack.pop() {
                match self.nodes[at].links.get(next) {
                    Some(&(above, _)) => {
                        stack.push((at, next + 1));
                        if !std::mem::replace(&mut entered[above], true) {
                            stack.push((above, 0));
                        }
                    }
                    None => self.settle(at),
                }
            }
        }
    }

    /// All the nodes above are settled, except in a cycle, where the unsettled one adds nothing.
    fn settle(&mut self, at: NodeId) {
        let node = &self.nodes[at];
        let above = || node.links.iter().map(|(above, _)| &self.nodes[*above]);
        let depth = above()
            .map(|above| above.depth + usize::from(above.instance != node.instance))
            .max()
            .unwrap_or_default();
        let mut origins = match &*node.links {
            [(only, _)] if node.own.is_empty() => self.nodes[*only].origins.clone(),
            _ => {
                let mut all: Vec<_> = node
                    .own
                    .clone()
                    .chain(above().flat_map(|above| above.origins.iter().copied()))
                    .collect();
                all.sort_unstable();
                all.dedup();
                all.truncate(limits::ROOTS);
                all.into()
            }
        };
        if origins.is_empty() {
            let (instance, note) = (node.instance, "untraced: the chain runs in a circle");
            origins = Rc::new([self.origins.len()]);
            self.origins.push(Origin {
                instance,
                kind: CauseKind::Untraced,
                evidence: Evidence::Inferred,
                note,
                edit: None,
            });
        }
        (self.nodes[at].origins, self.nodes[at].depth) = (origins, depth);
    }

    /// The data sources that wait only for a module's `depends_on`, and how many replacements follow from each.
    pub fn deferrals(&self, catalog: &Catalog<'_>) -> Vec<Deferral> {
        let is_deferred =
            |node: &Node| !node.links.is_empty() && node.links.iter().all(|(_, link)| link.through_call.is_some());
        let deferred: Vec<_> = (0..catalog.listed).filter(|&at| is_deferred(&self.nodes[at])).collect();
        let mut below = FxHashMap::<NodeId, Vec<NodeId>>::default();
        for (at, node) in self.nodes.iter().enumerate().filter(|_| !deferred.is_empty()) {
            node.links
                .iter()
                .for_each(|(above, _)| below.entry(*above).or_default().push(at));
        }
        let mut counted = FxHashSet::default();
        let describe = |at: NodeId| {
            let (mut pending, mut replacements) = (vec![at], 0);
            while let Some(next) = pending.pop() {
                replacements += usize::from(next < catalog.listed && catalog.instances[next].action == Action::Replace);
                pending.extend(
                    below
                        .get(&next)
                        .into_iter()
                        .flatten()
                        .filter(|&&lower| counted.insert(lower)),
                );
            }
            let (address, link) = (
                |id: InstanceId| catalog.instances[id].entry.address.to_string(),
                &self.nodes[at].links[0].1,
            );
            Deferral {
                address: address(at),
                module: link.through_call.clone().unwrap_or_default(),
                waits_for: address(link.from),
                replacements,
            }
        };
        deferred
            .into_iter()
            .map(describe)
            .filter(|deferral| deferral.replacements > 0)
            .collect()
    }
}

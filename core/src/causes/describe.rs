//! Writes the traced chains into the report, masked.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, InstanceId};
use super::chains::{Chains, OriginId};
use super::renames::Rename;
use super::{Link, Origin};
use crate::address::Address;
use crate::diff;
use crate::order::Order;
use crate::path::{Path, Step};
use crate::report::{self, Action, Cause, CauseKind, Consequence, Evidence, Hop, Shared, Source};
use crate::secrets::Secrets;
use crate::text::{count, number};

/// Distinct edits, and things that feed them, named in one cause.
const MOST_NAMED: usize = 6;
/// Expressions shown for one hop.
const MOST_SOURCES: usize = 8;

struct Describer<'d, 'p> {
    catalog: &'d Catalog<'p>,
    chains: &'d Chains,
    secrets: &'d Secrets,
    addresses: Vec<Shared>,
    paths: FxHashMap<&'d Path, Shared>,
    sources: FxHashMap<*const Source, Arc<Source>>,
}

pub(super) fn fill(
    catalog: &Catalog<'_>,
    chains: &Chains,
    groups: &[Vec<OriginId>],
    renames: &[Rename],
    secrets: &Secrets,
    plan: &mut report::Plan,
) {
    let unlisted = catalog.instances[catalog.listed..]
        .iter()
        .map(|instance| secrets.address(&instance.entry.address));
    let addresses = plan
        .changes
        .iter()
        .map(|change| change.address.clone())
        .chain(unlisted)
        .collect();
    let mut describer = Describer {
        catalog,
        chains,
        secrets,
        addresses,
        paths: FxHashMap::default(),
        sources: FxHashMap::default(),
    };
    let mut causes: Vec<_> = groups.iter().map(|group| describer.cause(group, renames)).collect();

    let mut cause_of = vec![0; chains.origins.len()];
    groups
        .iter()
        .enumerate()
        .for_each(|(at, group)| group.iter().for_each(|&origin| cause_of[origin] = at));
    for (change, node) in plan.changes.iter().zip(&chains.nodes) {
        for at in causes_at(&node.origins, &cause_of) {
            causes[at].counts.add(change);
            causes[at].data_loss += usize::from(change.data_loss);
        }
    }
    let mut order: Vec<_> = (0..causes.len()).collect();
    order.order_by_key(|&at| causes[at].rank());
    let mut position = vec![0; order.len()];
    order.iter().enumerate().for_each(|(new, &old)| position[old] = new);
    cause_of.iter_mut().for_each(|at| *at = position[*at]);
    plan.causes = order.iter().map(|&old| std::mem::take(&mut causes[old])).collect();
    plan.cause_count = plan.causes.len();

    let mut reached = vec![Reached::default(); plan.causes.len()];
    for (at, node) in chains.nodes.iter().enumerate() {
        let Some(change) = plan.changes.get_mut(node.instance) else {
            continue;
        };
        let first_hop = change.hops.len();
        for (above, link) in node.links.iter().filter(|(_, link)| link.from != node.instance) {
            let hop = describer.hop(node.instance, link, causes_at(&chains.nodes[*above].origins, &cause_of));
            hop.causes
                .iter()
                .for_each(|&cause| plan.causes[cause].evidence = plan.causes[cause].evidence.max(hop.evidence));
            match change
                .hops
                .iter_mut()
                .find(|known| known.from == hop.from && known.attribute == hop.attribute)
            {
                Some(known) => known.causes.extend(
                    hop.causes
                        .into_iter()
                        .filter(|cause| !known.causes.contains(cause))
                        .collect::<Vec<_>>(),
                ),
                None => change.hops.push(hop),
            }
        }
        change.hops.shrink_to_fit();
        if at >= catalog.listed {
            continue;
        }
        change.causes = causes_at(&node.origins, &cause_of);
        change.roots = describer.roots(&node.origins);
        for &cause in change
            .causes
            .iter()
            .filter(|&&cause| node.own.clone().all(|own| cause_of[own] != cause))
        {
            if let Some(hop) = change.hops[first_hop..].iter().find(|hop| hop.causes.contains(&cause)) {
                reached[cause].add(hop, change.action, catalog.instances[at].entry.parts(), node.depth);
            }
        }
    }
    plan.causes
        .iter_mut()
        .zip(reached)
        .for_each(|(cause, reached)| cause.consequences = reached.list());
}

impl Cause {
    /// Sorts the worst first.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let total: usize = self.counts.tallies().iter().map(|tally| tally.count).sum();
        let only_tags = !self.edits.is_empty()
            && self
                .edits
                .iter()
                .all(|edit| edit.path.starts_with("tags") || edit.path.starts_with("labels"));
        (
            self.data_loss == 0,
            Reverse(self.counts.destructive()),
            self.counts.worst(),
            only_tags,
            Reverse(total),
            self.kind,
        )
    }
}

fn causes_at(origins: &[OriginId], cause_of: &[usize]) -> Vec<usize> {
    let mut causes: Vec<_> = origins.iter().map(|&origin| cause_of[origin]).collect();
    causes.sort_unstable();
    causes.dedup();
    causes
}

/// The changes that follow from one cause: by action and attribute, the least depth and the count of each type.
#[derive(Clone, Default)]
struct Reached(FxHashMap<(Action, String), (usize, TypeCounts)>);

type TypeCounts = Vec<(String, usize)>;

impl Reached {
    fn add(&mut self, hop: &Hop, action: Action, address: Address<'_>, depth: usize) {
        let attribute = crate::path::take_name(&hop.attribute).0;
        let (nearest, types) = self.0.entry((action, attribute.into())).or_insert((depth, Vec::new()));
        *nearest = depth.min(*nearest);
        match types.iter_mut().find(|(name, _)| name == address.resource_type()) {
            Some((_, count)) => *count += 1,
            None => types.push((address.resource_type().into(), 1)),
        }
    }

    fn list(self) -> Vec<Consequence> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.order_by(|(a, (near_a, _)), (b, (near_b, _))| (a.0, near_a, &a.1).cmp(&(b.0, near_b, &b.1)));
        let consequence = |((action, attribute), (_, mut types)): (_, (_, TypeCounts))| {
            types.order_by_key(|(_, count)| Reverse(*count));
            Consequence {
                attribute,
                action,
                types,
            }
        };
        all.into_iter().map(consequence).collect()
    }
}

impl<'d> Describer<'d, '_> {
    fn roots(&self, origins: &[OriginId]) -> Vec<Shared> {
        let traced = origins
            .iter()
            .map(|&id| &self.chains.origins[id])
            .filter(|origin| origin.kind != CauseKind::Untraced);
        let mut instances: Vec<_> = traced.map(|origin| origin.instance).collect();
        instances.sort_unstable();
        instances.dedup();
        instances.into_iter().map(|id| self.addresses[id].clone()).collect()
    }

    fn path(&mut self, instance: InstanceId, path: &'d Path) -> Shared {
        let show = || {
            self.secrets
                .mask(&self.catalog.instances[instance].entry.address)
                .path(path)
                .into()
        };
        // Only a key below the top can need masking, which differs from one instance to the next.
        if path.len() > 1 {
            show()
        } else {
            self.paths.entry(path).or_insert_with(show).clone()
        }
    }

    fn sources(&mut self, instance: InstanceId, path: &[Step], sources: &[Arc<Source>]) -> Vec<Arc<Source>> {
        let mut mask = self.secrets.mask(&self.catalog.instances[instance].entry.address);
        let masked = sources.iter().take(MOST_SOURCES).map(|source| match mask.covers(path) {
            true => Arc::new(mask.source(source, true)),
            false => self
                .sources
                .entry(Arc::as_ptr(source))
                .or_insert_with(|| Arc::new(mask.source(source, false)))
                .clone(),
        });
        masked.collect()
    }

    fn hop(&mut self, instance: InstanceId, link: &'d Link, causes: Vec<usize>) -> Hop {
        Hop {
            attribute: self.path(instance, &link.attribute),
            from: self.addresses[link.from].clone(),
            from_attribute: self.path(link.from, &link.from_attribute),
            evidence: link.evidence,
            causes,
            sources: self.sources(instance, &link.attribute, &link.sources),
        }
    }

    fn cause(&mut self, group: &[OriginId], renames: &[Rename]) -> Cause {
        let mut origins: Vec<&Origin> = group.iter().map(|&id| &self.chains.origins[id]).collect();
        // Where an edit replaces some instances and only updates others, the replaced ones name the cause.
        let is_replaced = |origin: &&Origin| self.catalog.instances[origin.instance].action == Action::Replace;
        if origins[0].kind == CauseKind::Edit && origins.iter().any(is_replaced) {
            origins.retain(is_replaced);
        }
        let mut instances: Vec<_> = origins.iter().map(|origin| origin.instance).collect();
        instances.sort_unstable();
        instances.dedup();
        let first = origins[0];
        let evidence = origins
            .iter()
            .map(|origin| origin.evidence)
            .max()
            .unwrap_or(Evidence::Stated);
        let mut cause = Cause {
            kind: first.kind,
            summary: first.note.into(),
            evidence,
            ..Cause::default()
        };

        let mut seen = FxHashSet::default();
        for (origin, edit) in origins
            .iter()
            .filter_map(|origin| Some((origin, origin.edit.as_ref()?)))
        {
            let is_new = seen.insert((edit.path.iter().rev().find_map(Step::name), &edit.before, &edit.after));
            if is_new && seen.len() <= MOST_NAMED {
                let mut mask = self
                    .secrets
                    .mask(&self.catalog.instances[origin.instance].entry.address);
                mask.learn(
                    &self.catalog.instances[origin.instance].entry.change.sides(),
                    &edit.path,
                );
                let [before, after] = diff::gist(&edit.path, &edit.before, &edit.after, &mut mask);
                let shown = report::Edit {
                    path: mask.path(&edit.path),
                    before,
                    after,
                };
                cause.edits.extend((!cause.edits.contains(&shown)).then_some(shown));
            }
            if cause.sources.is_empty() {
                cause.sources = self.sources(origin.instance, &edit.path, &edit.sources);
            }
            for feed in edit.fed_by.iter().filter(|_| origin.kind == CauseKind::Edit) {
                if cause.fed_by.len() < MOST_NAMED && !cause.fed_by.contains(feed) {
                    cause.fed_by.push(feed.clone());
                }
            }
        }
        cause
            .fed_by
            .iter_mut()
            .for_each(|feed| *feed = self.secrets.address(feed).to_string());
        if first.kind == CauseKind::Edit && first.note.is_empty() {
            cause.summary = match (seen.len(), instances.len()) {
                (edits, _) if edits > MOST_NAMED => format!("{}, such as", count(edits, "edit")),
                (1, 5..) => "the same edit on each".into(),
                _ => "edited".into(),
            };
        }
        if first.kind == CauseKind::Renamed {
            let pairs: Vec<_> = renames
                .iter()
                .filter(|rename| instances.binary_search(&rename.from).is_ok())
                .collect();
            cause.summary = format!(
                "likely renamed to {}, with no moved block",
                self.subject(&pairs.iter().map(|rename| rename.to).collect::<Vec<_>>())
            );
            instances = pairs.iter().map(|rename| rename.from).collect();
        }
        cause.subject = self.subject(&instances);
        let types = || {
            instances
                .iter()
                .map(|&id| (self.catalog.instances[id].entry.parts().resource_type(), 1))
        };
        if cause.edits.is_empty() && first.kind != CauseKind::Renamed && types().any(|it| Some(it) != types().next()) {
            cause.summary = format!("{}: {}", cause.summary, report::by_type(types(), MOST_NAMED));
        }
        cause
    }

    /// A few addresses written as one, `a.{b,c}[0]`, or else a count of what they share.
    fn subject(&self, instances: &[InstanceId]) -> String {
        let addresses: Vec<&str> = instances.iter().map(|&id| &*self.addresses[id]).collect();
        let parts = || addresses.iter().map(|address| Address::split(address));
        let Some(first) = parts().next() else {
            return String::new();
        };
        let many = number(addresses.len());
        let braced = || {
            let pieces: Vec<Vec<&str>> = parts().map(pieces).collect();
            let same = |at: usize| pieces.iter().all(|each| each[at] == pieces[0][at]);
            let varying = (0..4)
                .find(|&at| !same(at))
                .filter(|&at| at > 0 && (at + 1..4).all(same))?;
            let choices: Vec<_> = pieces
                .iter()
                .map(|each| each[varying].trim_start_matches('[').trim_end_matches(']'))
                .collect();
            let [module, kind, name, key] = pieces[0][..] else {
                return None;
            };
            let resource = match varying {
                2 => format!("{kind}.{{{}}}{key}", choices.join(",")),
                3 if !choices.contains(&"") => format!("{kind}.{name}[{}]", choices.join(",")),
                _ => return None,
            };
            Some(crate::address::join(module, &resource)).filter(|text| text.len() <= 90)
        };
        let place = match parts().all(|each| each.module == first.module) && !first.module.is_empty() {
            true => format!(" in {}", first.module),
            false => String::new(),
        };
        match addresses.len() {
            1 => addresses[0].into(),
            2..=4 if let Some(text) = braced() => text,
            _ if parts().all(|each| each.resource == first.resource)
                && parts().all(|each| each.block() == first.block()) =>
            {
                format!("{many} × {}", first.block())
            }
            _ if parts().all(|each| each.resource_type() == first.resource_type()) => {
                format!("{many} × {}{place}", first.resource_type())
            }
            _ => format!("{many} resources{place}"),
        }
    }
}

fn pieces(address: Address<'_>) -> Vec<&str> {
    let (kind, name) = address.resource.rsplit_once('.').unwrap_or(("", address.resource));
    vec![address.module, kind, name, address.key]
}

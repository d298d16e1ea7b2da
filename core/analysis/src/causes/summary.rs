//! Sums up each group of origins as a cause, and ranks the causes.

use std::cmp::Reverse;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;
use tfcause_model::action::Action;
use tfcause_model::order::{Order, distinct};
use tfcause_model::path;

use super::catalog::{Catalog, InstanceId};
use super::chains::{Chains, OriginId};
use super::explain::Origin;
use super::places::Finder;
use super::{Cause, CauseId, CauseKind, Edit, Evidence, Start, Usage};
use crate::plan::ListedChange;
use crate::providers;

/// Distinct edits, and things that feed them, named in one cause.
const MOST_NAMED: usize = 6;

pub(super) struct Ranked<'p> {
    /// The worst first.
    pub causes: IndexVec<CauseId, Cause<'p>>,
    cause_of: IndexVec<OriginId, CauseId>,
}

impl Ranked<'_> {
    pub fn causes_of(&self, origins: impl IntoIterator<Item = OriginId>) -> Vec<CauseId> {
        distinct(origins.into_iter().map(|origin| self.cause_of[origin]))
    }
}

pub(super) fn rank<'p>(
    catalog: &Catalog<'p>,
    chains: &Chains<'p>,
    groups: &[Vec<OriginId>],
    changes: &[ListedChange],
) -> Ranked<'p> {
    let summarised = groups.iter().map(|group| (summarise(catalog, chains, group), group));
    let mut unranked = numbered(chains, summarised.collect());
    for (change, node) in changes.iter().zip(&chains.nodes) {
        for cause in unranked.causes_of(node.origins.iter().copied()) {
            unranked.causes[cause]
                .counts
                .add(catalog.instances[node.instance].entry, change.loses_data);
        }
    }
    let mut counted: Vec<_> = unranked.causes.into_iter().zip(groups).collect();
    counted.order_by_key(|(cause, _)| gravity(cause));
    // The worst first, since the trials have one budget.
    if let Some(mut finder) = Finder::new(catalog) {
        for (cause, group) in &mut counted {
            let starts: Vec<_> = group.iter().map(|&id| &chains.origins[id]).collect();
            cause.set_at = finder.places(&starts);
        }
    }
    numbered(chains, counted)
}

/// Gives the causes their ids, in this order.
fn numbered<'p>(chains: &Chains<'p>, causes: Vec<(Cause<'p>, &Vec<OriginId>)>) -> Ranked<'p> {
    let mut ranked = Ranked {
        causes: IndexVec::with_capacity(causes.len()),
        cause_of: index_vec![CauseId::new(0); chains.origins.len()],
    };
    for (cause, origins) in causes {
        let id = ranked.causes.push(cause);
        for &origin in origins {
            ranked.cause_of[origin] = id;
        }
    }
    ranked
}

/// Sorts the worst first.
fn gravity(cause: &Cause<'_>) -> impl Ord + use<> {
    let is_to_tags = |edit: &Edit| path::attribute(&edit.path).is_some_and(|name| providers::facts().is_tags(name));
    let only_retags = !cause.edits.is_empty() && cause.edits.iter().all(is_to_tags);
    (
        cause.counts.danger(),
        only_retags,
        Reverse(cause.counts.total()),
        cause.start.kind(),
    )
}

fn summarise<'p>(catalog: &Catalog<'p>, chains: &Chains<'p>, group: &[OriginId]) -> Cause<'p> {
    let origins = naming_origins(catalog, chains, group);
    let entry_id = |id: InstanceId| catalog.instances[id].entry_id;
    let instances = distinct(origins.iter().map(|origin| origin.instance));
    let mut cause = Cause {
        instances: instances.iter().copied().map(entry_id).collect(),
        evidence: origins
            .iter()
            .map(|origin| origin.evidence)
            .max()
            .unwrap_or(Evidence::Stated),
        ..Cause::starting(origins[0].start)
    };
    if cause.start == Start::Renamed {
        let pairs = distinct(instances.iter().filter_map(|&id| catalog.rename_of(id)));
        (cause.instances, cause.renamed_to) = pairs
            .into_iter()
            .map(|[from, to]| (entry_id(from), entry_id(to)))
            .unzip();
    }
    name_edits(&mut cause, &origins);
    cause
}

/// Where an edit replaces some instances and only updates others, the replaced ones name the cause.
fn naming_origins<'c>(catalog: &Catalog<'_>, chains: &'c Chains<'_>, group: &[OriginId]) -> Vec<&'c Origin> {
    let mut origins: Vec<_> = group.iter().map(|&id| &chains.origins[id]).collect();
    let is_replaced = |origin: &&Origin| catalog.instances[origin.instance].action == Action::Replace;
    if origins[0].start.kind() == CauseKind::Edit && origins.iter().any(is_replaced) {
        origins.retain(is_replaced);
    }
    origins
}

fn name_edits(cause: &mut Cause<'_>, origins: &[&Origin]) {
    let mut seen = FxHashSet::default();
    for found in origins.iter().filter_map(|origin| origin.edit.as_ref()) {
        let edit = &found.edit;
        let is_new = seen.insert((path::last_name(&edit.path), &edit.before, &edit.after));
        if is_new && cause.edits.len() < MOST_NAMED {
            cause.edits.push(edit.clone());
        }
        if cause.usage.is_none() && !found.sources.is_empty() {
            cause.usage = Some(Usage {
                instance: edit.instance,
                path: edit.path.clone(),
                sources: found.sources.clone(),
            });
        }
        for feed in found.fed_by.iter().filter(|_| cause.start.kind() == CauseKind::Edit) {
            if cause.fed_by.len() < MOST_NAMED && !cause.fed_by.contains(feed) {
                cause.fed_by.push(feed.clone());
            }
        }
    }
    cause.distinct_edits = seen.len();
}

//! Sums up each group of roots as a cause.

use std::cmp::Reverse;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;
use tfcause_changes::diff::words;
use tfcause_changes::providers;
use tfcause_model::action::Action;
use tfcause_model::order::{Order, distinct};
use tfcause_model::path::{self, Path};

use crate::blame::judge::SourcedRoot;
use crate::cause::{Cause, CauseId, Evidence, Feed, Source, Substitution, Usage, ValueChange};
use crate::chains::Chains;
use crate::effects::{self, CauseTable};
use crate::flow::answer::FoundChange;
use crate::flow::tracer::Tracer;
use crate::group::RootGroup;
use crate::group::repetition::input_of;
use crate::index::ChangeIndex;
use crate::index::instance::InstanceId;
use crate::places::PlaceFinder;
use crate::start::{CauseKind, Start};

/// The most distinct edits, and the most feeds, named in one cause.
const MAX_NAMED: usize = 6;

/// Builds one cause for each group, and gives the causes their ids, the worst first.
pub(crate) fn summarise_all<'p>(
    tracer: &Tracer<'p>,
    chains: &Chains<'p>,
    groups: &[RootGroup],
    loses_data: &[bool],
) -> CauseTable<'p> {
    let index = &*tracer.shared.index;
    let summarised = groups.iter().map(|group| (summarise(index, chains, group), group));
    let mut table = numbered(chains, summarised.collect());
    effects::count(index, chains, &mut table, loses_data);
    let mut counted: Vec<_> = table.causes.into_iter().zip(groups).collect();
    counted.order_by_key(|(cause, _)| sort_key(cause));
    // All causes share one budget for finding places, so the worst go first.
    if let Some(mut finder) = PlaceFinder::new(tracer) {
        for (cause, group) in counted.iter_mut().filter(|(cause, _)| cause.source.edits().is_empty()) {
            let starts: Vec<_> = group.roots.iter().map(|&id| &chains.roots[id].root).collect();
            cause.set_at = finder.places(&starts);
        }
    }
    numbered(chains, counted)
}

/// Gives the causes their ids, in this order.
fn numbered<'p>(chains: &Chains<'p>, causes: Vec<(Cause<'p>, &RootGroup)>) -> CauseTable<'p> {
    let mut table = CauseTable {
        causes: IndexVec::with_capacity(causes.len()),
        cause_of: index_vec![CauseId::new(0); chains.roots.len()],
    };
    for (cause, group) in causes {
        let id = table.causes.push(cause);
        for &root in &group.roots {
            table.cause_of[root] = id;
        }
    }
    table
}

/// Sorts the worst first.
fn sort_key(cause: &Cause<'_>) -> impl Ord + use<> {
    let is_to_tags =
        |edit: &ValueChange| path::attribute(&edit.path).is_some_and(|name| providers::facts().is_tags(name));
    let only_retags = !cause.edits.is_empty() && cause.edits.iter().all(is_to_tags);
    (
        cause.source.rank(),
        cause.counts.danger(),
        only_retags,
        Reverse(cause.counts.total()),
        cause.start.kind(),
    )
}

fn summarise<'p>(index: &ChangeIndex<'p>, chains: &Chains<'p>, group: &RootGroup) -> Cause<'p> {
    let roots = naming_roots(index, chains, group);
    let resource_change_id = |id: InstanceId| index.instances[id].resource_change_id;
    let instances = distinct(roots.iter().map(|root| root.instance));
    let mut cause = Cause {
        instances: instances.iter().copied().map(resource_change_id).collect(),
        evidence: roots.iter().map(|root| root.evidence).max().unwrap_or(Evidence::Stated),
        ..Cause::starting(group.start)
    };
    note_source(
        &mut cause,
        index,
        group.roots.iter().map(|&id| &chains.roots[id]).collect(),
    );
    if cause.start == Start::Renamed {
        let pairs = distinct(instances.iter().filter_map(|&id| index.rename_of(id)));
        (cause.instances, cause.renamed_to) = pairs
            .into_iter()
            .map(|[from, to]| (resource_change_id(from), resource_change_id(to)))
            .unzip();
    }
    name_edits(&mut cause, &roots);
    if cause.start == Start::Edited && cause.distinct_edits > 1 {
        cause.substitution = substitution(&roots);
    }
    if matches!(cause.start, Start::Removed(_) | Start::Created | Start::Shifted) && cause.fed_by.is_empty() {
        cause.fed_by = shared_input(index, &instances);
    }
    cause
}

fn note_source(cause: &mut Cause<'_>, index: &ChangeIndex<'_>, roots: Vec<&SourcedRoot>) {
    let edits = distinct(roots.iter().flat_map(|root| root.source.edits()).copied());
    if edits.is_empty() {
        cause.source = roots[0].source.clone();
        return;
    }
    cause.source = Source::Edits(edits.into());
    let place = |root: &&SourcedRoot| {
        let path = root.edit.as_ref().map(|found| found.edit.path.clone());
        (
            index.instances[root.instance].resource_change_id,
            path.unwrap_or_default(),
        )
    };
    cause.touched = roots.iter().map(place).collect();
}

fn substitution(roots: &[&SourcedRoot]) -> Option<Substitution> {
    let edits: Vec<_> = roots
        .iter()
        .map(|root| Some(&root.edit.as_ref()?.edit))
        .collect::<Option<_>>()?;
    let sides: Vec<_> = edits
        .iter()
        .map(|edit| edit.before.text().zip(edit.after.text()))
        .collect::<Option<_>>()?;
    let (old, new) = sides.iter().min_by_key(|(old, _)| old.len())?;
    let fits_all = |words: &[String; 2]| {
        let is_the_same = |(old, new): &(&str, &str)| {
            words::replaced(old, new) == *words || old.replace(&words[0], &words[1]) == *new
        };
        words.iter().all(|word| !word.is_empty()) && sides.iter().all(is_the_same)
    };
    // "api:1.0" says more than "0". A few digits alone say nothing.
    let narrow = words::replaced(old, new);
    let is_only_digits = narrow
        .iter()
        .all(|word| word.bytes().all(|byte| !byte.is_ascii_alphabetic()));
    let widened = [&['/'][..], &['/', ':', '-', '_']].map(|ends| words::replaced_up_to(old, new, ends));
    let candidates = if is_only_digits { widened.to_vec() } else { vec![narrow] };
    let words = candidates.into_iter().find(fits_all)?;
    let is_a_name = |edit: &&ValueChange| {
        path::last_name(&edit.path).is_some_and(|name| providers::facts().is_name_attribute(name))
    };
    Some(Substitution {
        values: edits.len(),
        are_names: edits.iter().filter(|edit| is_a_name(edit)).count() * 2 > edits.len(),
        words,
    })
}

/// What the `count` or `for_each` of all these instances names, if that is written in the root module.
fn shared_input(index: &ChangeIndex<'_>, instances: &[InstanceId]) -> Vec<Feed> {
    let first = input_of(index, instances[0]).filter(|input| input.module.is_empty());
    let shared = first.filter(|input| instances.iter().all(|&id| input_of(index, id).as_ref() == Some(input)));
    let feed = |reference: &Path| Feed {
        reference: as_written(reference),
        has_changed: false,
    };
    shared
        .iter()
        .flat_map(|input| &input.references)
        .take(MAX_NAMED)
        .map(feed)
        .collect()
}

/// Writes a reference as Terraform's language does, with a dot before each name.
fn as_written(reference: &Path) -> String {
    let step = |(at, step): (usize, &path::Step)| match step.name() {
        Some(name) if at == 0 => name.into(),
        Some(name) if path::is_name(name) => format!(".{name}"),
        _ => step.to_string(),
    };
    reference.iter().enumerate().map(step).collect()
}

/// Returns the roots that describe the cause. If an edit replaces some instances and only updates others, these are the
/// roots that force a replacement.
fn naming_roots<'c>(index: &ChangeIndex<'_>, chains: &'c Chains<'_>, group: &RootGroup) -> Vec<&'c SourcedRoot> {
    let mut roots: Vec<_> = group.roots.iter().map(|&id| &chains.roots[id]).collect();
    let is_replaced = |root: &&SourcedRoot| {
        let instance = &index.instances[root.instance];
        let forcing = &instance.resource_change.change.replace_paths;
        let forces = |found: &FoundChange| forcing.is_empty() || path::overlaps_any(forcing, &found.edit.path);
        instance.action == Action::Replace && root.edit.as_deref().is_some_and(forces)
    };
    if group.start.kind() == CauseKind::Edit && group.start != Start::Shifted && roots.iter().any(is_replaced) {
        roots.retain(is_replaced);
    }
    roots
}

fn name_edits(cause: &mut Cause<'_>, roots: &[&SourcedRoot]) {
    let mut seen = FxHashSet::default();
    for found in roots.iter().filter_map(|root| root.edit.as_ref()) {
        let edit = &found.edit;
        let is_new = seen.insert((path::last_name(&edit.path), &edit.before, &edit.after, &edit.inside));
        if is_new && cause.edits.len() < MAX_NAMED {
            cause.edits.push(edit.clone());
        }
        if cause.usage.is_none() && !found.sources.is_empty() {
            cause.usage = Some(Usage {
                instance: edit.instance,
                path: edit.path.clone(),
                sources: found.sources.clone(),
            });
        }
        for feed in &found.fed_by {
            if cause.start.kind() == CauseKind::Edit && cause.fed_by.len() < MAX_NAMED && !cause.fed_by.contains(feed) {
                cause.fed_by.push(feed.clone());
            }
        }
    }
    // Several instances may share the values that are only counted.
    let unrecorded = roots
        .iter()
        .filter_map(|root| root.edit.as_ref())
        .map(|found| found.unrecorded);
    cause.distinct_edits = seen.len() + unrecorded.clone().max().unwrap_or_default();
    cause.may_have_more_edits = unrecorded.filter(|count| *count > 0).count() > 1;
}

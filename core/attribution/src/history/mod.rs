//! Gives a reason to each root that comes from no edit.
//!
//! - `steps` lists the commits that touch what the root module reads, and loads the sources on both sides of each.
//! - `standing` holds one revision against the state, and `search` finds the commit at which that changes.
//! - `inputs` looks at what a value reads from outside the repository.
//!
//! Commits are evaluated and not blamed by line, since a line may have moved, or been reverted and landed again.

mod inputs;
mod search;
mod standing;
mod steps;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_language::{Evaluator, Moment, PlanWorld};
use tfcause_model::order::distinct;
use tfcause_model::plan::{Plan, ResourceChange};

use self::search::{Found, Search, Sought};
use crate::blame::Blamed;
use crate::cause::Source;
use crate::index::ChangeIndex;
use crate::reason::{BlamedCommit, Reason, Searched};
use crate::start::{CauseKind, Start};

pub(crate) fn add_reasons<'p>(index: &ChangeIndex<'p>, blamed: &mut Blamed<'p>) {
    let Blamed {
        roots, questions, base, ..
    } = blamed;
    let mut open = Vec::new();
    for root in roots.iter_mut().flatten().filter(|root| root.source.reason().is_some()) {
        if matches!(
            root.start,
            Start::DriftReverted | Start::ChangedOutside | Start::DeletedOutside
        ) {
            root.source = Source::NotEdited(Reason::Drift);
        } else if !root.asked.is_empty() && root.start != Start::Unsteady {
            open.push(root);
        }
    }
    let Some(sources) = index.root_module.sources.as_ref().filter(|_| !open.is_empty()) else {
        return;
    };
    let head = &mut Evaluator::new(sources, PlanWorld::at(index.plan, Moment::AfterApplyKeepingDestroyed));
    let history = index.root_module.base.as_ref().and_then(|base| base.history.as_deref());
    let mut search = history.map(|history| Search::new(index, history, base));
    let asked: Vec<_> = open.iter().flat_map(|root| &root.asked).cloned().collect();
    let applied_modules = applied_modules(index.plan);
    let sought = asked.iter().map(|asked| {
        let query = &questions.queries[asked.query];
        Sought::new(index, head, query, asked.part.as_ref(), &applied_modules)
    });
    let sought: Vec<_> = sought.collect();
    let mut found = search.as_mut().map_or(Vec::new(), |search| search.commits_for(&sought));
    found.resize_with(sought.len(), || Found::Nothing(Searched::NoHistory));

    let mut parts = sought.iter().zip(found);
    let mut unapplied = FxHashMap::<_, Vec<_>>::default();
    for root in &mut open {
        let mut reasons = Vec::new();
        for (sought, found) in parts.by_ref().take(root.asked.len()) {
            reasons.push(match found {
                Found::Behind(commit) => Reason::Behind(commit),
                Found::Unapplied(age, commit) => {
                    unapplied.entry(root.instance).or_default().push((age, commit.clone()));
                    Reason::Unapplied(commit)
                }
                Found::Nothing(searched) => sought.input.clone().unwrap_or(Reason::Unknown(searched)),
            });
        }
        let mut reason = reasons.into_iter().min_by_key(urgency).unwrap_or_default();
        if matches!(reason, Reason::Unknown(_)) && root.is_up_to_the_provider(index) {
            let resource_type = index.instances[root.instance].resource_change.parts().resource_type();
            let upgrade = search.as_mut().and_then(|search| search.last_upgrade(resource_type));
            let is_stated = root.start.kind() == CauseKind::Provider;
            reason = upgrade.unwrap_or(if is_stated { Reason::Stated } else { reason });
        }
        root.source = Source::NotEdited(reason);
    }
    for root in open {
        if let Source::NotEdited(Reason::Unapplied(_)) = root.source {
            root.source = Source::NotEdited(Reason::Unapplied(oldest(&unapplied[&root.instance])));
        }
    }
}

/// Returns the module instances in which the state has an object that this plan does not move.
fn applied_modules<'p>(plan: &'p Plan<'p>) -> FxHashSet<&'p str> {
    let is_applied = |it: &&ResourceChange<'_>| it.is_in_state() && it.previous_address.is_none();
    plan.changes
        .iter()
        .filter(is_applied)
        .map(|it| it.parts().module)
        .collect()
}

/// Of the reasons for the parts of one value, the one that the reviewer most needs to act on comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Rebase,
    Apply,
    Check,
    Unknown,
}

fn urgency(reason: &Reason) -> Urgency {
    match reason {
        Reason::Behind(_) => Urgency::Rebase,
        Reason::Unapplied(_) => Urgency::Apply,
        Reason::Unknown(_) => Urgency::Unknown,
        _ => Urgency::Check,
    }
}

/// An object has been waiting for an apply since the oldest of the commits that changed it.
fn oldest(commits: &[(usize, Arc<BlamedCommit>)]) -> Arc<BlamedCommit> {
    let (_, first) = commits.iter().max_by_key(|(age, _)| *age).unwrap_or(&commits[0]);
    let hashes = commits.iter().map(|(_, commit)| commit.hash.clone());
    Arc::new(BlamedCommit {
        later: distinct(hashes.filter(|hash| *hash != first.hash)),
        ..BlamedCommit::clone(first)
    })
}

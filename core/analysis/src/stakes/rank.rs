//! Moves the causes that put something at stake to the front, once the checks have run.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use tfcause_model::order::Order;
use tfcause_model::path::Path;

use crate::causes::{Cause, CauseId, Trail};
use crate::checks::{Finding, ListedFinding, Severity};
use crate::plan::PlanAnalysis;

const AT_STAKE: [&str; 5] = [
    "data-loss",
    "outage",
    "access-widened",
    "authoritative-grant",
    "safeguard-removed",
];

/// Within a tier, causes keep their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    Warned,
    Destructive,
    Noted,
    Other,
}

/// Also tells each finding which causes are behind it.
pub(crate) fn rank_causes(plan: &mut PlanAnalysis<'_>, findings: &mut [ListedFinding<'_>]) {
    let tier_of = |cause: &Cause<'_>| {
        if cause.counts.destructive() + cause.counts.invoked > 0 {
            Tier::Destructive
        } else {
            Tier::Other
        }
    };
    plan.tiers = plan.causes.iter().map(tier_of).collect();
    let mut at_stake: Vec<_> = findings
        .iter_mut()
        .filter(|listed| AT_STAKE.contains(&listed.check.check().code))
        .collect();
    if at_stake.is_empty() {
        return;
    }
    let trails: FxHashMap<_, _> = plan
        .changes
        .iter()
        .map(|change| (plan.entry(change.entry).key(), &change.trail))
        .collect();
    for listed in &mut at_stake {
        let Some(trail) = listed.finding.subject.and_then(|subject| trails.get(&subject)) else {
            continue;
        };
        listed.causes = causes_behind(&listed.finding, trail, plan);
    }
    for listed in &at_stake {
        let tier = if listed.finding.severity == Severity::Note {
            Tier::Noted
        } else {
            Tier::Warned
        };
        for &id in &listed.causes {
            plan.tiers[id] = tier.min(plan.tiers[id]);
        }
    }
    let new_ids = reorder(plan);
    at_stake
        .iter_mut()
        .for_each(|listed| renumber(&mut listed.causes, &new_ids));
}

/// Those that reach the finding's attribute: a policy is not widened by a tag that changes beside it. In doubt, all.
fn causes_behind(finding: &Finding<'_>, trail: &Trail, plan: &PlanAnalysis<'_>) -> Vec<CauseId> {
    let is_at_stake = |path: &Path| path.first() == finding.path.first();
    let bears_on_it = |id: &CauseId| {
        let cause = &plan.causes[*id];
        let is_edited_here = cause.edits.iter().any(|edit| is_at_stake(&edit.path));
        is_edited_here
            || trail
                .hops
                .iter()
                .any(|hop| hop.causes.contains(id) && is_at_stake(&hop.attribute))
    };
    let bearing: Vec<_> = trail.causes.iter().copied().filter(bears_on_it).collect();
    if bearing.is_empty() {
        trail.causes.clone()
    } else {
        bearing
    }
}

/// Gives the new id of each cause.
fn reorder(plan: &mut PlanAnalysis<'_>) -> IndexVec<CauseId, CauseId> {
    let mut causes: Vec<_> = std::mem::take(&mut plan.causes).into_iter_enumerated().collect();
    causes.order_by_key(|(old, _)| plan.tiers[*old]);
    plan.tiers.raw.order();
    let mut new_ids = index_vec![CauseId::new(0); causes.len()];
    for (old, cause) in causes {
        new_ids[old] = plan.causes.push(cause);
    }
    for trail in plan.changes.iter_mut().map(|change| &mut change.trail) {
        renumber(&mut trail.causes, &new_ids);
        trail
            .hops
            .iter_mut()
            .for_each(|hop| renumber(&mut hop.causes, &new_ids));
    }
    for id in plan.invocation_causes.iter_mut().flatten() {
        *id = new_ids[*id];
    }
    new_ids
}

fn renumber(ids: &mut [CauseId], new_ids: &IndexVec<CauseId, CauseId>) {
    ids.iter_mut().for_each(|id| *id = new_ids[*id]);
    ids.order();
}

//! Each provider action is a cause of its own: what it does to real objects shows in no change.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use tfcause_model::address::Address;
use tfcause_model::plan::Plan;

use super::{Blame, Cause, CauseId, Start};
use crate::plan::ListedChange;

/// Lists them right after the edits or, with no base, the causes that destroy something, and returns the cause of each invocation.
pub(crate) fn add_invoked<'p>(
    plan: &'p Plan<'p>,
    causes: &mut IndexVec<CauseId, Cause<'p>>,
    changes: &mut [ListedChange],
) -> Vec<Option<CauseId>> {
    let comes_first = |cause: &&Cause<'_>| match cause.blame {
        Blame::Edits(_) => true,
        Blame::NoBase => cause.counts.destructive() > 0,
        Blame::Undecided | Blame::Unexplained => false,
    };
    let first = causes.raw.iter().take_while(comes_first).count();
    let mut added = Vec::new();
    let mut positions = FxHashMap::default();
    let mut cause_of = vec![None; plan.invocations.len()];
    for (at, invocation) in plan.invocations.iter().enumerate().filter(|(_, each)| !each.deferred) {
        let position = *positions
            .entry(Address::split(&invocation.address).block())
            .or_insert(added.len());
        if position == added.len() {
            added.push(Cause::starting(Start::Invoked));
        }
        added[position].invocations.push(invocation);
        added[position].counts.invoked += 1;
        cause_of[at] = Some(CauseId::new(first + position));
    }
    make_room(changes, first, added.len());
    causes.raw.splice(first..first, added);
    cause_of
}

fn make_room(changes: &mut [ListedChange], first: usize, count: usize) {
    for trail in changes.iter_mut().map(|change| &mut change.trail) {
        let in_hops = trail.hops.iter_mut().flat_map(|hop| &mut hop.causes);
        for id in trail.causes.iter_mut().chain(in_hops).filter(|id| id.index() >= first) {
            *id += count;
        }
    }
}

//! The changing attributes of a plan's updates and replacements, which tracing and many checks all look at.

use std::sync::Arc;

use index_vec::IndexVec;

use crate::change::AttributeChange;
use crate::parallel;
use crate::plan::{Plan, ResourceChangeId};

pub type Deltas<'p> = Arc<[AttributeChange<'p>]>;

pub struct PlanDeltas<'p> {
    plan: &'p Plan<'p>,
    /// Those of any other action are not kept. Every attribute of a new or a deleted object changes, and few are asked for.
    kept: IndexVec<ResourceChangeId, Option<Deltas<'p>>>,
}

impl<'p> PlanDeltas<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let kept = parallel::map(&plan.changes.raw, |resource_change| {
            let is_kept = resource_change.action().is_update_or_replace();
            is_kept.then(|| resource_change.change.deltas().into())
        });
        Self {
            plan,
            kept: kept.into(),
        }
    }

    pub fn of(&self, id: ResourceChangeId) -> Deltas<'p> {
        let find = || self.plan.changes[id].change.deltas().into();
        self.at_hand(id).unwrap_or_else(find)
    }

    /// Returns `None` unless the change is an update or a replacement.
    pub fn at_hand(&self, id: ResourceChangeId) -> Option<Deltas<'p>> {
        self.kept[id].clone()
    }
}

//! Chooses the plans and causes that a trimmed copy keeps, and maps their positions to positions in the copy.

use tfcause_order::Order;

use super::keep::{ALL, KeepLimits, ReportPart};
use crate::share::LinkTarget;
use crate::{CauseId, ItemId, Report};

/// The kept elements of a list: a prefix, followed by any later elements that the link points at.
#[derive(Default)]
pub(super) struct KeptPrefix {
    first: usize,
    pinned: Vec<usize>,
}

impl KeptPrefix {
    fn new(first: usize, total: usize, pinned: impl IntoIterator<Item = usize>) -> Self {
        let mut pinned: Vec<_> = pinned.into_iter().filter(|at| (first..total).contains(at)).collect();
        pinned.order();
        pinned.dedup();
        Self {
            first: first.min(total),
            pinned,
        }
    }

    /// Yields the original positions of the kept elements.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.first).chain(self.pinned.iter().copied())
    }

    /// Maps an original position to its position in the copy. Returns `None` if the element is not kept.
    pub fn find(&self, position: usize) -> Option<usize> {
        if position < self.first {
            return Some(position);
        }
        Some(self.first + self.pinned.iter().position(|at| *at == position)?)
    }

    pub fn find_all(&self, positions: &[usize]) -> Vec<usize> {
        positions.iter().filter_map(|&position| self.find(position)).collect()
    }
}

pub(super) struct KeptItems {
    pub plans: KeptPrefix,
    pub states: KeptPrefix,
    /// The kept causes, indexed by the plan's position in the full report.
    pub causes: Vec<KeptPrefix>,
}

impl KeptItems {
    /// `selected` are the changes that the link's filter selects and that are kept.
    pub fn new(report: &Report, target: &LinkTarget, selected: &[ItemId], keep: KeepLimits) -> Self {
        let owners = || {
            [
                target.plan,
                target.cause.map(|id| id.plan),
                target.item.map(|id| id.owner),
            ]
            .into_iter()
            .flatten()
            .chain(selected.iter().map(|id| id.owner))
        };
        let plans = KeptPrefix::new(keep[ReportPart::Plans], report.plans.len(), owners());
        let pinned_states = owners().filter_map(|owner| owner.checked_sub(report.plans.len()));
        let of_item = target
            .item
            .and_then(|id| Some(CauseId::from((id.owner, *report.item(id)?.causes.first()?))));

        let mut causes: Vec<_> = report.plans.iter().map(|_| KeptPrefix::default()).collect();
        let counts = causes_by_plan(report, keep[ReportPart::Causes]);
        for at in plans.positions() {
            let pinned = target
                .cause
                .into_iter()
                .chain(of_item)
                .filter(|id| id.plan == at)
                .map(|id| id.position);
            causes[at] = KeptPrefix::new(counts[at], report.plans[at].causes.len(), pinned);
        }
        Self {
            plans,
            states: KeptPrefix::new(keep[ReportPart::Plans], report.states.len(), pinned_states),
            causes,
        }
    }

    pub fn cause(&self, id: CauseId) -> Option<CauseId> {
        Some((self.plans.find(id.plan)?, self.causes.get(id.plan)?.find(id.position)?).into())
    }
}

/// Returns how many causes each plan must keep so that the first `listed` causes appear in every plan that shares them.
fn causes_by_plan(report: &Report, listed: usize) -> Vec<usize> {
    if report.plans.len() == 1 || listed >= report.across.causes.len() {
        return vec![if report.plans.len() == 1 { listed } else { ALL }; report.plans.len()];
    }
    let mut counts = vec![0; report.plans.len()];
    for id in report.across.causes[..listed].iter().flat_map(|shared| &shared.members) {
        if let Some(count) = counts.get_mut(id.plan) {
            *count = id.position.saturating_add(1).max(*count);
        }
    }
    counts
}

//! How much of a report to keep, from everything down to its counts.

use crate::Report;

pub(super) const ALL: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Diffs {
    None,
    Destructive,
    ChangedLines,
    Whole,
}

/// The limits are shared by all plans, and the most dangerous draws on them first.
#[derive(Clone, Copy)]
pub(super) struct Keep {
    pub diffs: Diffs,
    /// Notes, drift, timelines and the list of files.
    pub background: usize,
    pub others: usize,
    pub chains: bool,
    pub findings: usize,
    pub destructive: usize,
    pub causes: usize,
    pub plans: usize,
}

/// Each is made on top of those before it.
const CUTS: [fn(&mut Keep); 17] = [
    |keep| keep.diffs = Diffs::ChangedLines,
    |keep| keep.diffs = Diffs::Destructive,
    |keep| keep.diffs = Diffs::None,
    |keep| keep.background = 5,
    |keep| (keep.others, keep.findings) = (2_000, 2_000),
    |keep| (keep.others, keep.background, keep.findings) = (0, 0, 20),
    |keep| keep.chains = false,
    |keep| (keep.destructive, keep.findings) = (2_000, 5),
    |keep| keep.destructive = 200,
    |keep| keep.destructive = 60,
    |keep| keep.destructive = 15,
    |keep| (keep.destructive, keep.findings) = (0, 0),
    |keep| (keep.causes, keep.plans) = (30, 30),
    |keep| (keep.causes, keep.plans) = (12, 12),
    |keep| (keep.causes, keep.plans) = (5, 5),
    |keep| (keep.causes, keep.plans) = (1, 1),
    |keep| keep.causes = 0,
];

impl Keep {
    pub const EVERYTHING: Self = Self {
        diffs: Diffs::Whole,
        background: ALL,
        others: ALL,
        chains: true,
        findings: ALL,
        destructive: ALL,
        causes: ALL,
        plans: ALL,
    };

    pub fn shrinking() -> Vec<Self> {
        let mut keep = Self::EVERYTHING;
        let mut all = vec![keep];
        for cut in CUTS {
            cut(&mut keep);
            all.push(keep);
        }
        all
    }

    /// Even the most repetitive item takes a few characters, and a diff some more. The barest is always worth trying.
    pub fn may_fit(&self, report: &Report, characters: usize) -> bool {
        let changes: usize = report.plans.iter().map(|plan| plan.changes.len()).sum();
        let objects: usize = report.states.iter().map(|state| state.objects.len()).sum();
        let causes: usize = report.plans.iter().map(|plan| plan.causes.len()).sum();
        let destructive = report.counts().destructive().min(changes);
        let listed = destructive.min(self.destructive) + (changes + objects - destructive).min(self.others);
        let with_diffs = match self.diffs {
            Diffs::None => 0,
            Diffs::Destructive => destructive,
            Diffs::ChangedLines | Diffs::Whole => listed,
        };
        self.causes == 0 || (listed + causes.min(self.causes)) * 3 + with_diffs * 30 <= characters
    }
}

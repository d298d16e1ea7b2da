//! How much of a review each format has room for.

pub(super) const ALL: usize = usize::MAX;

/// How many of each thing to list. Whatever passes a limit is counted in its place.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub diffs: usize,
    pub diff_lines: usize,
    pub others: usize,
    /// Findings of each kind, and remarks, outside changes and unreadable files.
    pub findings: usize,
    /// Findings of each kind that are only notes.
    pub notes: usize,
    pub causes: usize,
    pub plans: usize,
    pub destructive: usize,
    /// Whether this is the terminal's short form.
    pub brief: bool,
}

impl Budget {
    pub const ALL: Self = Self {
        diffs: ALL,
        diff_lines: ALL,
        others: ALL,
        findings: ALL,
        notes: ALL,
        causes: ALL,
        plans: ALL,
        destructive: ALL,
        brief: false,
    };
    pub const SUMMARY: Self = Self {
        diffs: 0,
        diff_lines: 12,
        others: 6,
        findings: 5,
        notes: 0,
        causes: 10,
        plans: 20,
        destructive: 12,
        brief: true,
    };

    /// Budgets to try for a comment, each smaller than the last. Destructive changes are cut last.
    pub fn shrinking(limit: usize) -> impl Iterator<Item = Self> {
        let roomy = Self {
            diffs: limit / 600,
            diff_lines: 80,
            others: limit / 1_000,
            findings: 30,
            notes: 3,
            causes: 50,
            plans: 100,
            destructive: limit / 20,
            brief: false,
        };
        std::iter::successors(Some(roomy), |last| {
            let mut next = *last;
            let floors = [
                (&mut next.diffs, 0),
                (&mut next.others, 0),
                (&mut next.notes, 0),
                (&mut next.findings, 5),
                (&mut next.causes, 10),
                (&mut next.plans, 10),
                (&mut next.destructive, 20),
            ];
            let above_floor = floors
                .into_iter()
                .find(|(value, floor)| **value > *floor)
                .map(|(value, _)| value);
            if let Some(value) = above_floor {
                *value = *value * 3 / 4;
                return Some(next);
            }
            let value = [
                &mut next.findings,
                &mut next.plans,
                &mut next.causes,
                &mut next.destructive,
            ]
            .into_iter()
            .find(|value| **value > 0)?;
            *value /= 2;
            next.diff_lines = 0;
            Some(next)
        })
    }
}

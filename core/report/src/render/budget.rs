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
        std::iter::successors(Some(roomy), |last| last.eased().or_else(|| last.halved()))
    }

    /// Takes a quarter off the least important thing that is still above a comfortable floor.
    fn eased(mut self) -> Option<Self> {
        let floors = [
            (&mut self.diffs, 0),
            (&mut self.others, 0),
            (&mut self.notes, 0),
            (&mut self.findings, 5),
            (&mut self.causes, 10),
            (&mut self.plans, 10),
            (&mut self.destructive, 20),
        ];
        let (value, _) = floors.into_iter().find(|(value, floor)| **value > *floor)?;
        *value = *value * 3 / 4;
        Some(self)
    }

    /// Halves the least important thing that is left at all.
    fn halved(mut self) -> Option<Self> {
        let values = [
            &mut self.findings,
            &mut self.plans,
            &mut self.causes,
            &mut self.destructive,
        ];
        *values.into_iter().find(|value| **value > 0)? /= 2;
        self.diff_lines = 0;
        Some(self)
    }
}

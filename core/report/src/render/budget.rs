//! How much of a review each format has room for.

pub(super) const ALL: usize = usize::MAX;

/// How many of each thing to list. Whatever passes a limit is counted in its place.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub diffs: usize,
    /// Where changes are folded by cause: the diffs of one cause's destructive changes, and of its others.
    pub diffs_of_a_cause: usize,
    pub diff_lines: usize,
    /// Whether objects that are created or destroyed have a diff, which is all their values. If not, only the first
    /// new one of each list has.
    pub has_whole_objects: bool,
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
        diffs_of_a_cause: ALL,
        diff_lines: ALL,
        has_whole_objects: true,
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
        diffs_of_a_cause: 0,
        diff_lines: 12,
        has_whole_objects: false,
        others: 6,
        findings: 5,
        notes: 0,
        causes: 10,
        plans: 20,
        destructive: 12,
        brief: true,
    };

    /// As much as a comment of this many characters may hold.
    pub fn roomy(limit: usize) -> Self {
        Self {
            diffs: limit / 600,
            diffs_of_a_cause: ALL,
            diff_lines: 80,
            has_whole_objects: true,
            others: limit / 1_000,
            findings: 30,
            notes: 3,
            causes: 50,
            plans: 100,
            destructive: limit / 20,
            brief: false,
        }
    }

    /// As much as people read. A place that takes far more, such as a job summary, is where they go for the rest.
    pub fn comment(limit: usize) -> Self {
        if limit > 200_000 {
            return Self::roomy(limit);
        }
        Self {
            diffs_of_a_cause: 4,
            diff_lines: 24,
            has_whole_objects: false,
            ..Self::roomy(limit)
        }
    }

    /// This budget, and then ever smaller ones. Destructive changes are cut last.
    pub fn shrinking(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |last| last.eased().or_else(|| last.halved()))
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

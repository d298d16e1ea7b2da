//! How much of each part of a report to keep.

use std::ops::{Index, IndexMut};

use crate::Report;

pub(super) const ALL: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Plans,
    Causes,
    /// The diff of the change that the link opens at.
    TargetDiff,
    /// The changes of the cause that it opens at, with their diffs.
    TargetChanges,
    /// Those above a note.
    Findings,
    Destructive,
    Others,
    /// Edited lines.
    Code,
    Chains,
    /// Notes, drift and the list of files.
    Background,
    Timelines,
    DestructiveDiffs,
    OtherDiffs,
    /// The unchanged lines and the lifecycle steps in every diff.
    WholeDiffs,
}

/// What is added to the barest copy, in this order, and up to how many.
pub(super) const GROWTH: [(Part, usize); 21] = [
    (Part::TargetDiff, ALL),
    (Part::Causes, 1),
    (Part::Plans, 12),
    (Part::Causes, 12),
    (Part::Findings, 5),
    (Part::TargetChanges, 10),
    (Part::Destructive, 15),
    (Part::Plans, ALL),
    (Part::Causes, ALL),
    (Part::Code, ALL),
    (Part::Destructive, ALL),
    (Part::Findings, 20),
    (Part::Chains, ALL),
    (Part::TargetChanges, ALL),
    (Part::Others, ALL),
    (Part::Findings, ALL),
    (Part::Background, ALL),
    (Part::Timelines, ALL),
    (Part::DestructiveDiffs, ALL),
    (Part::OtherDiffs, ALL),
    (Part::WholeDiffs, ALL),
];

/// The limits are shared by all plans, and the most dangerous draws on them first.
#[derive(Clone, Copy)]
pub(super) struct Keep([usize; Part::WholeDiffs as usize + 1]);

impl Keep {
    pub const EVERYTHING: Self = Self([ALL; _]);

    /// The counts, one plan, and what the link opens at.
    pub fn barest() -> Self {
        Self([0; _]).with(Part::Plans, 1)
    }

    pub fn with(mut self, part: Part, amount: usize) -> Self {
        self[part] = amount;
        self
    }

    pub fn has(&self, part: Part) -> bool {
        self[part] > 0
    }

    /// Takes one of a part, if there is one left.
    pub fn spend(&mut self, part: Part) -> bool {
        let has_room = self.has(part);
        self[part] = self[part].saturating_sub(1);
        has_room
    }
}

impl Index<Part> for Keep {
    type Output = usize;

    fn index(&self, part: Part) -> &usize {
        &self.0[part as usize]
    }
}

impl IndexMut<Part> for Keep {
    fn index_mut(&mut self, part: Part) -> &mut usize {
        &mut self.0[part as usize]
    }
}

impl Part {
    /// How many there are at most; nothing for a part that is kept whole or not at all.
    pub fn total(self, report: &Report) -> Option<usize> {
        let in_plans = |size: fn(&crate::Plan) -> usize| report.plans.iter().map(size).sum::<usize>();
        let items = || {
            (0..report.owners())
                .flat_map(|owner| report.lists(owner))
                .map(|(_, list)| list.len())
                .sum::<usize>()
        };
        Some(match self {
            Part::TargetDiff | Part::Code | Part::Chains | Part::Timelines | Part::WholeDiffs => return None,
            Part::Plans => report.owners() + report.problems.len() + report.doubts.len(),
            Part::Causes => in_plans(|plan| plan.causes.len()),
            Part::Findings => report.findings.len() + in_plans(|plan| plan.idle_edits.len() + plan.moves.len()),
            Part::Background => report.findings.len() + report.files.len() + in_plans(|plan| plan.drift.len()),
            Part::TargetChanges | Part::Destructive | Part::Others | Part::DestructiveDiffs | Part::OtherDiffs => {
                items() + report.preview.as_ref().map_or(0, |preview| preview.predictions.len())
            }
        })
    }

    /// The characters that even the most repetitive one takes.
    pub fn least_size(self) -> usize {
        match self {
            Part::TargetChanges | Part::DestructiveDiffs | Part::OtherDiffs => 20,
            _ => 3,
        }
    }
}

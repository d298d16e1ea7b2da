//! Says what a smaller copy of a report lacks.

use super::keep::{Diffs, Keep};
use crate::{ItemKind, Plan, Report, Shown};

pub(super) fn describe(full: &Report, kept: &Report, keep: Keep) -> Vec<Shown> {
    let fewer = |size: fn(&Report) -> usize| size(full) - size(kept);
    let counted = [
        (fewer(|report| in_plans(report, |plan| plan.causes.len())), "cause"),
        (fewer(destructive), "destructive change"),
        (
            fewer(|report| report.items().count() - destructive(report)),
            "other item",
        ),
        (fewer(|report| report.findings.len()), "finding"),
        (
            fewer(|report| report.preview.iter().map(|it| it.predictions.len()).sum()),
            "prediction",
        ),
        (
            fewer(|report| report.preview.iter().map(|it| it.unknowns.len()).sum()),
            "gap",
        ),
        (
            fewer(|report| in_plans(report, |plan| plan.drift.len())),
            "outside change",
        ),
        (
            fewer(|report| in_plans(report, |plan| plan.idle_edits.len())),
            "idle edit",
        ),
        (fewer(|report| report.timelines.len()), "timeline"),
        (fewer(|report| report.problems.len()), "more unreadable file"),
        (fewer(|report| report.doubts.len()), "more warning"),
        (fewer(|report| report.comparison.iter().count()), "comparison"),
    ];
    let mut omitted = full.omitted.clone();
    omitted.extend(
        counted
            .into_iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, noun)| Shown::count(n, noun)),
    );
    if !keep.chains {
        omitted.push("the chains from each root".into());
    }
    match keep.diffs {
        Diffs::None => omitted.push("all diffs".into()),
        Diffs::Destructive => omitted.push("the diffs of changes that destroy nothing".into()),
        Diffs::ChangedLines => omitted.push("unchanged values and lifecycle steps".into()),
        Diffs::Whole => {}
    }
    omitted
}

fn in_plans(report: &Report, size: fn(&Plan) -> usize) -> usize {
    report.plans.iter().map(size).sum()
}

fn destructive(report: &Report) -> usize {
    report
        .items()
        .filter(|(_, kind, item)| *kind == ItemKind::Resource && item.action.is_destructive())
        .count()
}

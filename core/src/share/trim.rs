//! Copies of the report with less and less in them. Counts always stay, and causes go last.

use crate::Review;
use crate::report::{self, Change, Comparison, Detail, Difference, Finding, Plan, Report, Severity, State};
use crate::text::count;

const ALL: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Diffs {
    None,
    Destructive,
    ChangedLines,
    Whole,
}

/// How much to keep. The limits are shared by all plans, and the most dangerous draws on them first.
#[derive(Clone, Copy)]
struct Keep {
    diffs: Diffs,
    /// Notes, drift, timelines and the list of files.
    background: usize,
    others: usize,
    chains: bool,
    findings: usize,
    destructive: usize,
    causes: usize,
    plans: usize,
}

const EVERYTHING: Keep = Keep {
    diffs: Diffs::Whole,
    background: ALL,
    others: ALL,
    chains: true,
    findings: ALL,
    destructive: ALL,
    causes: ALL,
    plans: ALL,
};

pub(crate) fn whole(review: &Review<'_>) -> Report {
    trim(review, EVERYTHING)
}

/// Ever smaller reports, leaving out those that have no hope of fitting `most` characters.
pub(super) fn steps<'r>(review: &'r Review<'_>, most: usize) -> impl Iterator<Item = Report> + 'r {
    let cuts: [fn(&mut Keep); 18] = [
        |_| {},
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
    let report = &review.report;
    let items = report
        .plans
        .iter()
        .map(|plan| plan.changes.len())
        .chain(report.states.iter().map(|state| state.objects.len()))
        .sum::<usize>();
    let (destructive, causes) = (
        report.counts().destructive(),
        report.plans.iter().map(|plan| plan.causes.len()).sum::<usize>(),
    );
    // Even the most repetitive item takes a few characters, and a diff some more.
    let hopeful = move |keep: &Keep| {
        let listed = destructive.min(keep.destructive) + items.saturating_sub(destructive).min(keep.others);
        let with_diffs = if keep.diffs == Diffs::Destructive {
            destructive
        } else {
            listed * usize::from(keep.diffs != Diffs::None)
        };
        keep.causes == 0 || (listed + causes.min(keep.causes)) * 3 + with_diffs * 30 <= most
    };
    let keeps = cuts.into_iter().scan(EVERYTHING, |keep, cut| {
        cut(keep);
        Some(*keep)
    });
    keeps.filter(hopeful).map(move |keep| trim(review, keep))
}

struct Trimmer<'r, 'a> {
    review: &'r Review<'a>,
    /// What is left to spend.
    keep: Keep,
    dropped_destructive: usize,
    dropped_others: usize,
}

fn spend(budget: &mut usize) -> bool {
    budget.checked_sub(1).map(|left| *budget = left).is_some()
}

fn first<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    items[..most.min(items.len())].to_vec()
}

fn trim(review: &Review<'_>, keep: Keep) -> Report {
    let full = &review.report;
    let mut trimmer = Trimmer {
        review,
        keep,
        dropped_destructive: 0,
        dropped_others: 0,
    };
    let mut plans: Vec<_> = full
        .plans
        .iter()
        .enumerate()
        .take(keep.plans)
        .map(|(at, plan)| trimmer.plan(at, plan))
        .collect();
    if let Some(rest) = full.plans.get(keep.plans..).filter(|rest| !rest.is_empty()) {
        let counts = rest
            .iter()
            .fold(report::Counts::default(), |sum, plan| sum.plus(&plan.counts));
        let (errored, cause_count) = (
            rest.iter().any(|plan| plan.errored),
            rest.iter().map(|plan| plan.cause_count).sum(),
        );
        plans.push(Plan {
            name: count(rest.len(), "more plan"),
            stands_for: rest.len(),
            counts,
            errored,
            cause_count,
            ..Plan::default()
        });
    }
    let states = full
        .states
        .iter()
        .enumerate()
        .take(keep.plans)
        .map(|(at, state)| State {
            objects: trimmer.changes(full.plans.len() + at, 0, &state.objects),
            name: state.name.clone(),
            terraform_version: state.terraform_version.clone(),
            ..*state
        });
    let states = states.collect();

    let (mut notes, mut serious) = (keep.background, keep.findings);
    let findings = full.findings.iter().filter(|it| {
        spend(if it.severity == Severity::Note {
            &mut notes
        } else {
            &mut serious
        })
    });
    let lines = |diff: &[report::Line]| {
        if keep.diffs == Diffs::None {
            Vec::new()
        } else {
            diff.to_vec()
        }
    };
    let findings: Vec<_> = findings
        .map(|it| Finding {
            diff: lines(&it.diff),
            ..it.clone()
        })
        .collect();
    let is_kept = |(plan, cause): &(usize, usize)| plans.get(*plan).is_some_and(|plan| *cause < plan.causes.len());
    let mut across = report::Across {
        causes: full.across.causes.clone(),
        outliers: first(&full.across.outliers, keep.findings),
        transfers: first(&full.across.transfers, keep.findings),
    };
    across
        .causes
        .iter_mut()
        .for_each(|shared| shared.members.retain(is_kept));
    across.causes.retain(|shared| !shared.members.is_empty());
    let comparison = full
        .comparison
        .as_ref()
        .filter(|_| keep.others > 0)
        .map(|it| Comparison {
            differences: it
                .differences
                .iter()
                .map(|each| Difference {
                    diff: lines(&each.diff),
                    ..each.clone()
                })
                .collect(),
            ..it.clone()
        });

    let sum = |plans: &[Plan], size: fn(&Plan) -> usize| plans.iter().map(size).sum::<usize>();
    let fewer = |size: fn(&Plan) -> usize| sum(&full.plans, size) - sum(&plans, size);
    let timelines = first(&full.timelines, if keep.background == ALL { ALL } else { 0 });
    let unlisted = full.plans.iter().skip(keep.plans).flat_map(|plan| &plan.changes);
    let unlisted_destructive = unlisted.clone().filter(|change| change.action.is_destructive()).count();
    let counted = [
        (fewer(|plan| plan.causes.len()), "cause"),
        (trimmer.dropped_destructive + unlisted_destructive, "destructive change"),
        (
            trimmer.dropped_others + unlisted.count() - unlisted_destructive,
            "other item",
        ),
        (full.findings.len() - findings.len(), "finding"),
        (fewer(|plan| plan.drift.len()), "outside change"),
        (full.timelines.len() - timelines.len(), "timeline"),
        (full.problems.len().saturating_sub(keep.plans), "more unreadable file"),
        (
            usize::from(full.comparison.is_some() && comparison.is_none()),
            "comparison",
        ),
    ];
    let mut omitted = full.omitted.clone();
    omitted.extend(
        counted
            .into_iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, noun)| count(n, noun)),
    );
    omitted.extend((!keep.chains).then(|| "the chains from each root".into()));
    omitted.extend(match keep.diffs {
        Diffs::None => Some("all diffs".into()),
        Diffs::Destructive => Some("the diffs of changes that destroy nothing".into()),
        Diffs::ChangedLines => Some("unchanged values and lifecycle steps".into()),
        Diffs::Whole => None,
    });
    let (files, problems) = (first(&full.files, keep.background), first(&full.problems, keep.plans));
    Report {
        format_version: full.format_version.clone(),
        plans,
        states,
        findings,
        timelines,
        across,
        comparison,
        files,
        problems,
        hints: Vec::new(),
        omitted,
    }
}

impl Trimmer<'_, '_> {
    fn plan(&mut self, owner: usize, plan: &Plan) -> Plan {
        let causes = first(&plan.causes, self.keep.causes);
        self.keep.causes -= causes.len();
        let mut next = 0;
        let [changes, outputs, deferred, invocations] =
            [&plan.changes, &plan.outputs, &plan.deferred, &plan.invocations].map(|list| {
                next += list.len();
                self.changes(owner, next - list.len(), list)
            });
        Plan {
            name: plan.name.clone(),
            terraform_version: plan.terraform_version.clone(),
            notices: plan.notices.clone(),
            moves: first(&plan.moves, self.keep.findings),
            drift: first(&plan.drift, self.keep.background),
            causes,
            changes,
            outputs,
            deferred,
            invocations,
            ..*plan
        }
    }

    /// `offset` is the position of the list's first change among its owner's items.
    fn changes(&mut self, owner: usize, offset: usize, list: &[Change]) -> Vec<Change> {
        let mut kept = Vec::new();
        for (at, change) in list.iter().enumerate() {
            let destructive = change.action.is_destructive() && offset == 0 && !change.address.starts_with("output.");
            if !spend(if destructive {
                &mut self.keep.destructive
            } else {
                &mut self.keep.others
            }) {
                *if destructive {
                    &mut self.dropped_destructive
                } else {
                    &mut self.dropped_others
                } += 1;
                continue;
            }
            let wanted = self.keep.diffs
                >= if destructive {
                    Diffs::Destructive
                } else {
                    Diffs::ChangedLines
                };
            let detail = wanted
                .then(|| self.review.detail((owner, offset + at), false))
                .flatten()
                .map(|detail| match self.keep.diffs {
                    Diffs::Whole => detail.into_owned(),
                    _ => Detail {
                        diff: report::folded(&detail.diff),
                        steps: Vec::new(),
                        ..detail.into_owned()
                    },
                });
            let mut change = Change {
                detail: detail.map(Box::new),
                ..change.clone()
            };
            if !self.keep.chains {
                (change.hops, change.roots) = Default::default();
            }
            kept.push(change);
        }
        kept
    }
}

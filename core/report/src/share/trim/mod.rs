//! Copies of the report with less and less in them. Counts always stay, and causes go last.

mod keep;
mod omitted;

use self::keep::{ALL, Diffs, Keep};
use crate::{
    Across, Change, Comparison, Counts, Detail, Finding, ItemId, ItemKind, Plan, Predicted, Preview, Report, Severity,
    Shown, State, View, folded,
};

/// The report with every diff in it.
pub(crate) fn whole(view: View<'_>) -> Report {
    trim(view, Keep::EVERYTHING)
}

/// Ever smaller reports, leaving out those that have no hope of fitting `most` characters.
pub(super) fn steps(view: View<'_>, most: usize) -> impl Iterator<Item = Report> {
    let hopeful = Keep::shrinking()
        .into_iter()
        .filter(move |keep| keep.may_fit(view.report, most));
    hopeful.map(move |keep| trim(view, keep))
}

fn first<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    items[..most.min(items.len())].to_vec()
}

/// Takes one from a budget, if it has one left.
fn spend(budget: &mut usize) -> bool {
    let has_room = *budget > 0;
    *budget = budget.saturating_sub(1);
    has_room
}

fn trim(view: View<'_>, keep: Keep) -> Report {
    let full = view.report;
    let mut trimmer = Trimmer { view, left: keep };
    let plans = trimmer.plans();
    let mut kept = Report {
        format_version: full.format_version.clone(),
        across: across(&full.across, &plans, keep),
        plans,
        states: trimmer.states(),
        findings: findings(&full.findings, keep),
        timelines: first(&full.timelines, if keep.background == ALL { ALL } else { 0 }),
        comparison: full
            .comparison
            .as_ref()
            .filter(|_| keep.others > 0)
            .map(|full| comparison(full, keep)),
        preview: full.preview.as_ref().map(|full| preview(full, keep)),
        files: first(&full.files, keep.background),
        problems: first(&full.problems, keep.plans),
        doubts: first(&full.doubts, keep.plans),
        ..Report::default()
    };
    kept.omitted = omitted::describe(full, &kept, keep);
    kept
}

fn findings(all: &[Finding], keep: Keep) -> Vec<Finding> {
    let (mut notes, mut serious) = (keep.background, keep.findings);
    let mut kept = Vec::new();
    for finding in all {
        if spend(if finding.severity == Severity::Note {
            &mut notes
        } else {
            &mut serious
        }) {
            let mut finding = finding.clone();
            if keep.diffs == Diffs::None {
                finding.diff.clear();
            }
            kept.push(finding);
        }
    }
    kept
}

fn across(full: &Across, plans: &[Plan], keep: Keep) -> Across {
    let mut causes = full.causes.clone();
    for shared in &mut causes {
        shared
            .members
            .retain(|id| plans.get(id.plan).is_some_and(|plan| id.position < plan.causes.len()));
    }
    causes.retain(|shared| !shared.members.is_empty());
    Across {
        causes,
        outliers: first(&full.outliers, keep.findings),
        transfers: first(&full.transfers, keep.findings),
    }
}

fn comparison(full: &Comparison, keep: Keep) -> Comparison {
    let mut kept = full.clone();
    if keep.diffs == Diffs::None {
        for difference in &mut kept.differences {
            difference.diff.clear();
        }
    }
    kept
}

fn preview(full: &Preview, mut keep: Keep) -> Preview {
    let mut kept = full.clone();
    kept.predictions.retain(|each| match each.action {
        Predicted::Delete => spend(&mut keep.destructive),
        _ => spend(&mut keep.others),
    });
    // The verdict says whether there are any.
    kept.unknowns.truncate(keep.findings.max(1));
    kept
}

/// One entry that stands for the plans there is no room for.
fn summed_up(rest: &[Plan]) -> Plan {
    Plan {
        name: Shown::count(rest.len(), "more plan"),
        stands_for: rest.len(),
        counts: rest.iter().fold(Counts::default(), |sum, plan| sum.plus(&plan.counts)),
        errored: rest.iter().any(|plan| plan.errored),
        cause_count: rest.iter().map(|plan| plan.cause_count).fold(0, usize::saturating_add),
        ..Plan::default()
    }
}

struct Trimmer<'v> {
    view: View<'v>,
    /// What is left to spend.
    left: Keep,
}

impl Trimmer<'_> {
    fn plans(&mut self) -> Vec<Plan> {
        let all = &self.view.report.plans;
        let (listed, rest) = all.split_at(self.left.plans.min(all.len()));
        let mut plans: Vec<_> = listed
            .iter()
            .enumerate()
            .map(|(owner, plan)| self.plan(owner, plan))
            .collect();
        if !rest.is_empty() {
            plans.push(summed_up(rest));
        }
        plans
    }

    fn plan(&mut self, owner: usize, plan: &Plan) -> Plan {
        let causes = first(&plan.causes, self.left.causes);
        self.left.causes -= causes.len();
        Plan {
            name: plan.name.clone(),
            terraform_version: plan.terraform_version.clone(),
            notices: plan.notices.clone(),
            repository_folder: plan.repository_folder.clone(),
            idle_edits: first(&plan.idle_edits, self.left.findings),
            moves: first(&plan.moves, self.left.findings),
            drift: first(&plan.drift, self.left.background),
            causes,
            changes: self.items(owner, ItemKind::Resource),
            outputs: self.items(owner, ItemKind::Output),
            deferred: self.items(owner, ItemKind::Deferred),
            invocations: self.items(owner, ItemKind::Invocation),
            ..*plan
        }
    }

    fn states(&mut self) -> Vec<State> {
        let report = self.view.report;
        let listed = report.states.iter().zip(report.plans.len()..).take(self.left.plans);
        let states = listed.map(|(state, owner)| State {
            objects: self.items(owner, ItemKind::Stored),
            name: state.name.clone(),
            terraform_version: state.terraform_version.clone(),
            ..*state
        });
        states.collect()
    }

    fn items(&mut self, owner: usize, wanted: ItemKind) -> Vec<Change> {
        let mut kept = Vec::new();
        for (id, kind, item) in self.view.report.items_of(owner).filter(|(_, kind, _)| *kind == wanted) {
            let is_destructive = kind == ItemKind::Resource && item.action.is_destructive();
            if !spend(if is_destructive {
                &mut self.left.destructive
            } else {
                &mut self.left.others
            }) {
                continue;
            }
            let mut item = item.clone();
            item.detail = self.detail(id, is_destructive).map(Box::new);
            if !self.left.chains {
                item.hops.clear();
                item.roots.clear();
            }
            kept.push(item);
        }
        kept
    }

    fn detail(&self, id: ItemId, is_destructive: bool) -> Option<Detail> {
        let needed = if is_destructive {
            Diffs::Destructive
        } else {
            Diffs::ChangedLines
        };
        if self.left.diffs < needed {
            return None;
        }
        let mut detail = self.view.detail(id, false)?.into_owned();
        if self.left.diffs != Diffs::Whole {
            detail.diff = folded(&detail.diff);
            detail.steps.clear();
        }
        Some(detail)
    }
}

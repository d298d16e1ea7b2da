//! Lists the pull request's edits in file order, each with its code and the causes that it contributes to.

use std::collections::BTreeMap;

use tfcause_order::distinct;

use super::causes::CauseQueries;
use super::{EditCounts, EditList, EditRow, Page, Window, stacks};
use crate::{CauseId, Code, EditKey, IdleEdit, Origin, Report, View};

/// Causes beside one edit.
const MAX_CAUSES: usize = 5;

struct EditEffects<'r> {
    plan: usize,
    origin: &'r Origin,
    causes: Vec<CauseId>,
    idle: Option<&'r IdleEdit>,
}

impl EditEffects<'_> {
    /// An edit that is idle in one plan may be a cause that a link has left out of another.
    fn list(&self, has_all_causes: bool) -> EditList {
        let is_proven_idle = self.idle.is_some_and(|idle| !idle.supports && !idle.in_doubt);
        if self.causes.is_empty() && is_proven_idle && has_all_causes {
            EditList::Idle
        } else {
            EditList::Acting
        }
    }
}

fn has_all_causes(report: &Report) -> bool {
    report.plans.iter().all(|plan| plan.causes.len() >= plan.cause_count)
}

pub(super) fn count(report: &Report) -> Option<EditCounts> {
    let (all, has_all_causes) = (collect_edits(report), has_all_causes(report));
    let idle = all
        .values()
        .filter(|it| it.list(has_all_causes) == EditList::Idle)
        .count();
    report.plans.iter().any(|plan| plan.has_base).then_some(EditCounts {
        acting: all.len() - idle,
        idle,
    })
}

pub(super) fn page(view: View<'_>, causes: &CauseQueries<'_>, list: EditList, window: Window) -> Page<EditRow> {
    let (all, has_all_causes) = (Vec::from_iter(collect_edits(view.report)), has_all_causes(view.report));
    let listed = Vec::from_iter((0..all.len()).filter(|&at| all[at].1.list(has_all_causes) == list));
    let page = window.over(0..listed.len());
    let wanted = Vec::from_iter(
        page.items
            .iter()
            .map(|&row| (all[listed[row]].1.plan, all[listed[row]].1.origin)),
    );
    let mut codes = view
        .details
        .map_or(Vec::new(), |details| details.code(&wanted, false))
        .into_iter();
    page.map(|row| {
        let at = listed[row];
        let (key, found) = &all[at];
        let positions = distinct(found.causes.iter().filter_map(|id| causes.position(*id)));
        let mut code = codes.next().flatten();
        if let Some(code) = &mut code {
            // The lines of another edit are no context, and the lines between two edits are shown once.
            let is_beside =
                |other: &&(EditKey<'_>, EditEffects<'_>)| other.0.file == key.file && !other.1.origin.deleted;
            let start = all[..at].iter().rev().find(is_beside).map_or(0, |(_, earlier)| {
                let is_listed_too = earlier.list(has_all_causes) == list && !earlier.origin.withheld;
                earlier.origin.last_line + if is_listed_too { Code::CONTEXT_LINES } else { 0 } + 1
            });
            let end = all[at + 1..]
                .iter()
                .find(is_beside)
                .map_or(usize::MAX, |(_, later)| later.origin.line);
            code.above = code.above.take().and_then(|it| it.within(start..usize::MAX));
            code.below = code.below.take().and_then(|it| it.within(0..end));
        }
        EditRow {
            heading: (row == 0 || all[listed[row - 1]].0.file != key.file).then(|| key.file.into()),
            plan: found.plan,
            origin: found.origin.clone(),
            remark: found
                .idle
                .filter(|_| positions.is_empty() && has_all_causes)
                .map(IdleEdit::sentence),
            causes: positions
                .into_iter()
                .take(MAX_CAUSES)
                .map(|position| causes.row(position))
                .collect(),
            downstream: stacks::started_by(view.report, &found.causes),
            code,
        }
    })
}

fn collect_edits(report: &Report) -> BTreeMap<EditKey<'_>, EditEffects<'_>> {
    let mut all = BTreeMap::new();
    for (at, plan) in report.plans.iter().enumerate() {
        let acting = plan.causes.iter().enumerate().flat_map(|(position, cause)| {
            let edited = cause.origins.iter().filter(|origin| origin.edited);
            edited.map(move |origin| (origin, Some(CauseId { plan: at, position }), None))
        });
        let idle = plan.idle_edits.iter().map(|idle| (&idle.origin, None, Some(idle)));
        for (origin, cause, idle) in acting.chain(idle) {
            let found = all.entry(origin.key()).or_insert(EditEffects {
                plan: at,
                origin,
                causes: Vec::new(),
                idle,
            });
            // Only a plan in which the edit acts shows its values.
            if cause.is_some() && found.causes.is_empty() {
                (found.plan, found.origin) = (at, origin);
            }
            found.causes.extend(cause);
            found.idle = idle.filter(|it| it.supports || it.in_doubt).or(found.idle);
        }
    }
    all
}

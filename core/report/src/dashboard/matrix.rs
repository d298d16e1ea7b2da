//! Builds the matrix of causes against root modules. Plans on which every cause has the same effect share a row.

use rustc_hash::FxHashMap;
use tfcause_order::Order;

use super::causes::CauseQueries;
use super::{MatrixColumn, MatrixRow};
use crate::text::{count, named_of, number};
use crate::{CauseId, Counts, Severity};

/// Causes with a column of their own. One more column sums up the rest.
const MAX_COLUMNS: usize = 7;

pub(super) fn columns(causes: &CauseQueries<'_>) -> Vec<MatrixColumn> {
    let named = named_of(causes.count(), MAX_COLUMNS);
    let column = |position: usize| {
        let listed = causes.report.listed_cause(causes.plan, position);
        MatrixColumn {
            number: number(position + 1),
            title: listed.cause.title(),
            id: Some(listed.id),
        }
    };
    let rest = (named < causes.count()).then(|| MatrixColumn {
        number: "…".into(),
        title: count(causes.count() - named, "more cause"),
        id: None,
    });
    (0..named).map(column).chain(rest).collect()
}

/// The rows are in the order of the plans, which is the most dangerous first. Plans with nothing to review have none.
pub(super) fn rows(causes: &CauseQueries<'_>) -> Vec<MatrixRow> {
    let (report, named) = (causes.report, named_of(causes.count(), MAX_COLUMNS));
    let mut worst = FxHashMap::default();
    for finding in report.findings.iter().filter(|it| it.severity != Severity::Note) {
        worst
            .entry(report.plan_of(finding))
            .or_insert((finding.severity, finding.code.clone().into()));
    }
    let (mut rows, mut positions, mut causes_by_row) = (Vec::<MatrixRow>::new(), FxHashMap::default(), Vec::new());
    for (at, plan) in report.plans.iter().enumerate().filter(|(_, plan)| !plan.is_quiet()) {
        let mut cells = vec![None; causes.count().min(named + 1)];
        let mut effects = Vec::new();
        for (position, cause) in plan.causes.iter().enumerate() {
            let id = CauseId { plan: at, position };
            let Some(listed) = causes.position(id) else { continue };
            let (_, counts) = cells[listed.min(named)].get_or_insert((id, Counts::default()));
            *counts = counts.plus(&cause.counts);
            effects.push((listed, cause.counts));
        }
        effects.order_by_key(|(listed, _)| *listed);
        let remark = (plan.errored || plan.counts == Counts::default() || effects.is_empty()).then(|| plan.verdict());
        let worst = worst.get(&Some(at)).cloned();
        let row = *positions
            .entry((effects.clone(), remark.clone(), worst.clone()))
            .or_insert(rows.len());
        if row == rows.len() {
            causes_by_row.push(Vec::from_iter(effects.iter().map(|(listed, _)| *listed)));
            rows.push(MatrixRow {
                plans: Vec::new(),
                is_odd: false,
                cells,
                remark,
                worst,
            });
        }
        rows[row].plans.push((at, plan.name.clone()));
    }
    let total: usize = rows.iter().map(|row| row.plans.len()).sum();
    if let Some(usual) = rows
        .iter()
        .position(|row| 2 * row.plans.len() > total && row.plans.len() > 1)
    {
        for (at, row) in rows.iter_mut().enumerate() {
            row.is_odd = at != usual && causes_by_row[at].iter().any(|it| causes_by_row[usual].contains(it));
        }
    }
    rows
}

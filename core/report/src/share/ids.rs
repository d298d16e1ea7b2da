//! Gives an opened report the ids that it was packed without, because an address implied them.

use rustc_hash::FxHashMap;

use crate::{Change, ChangeId, Report, Shown};

/// The change that each address implies.
type Implied = FxHashMap<Shown, ChangeId>;

pub(super) fn restore(report: &mut Report) {
    let written = report.items().filter_map(|(_, _, item)| item.id?.written());
    let mut last_number = written.max().unwrap_or_default();
    let in_plans: Vec<_> = report
        .plans
        .iter_mut()
        .map(|plan| number(&mut plan.changes, &mut last_number))
        .collect();
    let mut in_states = Implied::default();
    for state in report.states.iter_mut().rev() {
        in_states.extend(number(&mut state.objects, &mut last_number));
    }

    for (plan, implied) in report.plans.iter_mut().zip(&in_plans) {
        for hop in plan.changes.iter_mut().flat_map(|change| &mut change.hops) {
            resolve(&mut hop.from_change, &hop.from, Some(implied));
        }
    }
    for remark in report.across.outliers.iter_mut().chain(&mut report.across.transfers) {
        resolve(&mut remark.change, &remark.address, in_plans.get(remark.plan));
    }
    let by_plan_name: FxHashMap<_, _> = report.plans.iter().map(|plan| &plan.name).zip(&in_plans).collect();
    for finding in &mut report.findings {
        let implied = finding
            .plan
            .as_ref()
            .map_or(Some(&in_states), |name| by_plan_name.get(name).copied());
        if let Some(address) = &finding.address {
            resolve(&mut finding.change, address, implied);
        }
    }
}

fn number(changes: &mut [Change], last_number: &mut u32) -> Implied {
    let mut implied = Implied::default();
    for change in changes.iter_mut().filter(|change| change.id.is_none()) {
        *last_number = last_number.wrapping_add(1);
        let id = ChangeId::new(*last_number, false);
        change.id = Some(id);
        if change.deposed.is_none() {
            implied.entry(change.address.clone()).or_insert(id);
        }
    }
    implied
}

fn resolve(reference: &mut Option<ChangeId>, address: &Shown, implied: Option<&Implied>) {
    *reference = reference.or_else(|| implied?.get(address).copied());
}

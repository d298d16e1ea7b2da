//! Compares a review with an earlier report. A report holds only masked diffs, and no provider settings or provisioners, so
//! this finds what differs in those diffs, and never calls the two sides the same.

use std::collections::BTreeMap;

use tfcause_order::Order;

use crate::{
    Change, Comparison, Difference, DifferenceKind, FORMAT_VERSION, ItemId, Line, Mark, Report, Shown, View, say,
};

type Items<'r> = BTreeMap<(Option<&'r Shown>, Shown), (ItemId, &'r Change)>;

/// `name` is that of the earlier report's file.
pub fn compare_with_report(new: View<'_>, earlier: &Report, name: Shown) -> Comparison {
    let old = View {
        report: earlier,
        details: None,
    };
    let names_plans = earlier.plans.len() > 1 || new.report.plans.len() > 1;
    let (mut old_items, mut differences) = (items(earlier, names_plans), Vec::new());
    for (key, (id, change)) in items(new.report, names_plans) {
        let lines = changed_lines(new, id).unwrap_or_default();
        let before = old_items.remove(&key);
        let action = change.action.past();
        let (kind, summary, diff) = match before {
            None if earlier.is_abridged => (
                DifferenceKind::New,
                say!("is not among the changes that the earlier report lists"),
                lines,
            ),
            None => (DifferenceKind::New, say!("is now {action}", action), lines),
            Some((_, before)) if before.action != change.action => {
                let summary = say!(
                    "was to be {old}, and is now {action}",
                    old = before.action.past(),
                    action
                );
                (DifferenceKind::Different, summary, lines)
            }
            Some((old_id, _)) => match changed_lines(old, old_id).filter(|old_lines| *old_lines != lines) {
                Some(old_lines) => (
                    DifferenceKind::Different,
                    say!("has another diff"),
                    contrast(&old_lines, &lines),
                ),
                None => continue,
            },
        };
        differences.push(Difference {
            plan: key.0.cloned(),
            address: key.1,
            action: change.action,
            old_action: before.map(|(_, before)| before.action),
            newly_destructive: change.action.is_destructive() && before.is_none_or(|(_, it)| change.action < it.action),
            kind,
            summary,
            diff,
        });
    }
    differences.extend(old_items.into_iter().map(|((plan, address), (_, change))| Difference {
        plan: plan.cloned(),
        kind: DifferenceKind::Gone,
        action: change.action,
        old_action: Some(change.action),
        summary: say!("is no longer {action}", action = change.action.past()),
        address,
        ..Difference::default()
    }));
    differences.order_by_key(|it| (!it.newly_destructive, it.kind, it.action));
    Comparison {
        format_version: FORMAT_VERSION.into(),
        old: name,
        new: Shown::some_of(
            &Vec::from_iter(new.report.plans.iter().map(|plan| plan.name.clone())),
            2,
        ),
        of_states: false,
        same: false,
        incomplete: true,
        differences,
    }
}

fn items(report: &Report, names_plans: bool) -> Items<'_> {
    let of_plan = |(at, plan): (usize, _)| {
        let name = names_plans.then_some(plan);
        report
            .items_of(at)
            .map(move |(id, _, change)| ((name, change.title()), (id, change)))
    };
    report
        .plans
        .iter()
        .map(|plan| &plan.name)
        .enumerate()
        .flat_map(of_plan)
        .collect()
}

fn changed_lines(view: View<'_>, id: ItemId) -> Option<Vec<Line>> {
    let lines = view.detail(id, false)?.into_owned().diff.into_iter();
    Some(lines.filter(|line| line.mark != Mark::Same).collect())
}

/// Returns the lines that only the old diff has as removed, and those that only the new one has as added.
fn contrast(old: &[Line], new: &[Line]) -> Vec<Line> {
    let only_in = |own: &[Line], other: &[Line], mark| {
        let lines = own.iter().filter(|line| !other.contains(line));
        Vec::from_iter(lines.map(|line| Line { mark, ..line.clone() }))
    };
    [only_in(old, new, Mark::Remove), only_in(new, old, Mark::Add)].concat()
}

use rustc_hash::{FxHashMap, FxHashSet};

use super::agreement::same_object;
use super::foreign_state::is_foreign;
use super::{Check, Context, Findings};
use crate::diff;
use crate::json::Raw;
use crate::model::log::Topic;
use crate::model::plan::{Entry, ObjectKey, Plan};
use crate::model::state::{Encoding, Object, State, unwrap_dynamic};
use crate::order::Order;
use crate::report::{Action, Severity};

pub(super) const CHECK: Check = Check {
    code: "stale-state",
    title: "The state changed after the plan was made",
    meaning: "The state does not hold what the plan started from, once drift, moves, imports and upgrades are undone. Terraform refuses a saved plan that is stale, and a new plan will not be the one you reviewed.",
    operator: "Plan again and review the new plan. If nothing was applied in between, check that this is the current state and not a backup.",
    author: None,
    run,
};

/// An object as the plan found it in the state.
pub(super) struct Expected<'p> {
    /// Its values before the refresh, and after it. A state may have been saved at either point.
    pub values: [Raw<'p>; 2],
    prior: Option<&'p Object<'p>>,
    change: Option<&'p Entry<'p>>,
    /// Whether the refresh found it gone, so that a state may lack it.
    vanished: bool,
}

impl Expected<'_> {
    pub fn schema_version(&self) -> Option<u64> {
        self.prior?.schema_version
    }
}

/// The state that a plan started from: its prior state with the refresh, moves and imports undone.
pub(super) fn expected<'p>(plan: &'p Plan<'p>) -> FxHashMap<ObjectKey<'p>, Expected<'p>> {
    let mut prior: FxHashMap<_, _> = plan
        .prior
        .iter()
        .flat_map(|state| state.managed())
        .map(|object| (object.key(), object))
        .collect();
    let mut found = FxHashMap::with_capacity_and_hasher(prior.len(), Default::default());
    let mut add = |key: ObjectKey<'p>, now: Raw<'p>, prior, change: Option<&'p Entry<'p>>| {
        let drift = plan.drift_of(key.0).filter(|_| key.1.is_none());
        let moved_from = change
            .into_iter()
            .chain(drift)
            .find_map(|entry| entry.previous_address.as_deref());
        let values = [drift.map_or(now, |drift| drift.change.before), now];
        found.insert(
            (moved_from.unwrap_or(key.0), key.1),
            Expected {
                values,
                prior,
                change,
                vanished: false,
            },
        );
    };
    for entry in plan.changes.iter().filter(|entry| entry.parts().is_managed()) {
        let object = prior.remove(&entry.key());
        if !entry.is_imported() && (object.is_some() || !entry.change.before.is_null()) {
            add(
                entry.key(),
                object.map_or(entry.change.before, |object| object.attributes),
                object,
                Some(entry),
            );
        }
    }
    prior
        .into_values()
        .for_each(|object| add(object.key(), object.attributes, Some(object), None));
    for drift in plan.drift.iter().filter(|drift| drift.action() == Action::Delete) {
        let key = (drift.previous_address.as_deref().unwrap_or(&drift.address), None);
        found.entry(key).or_insert(Expected {
            values: [drift.change.before; 2],
            prior: None,
            change: None,
            vanished: true,
        });
    }
    found
}

enum Disagreement<'p> {
    Added(&'p Object<'p>),
    Removed(ObjectKey<'p>, Option<&'p Entry<'p>>),
    Changed(&'p Object<'p>, Raw<'p>, Option<&'p Entry<'p>>),
    Taint(&'p Object<'p>),
}

fn disagreements<'p>(
    plan: &'p Plan<'p>,
    state: &'p State<'p>,
    mut expected: FxHashMap<ObjectKey<'p>, Expected<'p>>,
) -> Vec<Disagreement<'p>> {
    let mut found = Vec::new();
    // The first format records neither drift nor the silent move between `a.b` and `a.b[0]`.
    let records_drift = !plan.is_first_format() || !plan.drift.is_empty();
    let mut unmatched = FxHashSet::default();
    for object in state.managed() {
        let Some(known) = expected.remove(&object.key()) else {
            unmatched.insert(object.address.trim_end_matches("[0]"));
            // A refresh drops a deposed object that is already gone, and records no drift for it.
            let may_be_dropped = !records_drift || object.deposed.is_some() || (plan.errored && plan.prior.is_none());
            found.extend((!may_be_dropped).then_some(Disagreement::Added(object)));
            continue;
        };
        let migrated = known
            .prior
            .is_some_and(|prior| prior.schema_version != object.schema_version)
            || known
                .change
                .is_some_and(|entry| entry.parts().resource_type() != object.parts().resource_type());
        let comparable = records_drift && !migrated && object.encoding != Encoding::Flat && object.deposed.is_none();
        if comparable
            && !known
                .values
                .iter()
                .any(|values| same_object(*values, object.attributes))
        {
            found.push(Disagreement::Changed(object, known.values[0], known.change));
        } else if known.prior.is_some_and(|prior| prior.tainted != object.tainted) && records_drift {
            found.push(Disagreement::Taint(object));
        }
    }
    let is_missing = |(key, known): &(ObjectKey<'p>, Expected<'p>)| {
        !known.vanished && (records_drift || !unmatched.contains(key.0.trim_end_matches("[0]")))
    };
    let mut missing: Vec<_> = expected.into_iter().filter(is_missing).collect();
    missing.order_by_key(|(key, _)| *key);
    found.extend(
        missing
            .into_iter()
            .map(|(key, known)| Disagreement::Removed(key, known.change)),
    );
    found
}

/// The number of objects on which a state disagrees with the one a plan started from.
pub(crate) fn distance(plan: &Plan<'_>, state: &State<'_>) -> usize {
    disagreements(plan, state, expected(plan)).len()
}

/// The action that the plan's desired values call for, given what the state really holds.
fn action_now(change: Option<&Entry<'_>>, object: Option<&Object<'_>>) -> &'static str {
    let desired = change.filter(|entry| !entry.change.after.is_null());
    match (desired, object) {
        (None, None) => "need nothing",
        (None, Some(_)) => "be destroyed, unless the configuration has gained it too",
        (Some(_), None) => "be created",
        (Some(entry), Some(object)) => {
            let (held, wanted) = (object.values(), entry.change.planned());
            let leaves = diff::leaves(&[], &held, &wanted);
            let mut differing = leaves
                .iter()
                .filter(|leaf| !leaf.after.has_unknown() && !leaf.is_between_zeros())
                .peekable();
            let forcing = entry.change.replace_paths();
            if differing.peek().is_none() {
                "need no change"
            } else if differing.any(|leaf| forcing.iter().any(|path| crate::path::overlap(path, &leaf.path))) {
                "be replaced"
            } else {
                "be updated or replaced"
            }
        }
    }
}

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    if cx.messages(Topic::StalePlan).next().is_some() {
        findings.add(
            Severity::Error,
            None,
            "Terraform refused the saved plan, because another operation changed the state after it was made.",
        );
    }
    let Some(plan) = cx.plan() else { return };
    let saved = cx.workspace.saved_state.as_ref();
    for state in &cx.workspace.states {
        let expected = expected(plan);
        if is_foreign(&expected, saved, state).is_some() {
            continue;
        }
        let serials = saved
            .filter(|saved| saved.lineage == state.lineage)
            .and_then(|saved| saved.serial)
            .zip(state.serial);
        match serials {
            Some((then, now)) if then == now => continue,
            Some((then, now)) => drop(findings.add(
                Severity::Error,
                None,
                format!(
                    "The plan was made from serial {then}; {} is at serial {now}.",
                    state.name
                ),
            )),
            None => {}
        }
        let found = disagreements(plan, state, expected);
        let creates: FxHashMap<_, _> = cx
            .changes()
            .filter(|_| !found.is_empty())
            .map(|entry| (entry.key(), entry))
            .collect();
        let verdict = |change: Option<&Entry<'_>>, object| {
            let planned = change.map_or("does not mention it".into(), |entry| {
                format!("has it {}", entry.action().past())
            });
            format!(
                "The plan {planned}; by this state it would {}.",
                action_now(change, object)
            )
        };
        for disagreement in found {
            match disagreement {
                Disagreement::Added(object) => {
                    let verdict = verdict(creates.get(&object.key()).copied(), Some(object));
                    findings.add(
                        Severity::Error,
                        Some(&object.address),
                        format!("It is in the state, but was not when the plan was made. {verdict}"),
                    );
                }
                Disagreement::Removed((address, _), change) => {
                    findings.add(
                        Severity::Error,
                        Some(address),
                        format!(
                            "It has left the state since the plan was made. {}",
                            verdict(change, None)
                        ),
                    );
                }
                Disagreement::Changed(object, then, change) => {
                    let message = format!(
                        "It has changed in the state since the plan was made. {}",
                        verdict(change, Some(object))
                    );
                    findings.with_diff(
                        Severity::Error,
                        &object.address,
                        message,
                        &unwrap_dynamic(then.parse()),
                        &object.values(),
                    );
                }
                Disagreement::Taint(object) => {
                    let what = if object.tainted { "tainted" } else { "untainted" };
                    findings.add(
                        Severity::Error,
                        Some(&object.address),
                        format!("It has been {what} since the plan was made."),
                    );
                }
            }
        }
    }
}

//! Changes made outside Terraform, and what the plan does about each.

use rustc_hash::FxHashMap;
use tfcause_model::action::Action;
use tfcause_model::change::Delta;
use tfcause_model::order::Order;
use tfcause_model::path::{Path, Step};
use tfcause_model::plan::{Entry, Plan};
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

use crate::diff::{self, Leaf};
use crate::providers;

/// Values listed for one object.
const MOST_VALUES: usize = 20;

#[derive(Default)]
pub struct OutsideChanges<'e> {
    /// Those worth reading, the gravest outcome first.
    pub listed: Vec<OutsideChange<'e>>,
    /// Objects whose drift is only between null and empty.
    pub noise: usize,
}

pub struct OutsideChange<'e> {
    pub drift: &'e Entry<'e>,
    /// What the plan does to the same object.
    pub change: Option<&'e Entry<'e>>,
    pub outcome: Outcome,
    pub values: Vec<DriftedValue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Destroyed,
    Recreated,
    Reverted,
    Kept,
}

pub struct DriftedValue {
    pub path: Path,
    pub applied: Value<'static>,
    pub found: Value<'static>,
    pub planned: Value<'static>,
}

impl<'e> OutsideChange<'e> {
    /// Whether the object itself was deleted.
    pub fn is_gone(&self) -> bool {
        self.drift.action() == Action::Delete
    }

    /// The object as it was applied, found and planned.
    pub fn objects(&self) -> [Stored<'e>; 3] {
        let [applied, found] = self.drift.change.sides();
        [
            applied,
            found,
            self.change.map(|entry| entry.change.after.known).unwrap_or_default(),
        ]
    }
}

pub(crate) fn find<'e>(plan: &'e Plan<'e>) -> OutsideChanges<'e> {
    let mut found = OutsideChanges::default();
    if plan.drift.is_empty() {
        return found;
    }
    let drifted = plan
        .changes
        .iter()
        .filter(|entry| entry.is_current() && plan.drift.of(entry.address()).is_some());
    let changes: FxHashMap<_, _> = drifted.map(|entry| (entry.address(), entry)).collect();
    for drift in plan
        .drift
        .entries()
        .iter()
        .filter(|drift| drift.action() != Action::NoOp)
    {
        match examine(drift, changes.get(drift.address()).copied()) {
            Some(outside) => found.listed.push(outside),
            None => found.noise += 1,
        }
    }
    found.listed.order_by_key(|outside| outside.outcome);
    found
}

fn examine<'e>(drift: &'e Entry<'e>, change: Option<&'e Entry<'e>>) -> Option<OutsideChange<'e>> {
    let is_gone = drift.action() == Action::Delete;
    let mut values = if is_gone { Vec::new() } else { drifted_values(drift) };
    if !is_gone && values.is_empty() {
        return None;
    }
    if let Some(change) = change.filter(|change| change.action().alters()) {
        let (found, planned) = (drift.change.after.known.load(), change.change.after.load());
        for value in &mut values {
            value.planned = planned_value(value, &found, &planned).owned();
        }
    }
    let is_undone = |value: &DriftedValue| value.planned != value.found && value.planned != Value::Unknown;
    let outcome = match change.map_or(Action::NoOp, Entry::action) {
        Action::Create | Action::Replace if is_gone => Outcome::Recreated,
        Action::Delete if !is_gone => Outcome::Destroyed,
        _ if values.iter().any(is_undone) => Outcome::Reverted,
        Action::Replace => Outcome::Recreated,
        _ => Outcome::Kept,
    };
    Some(OutsideChange {
        drift,
        change,
        outcome,
        values,
    })
}

/// The values that really drifted, each planned to stay as it was found.
fn drifted_values(drift: &Entry<'_>) -> Vec<DriftedValue> {
    let deltas = drift.change.deltas();
    let mut values = Vec::new();
    for delta in deltas.iter().filter(|delta| !only_repeats_another(delta, &deltas)) {
        let (applied, found) = (delta.before.load(), delta.after.known.load());
        let leaves = diff::leaves(&delta.path(), &applied, &found);
        let real = leaves.into_iter().filter(|leaf| !is_refresh_noise(leaf));
        values.extend(real.take(MOST_VALUES - values.len()).map(|leaf| DriftedValue {
            applied: leaf.before.owned(),
            found: leaf.after.owned(),
            planned: leaf.after.owned(),
            path: leaf.path,
        }));
    }
    values
}

fn only_repeats_another(delta: &Delta<'_>, all: &[Delta<'_>]) -> bool {
    let original = providers::facts().mirrored_by(&delta.name);
    all.iter()
        .any(|other| Some(&*other.name) == original && other.after == delta.after)
}

/// A refresh also turns null into `""`, `[]`, `0` or `false`.
fn is_refresh_noise(leaf: &Leaf<'_>) -> bool {
    leaf.is_noise() || (leaf.path.len() == 1 && *leaf.before == Value::Null && leaf.after.is_zero())
}

/// What the plan makes of one drifted value, given the whole object as it was found and as it is planned.
fn planned_value<'v>(value: &'v DriftedValue, found: &Value<'_>, planned: &'v Value<'v>) -> &'v Value<'v> {
    let attribute = &value.path[..1];
    if planned.at(attribute) == found.at(attribute) {
        return &value.found;
    }
    match value.path.split_last() {
        // An index in a set means nothing across values, so an element is looked for by what it holds.
        Some((Step::Index(_), list)) if planned.at(list).is_collection() => {
            let is_planned = |element: &&Value<'_>| planned.at(list).elements().contains(element);
            [&value.found, &value.applied]
                .into_iter()
                .find(is_planned)
                .unwrap_or(&Value::Null)
        }
        _ => planned.at(&value.path),
    }
}

//! Changes made outside Terraform, and what the plan does about each.

use rustc_hash::FxHashMap;

use crate::diff::{self, Leaf};
use crate::model::plan::{Entry, Plan};
use crate::order::Order;
use crate::path::{Path, Step};
use crate::report::{Action, Drift, DriftedValue, Outcome};
use crate::secrets::Secrets;
use crate::value::Value;

/// Values listed for one object.
const MOST_VALUES: usize = 20;

/// Calls `found` with each value that really drifted. A refresh also turns null into `""`, `[]`, `0` or `false`.
fn each_value(drift: &Entry<'_>, mut found: impl FnMut(&Leaf<'_>)) {
    let deltas = drift.change.deltas();
    let has_tags = deltas.iter().any(|delta| delta.name == "tags");
    for delta in deltas
        .iter()
        .filter(|delta| !(has_tags && delta.name == "tags_all" && delta.after == drift.change.after.get("tags")))
    {
        let (before, after) = (delta.before.parse(), delta.after.parse());
        let is_noise = |leaf: &Leaf<'_>| {
            leaf.is_noise() || (*leaf.before == Value::Null && leaf.after.is_zero() && leaf.path.len() == 1)
        };
        diff::leaves(&[Step::from(&*delta.name)], &before, &after)
            .iter()
            .filter(|leaf| !is_noise(leaf))
            .take(MOST_VALUES)
            .for_each(&mut found);
    }
}

/// The drift worth reading, and the number of objects whose drift is only noise.
pub(super) fn list(plan: &Plan<'_>, secrets: &Secrets) -> (Vec<Drift>, usize) {
    let drifted = plan
        .changes
        .iter()
        .filter(|entry| !plan.drift.is_empty() && entry.deposed.is_none() && plan.drift_of(&entry.address).is_some());
    let changes: FxHashMap<&str, &Entry<'_>> = drifted.map(|entry| (&*entry.address, entry)).collect();
    let real = || plan.drift.iter().filter(|drift| drift.action() != Action::NoOp);
    let mut listed: Vec<_> = real()
        .filter_map(|drift| describe(drift, changes.get(&*drift.address).copied(), secrets))
        .collect();
    listed.order_by_key(|drift| drift.outcome);
    let noise = real().count() - listed.len();
    (listed, noise)
}

fn describe(drift: &Entry<'_>, change: Option<&Entry<'_>>, secrets: &Secrets) -> Option<Drift> {
    let (address, action) = (
        secrets.address(&drift.address),
        change.map_or(Action::NoOp, Entry::action),
    );
    if drift.action() == Action::Delete {
        let outcome = if matches!(action, Action::Create | Action::Replace) {
            Outcome::Recreated
        } else {
            Outcome::Kept
        };
        return Some(Drift {
            address,
            outcome,
            gone: true,
            values: Vec::new(),
        });
    }
    let mut leaves: Vec<(Path, Value<'static>, Value<'static>)> = Vec::new();
    each_value(drift, |leaf| {
        leaves.push((
            leaf.path.clone(),
            leaf.before.clone().into_owned(),
            leaf.after.clone().into_owned(),
        ))
    });
    leaves.first()?;
    let planned = change
        .filter(|_| matches!(action, Action::Update | Action::Replace))
        .map(|change| change.change.planned());
    let now = planned.as_ref().map(|_| drift.change.after.parse()).unwrap_or_default();
    let mut mask = secrets.mask(&drift.address);

    let mut undoes = false;
    let values = leaves.iter().take(MOST_VALUES).map(|(path, applied, found)| {
        mask.learn(
            &[
                drift.change.before,
                drift.change.after,
                change.map(|change| change.change.after).unwrap_or_default(),
            ],
            path,
        );
        // An index in a set means nothing across values, so an element is looked for by what it holds.
        let planned = match (&planned, path.split_last()) {
            (Some(planned), _) if planned.at(&path[..1]) == now.at(&path[..1]) => found,
            (Some(planned), Some((Step::Index(_), list))) if planned.at(list).is_collection() => [found, applied]
                .into_iter()
                .find(|element| planned.at(list).elements().contains(element))
                .unwrap_or(&Value::Null),
            (Some(planned), _) => planned.at(path),
            (None, _) => found,
        };
        undoes |= planned != found && *planned != Value::Unknown;
        let planned = if action == Action::Delete {
            "(destroyed)".into()
        } else {
            mask.at(path, planned)
        };
        DriftedValue {
            path: mask.path(path),
            applied: mask.at(path, applied),
            found: mask.at(path, found),
            planned,
        }
    });
    let values = values.collect();
    let outcome = match action {
        Action::Delete => Outcome::Destroyed,
        _ if undoes => Outcome::Reverted,
        Action::Replace => Outcome::Recreated,
        _ => Outcome::Kept,
    };
    Some(Drift {
        address,
        outcome,
        gone: false,
        values,
    })
}

//! Finds the settings that were safe and no longer are.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_model::action::Action;
use tfcause_model::change::deltas_among;
use tfcause_model::deltas::Deltas;
use tfcause_model::plan::{ResourceChange, ResourceChangeId};
use tfcause_model::value::Value;

use super::kept_drift::KeptDrift;
use super::parents::{Parent, Parents, Side};
use crate::plan::PlanAnalysis;
use crate::providers::{self, SafeValues, Setting, attribute_of, is_in_force, is_one_of, values_at};

pub(crate) struct SettingChange<'e> {
    pub resource_change: &'e ResourceChange<'e>,
    /// The resource change with the old values. It differs from `resource_change` only in a rename.
    pub earlier: &'e ResourceChange<'e>,
    pub setting: &'static Setting,
    pub path: &'static str,
    pub how: SettingChangeKind,
}

pub(crate) enum SettingChangeKind {
    /// The setting changes from the first value to the second.
    Changed(Value<'static>, Value<'static>),
    /// The setting had a value, and no longer has one.
    Removed,
    Loses(Vec<Value<'static>>),
    CreatedWith(Value<'static>),
    ObjectDestroyed,
}

/// Returns at most one change for each setting of each object.
pub(crate) fn setting_changes<'e>(analysis: &PlanAnalysis<'e>, settings: &'static [Setting]) -> Vec<SettingChange<'e>> {
    let parents = Parents::new(analysis);
    let mut by_type = FxHashMap::default();
    let mut successors = None;
    let mut setting_changes = Vec::new();
    for (id, resource_change) in analysis
        .resource_changes()
        .filter(|(_, resource_change)| resource_change.parts().is_managed() && resource_change.is_current())
    {
        let resource_type = resource_change.parts().resource_type();
        let of_type = by_type
            .entry(resource_type)
            .or_insert_with(|| paths_by_attribute(settings, resource_type));
        let earlier = analysis.resource_change(parents.earlier(id));
        let deltas = analysis.deltas.at_hand(id).filter(|_| parents.earlier(id) == id);
        let mut found = setting_changes_of(resource_change, earlier, deltas, of_type);
        if resource_change.action() == Action::Delete && !found.is_empty() {
            let successors = successors.get_or_insert_with(|| written_parts(analysis, &parents));
            if !leaves_parent_unprotected(id, resource_change, &parents, successors) {
                found.clear();
            }
        }
        setting_changes.append(&mut found);
    }
    setting_changes
}

/// Returns the settings that were made unsafe outside Terraform, and that the plan leaves so.
pub(crate) fn kept_setting_changes<'e>(
    analysis: &PlanAnalysis<'e>,
    settings: &'static [Setting],
) -> Vec<SettingChange<'e>> {
    let kept = KeptDrift::of(analysis);
    let mut setting_changes = Vec::new();
    for outside in &analysis.drift.listed {
        let paths = paths_by_attribute(settings, outside.drift.parts().resource_type());
        let mut found = setting_changes_of(outside.drift, outside.drift, None, &paths);
        found.retain(|change| kept.keeps(outside.drift.address(), attribute_of(change.path)));
        setting_changes.append(&mut found);
    }
    setting_changes
}

/// Whether a changing attribute holds one of the settings, and the plan's text may leave out a part of that attribute
/// or another one that the setting depends on.
pub(crate) fn may_setting_change_unseen(resource_change: &ResourceChange<'_>, settings: &'static [Setting]) -> bool {
    let paths = paths_by_attribute(settings, resource_change.parts().resource_type());
    let deltas = deltas_among(resource_change.change.before, resource_change.change.after, |name| {
        paths.contains_key(name)
    });
    let depends_on_others = |(setting, _): &(&Setting, &str)| !setting.when.is_empty() || !setting.unless.is_empty();
    deltas.iter().any(|delta| {
        let is_shown_in_part = resource_change.action().is_update_or_replace();
        delta.before.load().has_withheld()
            || delta.after.load().has_withheld()
            || (is_shown_in_part && paths[&*delta.name].iter().any(depends_on_others))
    })
}

type SettingPaths = FxHashMap<&'static str, Vec<(&'static Setting, &'static str)>>;

fn paths_by_attribute(settings: &'static [Setting], resource_type: &str) -> SettingPaths {
    let mut paths = SettingPaths::default();
    for setting in settings.iter().filter(|setting| setting.is_for(resource_type)) {
        for path in &setting.attributes {
            paths.entry(attribute_of(path)).or_default().push((setting, path));
        }
    }
    paths
}

/// A part of a parent: its resource type, the parent, and what tells it from the parent's other parts of that type.
type PartKey<'e> = (&'e str, Parent, Vec<Option<Cow<'e, str>>>);

fn part_key<'e>(
    id: ResourceChangeId,
    resource_change: &'e ResourceChange<'e>,
    parents: &Parents<'_, 'e>,
    side: Side,
) -> PartKey<'e> {
    let resource_type = resource_change.parts().resource_type();
    let object = match side {
        Side::Before => resource_change.change.before,
        Side::After => resource_change.change.after.known,
    };
    let identity = providers::facts()
        .risks
        .upsert_identity(resource_type)
        .unwrap_or_default();
    (
        resource_type,
        parents.of(id, side),
        identity.iter().map(|name| object.get(name).scalar()).collect(),
    )
}

fn written_parts<'e>(analysis: &PlanAnalysis<'e>, parents: &Parents<'_, 'e>) -> FxHashSet<PartKey<'e>> {
    let written = analysis
        .resource_changes()
        .filter(|(_, resource_change)| resource_change.action().writes());
    written
        .map(|(id, resource_change)| part_key(id, resource_change, parents, Side::After))
        .collect()
}

/// Whether the parent that a destroyed object protected stays, with no other object taking over.
fn leaves_parent_unprotected<'e>(
    id: ResourceChangeId,
    resource_change: &'e ResourceChange<'e>,
    parents: &Parents<'_, 'e>,
    successors: &FxHashSet<PartKey<'e>>,
) -> bool {
    let key = part_key(id, resource_change, parents, Side::Before);
    let is_destroyed_too = key.1 != Parent::InPlan(id) && parents.is_destroyed(&key.1);
    !is_destroyed_too && !parents.is_renamed(id) && !successors.contains(&key)
}

/// `deltas` are those between the two objects, if they are at hand.
fn setting_changes_of<'e>(
    resource_change: &'e ResourceChange<'e>,
    earlier: &'e ResourceChange<'e>,
    deltas: Option<Deltas<'e>>,
    paths: &SettingPaths,
) -> Vec<SettingChange<'e>> {
    let action = resource_change.action();
    if paths.is_empty() || (!action.writes() && action != Action::Delete) {
        return Vec::new();
    }
    let mut setting_changes = Vec::<SettingChange<'e>>::new();
    let find = || {
        deltas_among(earlier.change.before, resource_change.change.after, |name| {
            paths.contains_key(name)
        })
    };
    for delta in deltas.unwrap_or_else(|| find().into()).iter() {
        let Some(paths) = paths.get(&*delta.name) else { continue };
        let [before, after] =
            [delta.before.load(), delta.after.load()].map(|value| Value::Object(vec![(delta.name.clone(), value)]));
        for &(setting, path) in paths {
            let (old, new) = (values_at(&before, path), values_at(&after, path));
            let how = if action == Action::Delete {
                (setting.ends_with_object && is_safe(&setting.safe, &old)).then_some(SettingChangeKind::ObjectDestroyed)
            } else if earlier.change.before.is_null() {
                let chosen = if setting.starts_safe {
                    unsafe_value(&setting.safe, &new)
                } else {
                    None
                };
                chosen.map(|value| SettingChangeKind::CreatedWith(value.owned()))
            } else {
                worsening(setting, &old, &new)
            };
            let is_reported = setting_changes
                .iter()
                .any(|setting_change| std::ptr::eq(setting_change.setting, setting));
            if let Some(how) = how
                && !is_reported
                && applies_to(setting, resource_change)
            {
                setting_changes.push(SettingChange {
                    resource_change,
                    earlier,
                    setting,
                    path,
                    how,
                });
            }
        }
    }
    setting_changes
}

fn applies_to(setting: &Setting, resource_change: &ResourceChange<'_>) -> bool {
    let object = if resource_change.action() == Action::Delete {
        resource_change.change.before.load()
    } else {
        resource_change.change.after.load()
    };
    is_in_force(&object, &setting.when, &setting.unless)
}

fn is_safe(safe: &SafeValues, values: &[&Value<'_>]) -> bool {
    match safe {
        SafeValues::When(settings) => values.iter().any(|value| is_one_of(value, settings)),
        SafeValues::Unless(_) => unsafe_value(safe, values).is_none(),
        _ => !values.is_empty(),
    }
}

fn unsafe_value<'v, 'a>(safe: &SafeValues, values: &[&'v Value<'a>]) -> Option<&'v Value<'a>> {
    let SafeValues::Unless(settings) = safe else {
        return None;
    };
    values.iter().copied().find(|value| is_one_of(value, settings))
}

fn worsening(setting: &Setting, old: &[&Value<'_>], new: &[&Value<'_>]) -> Option<SettingChangeKind> {
    let safe = &setting.safe;
    let is_hidden = |value: &&Value<'_>| matches!(value, Value::Unknown | Value::Withheld(_));
    // A setting that was not there, as before an upgrade of the provider, may have been unsafe all along.
    if old.iter().chain(new).any(is_hidden) || (old.is_empty() && !setting.starts_safe) {
        return None;
    }
    let changed =
        |new: &Value<'_>| SettingChangeKind::Changed(old.first().map_or(Value::Null, |old| old.owned()), new.owned());
    match safe {
        SafeValues::Longer | SafeValues::LongerOr(_) => shortened(safe, old, new),
        SafeValues::Unchanged => {
            let new = new
                .first()
                .filter(|new| old.iter().all(|old| old.text() != new.text()))?;
            Some(changed(new))
        }
        SafeValues::Each => {
            let kept: FxHashSet<_> = new.iter().map(|value| value.owned()).collect();
            let lost: Vec<_> = old
                .iter()
                .map(|value| value.owned())
                .filter(|value| !kept.contains(value))
                .collect();
            (!lost.is_empty()).then_some(SettingChangeKind::Loses(lost))
        }
        _ => {
            if !is_safe(safe, old) || is_safe(safe, new) {
                return None;
            }
            let value = unsafe_value(safe, new).or(new.first().copied());
            Some(value.map_or(SettingChangeKind::Removed, changed))
        }
    }
}

/// Several rules may each have a length, in any order. If rules come or go, there is no telling which was which.
fn shortened(safe: &SafeValues, old: &[&Value<'_>], new: &[&Value<'_>]) -> Option<SettingChangeKind> {
    if old.len() != new.len() {
        return None;
    }
    let (old, new) = (by_length(safe, old)?, by_length(safe, new)?);
    // With the lengths that stay taken out, the rest pair up in order.
    let only_in = |own: &Lengths, other: &Lengths| {
        let surplus = |(length, values): (&u64, &Vec<Value<'static>>)| {
            let staying = other.get(length).map_or(0, Vec::len);
            Vec::from_iter(values.iter().skip(staying).map(|value| (*length, value.clone())))
        };
        Vec::from_iter(own.iter().flat_map(surplus))
    };
    let mut pairs = only_in(&old, &new).into_iter().zip(only_in(&new, &old));
    pairs
        .find(|(old, new)| new.0 < old.0)
        .map(|(old, new)| SettingChangeKind::Changed(old.1, new.1))
}

/// Values by the length of time that they stand for.
type Lengths = BTreeMap<u64, Vec<Value<'static>>>;

fn by_length(safe: &SafeValues, values: &[&Value<'_>]) -> Option<Lengths> {
    let mut lengths = Lengths::new();
    for value in values {
        let number = value.text()?.trim_end_matches('s').parse::<f64>().ok()?;
        let is_for_ever = matches!(safe, SafeValues::LongerOr(ever) if *ever as f64 == number);
        lengths
            .entry(if is_for_ever { u64::MAX } else { number as u64 })
            .or_default()
            .push(value.owned());
    }
    Some(lengths)
}

//! Collects all the access rules of each parent whose rules change.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_model::action::Action;
use tfcause_model::plan::ResourceChangeId;
use tfcause_model::sides::Sides;

use super::read::{Interval, MissingRules, RuleReader};
use super::rule::{Meaning, Rule};
use crate::plan::PlanAnalysis;
use crate::providers::{self, Access};
use crate::risk::parents::{Parent, Parents, Side};

pub(super) struct RulePool {
    pub parent: Parent,
    pub before: Vec<Rule>,
    pub after: Vec<Rule>,
    /// The rules in `after` that deny.
    pub denials: Vec<Rule>,
    pub changing: Vec<PoolMember>,
    /// Whether some of the new rules are not known until apply.
    pub has_unknown: bool,
}

/// The rules that one `RuleSite` contributes to a pool.
pub(super) struct PoolMember {
    pub resource_change: ResourceChangeId,
    pub access: &'static Access,
    pub attribute: &'static str,
    /// Why the new rules cannot be read.
    pub missing: Option<MissingRules>,
    before: Range<usize>,
    after: Range<usize>,
}

impl PoolMember {
    pub fn rules<'p>(&self, pool: &'p RulePool, side: Side) -> &'p [Rule] {
        match side {
            Side::Before => &pool.before[self.before.clone()],
            Side::After => &pool.after[self.after.clone()],
        }
    }
}

impl RulePool {
    /// Returns the rules that are the same before and after. Comparing each with all the others would be quadratic, and
    /// would find nothing. An allowing rule with a priority is left out where a denial may have overruled it.
    pub fn unchanged(&self) -> FxHashSet<Meaning<'_>> {
        let had_denials = self.before.iter().any(|rule| rule.denies);
        let was_in_force = |rule: &&Rule| rule.denies || rule.priority.is_none() || !had_denials;
        let before: FxHashSet<_> = self
            .before
            .iter()
            .filter(was_in_force)
            .filter_map(Rule::meaning)
            .collect();
        let after = self.after.iter().filter_map(Rule::meaning);
        after.filter(|meaning| before.contains(meaning)).collect()
    }

    pub fn weight(&self) -> usize {
        self.before.iter().chain(&self.after).map(Rule::weight).sum()
    }
}

/// One place in a resource change that holds rules.
struct RuleSite {
    id: ResourceChangeId,
    access: &'static Access,
    /// The first attribute that changes, if any does.
    changed: Option<&'static str>,
}

pub(super) fn of(reader: &RuleReader<'_, '_>) -> Vec<RulePool> {
    let sites = sites(reader.analysis, reader.interval);
    if sites.iter().all(|site| site.changed.is_none()) {
        return Vec::new();
    }
    let keys: Vec<_> = sites.iter().map(|site| parents_of(site.id, reader)).collect();
    let mut pools = Vec::new();
    let mut positions = FxHashMap::default();
    for (_, keys) in sites.iter().zip(&keys).filter(|(site, _)| site.changed.is_some()) {
        for key in keys.as_ref().into_iter().flatten() {
            if *positions.entry(key).or_insert(pools.len()) == pools.len() {
                let parent = key.clone();
                pools.push(RulePool {
                    parent,
                    before: Vec::new(),
                    after: Vec::new(),
                    denials: Vec::new(),
                    changing: Vec::new(),
                    has_unknown: false,
                });
            }
        }
    }
    for (site, keys) in sites.iter().zip(&keys) {
        let Sides {
            before: old,
            after: new,
        } = keys.as_ref().map(|key| positions.get(key.as_ref()?).copied());
        if let Some(at) = old {
            add(&mut pools[at], site, reader, Sides::new(true, old == new));
        }
        if let Some(at) = new
            && old != new
        {
            add(&mut pools[at], site, reader, Sides::new(false, true));
        }
    }
    pools
}

/// Returns the parent before and after the change. A side on which the object does not exist is `None`.
fn parents_of(id: ResourceChangeId, reader: &RuleReader<'_, '_>) -> Sides<Option<Parent>> {
    let (resource_change, parents) = (reader.analysis.resource_change(id), reader.parents);
    let [before, after] = resource_change.change.sides().map(|object| !object.is_null());
    let old = before.then(|| parents.of(id, Side::Before));
    let is_unchanged = resource_change.action() == Action::NoOp && before && after;
    if is_unchanged || matches!(reader.interval, Interval::Outside(_)) {
        return Sides::new(old.clone(), old);
    }
    Sides::new(old, after.then(|| parents.of(id, Side::After)))
}

fn sites(analysis: &PlanAnalysis<'_>, interval: Interval<'_, '_>) -> Vec<RuleSite> {
    let mut by_type = FxHashMap::default();
    let mut sites = Vec::new();
    for (id, resource_change) in analysis.plan.changes.iter_enumerated() {
        if !resource_change.parts().is_managed() || !resource_change.is_current() {
            continue;
        }
        let resource_type = resource_change.parts().resource_type();
        for &access in &*by_type
            .entry(resource_type)
            .or_insert_with(|| providers::facts().risks.access_of(resource_type))
        {
            let changed = match interval {
                Interval::Apply => changed_attribute(analysis, id, access),
                Interval::Outside(kept) => {
                    let mut attributes = access.attributes().into_iter();
                    attributes.find(|name| kept.keeps(resource_change.address(), name))
                }
            };
            sites.push(RuleSite { id, access, changed });
        }
    }
    sites
}

fn changed_attribute(
    analysis: &PlanAnalysis<'_>,
    id: ResourceChangeId,
    access: &'static Access,
) -> Option<&'static str> {
    let resource_change = analysis.resource_change(id);
    if !resource_change.action().writes() && resource_change.action() != Action::Delete {
        return None;
    }
    let deltas = analysis.deltas.of(id);
    let differs = |name: &str| deltas.iter().any(|delta| delta.name == name);
    let attributes = access.attributes();
    // An update leaves what is not configured as it is.
    let is_filled_in = access.computed && resource_change.action() != Action::Update;
    let is_left_to_provider = |name: &str| {
        is_filled_in && resource_change.change.after.is_unknown(name) && !analysis.is_configured(resource_change, name)
    };
    let changed = attributes
        .iter()
        .copied()
        .find(|name| differs(name) && !is_left_to_provider(name));
    let changes_parent = || {
        Parents::naming_attributes(resource_change)
            .iter()
            .any(|name| differs(name))
    };
    if changed.is_some() {
        return changed;
    }
    let first = attributes.first().copied()?;
    changes_parent().then_some(first)
}

fn add(pool: &mut RulePool, site: &RuleSite, reader: &RuleReader<'_, '_>, wanted: Sides<bool>) {
    let read = |side, is_wanted| {
        if is_wanted {
            reader.rules(site.id, site.access, side)
        } else {
            Ok(Vec::new())
        }
    };
    // Rules that a provider only copies from other resources are out of date once those resources change.
    let is_copy = site.access.computed && site.changed.is_none();
    let mut old = read(Side::Before, wanted.before).unwrap_or_default();
    let new = read(Side::After, wanted.after && !is_copy);
    old.retain(|rule| !(is_copy && rule.denies));

    let missing = new.as_ref().err().copied();
    let new = new.unwrap_or_default();
    pool.has_unknown |= missing.is_some()
        || new
            .iter()
            .any(|rule| rule.is_unknown_attachment() || rule.has_unknown_actions());
    let starts = Sides::new(pool.before.len(), pool.after.len());
    pool.before.extend(old);
    pool.denials.extend(new.iter().filter(|rule| rule.denies).cloned());
    pool.after.extend(new);
    pool.changing.extend(site.changed.map(|attribute| PoolMember {
        resource_change: site.id,
        access: site.access,
        attribute,
        missing,
        before: starts.before..pool.before.len(),
        after: starts.after..pool.after.len(),
    }));
}

//! Pools the rules of each holder that has any that change.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tfcause_model::action::Action;
use tfcause_model::plan::{Entry, EntryId};

use super::read::{Gap, Reader};
use super::rule::Rule;
use crate::plan::PlanAnalysis;
use crate::providers::{self, Access};
use crate::stakes::holders::{Holder, Holders, Side};

pub(super) struct Pool {
    pub holder: Holder,
    pub before: Vec<Rule>,
    pub after: Vec<Rule>,
    /// Those of `after` that deny.
    pub denials: Vec<Rule>,
    pub changing: Vec<Member>,
    /// Whether some of the new rules are not known until apply.
    pub has_unknown: bool,
}

/// The rules in one place of one entry.
pub(super) struct Member {
    pub entry: EntryId,
    pub access: &'static Access,
    pub attribute: &'static str,
    /// Why its new rules cannot be read.
    pub gap: Option<Gap>,
    before: Range<usize>,
    after: Range<usize>,
}

impl Member {
    pub fn rules<'p>(&self, pool: &'p Pool, side: Side) -> &'p [Rule] {
        match side {
            Side::Before => &pool.before[self.before.clone()],
            Side::After => &pool.after[self.after.clone()],
        }
    }
}

impl Pool {
    pub fn weight(&self) -> usize {
        self.before.iter().chain(&self.after).map(Rule::weight).sum()
    }
}

/// One place in one entry that holds rules.
struct Place {
    id: EntryId,
    access: &'static Access,
    /// The first attribute that changes, if any does.
    changed: Option<&'static str>,
}

pub(super) fn of<'e>(analysis: &PlanAnalysis<'e>, holders: &Holders<'_, 'e>) -> Vec<Pool> {
    let places = places(analysis);
    if places.iter().all(|place| place.changed.is_none()) {
        return Vec::new();
    }
    let keys = |place: &Place| holders_of(analysis.entry(place.id), place.id, holders);
    let keys: Vec<[Option<Holder>; 2]> = places.iter().map(keys).collect();
    let mut pools = Vec::new();
    let mut positions = FxHashMap::default();
    for (_, keys) in places.iter().zip(&keys).filter(|(place, _)| place.changed.is_some()) {
        for key in keys.iter().flatten() {
            if *positions.entry(key).or_insert(pools.len()) == pools.len() {
                let holder = key.clone();
                pools.push(Pool {
                    holder,
                    before: Vec::new(),
                    after: Vec::new(),
                    denials: Vec::new(),
                    changing: Vec::new(),
                    has_unknown: false,
                });
            }
        }
    }
    let reader = Reader { analysis, holders };
    for (place, keys) in places.iter().zip(&keys) {
        let [old, new] = keys.each_ref().map(|key| positions.get(key.as_ref()?).copied());
        if let Some(at) = old {
            add(&mut pools[at], place, &reader, [true, old == new]);
        }
        if let Some(at) = new.filter(|_| old != new) {
            add(&mut pools[at], place, &reader, [false, true]);
        }
    }
    pools
}

/// Its holder on each side on which it has an object.
fn holders_of(entry: &Entry<'_>, id: EntryId, holders: &Holders<'_, '_>) -> [Option<Holder>; 2] {
    let [before, after] = entry.change.sides().map(|object| !object.is_null());
    let old = before.then(|| holders.of(id, Side::Before));
    if entry.action() == Action::NoOp && before && after {
        return [old.clone(), old];
    }
    [old, after.then(|| holders.of(id, Side::After))]
}

fn places(analysis: &PlanAnalysis<'_>) -> Vec<Place> {
    let mut by_type = FxHashMap::default();
    let mut places = Vec::new();
    for (id, entry) in analysis.plan.changes.iter_enumerated() {
        if !entry.parts().is_managed() || !entry.is_current() {
            continue;
        }
        let resource_type = entry.parts().resource_type();
        for &access in &*by_type
            .entry(resource_type)
            .or_insert_with(|| providers::facts().stakes.access_of(resource_type))
        {
            places.push(Place {
                id,
                access,
                changed: changed_attribute(analysis, entry, access),
            });
        }
    }
    places
}

fn changed_attribute(analysis: &PlanAnalysis<'_>, entry: &Entry<'_>, access: &'static Access) -> Option<&'static str> {
    if !entry.action().writes() && entry.action() != Action::Delete {
        return None;
    }
    let deltas = entry.change.deltas();
    let differs = |name: &str| deltas.iter().any(|delta| delta.name == name);
    let attributes = access.attributes();
    // An update leaves what is not configured as it is.
    let is_filled_in = access.computed && entry.action() != Action::Update;
    let is_left_to_provider =
        |name: &str| is_filled_in && entry.change.after.is_unknown(name) && !is_configured(analysis, entry, name);
    let changed = attributes
        .iter()
        .copied()
        .find(|name| differs(name) && !is_left_to_provider(name));
    let changes_holder = || Holders::naming_attributes(entry).iter().any(|name| differs(name));
    changed.or_else(|| attributes.first().copied().filter(|_| changes_holder()))
}

fn is_configured(analysis: &PlanAnalysis<'_>, entry: &Entry<'_>, attribute: &str) -> bool {
    let block = analysis
        .plan
        .config
        .as_ref()
        .and_then(|config| config.block(entry.parts()));
    block.is_some_and(|block| block.arguments.contains_key(attribute))
}

fn add(pool: &mut Pool, place: &Place, reader: &Reader<'_, '_>, [with_old, with_new]: [bool; 2]) {
    let read = |side, is_wanted| {
        if is_wanted {
            reader.rules(place.id, place.access, side)
        } else {
            Ok(Vec::new())
        }
    };
    // What a provider only repeats from other resources is out of date once those change.
    let is_echo = place.access.computed && place.changed.is_none();
    let mut old = read(Side::Before, with_old).unwrap_or_default();
    let new = read(Side::After, with_new && !is_echo);
    old.retain(|rule| !(is_echo && rule.denies));

    let gap = new.as_ref().err().copied();
    let new = new.unwrap_or_default();
    pool.has_unknown |= gap.is_some() || new.iter().any(Rule::is_unknown_attachment);
    let starts = (pool.before.len(), pool.after.len());
    pool.before.extend(old);
    pool.denials.extend(new.iter().filter(|rule| rule.denies).cloned());
    pool.after.extend(new);
    pool.changing.extend(place.changed.map(|attribute| Member {
        entry: place.id,
        access: place.access,
        attribute,
        gap,
        before: starts.0..pool.before.len(),
        after: starts.1..pool.after.len(),
    }));
}

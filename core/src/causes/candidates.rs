//! Keeps the targets that really change, and checks each against the old and new values of the leaf it may feed.

use super::catalog::{Catalog, GroupId, InstanceId, Relevance};
use super::resolve::{Certainty, Target};
use crate::diff::{self, Leaf};
use crate::limits;
use crate::model::plan::Delta;
use crate::order::Order;
use crate::path::{Path, Step};
use crate::value::Value;

/// Up to this many instances are each looked at. In a larger group they are looked up by value, so that thousands of
/// readers of thousands of instances do not cost their product.
const SCAN: usize = 16;

/// How far the values bear out that a leaf comes from a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    Equal,
    Contains,
    No,
}

/// A changing value that a leaf may come from.
pub(super) struct Candidate {
    pub instance: InstanceId,
    pub attribute: Path,
    pub unknown: bool,
    pub matches: Match,
    /// The value by which it matched.
    matched: Option<String>,
    pub certainty: Certainty,
    /// Its position among the targets, if a reference led to it.
    pub target: Option<usize>,
}

pub(super) struct Search<'c, 'p> {
    catalog: &'c Catalog<'p>,
    reader: InstanceId,
    leaf: &'c Leaf<'c>,
    unknown: bool,
    old: Vec<&'c str>,
    new: Vec<&'c str>,
}

/// The best way in which `haystack` holds `value`. A short value must stand as a word: `1` is not in `10.1`.
fn mention(haystack: &[&str], value: &str) -> Match {
    let stands_in = |text: &str| {
        text.match_indices(value).any(|(at, _)| {
            value.len() >= 8
                || !(text[..at].ends_with(char::is_alphanumeric)
                    || text[at + value.len()..].starts_with(char::is_alphanumeric))
        })
    };
    match value.len() {
        0 => Match::No,
        _ if haystack.contains(&value) => Match::Equal,
        2.. if haystack.iter().any(|text| text.len() > value.len() && stands_in(text)) => Match::Contains,
        _ => Match::No,
    }
}

impl<'c, 'p> Search<'c, 'p> {
    pub fn new(catalog: &'c Catalog<'p>, reader: InstanceId, leaf: &'c Leaf<'c>) -> Self {
        Self {
            catalog,
            reader,
            leaf,
            unknown: leaf.after.has_unknown(),
            old: leaf.before.texts(),
            new: leaf.after.texts(),
        }
    }

    pub fn referenced(&self, targets: &[Target]) -> Vec<Candidate> {
        let mut found = Vec::new();
        for (at, target) in targets.iter().enumerate() {
            let instances = match &target.key {
                Some(key) => self.catalog.member(target.group, key).into_iter().collect(),
                None => self.members(target.group, target.certainty != Certainty::Loose),
            };
            for instance in instances {
                let name = target.attribute.first().and_then(Step::name);
                let deltas = self.catalog.instances[instance].moving_values().iter();
                for delta in deltas.filter(|delta| name.is_none_or(|name| delta.name == name)) {
                    self.weigh(
                        instance,
                        delta,
                        target.attribute.get(1..).unwrap_or_default(),
                        Some((at, target.certainty)),
                        &mut found,
                    );
                }
            }
        }
        found
    }

    /// Candidates among the state's dependencies, for a leaf whose expression cannot be seen.
    pub fn depended_on(&self) -> Vec<Candidate> {
        let mut found = Vec::new();
        for &group in self.catalog.dependencies(self.reader).iter() {
            for instance in self.members(group, false) {
                let deltas = self.catalog.instances[instance].moving_values().iter();
                for delta in deltas.filter(|delta| delta.has_unknown() == self.unknown) {
                    let worth_weighing = match self.catalog.groups[group].relevance(self.catalog.plan, &delta.name) {
                        Relevance::Named => true,
                        // The same tag edited on both is no sign that one was copied from the other.
                        Relevance::Possible => !delta.before.is_collection() && !delta.after.is_collection(),
                        Relevance::Unread => self.unknown && self.old.contains(&delta.before.text().trim_matches('"')),
                    };
                    if worth_weighing {
                        self.weigh(instance, delta, &[], None, &mut found);
                    }
                }
            }
        }
        found
    }

    fn members(&self, group: GroupId, all_count: bool) -> Vec<InstanceId> {
        let members = &self.catalog.groups[group].members;
        if members.len() <= SCAN {
            return members.clone();
        }
        let words = self
            .old
            .iter()
            .flat_map(|text| text.split([',', ' ', '/', ':', '"', '=', '\n']).chain([*text]));
        // A value that many share points at none of them; two are enough to show that.
        let holders = words.flat_map(|word| self.catalog.members_that_held(group, word).iter().take(4));
        let same_key = self.catalog.instances[self.reader]
            .key
            .as_ref()
            .and_then(|key| self.catalog.member(group, key));
        let sample = members.iter().take(if all_count { limits::ROOTS } else { 2 });
        let mut chosen: Vec<_> = holders
            .take(limits::ROOTS)
            .chain(sample)
            .copied()
            .chain(same_key)
            .collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    fn weigh(
        &self,
        instance: InstanceId,
        delta: &Delta<'_>,
        below: &[Step],
        target: Option<(usize, Certainty)>,
        found: &mut Vec<Candidate>,
    ) {
        if instance == self.reader {
            return;
        }
        // An unknown cannot flow into a value that is known.
        if !self.unknown && delta.has_unknown() && !delta.after.is_collection() {
            return;
        }
        let (before, after) = (delta.before.parse(), delta.planned());
        let path = [&[Step::from(&*delta.name)], below].concat();
        for Leaf { path, before, after } in diff::leaves(&path, before.at(below), after.at(below))
            .into_iter()
            .take(limits::ROOTS)
        {
            let unknown = after.has_unknown();
            if (unknown && !self.unknown) || (before.is_empty() && after.is_empty()) {
                continue;
            }
            let (matches, matched) = self.compare(before, after);
            let (target, certainty) = (
                target.map(|(at, _)| at),
                target.map_or(Certainty::Loose, |(_, certainty)| certainty),
            );
            found.push(Candidate {
                instance,
                attribute: path,
                unknown,
                matches,
                matched,
                certainty,
                target,
            });
        }
    }

    fn compare(&self, before: &Value<'_>, after: &Value<'_>) -> (Match, Option<String>) {
        fn best<'v>(value: &'v Value<'_>, haystack: &[&str]) -> (Match, &'v str) {
            value
                .texts()
                .into_iter()
                .map(|text| (mention(haystack, text), text))
                .min()
                .unwrap_or((Match::No, ""))
        }
        let (old, new) = (best(before, &self.old), best(after, &self.new));
        let (matches, text) = match (before, after) {
            _ if self.unknown => old,
            (Value::Null, _) => new,
            (_, Value::Null) if mention(&self.new, old.1) == Match::No => old,
            _ if *self.leaf.before == Value::Null => new,
            _ => (old.0.max(new.0), old.1),
        };
        (matches, (matches != Match::No).then(|| text.into()))
    }

    /// The candidates that the values confirm. Where several hold the same value and no reference tells them apart,
    /// the one that made the value is preferred to those that only copy it; if that leaves several, none is taken.
    pub fn confirmed<'f>(&self, candidates: &'f [Candidate], indexed: bool) -> Vec<&'f Candidate> {
        let is_scalar = self.old.len() <= 1 && self.new.len() <= 1;
        let is_whole = is_scalar
            && candidates
                .iter()
                .any(|each| each.matches == Match::Equal && each.unknown == self.unknown);
        let mut matching: Vec<_> = candidates
            .iter()
            .filter(|each| each.matches <= if is_whole { Match::Equal } else { Match::Contains })
            .collect();
        // A known value that merely occurs in an unknown one says little, unless a reference names it.
        matching.retain(|each| {
            each.certainty != Certainty::Loose
                || each.unknown == self.unknown
                || each.matched.as_ref().is_some_and(|text| text.len() >= 6)
        });
        let rank = |each: &Candidate| {
            let (instance, name) = (
                &self.catalog.instances[each.instance],
                each.attribute[0].name().unwrap_or_default(),
            );
            let is_copy = self.catalog.group_of(each.instance).configures(name) || name == "output";
            let other_key = indexed && !self.shares_key(each.instance);
            (
                each.certainty,
                each.target.is_none(),
                each.unknown != self.unknown,
                other_key,
                name != "id",
                is_copy,
                instance.entry.deposed.is_some(),
            )
        };
        matching.order_by_key(|each| (each.matched.clone(), rank(each)));
        let mut kept = Vec::new();
        for holders in matching.chunk_by(|a, b| a.matched == b.matched) {
            let best = || holders.iter().take_while(|each| rank(each) == rank(holders[0]));
            if holders[0].certainty != Certainty::Loose {
                kept.extend(holders.iter().filter(|each| each.certainty != Certainty::Loose));
            } else if best().all(|each| each.instance == holders[0].instance) {
                kept.push(holders[0]);
            }
        }
        kept
    }

    /// Whether `relevant_attributes` names the very attribute.
    pub fn is_known_to_be_read(&self, candidate: &Candidate) -> bool {
        let name = candidate.attribute[0].name().unwrap_or_default();
        self.catalog
            .group_of(candidate.instance)
            .relevance(self.catalog.plan, name)
            == Relevance::Named
    }

    /// Whether an instance, or a module instance around it, has a key of the reader's.
    pub fn shares_key(&self, other: InstanceId) -> bool {
        let keys = |id: InstanceId| {
            let callers = std::iter::successors(self.catalog.group_of(id).scope.caller.as_ref(), |caller| {
                caller.scope.caller.as_ref()
            });
            self.catalog.instances[id]
                .key
                .iter()
                .chain(callers.filter_map(|caller| caller.key.as_ref()))
        };
        keys(other)
            .next()
            .is_some_and(|key| keys(self.reader).next() == Some(key))
    }
}

//! Compares two values without a schema.

mod align;
mod element;
pub mod embedded;
pub mod equivalence;
pub mod policy;
pub mod words;
pub mod xml;
mod yaml;

use tfcause_model::order::Order;
use tfcause_model::path::{Path, Step};
use tfcause_model::sides::Sides;
use tfcause_model::value::Value;

pub use self::align::counterparts;
pub use self::element::{Element, naming_members};

/// How one value differs from another, as references into both.
#[derive(Debug, PartialEq)]
pub enum Diff<'v> {
    Same(&'v Value<'v>),
    Added(&'v Value<'v>),
    Removed(&'v Value<'v>),
    /// Values that have no structure in common.
    Changed(&'v Value<'v>, &'v Value<'v>),
    Object(Vec<(&'v str, Diff<'v>)>),
    Array(Elements<'v>),
}

#[derive(Debug, PartialEq)]
pub struct Elements<'v> {
    /// The elements in their new order, with each removed element near its old position. The index is the new one, or
    /// the old one for a removed element.
    pub items: Vec<(usize, Diff<'v>)>,
    pub reordered: bool,
    /// Whether there were too many elements to compare every pair, so that some were paired by position.
    pub coarse: bool,
}

/// A smallest part that differs. An absent side is null.
pub struct Leaf<'v> {
    pub path: Path,
    pub before: &'v Value<'v>,
    pub after: &'v Value<'v>,
}

/// A leaf that may lie inside a string that holds a document.
#[derive(PartialEq, Eq, Hash)]
pub struct Part {
    pub path: Path,
    pub before: Value<'static>,
    pub after: Value<'static>,
}

/// Like [`leaves`], but goes on into each string that holds JSON or YAML on both sides.
pub fn parts(path: &[Step], before: &Value<'_>, after: &Value<'_>) -> Vec<Part> {
    let owned = |leaf: Leaf<'_>| Part {
        path: leaf.path,
        before: leaf.before.owned(),
        after: leaf.after.owned(),
    };
    let mut parts = Vec::new();
    for leaf in leaves(path, before, after) {
        let document = |value: &Value<'_>| embedded::document(value.text()?);
        match document(leaf.before).zip(document(leaf.after)) {
            Some((old, new)) if old != new => parts.extend(leaves(&leaf.path, &old, &new).into_iter().map(owned)),
            _ => parts.push(owned(leaf)),
        }
    }
    parts
}

pub fn compare<'v>(before: &'v Value<'v>, after: &'v Value<'v>) -> Diff<'v> {
    if before == after {
        return Diff::Same(after);
    }
    match (before, after) {
        (Value::Array(old), Value::Array(new)) => Diff::Array(align::elements(old, new)),
        (Value::Object(_), Value::Object(_)) => Diff::Object(members(before, after)),
        _ => Diff::Changed(before, after),
    }
}

fn members<'v>(before: &'v Value<'v>, after: &'v Value<'v>) -> Vec<(&'v str, Diff<'v>)> {
    let mut members = Vec::new();
    for (key, new) in after.members() {
        members.push((
            &**key,
            before.member(key).map_or(Diff::Added(new), |old| compare(old, new)),
        ));
    }
    for (key, old) in before.members() {
        if after.member(key).is_none() {
            members.push((key, Diff::Removed(old)));
        }
    }
    members.order_by_key(|(key, _)| *key);
    members
}

/// The leaves that differ, with `path` before each of their paths. An array that is only reordered is one leaf.
pub fn leaves<'v>(path: &[Step], before: &'v Value<'v>, after: &'v Value<'v>) -> Vec<Leaf<'v>> {
    // Most values are plain, and this spares them two copies of the path.
    if !(before.is_collection() && after.is_collection()) && before != after {
        let path = path.to_vec();
        return vec![Leaf { path, before, after }];
    }
    let mut collector = LeafCollector {
        sides: Sides::new(before, after),
        prefix: path.len(),
        path: path.to_vec(),
        found: Vec::new(),
    };
    collector.visit(&compare(before, after));
    collector.found
}

struct LeafCollector<'v> {
    sides: Sides<&'v Value<'v>>,
    /// The number of steps of `path` that lead to `sides`.
    prefix: usize,
    path: Path,
    found: Vec<Leaf<'v>>,
}

impl<'v> LeafCollector<'v> {
    fn visit(&mut self, diff: &Diff<'v>) {
        match diff {
            Diff::Same(_) | Diff::Added(Value::Null) | Diff::Removed(Value::Null) => {}
            Diff::Added(value) => self.add(&Value::Null, value),
            Diff::Removed(value) => self.add(value, &Value::Null),
            Diff::Changed(before, after) => self.add(before, after),
            Diff::Object(members) => {
                for (key, member) in members.iter().filter(|(_, member)| !matches!(member, Diff::Same(_))) {
                    self.descend(Step::from(*key), member);
                }
            }
            Diff::Array(elements) => {
                let earlier = self.found.len();
                for (index, element) in &elements.items {
                    self.descend(Step::Index(*index), element);
                }
                if elements.reordered && self.found.len() == earlier {
                    let arrays = self.sides.map(|side| side.at(&self.path[self.prefix..]));
                    self.add(arrays.before, arrays.after);
                }
            }
        }
    }

    fn descend(&mut self, step: Step, diff: &Diff<'v>) {
        self.path.push(step);
        self.visit(diff);
        self.path.pop();
    }

    fn add(&mut self, before: &'v Value<'v>, after: &'v Value<'v>) {
        let path = self.path.clone();
        self.found.push(Leaf { path, before, after });
    }
}

impl Leaf<'_> {
    /// Whether the value only changes between null, empty, `0` and `false`, as SDKv2 makes values do.
    pub fn is_between_zeros(&self) -> bool {
        self.before.is_zero() && self.after.is_zero()
    }

    /// Whether the new value is known, and the change is more than one between zero values.
    pub fn is_a_known_change(&self) -> bool {
        !self.after.has_unknown() && !self.is_between_zeros()
    }

    /// Whether the value only changes between null and empty.
    pub fn is_noise(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn seeded() -> Config {
        Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        }
    }

    /// Values from a small alphabet, so that two of them have much in common.
    fn any_value() -> impl Strategy<Value = Value<'static>> {
        let leaf = prop_oneof![
            Just(Value::Null),
            Just(Value::Unknown),
            "[0-2]".prop_map(|text| Value::Number(text.into())),
            "[ab]{0,2}".prop_map(|text| Value::String(text.into())),
        ];
        let tree = leaf.prop_recursive(3, 30, 5, |inner| {
            let members = prop::collection::btree_map("name|a|b|c", inner.clone(), 0..4);
            prop_oneof![
                prop::collection::vec(inner, 0..5).prop_map(Value::Array),
                members.prop_map(|members| Value::object(members.into_iter().map(|(key, value)| (key.into(), value)))),
            ]
        });
        prop::collection::vec(tree, 0..6).prop_map(Value::Array)
    }

    /// Rebuilds one side of a diff from the diff alone.
    fn side<'v>(diff: &Diff<'v>, after: bool) -> Option<Value<'v>> {
        Some(match diff {
            Diff::Same(value) => (*value).clone(),
            Diff::Added(value) => after.then(|| (*value).clone())?,
            Diff::Removed(value) => (!after).then(|| (*value).clone())?,
            Diff::Changed(old, new) => (*if after { new } else { old }).clone(),
            Diff::Object(members) => Value::object(
                members
                    .iter()
                    .filter_map(|(key, diff)| Some(((*key).into(), side(diff, after)?))),
            ),
            Diff::Array(elements) => Value::Array(
                elements
                    .items
                    .iter()
                    .filter_map(|(_, diff)| side(diff, after))
                    .collect(),
            ),
        })
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn applying_a_diff_to_before_gives_after(before in any_value(), after in any_value()) {
            let diff = compare(&before, &after);
            prop_assert_eq!(side(&diff, true), Some(after.clone()));
            // What it takes away or changes is exactly what `before` holds.
            let rebuilt = side(&diff, false).unwrap();
            let (mut taken, mut held) = (rebuilt.texts(), before.texts());
            taken.sort_unstable();
            held.sort_unstable();
            prop_assert_eq!(taken, held);
        }
    }
}

//! Compares two values without a schema.

mod align;
pub(crate) mod embedded;
mod gist;
mod lines;
mod text;
mod yaml;

pub(crate) use self::gist::gist;
pub(crate) use self::lines::{Options, lines};
pub(crate) use self::text::split_words;
use crate::order::Order;
use crate::path::{Path, Step};
use crate::value::Value;

/// Attributes that providers fill from another: they change with it and are no edit of their own.
pub(crate) const MIRRORS: [(&str, &str); 3] = [
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
];

/// How one value differs from another, as references into both.
#[derive(Debug, PartialEq)]
pub(crate) enum Diff<'v> {
    Same(&'v Value<'v>),
    Added(&'v Value<'v>),
    Removed(&'v Value<'v>),
    /// Values that have no structure in common.
    Changed(&'v Value<'v>, &'v Value<'v>),
    Object(Vec<(&'v str, Diff<'v>)>),
    Array(Elements<'v>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Elements<'v> {
    /// In their new order, each removed one near where it was. The index is the new one, or else the old.
    pub items: Vec<(usize, Diff<'v>)>,
    pub reordered: bool,
    /// Whether there were too many to compare each with each, so that some were paired by position.
    pub coarse: bool,
}

/// A smallest part that differs. An absent side is null.
pub(crate) struct Leaf<'v> {
    pub path: Path,
    pub before: &'v Value<'v>,
    pub after: &'v Value<'v>,
}

pub(crate) fn compare<'v>(before: &'v Value<'v>, after: &'v Value<'v>) -> Diff<'v> {
    match (before, after) {
        _ if before == after => Diff::Same(after),
        (Value::Array(old), Value::Array(new)) => Diff::Array(align::elements(old, new)),
        (Value::Object(old), Value::Object(new)) => {
            let kept = new.iter().map(|(key, value)| {
                (
                    &**key,
                    before.member(key).map_or(Diff::Added(value), |old| compare(old, value)),
                )
            });
            let gone = old
                .iter()
                .filter(|(key, _)| after.member(key).is_none())
                .map(|(key, value)| (&**key, Diff::Removed(value)));
            let mut members: Vec<_> = kept.chain(gone).collect();
            members.order_by_key(|(key, _)| *key);
            Diff::Object(members)
        }
        _ => Diff::Changed(before, after),
    }
}

/// The leaves that differ, with `path` before each of their paths. An array that is only reordered is one leaf.
pub(crate) fn leaves<'v>(path: &[Step], before: &'v Value<'v>, after: &'v Value<'v>) -> Vec<Leaf<'v>> {
    let mut found = Vec::new();
    collect(&compare(before, after), &mut path.to_vec(), &mut found, &|path_now| {
        let below = &path_now[path.len()..];
        (before.at(below), after.at(below))
    });
    found
}

type Sides<'v> = (&'v Value<'v>, &'v Value<'v>);

fn collect<'v>(diff: &Diff<'v>, path: &mut Path, found: &mut Vec<Leaf<'v>>, sides_at: &dyn Fn(&[Step]) -> Sides<'v>) {
    let count = found.len();
    let mut descend = |step: Step, diff: &Diff<'v>| {
        path.push(step);
        collect(diff, path, found, sides_at);
        path.pop();
    };
    let differs = |diff: &Diff<'_>| !matches!(diff, Diff::Same(_));
    let (before, after) = match diff {
        Diff::Same(_) | Diff::Added(Value::Null) | Diff::Removed(Value::Null) => return,
        Diff::Added(value) => (&Value::Null, *value),
        Diff::Removed(value) => (*value, &Value::Null),
        Diff::Changed(before, after) => (*before, *after),
        Diff::Object(members) => {
            return members
                .iter()
                .filter(|(_, diff)| differs(diff))
                .for_each(|(key, diff)| descend(Step::from(*key), diff));
        }
        Diff::Array(elements) => {
            elements
                .items
                .iter()
                .filter(|(_, diff)| differs(diff))
                .for_each(|(index, diff)| descend(Step::Index(*index), diff));
            if found.len() > count || !elements.reordered {
                return;
            }
            sides_at(path)
        }
    };
    found.push(Leaf {
        path: path.clone(),
        before,
        after,
    });
}

impl Leaf<'_> {
    /// Whether it only goes between null, empty, `0` and `false`, as SDKv2 makes values do.
    pub fn is_between_zeros(&self) -> bool {
        self.before.is_zero() && self.after.is_zero()
    }

    /// Whether it only goes between null and empty.
    pub fn is_noise(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_value, seeded};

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

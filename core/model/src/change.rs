//! The old and new values of one resource or output.

use std::borrow::Cow;

use crate::action::{Action, Verbs};
use crate::order::Order;
use crate::path::{Paths, Step};
use crate::stored::Stored;
use crate::value::Value;

#[derive(Default)]
pub struct Change<'a> {
    pub verbs: Verbs,
    pub before: Stored<'a>,
    pub after: Planned<'a>,
    /// What either side marks as sensitive.
    pub sensitive: Paths,
    /// What the provider says forces a replacement.
    pub replace_paths: Paths,
    pub import: Option<Box<Import<'a>>>,
}

/// A value of which parts may be unknown until apply.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Planned<'a> {
    /// Null or absent where it is unknown.
    pub known: Stored<'a>,
    /// A mask that is `true` at each unknown place.
    unknown: Stored<'a>,
}

pub struct Import<'a> {
    pub id: Option<Cow<'a, str>>,
    pub identity: Stored<'a>,
    pub generated_config: Option<Cow<'a, str>>,
}

/// One top-level attribute that changes.
#[derive(Clone, Default)]
pub struct Delta<'a> {
    pub name: Cow<'a, str>,
    pub before: Stored<'a>,
    pub after: Planned<'a>,
}

impl<'a> Change<'a> {
    pub fn action(&self) -> Action {
        self.verbs.action()
    }

    /// What is known of the object before and after.
    pub fn sides(&self) -> [Stored<'a>; 2] {
        [self.before, self.after.known]
    }

    /// Those, or only one if they are the same.
    pub fn distinct_sides(&self) -> impl Iterator<Item = Stored<'a>> + use<'a> {
        let after = Some(self.after.known).filter(|after| *after != self.before);
        [self.before].into_iter().chain(after)
    }

    pub fn deltas(&self) -> Vec<Delta<'a>> {
        deltas(self.before, self.after)
    }
}

impl<'a> Planned<'a> {
    pub fn new(known: Stored<'a>, unknown: Stored<'a>) -> Self {
        Self { known, unknown }
    }

    /// The value with its unknowns in place.
    pub fn load(self) -> Value<'a> {
        if self.has_unknown() {
            self.known.load().with_unknowns(&self.unknown.load())
        } else {
            self.known.load()
        }
    }

    pub fn has_unknown(self) -> bool {
        self.unknown.may_mark()
    }

    /// Whether nothing at all is known of one attribute.
    pub fn is_unknown(self, attribute: &str) -> bool {
        self.unknown.get(attribute).is_true()
    }
}

impl<'a> From<Stored<'a>> for Planned<'a> {
    fn from(known: Stored<'a>) -> Self {
        Self::new(known, Stored::default())
    }
}

impl Delta<'_> {
    pub fn path(&self) -> [Step; 1] {
        [Step::from(&*self.name)]
    }

    pub fn has_unknown(&self) -> bool {
        self.after.has_unknown()
    }

    fn differs(&self) -> bool {
        let (before, after) = (self.before, self.after.known);
        self.has_unknown() || (before != after && before.load() != after.load())
    }
}

/// The attributes that differ or are unknown, by name, found without loading those that do not.
pub fn deltas<'a>(before: Stored<'a>, after: Planned<'a>) -> Vec<Delta<'a>> {
    let mut deltas = Vec::new();
    merge(&mut deltas, before.members(), |delta, value| delta.before = value);
    merge(&mut deltas, after.known.members(), |delta, value| {
        delta.after.known = value
    });
    let unknown = after.unknown.members().filter(|(_, mask)| mask.may_mark());
    merge(&mut deltas, unknown, |delta, mask| delta.after.unknown = mask);
    deltas.retain(Delta::differs);
    deltas.shrink_to_fit();
    deltas
}

/// Calls `set` on the delta of each member's name, which it adds if there is none. The deltas stay sorted.
fn merge<'a>(
    deltas: &mut Vec<Delta<'a>>,
    members: impl Iterator<Item = (Cow<'a, str>, Stored<'a>)>,
    set: fn(&mut Delta<'a>, Stored<'a>),
) {
    let sorted = deltas.len();
    let mut expected = 0;
    for (name, value) in members {
        // Terraform writes both sides in the same order, so the next attribute is nearly always the one wanted.
        let found = match deltas[..sorted].get(expected) {
            Some(next) if next.name == name => Ok(expected),
            _ => deltas[..sorted].binary_search_by(|delta| delta.name.cmp(&name)),
        };
        if let Ok(at) = found {
            set(&mut deltas[at], value);
            expected = at + 1;
        } else {
            let mut added = Delta {
                name,
                ..Delta::default()
            };
            set(&mut added, value);
            deltas.push(added);
        }
    }
    if deltas.len() > sorted {
        deltas.order_by(|a, b| a.name.cmp(&b.name));
    }
}

#[test]
fn deltas_are_what_differs_in_meaning_or_is_unknown() {
    let stored = |json| Stored::from_json(json).unwrap();
    let before = stored(r#"{"same": {"a": 1, "b": 2}, "gone": 1, "edited": 1, "id": "x"}"#);
    let known = stored(r#"{"added": 1, "edited": 2, "same": {"b": 2, "a": 1}}"#);
    let found = deltas(before, Planned::new(known, stored(r#"{"id": true, "same": {}}"#)));
    let names: Vec<_> = found.iter().map(|delta| &*delta.name).collect();
    assert_eq!(names, ["added", "edited", "gone", "id"]);
    assert_eq!(found[3].after.load(), Value::Unknown);
}

//! Searches an object as it is shown. Only masked text can give a match, so no search can confirm a part of a secret.

use rustc_hash::FxHashSet;
use tfcause_analysis::providers;
use tfcause_model::path;
use tfcause_model::state::{Encoding, unwrap_dynamic};
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

use super::{DiffOptions, Mask, documents, lookalike};

impl Mask<'_> {
    /// Whether the diff of an object has the text. A whole diff takes some 0.2 ms, too long for every object of a
    /// large plan, so this one is of the attributes that may mention the text and of those that decide their masking.
    pub fn shows(&mut self, sides: [Stored<'_>; 2], encoding: Encoding, text: &str) -> bool {
        if !sides.iter().any(|side| side.may_mention(text)) {
            return false;
        }
        let mut wanted = FxHashSet::default();
        for (name, value) in sides.into_iter().flat_map(Stored::members) {
            if name.contains(text) || value.may_mention(text) || self.may_decide_masking(&name, value) {
                wanted.insert(name);
            }
        }
        let reduced = sides.map(|side| {
            let members = side.members().filter(|(name, _)| wanted.contains(name));
            let object = Value::object(members.map(|(name, value)| (name, value.load())));
            if encoding == Encoding::Raw {
                unwrap_dynamic(object)
            } else {
                object
            }
        });
        let lines = self.diff(&[], reduced, DiffOptions::default());
        lines.iter().any(|line| line.mentions(text))
    }

    fn may_decide_masking(&self, name: &str, value: Stored<'_>) -> bool {
        let is_marked = self
            .marks
            .iter()
            .any(|mark| path::attribute(mark).is_none_or(|marked| marked == name));
        let mut kinds = providers::facts().secret_documents().iter();
        is_marked
            || lookalike::NAME_KEYS.contains(&name)
            || kinds.any(|kind| kind.secrets.iter().any(|secrets| secrets == name))
            || documents::may_be_in(value)
            || (value.is_collection() && !self.secrets.maps.is_empty())
    }
}

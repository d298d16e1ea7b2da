//! Masks secrets. This is the only way for a user's text to become [`Shown`].
//!
//! Every secret in the inputs is found first, so that it can be masked wherever it or a copy of it turns up.

mod commands;
mod copies;
mod data_lines;
mod dictionary;
mod diff;
mod documents;
mod gather;
mod heuristics;
mod mask;
mod names;
mod parts;
mod printed;
mod source_marks;
mod source_text;
mod spans;
mod text;
mod token;
mod urls;
mod wrapped;
mod yaml_text;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_model::cache::Cache;
use tfcause_model::config::SourceFile;
use tfcause_model::path::{self, Path};
use tfcause_model::plan::Output;
use tfcause_model::value::{SENSITIVE, Value};
use tfcause_report::Shown;

use self::copies::Copies;
pub(crate) use self::diff::DiffOptions;
pub(crate) use self::mask::Mask;
use self::names::Names;
use self::source_marks::SourceMarks;
pub(crate) use self::source_text::{Clearance, FileTrust, SourceMasker};
use self::token::spell;

/// A name is not a value, so a short secret occurs in one only by chance. A secret of this length is masked even there.
const MIN_SECRET_LEN_IN_NAME: usize = 32;

#[derive(Default)]
pub struct Secrets {
    /// The paths that any input marks as sensitive, by address. A mark can be missing on one side, in drift or in an
    /// older state.
    marks: FxHashMap<String, Vec<Path>>,
    /// The paths at which the provider repeats marked arguments among other values. These are hidden, but their
    /// contents are not searched for elsewhere.
    restated: FxHashMap<String, Vec<Path>>,
    /// Marked maps, so that a copy of one is hidden with its keys.
    maps: FxHashSet<Value<'static>>,
    outputs: FxHashSet<String>,
    copies: Copies,
    names: Names,
    source_marks: SourceMarks,
    /// The source files from which any plan has shown text.
    source_files: Cache<Arc<SourceFile>, Arc<source_text::ParsedFile>>,
}

impl Secrets {
    /// Returns a mask for the values of the object with this address.
    pub(crate) fn mask(&self, address: &str) -> Mask<'_> {
        let [marks, restated] =
            [&self.marks, &self.restated].map(|all| all.get(address).map_or(&[][..], Vec::as_slice));
        Mask::new(self, marks, restated)
    }

    /// Returns a mask for text and values that belong to no object.
    pub(crate) fn plain_mask(&self) -> Mask<'_> {
        Mask::new(self, &[], &[])
    }

    /// A commit's hash looks like a token, and is none.
    pub(crate) fn commit_hash(&self, hash: &str) -> Shown {
        spell(&String::from_iter(hash.chars().filter(char::is_ascii_hexdigit)))
    }

    pub(crate) fn is_sensitive_output(&self, name: &str) -> bool {
        self.outputs.contains(name)
    }

    /// Masks free text, such as a message from a log.
    pub(crate) fn text(&self, text: &str) -> Shown {
        self.plain_mask().text(text)
    }

    /// Masks the name of a file, an attribute, a step or a version.
    pub(crate) fn name(&self, name: &str) -> Shown {
        let holds_a_secret = name.len() >= MIN_SECRET_LEN_IN_NAME
            && self
                .copies
                .find(name)
                .iter()
                .any(|span| span.len() >= MIN_SECRET_LEN_IN_NAME);
        if holds_a_secret { self.text(name) } else { spell(name) }
    }

    /// Masks an address or a reference. Only its keys can come from values.
    pub(crate) fn address(&self, address: &str) -> Shown {
        with_keys(address, |key| self.plain_mask().instance_key(key).to_string())
    }

    pub(crate) fn address_without_keys(&self, address: &str) -> Shown {
        with_keys(address, |_| SENSITIVE.into())
    }

    /// Whether anything in the new value of an output is masked.
    pub(crate) fn hides_a_part_of(&self, output: &Output<'_>) -> bool {
        let value = output.change.after.load();
        self.is_sensitive_output(&output.name)
            || !output.change.sensitive.is_empty()
            || self.plain_mask().hide_at(&[output.name.as_str().into()], value.clone()) != value
    }
}

/// Returns an address with each key that is a string put through `masked_key`.
fn with_keys(address: &str, masked_key: impl Fn(&str) -> String) -> Shown {
    let mut masked = String::new();
    let mut rest = address;
    while let Some(start) = rest.find("[\"") {
        let Some((key, tail)) = path::take_key(&rest[start..]) else {
            break;
        };
        masked.extend([&rest[..start], "[\"", &masked_key(&key[2..key.len() - 2]), "\"]"]);
        rest = tail;
    }
    if masked.is_empty() {
        spell(address)
    } else {
        spell(&(masked + rest))
    }
}

//! The sources as they were before a pull request.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Only what differs. Names are relative to the root module.
#[derive(Default)]
pub struct Base {
    /// The earlier content of each file that differs; nothing for one that is new.
    pub files: BTreeMap<String, Option<Arc<[u8]>>>,
    /// Edits to files that are not at hand, so that they cannot be undone.
    pub unreachable: Vec<UnreachableEdit>,
}

pub struct UnreachableEdit {
    pub file: String,
    pub line: usize,
    /// The lines before and after, as far as they are known.
    pub sides: [String; 2],
}

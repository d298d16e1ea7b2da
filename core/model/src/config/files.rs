//! The files of a configuration, and spans within them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::ParseCache;
use crate::revision::{NoFiles, Revision};

/// The new content of some files by their paths. `None` means that the file is deleted.
pub type Replacements = BTreeMap<String, Option<Arc<[u8]>>>;

/// The files of a revision, seen from one root module. Nothing else can be read. Cheap to clone.
#[derive(Clone)]
pub struct SourceFiles {
    pub revision: Arc<dyn Revision>,
    /// Files that take the place of the revision's, keyed by their paths in it.
    pub replaced: Replacements,
    /// The root module's folder in the revision.
    pub root: String,
    /// The root module's folder as the user named it.
    pub given_as: String,
    /// Whether whole folders were given, rather than single files or a saved plan.
    pub is_whole: bool,
    /// The files that a run may have named with `-var-file`, relative to the root module.
    pub optional_variable_files: Arc<[String]>,
    /// For a Terragrunt unit, the copy in its cache that was planned, if that is known. Relative to the unit.
    pub cache_copy: Option<String>,
    /// Shared by all the root modules of a review, and by their revisions.
    pub parsed: Arc<ParseCache>,
}

impl Default for SourceFiles {
    fn default() -> Self {
        Self {
            revision: Arc::new(NoFiles),
            replaced: Replacements::new(),
            root: String::new(),
            given_as: String::new(),
            is_whole: false,
            optional_variable_files: Arc::new([]),
            cache_copy: None,
            parsed: Arc::default(),
        }
    }
}

/// A file that was read as text.
#[derive(PartialEq, Eq)]
pub struct SourceFile {
    /// Relative to the root module.
    pub name: String,
    pub text: String,
    newlines: Vec<u32>,
}

/// A range of bytes in a file.
#[derive(Clone)]
pub struct Span {
    pub file: Arc<SourceFile>,
    start: u32,
    end: u32,
}

impl SourceFile {
    pub fn new(name: String, text: String) -> Arc<Self> {
        let newlines = memchr::memchr_iter(b'\n', text.as_bytes());
        let newlines = newlines.map(|at| at as u32).collect();
        Arc::new(Self { name, text, newlines })
    }

    /// Returns the line number of a byte offset, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.newlines.partition_point(|&newline| (newline as usize) < offset) + 1
    }
}

impl std::hash::Hash for SourceFile {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.name, &self.text).hash(state);
    }
}

impl Span {
    pub fn new(file: &Arc<SourceFile>, range: Range<usize>) -> Self {
        Self {
            file: file.clone(),
            start: range.start as u32,
            end: range.end.max(range.start) as u32,
        }
    }

    pub fn whole(file: &Arc<SourceFile>) -> Self {
        Self::new(file, 0..file.text.len())
    }

    /// Returns the span of `part`, which must be a slice of this span's text.
    pub fn part(&self, part: &str) -> Self {
        let start = part.as_ptr().addr().saturating_sub(self.file.text.as_ptr().addr());
        Self::new(&self.file, start..start + part.len())
    }

    /// Creates a span for an excerpt of a file that was not provided.
    pub fn detached(file_name: &str, text: &str) -> Self {
        Self::whole(&SourceFile::new(file_name.into(), text.into()))
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        self.file.text.get(self.range()).unwrap_or_default()
    }

    pub fn line(&self) -> usize {
        self.file.line_at(self.start as usize)
    }

    pub fn last_line(&self) -> usize {
        self.file.line_at(self.end.saturating_sub(1).max(self.start) as usize)
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range() && self.file.name == other.file.name
    }
}

impl Eq for Span {}

impl std::hash::Hash for Span {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.start, self.end, &self.file.name).hash(state);
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file.name, self.line())
    }
}

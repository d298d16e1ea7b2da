//! What has been parsed so far. Many root modules read the same files, and so do the revisions of each.

use std::sync::Arc;

use super::{BadFile, Body, FileFault, Module, SourceFile, Tool};
use crate::cache::Cache;
use crate::revision::Revision;

/// The most text whose syntax is kept by its content. Syntax takes far more memory than its text, and the search
/// for an edit makes many versions of one file.
const MAX_TEXT_BYTES: usize = 2_000_000;

/// `None` for a folder with no file that the tool reads.
pub type ParsedModule = Result<Option<Arc<Module>>, BadFile>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ModulePlace {
    /// The address of the revision. One review may span several repositories.
    pub revision: usize,
    pub folder_in_revision: String,
    /// The folder as a root module sees it.
    pub folder: String,
    pub tool: Tool,
}

pub struct ParseCache {
    /// The modules in which no file is replaced. Each is kept with its revision, so that no other can get that address.
    pub folders: Cache<ModulePlace, (Arc<dyn Revision>, ParsedModule)>,
    /// The modules of any revision, by their folder as a root module sees it and by their files.
    pub modules: Cache<(String, Vec<Arc<SourceFile>>), ParsedModule>,
    pub bodies: Cache<Arc<SourceFile>, Result<Arc<Body>, FileFault>>,
}

impl Default for ParseCache {
    fn default() -> Self {
        Self {
            folders: Cache::default(),
            modules: Cache::up_to(MAX_TEXT_BYTES),
            bodies: Cache::up_to(MAX_TEXT_BYTES),
        }
    }
}

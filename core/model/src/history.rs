//! The commits of the repository that a base comes from. The core asks for them only to explain what nobody edited.

use std::sync::Arc;

use crate::revision::Revision;

/// Commits are named by their full hashes, and paths start at the top of the repository.
pub trait History: Send + Sync {
    /// The branch or the revision that the user gave as the base.
    fn target_name(&self) -> &str;

    /// The newest commit of that branch.
    fn target(&self) -> &str;

    /// The commit at which the sources branched off, which is the base.
    fn merge_base(&self) -> &str;

    /// Whether the clone lacks older commits, so that one with no parent need not be the first.
    fn is_shallow(&self) -> bool;

    /// Returns `tip` and some of its first parents, newest first. It stops before any commit that `excluded` has.
    fn commits(&self, tip: &str, excluded: Option<&str>) -> Arc<[PastCommit]>;

    fn files_of(&self, commit: &str) -> Option<Arc<dyn Revision>>;

    /// Returns the paths that differ between a commit and the working tree.
    fn changed_since(&self, commit: &str) -> Vec<String>;
}

pub struct PastCommit {
    pub hash: String,
    pub parents: Vec<String>,
    /// The day on which it was committed, as in `2026-01-31`.
    pub date: String,
    pub subject: String,
    /// The paths that differ from the first parent's.
    pub changed: Vec<String>,
    /// The old and the new path of each file that only moved.
    pub moved: Vec<(String, String)>,
}

/// The files of the commit that is a base.
pub struct Snapshot {
    pub revision: Arc<dyn Revision>,
    /// The paths that differ between the commit and the working tree.
    pub changed: Vec<String>,
    /// The changed files that a sparse checkout does not have. They are not in `changed`.
    pub left_out: Vec<String>,
}

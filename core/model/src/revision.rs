//! One version of a tree of files, such as a working tree or a commit. The core asks it for the files that it needs.

use std::sync::Arc;

/// Paths start at the top of the tree, and have `/` between their parts. Symbolic links are followed.
pub trait Revision: Send + Sync {
    fn file(&self, path: &str) -> Lookup;

    /// Lists what lies directly in a folder, in any order. The list is empty if there is no such folder.
    fn folder(&self, path: &str) -> Vec<FolderEntry>;

    /// Whether the working tree lacks a file only because the checkout is sparse. Such a file has not been deleted.
    fn is_left_out_of_checkout(&self, _path: &str) -> bool {
        false
    }

    /// Returns the clone in a folder, which `init` and Terragrunt leave when they download a module from git.
    fn clone_in(&self, _folder: &str) -> Option<Box<dyn ModuleClone>> {
        None
    }
}

/// The git repository of an installed module.
pub trait ModuleClone {
    fn tags(&self) -> Vec<String>;

    /// Returns the module's folder as it would be at a tag, a branch or a commit, if the clone has that.
    fn at(&self, reference: &str) -> Option<Arc<dyn Revision>>;
}

/// What a revision has at a path.
#[derive(Clone, Debug, PartialEq)]
pub enum Lookup {
    Found(Arc<[u8]>),
    Missing,
    /// The file exists, but its content is not at hand: it is too large, or encrypted, or a broken link.
    Unreadable,
    /// The revision cannot tell whether the file exists.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FolderEntry {
    pub name: String,
    pub is_folder: bool,
}

/// A revision of which nothing is known.
pub struct NoFiles;

impl Revision for NoFiles {
    fn file(&self, _: &str) -> Lookup {
        Lookup::Unknown
    }

    fn folder(&self, _: &str) -> Vec<FolderEntry> {
        Vec::new()
    }
}

/// A revision that is known to have no files.
pub struct EmptyTree;

impl Revision for EmptyTree {
    fn file(&self, _: &str) -> Lookup {
        Lookup::Missing
    }

    fn folder(&self, _: &str) -> Vec<FolderEntry> {
        Vec::new()
    }
}

impl Lookup {
    pub fn bytes(self) -> Option<Arc<[u8]>> {
        match self {
            Lookup::Found(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Whether the file is either read or known to be missing.
    pub fn is_known(&self) -> bool {
        matches!(self, Lookup::Found(_) | Lookup::Missing)
    }
}

impl FolderEntry {
    /// Returns the entry of `folder` that `path` is or lies in, or `None` if the path is outside the folder.
    pub fn leading_to(path: &str, folder: &str) -> Option<Self> {
        let below = if folder.is_empty() {
            path
        } else {
            path.strip_prefix(folder)?.strip_prefix('/')?
        };
        let name = below.split('/').next().filter(|name| *name != "..")?;
        Some(Self {
            name: name.into(),
            is_folder: name.len() < below.len(),
        })
    }
}

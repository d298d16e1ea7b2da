//! An earlier commit, as a revision that the core reads on demand. What has not changed since is read from the disk, and
//! the rest from git's objects.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rpds::RedBlackTreeMapSync;
use tfcause_core::Error;
use tfcause_core::internal::cache::Cache;
use tfcause_core::internal::file_kinds::{is_data, is_policy, is_source, is_variable_file};
use tfcause_core::internal::revision::{FolderEntry, Lookup, Revision};

use super::blobs::BlobReader;
use super::changed_path::{ChangedPath, Entry};
use super::git::{MAX_LINKS, Repository, relative_to_root};
use super::name;
use super::working_tree::WorkingTree;

/// A repository's working tree, with what all its earlier commits share.
pub(super) struct Checkout {
    pub repository: Repository,
    disk: Arc<WorkingTree>,
    /// The files that are not yet added to git, and that count as new.
    untracked: Vec<String>,
    /// What [`Repository::tracked`] lists, once it is needed.
    tracked: OnceLock<BTreeMap<String, Option<String>>>,
    /// The content of each file that was read from git, by its path and its hash.
    blobs: Cache<(String, String), Lookup>,
    blob_reader: OnceLock<Mutex<BlobReader>>,
    submodules: Cache<String, Option<Arc<Checkout>>>,
    /// Each submodule as it was, by its path and its commit. It is `None` if that commit is not at hand.
    submodule_commits: Cache<(String, String), Option<Arc<EarlierCommit>>>,
}

#[derive(Clone)]
pub(super) struct EarlierCommit {
    checkout: Arc<Checkout>,
    /// The paths that have changed since the commit. A clone shares this map, but for what is then changed in it.
    changes: RedBlackTreeMapSync<String, ChangedPath>,
}

/// Whether `init`, Terragrunt or a pipeline usually writes a file. If git does not track it, it is no edit.
fn is_generated(path: &str) -> bool {
    is_variable_file(path) || path.contains(".terraform") || path.contains(".terragrunt-")
}

impl Checkout {
    /// `disk` is the repository's working tree.
    pub fn new(repository: Repository, disk: Arc<WorkingTree>) -> Result<Arc<Self>, Error> {
        let mut untracked = repository.untracked()?;
        untracked.retain(|path| !is_generated(path) && (is_source(path) || is_data(path)));
        Ok(Self::with_untracked(repository, disk, untracked))
    }

    /// What lies untracked in an installed module was put there by a tool, and is no part of any version.
    pub fn of_module(repository: Repository) -> Arc<Self> {
        let disk = Arc::new(WorkingTree::of_repository(repository.root.clone()));
        Self::with_untracked(repository, disk, Vec::new())
    }

    fn with_untracked(repository: Repository, disk: Arc<WorkingTree>, untracked: Vec<String>) -> Arc<Self> {
        Arc::new(Self {
            repository,
            disk,
            untracked,
            tracked: OnceLock::new(),
            blobs: Cache::default(),
            blob_reader: OnceLock::new(),
            submodules: Cache::default(),
            submodule_commits: Cache::default(),
        })
    }

    /// Also returns the changed files that a sparse checkout does not have. They are not among those that
    /// `changed` lists, where they would look deleted.
    pub fn compare_with(self: &Arc<Self>, commit: &str) -> Result<(EarlierCommit, Vec<String>), Error> {
        let new_file = |path: &String| ChangedPath {
            path: path.clone(),
            before: Entry::Absent,
            after: Entry::Uncommitted,
        };
        let changed = self.repository.changes_since(commit)?.into_iter();
        let (left_out, mut present): (Vec<_>, Vec<_>) =
            changed.partition(|change| self.left_out(&change.path).is_some());
        // Git calls a file deleted once it is no longer tracked, and gives a submodule's commit whatever is edited in it.
        for change in &mut present {
            let is_still_there = change.after == Entry::Absent && self.repository.root.join(&change.path).is_file();
            if is_still_there || matches!(change.after, Entry::Submodule(_)) {
                change.after = Entry::Uncommitted;
            }
        }
        let changes = self
            .untracked
            .iter()
            .map(new_file)
            .chain(present)
            .chain(left_out.iter().cloned());
        let earlier = EarlierCommit {
            checkout: self.clone(),
            changes: changes.map(|change| (change.path.clone(), change)).collect(),
        };
        Ok((earlier, left_out.into_iter().map(|change| change.path).collect()))
    }

    fn tracked(&self) -> &BTreeMap<String, Option<String>> {
        self.tracked
            .get_or_init(|| self.repository.tracked().unwrap_or_default())
    }

    fn is_tracked(&self, path: &str) -> bool {
        // Git lists a submodule as one path.
        std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
            .any(|path| self.tracked().contains_key(path))
    }

    /// Returns the hash of a file if a sparse checkout does not have it.
    fn left_out(&self, path: &str) -> Option<&String> {
        if self.repository.root.join(path).exists() {
            return None;
        }
        self.tracked().get(path)?.as_ref()
    }

    fn blob(&self, path: &str, hash: &str) -> Lookup {
        self.blobs.get_or_make(&(path.into(), hash.into()), || {
            let reader = self
                .blob_reader
                .get_or_init(|| BlobReader::new(self.repository.clone()).into());
            let content = reader.lock().unwrap_or_else(PoisonError::into_inner).read(path, hash);
            content.map_or(Lookup::Unreadable, |bytes| Lookup::Found(bytes.into()))
        })
    }

    fn submodule(&self, path: &str, commit: &str) -> Option<Arc<EarlierCommit>> {
        let open = || {
            let root = Some(self.repository.root.join(path)).filter(|root| root.join(".git").exists())?;
            let disk = Arc::new(WorkingTree::of_repository(root.clone()));
            Checkout::new(self.repository.nested(root), disk).ok()
        };
        self.submodule_commits.get_or_make(&(path.into(), commit.into()), || {
            let (earlier, _) = self.submodules.get_or_make(path, open)?.compare_with(commit).ok()?;
            Some(earlier.into())
        })
    }
}

impl EarlierCommit {
    /// Returns this commit's parent, given what the commit changed. That needs no further run of git.
    pub fn parent(&self, own_changes: &[ChangedPath]) -> Self {
        let mut parent = self.clone();
        for own in own_changes {
            let now = &self.changes.get(&own.path).unwrap_or(own).after;
            if own.before == *now {
                parent.changes.remove_mut(&own.path);
            } else {
                let since = ChangedPath {
                    after: now.clone(),
                    ..own.clone()
                };
                parent.changes.insert_mut(own.path.clone(), since);
            }
        }
        parent
    }

    /// Returns `None` if the path has not changed since the commit.
    fn entry(&self, path: &str) -> Option<&Entry> {
        Some(&self.changes.get(path)?.before)
    }

    /// Files that git does not track are mostly plans, logs and reviews, so only sources and policies among them count.
    pub fn changed(&self) -> Vec<String> {
        let mut changed = Vec::new();
        for (path, change) in &self.changes {
            match &change.before {
                _ if self.checkout.left_out(path).is_some() => {}
                Entry::Submodule(commit) if let Some(inner) = self.checkout.submodule(path, commit) => {
                    changed.extend(inner.changed().iter().map(|below| format!("{path}/{below}")));
                }
                Entry::Absent if !is_source(path) && !is_policy(path) && !self.checkout.is_tracked(path) => {}
                _ => changed.push(path.clone()),
            }
        }
        changed
    }

    /// Follows the links on a path as they were in the commit. Returns `None` if one leads out of the repository.
    fn resolved(&self, path: &str) -> Option<String> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
            let Some((end, target)) = ends
                .into_iter()
                .find_map(|end| Some((end, self.link_target(&path[..end])?)))
            else {
                return Some(path);
            };
            let target = self.checkout.repository.root.join(&path[..end]).with_file_name(target);
            let rest = path[end..].trim_start_matches('/');
            path = name(&relative_to_root(&self.checkout.repository.root, &target.join(rest))?);
        }
        None
    }

    fn link_target(&self, path: &str) -> Option<String> {
        match self.entry(path) {
            Some(Entry::Link(hash)) => self.checkout.repository.line(&["cat-file", "blob", hash]).ok()?.ok(),
            Some(_) => None,
            None => self.checkout.disk.link_target(path),
        }
    }

    /// The changed submodule that a path is or lies in, and the path within it.
    fn submodule<'p>(&self, path: &'p str) -> Option<(Option<Arc<Self>>, &'p str)> {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        ends.into_iter().find_map(|end| match self.entry(&path[..end])? {
            Entry::Submodule(commit) => Some((
                self.checkout.submodule(&path[..end], commit),
                path[end..].trim_start_matches('/'),
            )),
            _ => None,
        })
    }
}

impl Revision for EarlierCommit {
    fn file(&self, given: &str) -> Lookup {
        let Some(path) = self.resolved(given) else {
            return self.checkout.disk.file(given);
        };
        if let Some((inner, below)) = self.submodule(&path) {
            return inner.map_or(Lookup::Unreadable, |inner| inner.file(below));
        }
        match self.entry(&path) {
            Some(Entry::File(hash)) => self.checkout.blob(&path, hash),
            Some(_) => Lookup::Missing,
            None => match self.checkout.disk.file(&path) {
                // A build may have made the file from others that did change.
                Lookup::Found(_) if !is_source(&path) && !is_generated(&path) && !self.checkout.is_tracked(&path) => {
                    Lookup::Unknown
                }
                Lookup::Missing if let Some(hash) = self.checkout.left_out(&path) => self.checkout.blob(&path, hash),
                unchanged => unchanged,
            },
        }
    }

    fn is_left_out_of_checkout(&self, given: &str) -> bool {
        self.resolved(given)
            .is_some_and(|path| self.checkout.left_out(&path).is_some())
    }

    fn folder(&self, given: &str) -> Vec<FolderEntry> {
        let Some(path) = self.resolved(given) else {
            return self.checkout.disk.folder(given);
        };
        if let Some((Some(inner), below)) = self.submodule(&path) {
            return inner.folder(below);
        }
        let prefix = if path.is_empty() {
            String::new()
        } else {
            format!("{path}/")
        };
        let mut entries = self.checkout.disk.folder(&path);
        let is_new =
            |entry: &FolderEntry| matches!(self.entry(&format!("{prefix}{}", entry.name)), Some(Entry::Absent));
        entries.retain(|entry| !is_new(entry));
        let inside = self
            .changes
            .range(prefix.clone()..)
            .take_while(|(changed, _)| changed.starts_with(&prefix));
        for (changed, _) in inside.filter(|(_, change)| change.before != Entry::Absent) {
            let earlier = FolderEntry::leading_to(changed, &path);
            let is_lost = |earlier: &FolderEntry| entries.iter().all(|entry| entry.name != earlier.name);
            if let Some(earlier) = earlier.filter(is_lost) {
                entries.push(earlier);
            }
        }
        entries
    }
}

//! Reads `--base`, and the current sources to compare it with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfcause_core::internal::file_kinds::is_source;
use tfcause_core::internal::history::Snapshot;
use tfcause_core::internal::{Commit, Location};
use tfcause_core::{Error, Input, Role};

use super::commit::Checkout;
use super::git::{self, Repository};
use super::history::GitHistory;
use super::working_tree::WorkingTree;
use super::{GatheredFiles, PolicyBase, TargetBranch, name};

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

pub(super) fn holds_a_module(folder: &Path) -> bool {
    let mut names = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| name(&entry.path()));
    names.any(|name| is_source(&name) && !name.contains(".tfvars"))
}

impl GatheredFiles {
    /// Unless the sources were already read from a folder in `paths`, reads those beside the plans, or else those in
    /// the working folder. Returns one of the source folders.
    pub(super) fn add_sources_if_missing(&mut self, paths: &[PathBuf]) -> Result<PathBuf, Error> {
        let given: Vec<_> = paths.iter().filter(|path| path.is_dir()).collect();
        let inside_a_repository = given.iter().find(|folder| git::locate(folder).is_some());
        if self.has_sources() && !given.is_empty() {
            return Ok(inside_a_repository.unwrap_or(&given[0]).to_path_buf());
        }
        let mut folders: Vec<_> = paths
            .iter()
            .map(|path| folder_of(path))
            .filter(|folder| holds_a_module(folder))
            .collect();
        folders.dedup();
        if folders.is_empty() && holds_a_module(Path::new(".")) {
            folders.push(Path::new("."));
        }
        for folder in &folders {
            self.add_checkout(folder, Some(Role::Sources))?;
        }
        Ok(folders.first().map_or(".".into(), PathBuf::from))
    }

    /// Reads the base, and returns where its policy comes from. `source_folder` is a folder of the current sources.
    /// Only a review for a `target` may fetch anything.
    pub fn add_base(
        &mut self,
        base: Option<&Path>,
        source_folder: &Path,
        target: Option<&TargetBranch>,
    ) -> Result<PolicyBase, Error> {
        let Some(base) = base else { return Ok(PolicyBase::None) };
        let repository = Repository::around(source_folder, &name(base));
        // A pull request can add a folder that is named like a revision, so the revision wins. Git accepts no revision
        // that starts with `./` or ends in `/`, so such a path always means the folder.
        let is_a_revision = repository.as_ref().is_ok_and(|repository| repository.commit().is_ok());
        if !is_a_revision && base.is_dir() {
            self.add_checkout(base, Some(Role::Base))?;
            Ok(PolicyBase::Folder(base.into()))
        } else if !is_a_revision && (base.is_file() || base == "-") {
            self.add(base, Some(Role::Base));
            Ok(PolicyBase::None)
        } else {
            let mut repository = repository?;
            if let Some(target) = target {
                target.allow_fetching(&mut repository);
            }
            let commit = self.merge_base(&repository)?;
            self.inputs.push(Input::commit(name(base), commit));
            Ok(PolicyBase::Revision(repository))
        }
    }

    /// Takes the base from the target branch. A failure is not fatal: the changes are just not attributed to edits.
    pub(super) fn add_implied_base(&mut self, target: &Result<Repository, Error>, paths: &[PathBuf]) {
        let count = self.inputs.len();
        let base = target.as_ref().map_err(Error::clone).and_then(|repository| {
            self.add_sources_if_missing(paths)?;
            Ok(Input::commit(&repository.label, self.merge_base(repository)?))
        });
        if base.is_err() {
            self.inputs.truncate(count);
        }
        self.inputs
            .push(base.unwrap_or_else(Input::failed).with_role(Role::Base).implied());
    }

    fn merge_base(&mut self, repository: &Repository) -> Result<Commit, Error> {
        let merge_base = repository.merge_base()?;
        repository.require_files_since(&merge_base)?;
        // A saved plan that lies apart from its sources shows which folder of the repository they are.
        if !self.has_sources() {
            self.add_checkout(&repository.root, Some(Role::Sources)).ok();
        }
        let checkout = Checkout::new(repository.clone(), self.repository_tree(&repository.root))?;
        let (earlier, left_out) = checkout.compare_with(&merge_base)?;
        let snapshot = Arc::new(Snapshot {
            changed: earlier.changed(),
            left_out,
            revision: Arc::new(earlier.clone()),
        });
        let history = Arc::new(GitHistory::new(checkout, repository.commit()?, merge_base, earlier));
        Ok(Commit { snapshot, history })
    }

    fn has_sources(&self) -> bool {
        self.files_read.iter().any(|(_, name)| is_source(name))
    }

    fn repository_tree(&mut self, top: &Path) -> Arc<WorkingTree> {
        let tree = self.trees.entry(top.into());
        tree.or_insert_with(|| Arc::new(WorkingTree::of_repository(top.into())))
            .clone()
    }

    /// Tells the input of a source file where its folder is. `given` is the folder that the user named.
    pub(super) fn locate(&mut self, input: Input, path: &Path, given: &Path, role: Option<Role>) -> Input {
        let key = (folder_of(path).to_path_buf(), role == Some(Role::Base));
        if !self.locations.contains_key(&key) {
            let location = self.location_of(&key.0, given, key.1);
            self.locations.insert(key.clone(), location);
        }
        self.locations[&key].clone().into_iter().fold(input, Input::located_in)
    }

    fn location_of(&mut self, folder: &Path, given: &Path, is_base: bool) -> Option<Location> {
        if !is_base && let Some((top, below)) = git::locate_from(given, folder) {
            return Some(Location {
                revision: self.repository_tree(&top),
                folder: name(&below),
                is_in_repository: true,
            });
        }
        let given = git::real_path(given)?;
        let others = self.trees.values().map(|tree| tree.fence().to_path_buf());
        let current = if is_base { others.collect() } else { Vec::new() };
        let tree = self
            .trees
            .entry(given.clone())
            .or_insert_with(|| Arc::new(WorkingTree::of_folder(given, current)));
        let folder = name(git::real_path(folder)?.strip_prefix(&tree.top).ok()?);
        Some(Location {
            revision: tree.clone(),
            folder,
            is_in_repository: false,
        })
    }
}

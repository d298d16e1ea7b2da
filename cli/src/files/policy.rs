//! Finds the policy, and the base's version of it.

use std::path::{Path, PathBuf};

use tfcause_core::internal::report::intake::POLICY_FILE;
use tfcause_core::{Error, Input, Role};

use super::git::{self, Repository};
use super::{Files, name};
use crate::arguments::PolicyChoice;

/// What the pull request is held against, as far as its policy goes.
pub enum Earlier<'e> {
    /// No base, or a diff, which the core looks into.
    None,
    Folder(&'e Path),
    /// A revision, and a folder in its repository.
    Revision(&'e str, &'e Path),
}

/// The policy file in a folder or the nearest above it, by way of `..`. One that cannot be read is found too.
fn nearest(folder: &Path) -> Option<PathBuf> {
    let depth = Path::new(".").join(folder).canonicalize().ok()?.ancestors().count();
    let mut places = (0..depth).map(|up| folder.join("../".repeat(up)).join(POLICY_FILE));
    places.find(|path| path.symlink_metadata().is_ok())
}

/// The path from the top of a repository to a file in it.
fn below(top: &Path, file: &Path) -> Option<PathBuf> {
    let (own_top, folder) = git::locate(file.parent()?)?;
    (own_top == top).then_some(folder.join(file.file_name()?))
}

impl Files {
    pub fn add_policy(&mut self, choice: &PolicyChoice, earlier: Earlier<'_>) -> Result<(), Error> {
        if choice.no_config {
            return Ok(());
        }
        let is_named = choice.config.is_some();
        let current = choice.config.clone().or_else(|| nearest(Path::new("")));
        let from_revision = choice
            .config_from
            .as_deref()
            .map(|revision| Earlier::Revision(revision, Path::new("")));
        match from_revision.unwrap_or(earlier) {
            Earlier::Revision(revision, home) => return self.add_policies_in_git(current, is_named, revision, home),
            Earlier::Folder(base) if !is_named => {
                let of_base = nearest(base).map(|path| self.policy(&path)).transpose()?;
                self.inputs.extend(of_base.map(|input| input.with_role(Role::Base)));
            }
            _ => {}
        }
        self.add_current_policy(current, is_named)
    }

    /// `is_final` says that it holds whatever the base has.
    fn add_current_policy(&mut self, path: Option<PathBuf>, is_final: bool) -> Result<(), Error> {
        let input = path.map(|path| self.policy(&path)).transpose()?;
        self.inputs
            .extend(input.map(|input| if is_final { input } else { input.in_folder() }));
        Ok(())
    }

    /// A policy that lies outside the repository is none of the pull request's doing.
    fn add_policies_in_git(
        &mut self,
        current: Option<PathBuf>,
        is_named: bool,
        revision: &str,
        home: &Path,
    ) -> Result<(), Error> {
        let Ok(repository) = Repository::around(home, revision) else {
            return self.add_current_policy(current, true);
        };
        let inside = current.as_ref().and_then(|path| below(&repository.top, path));
        let places: Vec<_> = match below(&repository.top, Path::new(POLICY_FILE)) {
            _ if is_named => Vec::from_iter(inside.clone()),
            Some(here) => here
                .ancestors()
                .skip(1)
                .map(|folder| folder.join(POLICY_FILE))
                .collect(),
            None => Vec::new(),
        };
        let found = match repository.commit() {
            Ok(commit) => repository.first_file(&commit, &places)?,
            Err(problem) if inside.is_some() => return Err(problem),
            Err(_) => None,
        };
        // An empty policy tells the core that the base has none.
        let Some((path, bytes)) = found.or(inside.as_ref().map(|path| (name(path), Vec::new()))) else {
            return self.add_current_policy(current, true);
        };
        let of_base = Input::new(format!("{revision}:{path}"), bytes);
        self.inputs.push(of_base.with_role(Role::Policy).with_role(Role::Base));
        self.add_current_policy(current.filter(|_| inside.is_some()), false)
    }

    fn policy(&mut self, path: &Path) -> Result<Input, Error> {
        Ok(self.read(path, &name(path))?.with_role(Role::Policy))
    }
}

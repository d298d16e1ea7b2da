//! Reads paths, folders and standard input into the core's inputs.

mod base;
mod blobs;
mod bytes;
mod changed_path;
mod commit;
mod folder;
mod folder_policies;
pub mod git;
mod history;
mod module_clone;
mod overwrite;
mod policy;
mod target;
mod working_tree;

use std::collections::{HashMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use indicatif::ProgressBar;
use tfcause_core::internal::{Location, file_kinds};
use tfcause_core::{Error, ErrorKind, Input, PreviewOptions, Review, Role};

pub use self::policy::PolicyBase;
pub use self::target::{Credentials, TargetBranch};
use self::working_tree::WorkingTree;
use crate::arguments::InputArguments;

#[derive(Default)]
pub struct GatheredFiles {
    inputs: Vec<Input>,
    /// The files added so far, each with whether it is on the baseline side of a comparison. A file may be both named
    /// and found in a folder, and is read once for each side.
    seen: HashSet<(PathBuf, bool)>,
    /// Each file that was read, with its name in the review.
    files_read: Vec<(PathBuf, String)>,
    /// Where each source folder is, keyed by its path and by whether it belongs to the base.
    locations: HashMap<(PathBuf, bool), Option<Location>>,
    /// The repositories and folders that sources are read from, by their canonical paths.
    trees: HashMap<PathBuf, Arc<WorkingTree>>,
    /// The policy files that lie in the folders that were walked.
    policies_seen: Vec<PathBuf>,
    bar: Option<ProgressBar>,
}

pub fn name(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Returns the folder of the first path that is in a git checkout, or else the working folder.
fn checkout_of(paths: &[PathBuf]) -> &Path {
    let mut folders = paths
        .iter()
        .map(|path| if path.is_dir() { path } else { base::folder_of(path) });
    folders
        .find(|folder| git::locate(folder).is_some())
        .unwrap_or(Path::new("."))
}

fn unreadable(name: &str, error: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Unreadable,
        name,
        format!("it cannot be read: {error}"),
        "Check the path and its permissions.",
    )
}

impl GatheredFiles {
    /// Reads all the inputs that the arguments name. With `needs_lines`, the sources are read even if there is no base.
    pub fn of(sources: &InputArguments, needs_lines: bool, target: Option<&TargetBranch>) -> Result<Self, Error> {
        let mut files = Self::default();
        let (folders, named): (Vec<_>, Vec<_>) = sources.paths.iter().partition(|path| path.is_dir());
        let (policies, named): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|path| file_kinds::is_policy(&name(path)));
        named.into_iter().for_each(|path| files.add(path, None));
        sources
            .applied
            .iter()
            .for_each(|path| files.add(path, Some(Role::Applied)));
        sources
            .replan
            .iter()
            .for_each(|path| files.add(path, Some(Role::Replan)));
        folders.into_iter().for_each(|path| files.add(path, None));
        let wants_sources = needs_lines || sources.base.is_some();
        let source_folder = wants_sources
            .then(|| files.add_sources_if_missing(&sources.paths))
            .transpose()?;
        let source_folder = source_folder.unwrap_or_default();
        let mut policy_base = files.add_base(sources.base.as_deref(), &source_folder, target)?;
        // An explicit `--base` also supplies the policy, unless the user named the target branch too.
        if let Some(target) =
            target.filter(|target| target.always_gives_policy || matches!(policy_base, PolicyBase::None))
        {
            policy_base = files.add_target(target, sources).unwrap_or(policy_base);
        }
        let listed = policies.last().map(|path| path.as_path());
        files.add_policy(&sources.policy, listed, policy_base, &sources.paths)?;
        Ok(files)
    }

    /// Takes the base from the target branch unless the flags say otherwise. Returns where the policy comes from, or
    /// `None` if the flags leave nothing to take from the branch.
    fn add_target(&mut self, target: &TargetBranch, sources: &InputArguments) -> Option<PolicyBase> {
        let wants_base = sources.base.is_none() && !sources.no_base;
        if !wants_base && (sources.policy.no_config || sources.policy.config_from.is_some()) {
            return None;
        }
        let checkout = checkout_of(&sources.paths);
        let found = target.find(checkout);
        if wants_base {
            self.add_implied_base(&found, &sources.paths);
        }
        Some(match found {
            Ok(repository) => PolicyBase::Revision(repository),
            Err(problem) => PolicyBase::Unreachable {
                problem,
                is_checkout: git::locate(checkout).is_some(),
            },
        })
    }

    pub fn add(&mut self, path: &Path, role: Option<Role>) {
        if path.is_dir() {
            self.add_folder(path, role);
        } else {
            self.add_file(path, role, false);
        }
    }

    fn add_file(&mut self, path: &Path, role: Option<Role>, in_folder: bool) {
        // A source file that several modules link to belongs to each of them.
        let identity = if file_kinds::is_source(&name(path)) {
            std::path::absolute(path)
        } else {
            path.canonicalize()
        };
        let is_new = self
            .seen
            .insert((identity.unwrap_or(path.into()), role == Some(Role::Baseline)));
        if !is_new && matches!(role, None | Some(Role::Baseline)) {
            return;
        }
        let name = if path == "-" {
            "standard input".into()
        } else {
            name(path)
        };
        let mut input = self.read(path, &name).unwrap_or_else(Input::failed);
        input = role.into_iter().fold(input, Input::with_role);
        input = std::env::var("TFCAUSE_KEY").into_iter().fold(input, Input::with_key);
        if file_kinds::is_configuration(&name) && !in_folder {
            input = self.locate(input, path, base::folder_of(path), role);
        }
        self.inputs.push(if in_folder { input.in_folder() } else { input });
    }

    pub fn preview(&self, options: &PreviewOptions) -> Result<Review<'_>, Error> {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        Review::preview_with(&self.inputs, options)
    }

    pub fn review(&self) -> Result<Review<'_>, Error> {
        self.bar.iter().for_each(|bar| bar.set_message("Reviewing"));
        let review = Review::new(&self.inputs);
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        review
    }
}

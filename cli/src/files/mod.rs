//! Reads paths, folders and standard input into the core's inputs.

mod base;
mod bytes;
mod folder;
pub mod git;
mod overwrite;
mod policy;

use std::collections::{HashMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use indicatif::ProgressBar;
use tfcause_core::internal::report::intake;
use tfcause_core::{Error, ErrorKind, Input, Review, Role};

pub use self::policy::Earlier;
use crate::arguments::Sources;

#[derive(Default)]
pub struct Files {
    inputs: Vec<Input>,
    /// A file named outright may also lie in a folder that was given; it is read once for each side of a comparison.
    seen: HashSet<(PathBuf, bool)>,
    /// Each file that was read, with its name in the review.
    read: Vec<(PathBuf, String)>,
    /// Where each folder of sources lies in its repository.
    places: HashMap<PathBuf, Option<String>>,
    /// Whether any source file names a path above its own folder.
    reaches_upwards: bool,
    bar: Option<ProgressBar>,
}

pub fn name(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

fn unreadable(name: &str, error: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Unreadable,
        name,
        format!("it cannot be read: {error}"),
        "Check the path and its permissions.",
    )
}

impl Files {
    /// With `needs_lines`, the sources are looked for even if there is no base.
    pub fn of(sources: &Sources, needs_lines: bool) -> Result<Self, Error> {
        let mut files = Self::default();
        let (folders, named): (Vec<_>, Vec<_>) = sources.paths.iter().partition(|path| path.is_dir());
        let (policies, named): (Vec<_>, Vec<_>) = named.into_iter().partition(|path| intake::is_policy(&name(path)));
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
        let home = wants_sources
            .then(|| files.add_sources_if_missing(&sources.paths))
            .transpose()?;
        let home = home.unwrap_or_default();
        let earlier = files.add_base(sources.base.as_deref(), &home)?;
        files.add_policy(&sources.policy, policies.last().map(|path| path.as_path()), earlier)?;
        Ok(files)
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
        let identity = if intake::is_source(&name(path)) {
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
        input = self.placed(input, path);
        self.inputs.push(if in_folder { input.in_folder() } else { input });
    }

    pub fn preview(&self) -> Result<Review<'_>, Error> {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        Review::preview(&self.inputs)
    }

    pub fn review(&self) -> Result<Review<'_>, Error> {
        self.bar.iter().for_each(|bar| bar.set_message("Reviewing"));
        let review = Review::new(&self.inputs);
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        review
    }
}

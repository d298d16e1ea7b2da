//! Reads paths, folders and standard input into the core's inputs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use same_file::Handle;
use tfcause_core::internal::report::intake::{
    FILE_BYTES, PLAN_OPENING, check_size, may_be_a_plan, worth_entering, worth_reading,
};
use tfcause_core::{Error, ErrorKind, Input, Review, Role};
use walkdir::{DirEntry, WalkDir};

use crate::arguments::Sources;

/// A smaller file is read before a progress bar could be seen.
const WORTH_A_BAR: u64 = 20_000_000;

#[derive(Default)]
pub struct Files {
    inputs: Vec<Input>,
    /// A file named outright may also lie in a folder that was given; it is read once for each side of a comparison.
    seen: HashSet<(PathBuf, bool)>,
    /// Each file that was read, with its name in the review.
    read: Vec<(PathBuf, String)>,
    bar: Option<ProgressBar>,
}

fn name(path: &Path) -> String {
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

/// A link that leads nowhere may stand for a plan, or for a folder of them, unless its name says otherwise. One that
/// leads back to a folder above hides nothing.
fn may_hide_a_file(error: &walkdir::Error, relative: &str) -> bool {
    match error.io_error().map(io::Error::kind) {
        Some(io::ErrorKind::NotFound) => {
            let may_be_a_folder = Path::new(relative).extension().is_none();
            worth_reading(relative) || (may_be_a_folder && may_be_a_plan(relative))
        }
        kind => kind.is_some(),
    }
}

fn reason(error: &walkdir::Error) -> String {
    match error.io_error() {
        Some(cause) if cause.kind() == io::ErrorKind::NotFound => "it is a link that leads nowhere".into(),
        Some(cause) => cause.to_string(),
        None => error.to_string(),
    }
}

fn opens_as_a_plan(path: &Path) -> bool {
    let mut opening = [0; PLAN_OPENING.len()];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut opening))
        .is_ok()
        && opening == PLAN_OPENING
}

impl Files {
    pub fn of(sources: &Sources) -> Self {
        let mut files = Self::default();
        let (folders, named): (Vec<_>, Vec<_>) = sources.paths.iter().partition(|path| path.is_dir());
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
        files
    }

    pub fn add(&mut self, path: &Path, role: Option<Role>) {
        if !path.is_dir() {
            return self.add_file(path, role, false);
        }
        let relative = |found: &Path| name(found.strip_prefix(path).unwrap_or(found));
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let mut is_empty = true;
        for found in walk.filter_entry(|entry| worth_entering(&relative(entry.path()))) {
            match found {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => is_empty &= !self.add_found(&entry, &relative(entry.path()), role),
                Err(error) => {
                    let place = error.path().unwrap_or(path);
                    if may_hide_a_file(&error, &relative(place)) {
                        is_empty = false;
                        self.inputs
                            .push(Input::failed(unreadable(&name(place), reason(&error))));
                    }
                }
            }
        }
        if is_empty {
            let next = "Run `terraform show -json tfplan > plan.json` there first.";
            self.inputs.push(Input::failed(Error::new(
                ErrorKind::Empty,
                &name(path),
                "this folder holds no plan, state or source file",
                next,
            )));
        }
    }

    /// Whether the file is of any use. `relative` is its path below the folder that was given.
    fn add_found(&mut self, entry: &DirEntry, relative: &str, role: Option<Role>) -> bool {
        let is_wanted = worth_reading(relative);
        if !entry.file_type().is_file() {
            // Reading a pipe could wait for ever.
            let problem = is_wanted.then(|| unreadable(&name(entry.path()), "it is not a regular file"));
            self.inputs.extend(problem.map(Input::failed));
            return is_wanted;
        }
        let is_wanted = is_wanted || (may_be_a_plan(relative) && opens_as_a_plan(entry.path()));
        if is_wanted {
            self.add_file(entry.path(), role, true);
        }
        is_wanted
    }

    fn add_file(&mut self, path: &Path, role: Option<Role>, in_folder: bool) {
        let is_new = self
            .seen
            .insert((path.canonicalize().unwrap_or(path.into()), role == Some(Role::Baseline)));
        if !is_new && matches!(role, None | Some(Role::Baseline)) {
            return;
        }
        let name = if path == "-" {
            "standard input".into()
        } else {
            name(path)
        };
        self.read.push((path.into(), name.clone()));
        let mut input = self
            .read(path, &name)
            .map_or_else(Input::failed, |bytes| Input::new(&name, bytes));
        input = role.into_iter().fold(input, Input::with_role);
        input = std::env::var("TFCAUSE_KEY").into_iter().fold(input, Input::with_key);
        self.inputs.push(if in_folder { input.in_folder() } else { input });
    }

    fn read(&mut self, path: &Path, name: &str) -> Result<Vec<u8>, Error> {
        let (mut source, size): (Box<dyn Read>, u64) = match path == "-" {
            true => (Box::new(io::stdin()), 0),
            false => File::open(path)
                .and_then(|file| file.metadata().map(|about| (Box::new(file) as _, about.len())))
                .map_err(|error| unreadable(name, error))?,
        };
        check_size(name, size, FILE_BYTES)?;
        let mut bytes = Vec::new();
        let no_room = |_| {
            Error::new(
                ErrorKind::TooLarge,
                name,
                "there is not enough memory to read it",
                "Use a machine with 1.5 times its size free.",
            )
        };
        bytes.try_reserve_exact(size as usize).map_err(no_room)?;
        let bar = (size >= WORTH_A_BAR).then(|| self.bar(size));
        loop {
            let read = source
                .by_ref()
                .take(WORTH_A_BAR)
                .read_to_end(&mut bytes)
                .map_err(|error| unreadable(name, error))?;
            check_size(name, bytes.len() as u64, FILE_BYTES)?;
            bar.iter().for_each(|bar| bar.inc(read as u64));
            if read == 0 {
                return Ok(bytes);
            }
        }
    }

    /// The bar draws itself only on a terminal.
    fn bar(&mut self, more: u64) -> &ProgressBar {
        let bar = self.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{spinner} {msg:<10} {bar:30} {decimal_bytes} of {decimal_total_bytes}");
            let bar = ProgressBar::new(0)
                .with_style(style.unwrap_or(ProgressStyle::default_bar()))
                .with_message("Reading");
            if !bar.is_hidden() {
                bar.enable_steady_tick(Duration::from_millis(100));
            }
            bar
        });
        bar.inc_length(more);
        bar
    }

    /// Refuses an `--out` that is one of the inputs. A file that was passed over, such as an earlier review in the
    /// folder, may be replaced.
    pub fn protect(&self, out: Option<&Path>, review: &Review<'_>) -> Result<(), Error> {
        let regular = out.filter(|out| *out != "-" && out.is_file());
        let Some((out, target)) = regular.and_then(|out| Some((out, Handle::from_path(out).ok()?))) else {
            return Ok(());
        };
        let is_target = |path: &Path| {
            let handle = if path == "-" {
                Handle::stdin()
            } else if path.is_file() {
                Handle::from_path(path)
            } else {
                return false;
            };
            handle.is_ok_and(|handle| handle == target)
        };
        if !self
            .read
            .iter()
            .any(|(path, name)| !review.passed_over(name) && is_target(path))
        {
            return Ok(());
        }
        let cause = "--out would overwrite this file, which is one of the inputs";
        Err(Error::new(
            ErrorKind::Usage,
            &name(out),
            cause,
            "Give --out another name.",
        ))
    }

    pub fn review(&self) -> Result<Review<'_>, Error> {
        self.bar.iter().for_each(|bar| bar.set_message("Reviewing"));
        let review = Review::new(&self.inputs);
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        review
    }
}

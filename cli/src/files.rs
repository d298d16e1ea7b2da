//! Reads paths, folders and standard input into the core's inputs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tfcause_core::internal::report::intake::{self, DATA_BYTES, FILE_BYTES, check_size, worth_entering, worth_reading};
use tfcause_core::{Error, ErrorKind, Input, Review, Role};
use walkdir::WalkDir;

use crate::arguments::Sources;

/// A smaller file is read before a progress bar could be seen.
const WORTH_A_BAR: u64 = 20_000_000;

#[derive(Default)]
pub struct Files {
    inputs: Vec<Input>,
    /// A file named outright may also lie in a folder that was given; it is read once for each side of a comparison.
    seen: HashSet<(PathBuf, bool)>,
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

/// A link that loops or leads nowhere does not.
fn hides_a_file(error: &walkdir::Error) -> bool {
    error
        .io_error()
        .is_some_and(|cause| cause.kind() != io::ErrorKind::NotFound)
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
                Ok(entry) if entry.file_type().is_file() && intake::is_only_data(&relative(entry.path())) => {
                    self.add_data(entry.path(), path, role)
                }
                Ok(entry) if entry.file_type().is_file() && worth_reading(&relative(entry.path())) => {
                    is_empty = false;
                    self.add_file(entry.path(), role, true)
                }
                Err(error) if hides_a_file(&error) => {
                    self.inputs
                        .push(Input::failed(unreadable(&name(error.path().unwrap_or(path)), &error)));
                }
                _ => {}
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

    /// Only what a configuration may read. A file that is missed would show as destruction, so any failure is fatal.
    pub fn add_checkout(&mut self, folder: &Path, role: Option<Role>) -> Result<(), Error> {
        let relative = |found: &Path| name(found.strip_prefix(folder).unwrap_or(found));
        let refusal = |cause| {
            Error::new(
                ErrorKind::Usage,
                &name(folder),
                cause,
                "Give the folder of the root module.",
            )
        };
        if !folder.is_dir() {
            return Err(refusal("this is not a folder"));
        }
        let (walk, first) = (
            WalkDir::new(folder).follow_links(true).sort_by_file_name(),
            self.inputs.len(),
        );
        for found in walk
            .into_iter()
            .filter_entry(|entry| worth_entering(&relative(entry.path())))
        {
            match found {
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) if intake::is_source(&name(entry.path())) => self.add_source(entry.path(), role)?,
                Ok(entry) if worth_reading(&relative(entry.path())) => self.add_data(entry.path(), folder, role),
                Err(error) if hides_a_file(&error) => return Err(unreadable(&name(folder), error)),
                _ => {}
            }
        }
        if self.inputs.len() == first {
            return Err(refusal("there is no .tf file in it"));
        }
        Ok(())
    }

    fn add_source(&mut self, path: &Path, role: Option<Role>) -> Result<(), Error> {
        let input = Input::new(name(path), self.read(path, &name(path))?).in_folder();
        self.inputs.push(role.into_iter().fold(input, Input::with_role));
        Ok(())
    }

    /// A link may lead out of the folder that was given, and nothing out there is read for a configuration.
    fn add_data(&mut self, path: &Path, folder: &Path, role: Option<Role>) {
        let both = path.canonicalize().ok().zip(folder.canonicalize().ok());
        let is_inside = both.is_some_and(|(file, folder)| file.starts_with(folder));
        let is_small = path.metadata().is_ok_and(|about| about.len() <= DATA_BYTES);
        let input = match (is_inside && is_small).then(|| std::fs::read(path)) {
            Some(Ok(bytes)) => Input::new(name(path), bytes).in_folder(),
            _ => Input::unread(name(path)),
        };
        self.inputs.push(role.into_iter().fold(input, Input::with_role));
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

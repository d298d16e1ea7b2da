//! Finds the files in a folder that a review or a preview needs.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tfcause_core::internal::report::intake::{
    DATA_BYTES, OPENING_BYTES, is_only_data, is_source, may_be_a_plan, opens_as_a_plan, worth_entering, worth_reading,
};
use tfcause_core::{Error, ErrorKind, Input, Role};
use walkdir::WalkDir;

use super::{Files, name, unreadable};

struct Found {
    path: PathBuf,
    /// Below the folder that was given.
    relative: String,
}

/// Each regular file, and each thing that may be an input but cannot be read.
fn walk(folder: &Path) -> Vec<Result<Found, Error>> {
    let relative = |found: &Path| name(found.strip_prefix(folder).unwrap_or(found));
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut all = Vec::new();
    for entry in entries.filter_entry(|entry| worth_entering(&relative(entry.path()))) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => all.push(Ok(Found {
                relative: relative(entry.path()),
                path: entry.into_path(),
            })),
            // Reading a pipe could wait for ever.
            Ok(entry) if !entry.file_type().is_dir() && is_reviewed(&relative(entry.path())) => {
                all.push(Err(unreadable(&name(entry.path()), "it is not a regular file")));
            }
            Ok(_) => {}
            Err(error) => {
                let place = error.path().unwrap_or(folder);
                if may_hide_a_file(&error, &relative(place)) {
                    all.push(Err(unreadable(&name(place), reason(&error))));
                }
            }
        }
    }
    all
}

fn is_reviewed(relative: &str) -> bool {
    worth_reading(relative) && !is_only_data(relative)
}

/// A link that leads nowhere may stand for a plan, or for a folder of them, unless its name says otherwise. One that
/// leads back to a folder above hides nothing.
fn may_hide_a_file(error: &walkdir::Error, relative: &str) -> bool {
    match error.io_error().map(io::Error::kind) {
        Some(io::ErrorKind::NotFound) => {
            let may_be_a_folder = Path::new(relative).extension().is_none();
            is_reviewed(relative) || (may_be_a_folder && may_be_a_plan(relative))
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

fn holds_a_plan(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening));
    read.is_ok() && opens_as_a_plan(&opening)
}

impl Files {
    pub(super) fn add_folder(&mut self, folder: &Path, role: Option<Role>) {
        let mut is_empty = true;
        for found in walk(folder) {
            match found {
                Ok(Found { path, relative })
                    if is_reviewed(&relative) || (may_be_a_plan(&relative) && holds_a_plan(&path)) =>
                {
                    self.add_file(&path, role, true);
                    is_empty = false;
                }
                Ok(Found { path, relative }) if is_only_data(&relative) => self.add_data(&path, folder, role),
                Ok(_) => {}
                Err(problem) => {
                    self.inputs.push(Input::failed(problem));
                    is_empty = false;
                }
            }
        }
        if is_empty {
            let cause = "this folder holds no plan, state or source file";
            let next = "Run `terraform plan -out tfplan` there first.";
            self.inputs
                .push(Input::failed(Error::new(ErrorKind::Empty, &name(folder), cause, next)));
        }
    }

    /// Only what a configuration may read. A file that is missed would show as destruction, so any failure is fatal.
    pub fn add_checkout(&mut self, folder: &Path, role: Option<Role>) -> Result<(), Error> {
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
        let first = self.inputs.len();
        for found in walk(folder) {
            let Found { path, relative } = found?;
            if is_source(&name(&path)) {
                self.add_source(&path, role)?;
            } else if worth_reading(&relative) {
                self.add_data(&path, folder, role);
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
        let input = match (is_inside && is_small).then(|| self.read(path, &name(path))) {
            Some(Ok(bytes)) => Input::new(name(path), bytes).in_folder(),
            _ => Input::unread(name(path)),
        };
        self.inputs.push(role.into_iter().fold(input, Input::with_role));
    }
}

//! The source and data files on one side of a review.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tfcause_file_kinds::{
    MAX_SOURCE_BYTES, UNIT_FILE, is_in_terraforms_folder, is_installed, is_source, is_variable_file,
};
use tfcause_language::{GivenFiles, paths};
use tfcause_model::config::{ParseCache, SourceFiles};
use tfcause_model::order::distinct;

use crate::{InputFile, Location, names};

/// Paths are as the user gave them. A folder on a disk is known only by the names of its source files, and its files are
/// read when they are needed. Any other is held in memory.
#[derive(Clone, Default)]
pub(crate) struct SourceTree {
    given: GivenFiles,
    /// Whether the user chose any configuration file individually, so that other files in its folder may be missing.
    is_partial: bool,
    /// The variable files that the user chose, in the order given.
    pub chosen_variable_files: Vec<String>,
    locations: BTreeMap<String, Location>,
    top: OnceLock<Option<String>>,
    in_memory: OnceLock<Arc<GivenFiles>>,
    parsed: Arc<ParseCache>,
}

impl SourceTree {
    /// Adds a file. If it is too large to keep, only its name is recorded.
    pub fn add(&mut self, file: &InputFile) {
        let path = paths::join("", &file.name);
        if !file.in_folder {
            self.is_partial |= paths::is_configuration(&path);
            self.chosen_variable_files
                .extend(is_variable_file(&path).then(|| path.clone()));
        }
        if let Some(location) = &file.location {
            self.locations.insert(paths::folder(&path).into(), location.clone());
        }
        let bytes = file
            .bytes()
            .filter(|bytes| bytes.len() <= MAX_SOURCE_BYTES && !file.is_unread);
        self.given.contents.insert(path, bytes.map(Arc::from));
    }

    /// Records only a file's name. This is for a plan or a state that is among the sources.
    pub fn add_name(&mut self, file: &InputFile) {
        self.given.contents.insert(paths::join("", &file.name), None);
    }

    pub fn is_empty(&self) -> bool {
        self.given.contents.is_empty()
    }

    pub fn source_paths(&self) -> impl Iterator<Item = &str> {
        self.given
            .contents
            .keys()
            .map(String::as_str)
            .filter(|path| is_source(path))
    }

    /// The deepest folder that holds every source file, and every file that a unit may include.
    pub fn top(&self) -> Option<&str> {
        let find = || {
            let shared_files = self.given.contents.keys().filter(|path| path.ends_with(".hcl"));
            let own = self.source_paths().chain(shared_files.map(String::as_str));
            names::common_folder(own).map(String::from)
        };
        self.top.get_or_init(find).as_deref()
    }

    /// The folders that hold a module of the user's own, in order.
    pub fn module_folders(&self) -> Vec<&str> {
        let is_own = |path: &&str| {
            let is_a_copy = names::cached_for(path).is_some_and(|unit| self.is_unit(unit));
            (paths::is_configuration(path) || paths::file_name(path) == UNIT_FILE)
                && !is_in_terraforms_folder(path)
                && !is_a_copy
        };
        distinct(self.source_paths().filter(is_own).map(paths::folder))
    }

    pub fn is_unit(&self, folder: &str) -> bool {
        self.given.contents.contains_key(&paths::join(folder, UNIT_FILE))
    }

    pub fn repository_folder(&self, folder: &str) -> Option<String> {
        let location = self.locations.get(folder).filter(|location| location.is_in_repository);
        location.map(|location| location.folder.clone())
    }

    /// Returns a folder as people read it: from the top of its repository, or else of the folder that was given.
    pub fn shown_folder(&self, folder: &str) -> String {
        match (self.repository_folder(folder), self.top()) {
            (Some(known), _) => known,
            (None, Some(top)) if !self.is_partial && paths::is_within(folder, top) => paths::relative(folder, top),
            _ => String::new(),
        }
    }

    pub fn seen_from(&self, root: &str) -> SourceFiles {
        let below = self.given.contents.range(root.to_owned()..).map(|(path, _)| path);
        let below = below
            .take_while(|path| path.starts_with(root))
            .filter(|path| paths::is_within(path, root));
        let variable_files = below.filter(|path| is_variable_file(path) && !is_installed(&path[root.len()..]));
        let variable_files = variable_files.chain(&self.chosen_variable_files);
        let mut files = SourceFiles {
            root: root.into(),
            given_as: root.into(),
            is_whole: !self.is_partial,
            optional_variable_files: variable_files.map(|path| paths::relative(path, root)).collect(),
            parsed: self.parsed.clone(),
            ..SourceFiles::default()
        };
        let nearest = self.locations.get_key_value(root).or(self.locations.first_key_value());
        match nearest {
            Some((folder, location)) if !self.is_partial => {
                files.revision = location.revision.clone();
                files.root = paths::join(&location.folder, &paths::relative(root, folder));
                // A chosen file may be a pipe, or lie outside the checkout.
                for path in &self.chosen_variable_files {
                    let place = paths::join(&files.root, &paths::relative(path, root));
                    files.replaced.insert(place, self.given.contents[path].clone());
                }
            }
            _ => files.revision = self.in_memory(),
        }
        files
    }

    fn in_memory(&self) -> Arc<GivenFiles> {
        let whole_folder = || {
            if self.is_partial {
                None
            } else {
                self.top().map(String::from)
            }
        };
        let files = self.in_memory.get_or_init(|| {
            Arc::new(GivenFiles {
                whole_folder: whole_folder(),
                ..self.given.clone()
            })
        });
        files.clone()
    }
}

//! The files on the disk, as a revision that the core reads on demand.

use std::path::{Path, PathBuf};

use tfcause_core::internal::cache::Cache;
use tfcause_core::internal::file_kinds::{MAX_SOURCE_BYTES, is_source};
use tfcause_core::internal::revision::{FolderEntry, Lookup, ModuleClone, Revision};

use super::base::holds_a_module;
use super::git::normalised;
use super::module_clone::InstalledClone;
use super::name;

pub struct WorkingTree {
    /// Where paths start: the top of the repository, or else that of the file system.
    pub top: PathBuf,
    /// The folder that a link to a data file may not lead out of: the repository, or else the folder that was given.
    fence: PathBuf,
    /// For a base folder, the folders of the current sources. A path that leaves the base must not lead into them.
    current: Vec<PathBuf>,
    files: Cache<String, Lookup>,
    folders: Cache<String, Vec<FolderEntry>>,
    links: Cache<String, Option<String>>,
}

impl WorkingTree {
    pub fn of_repository(top: PathBuf) -> Self {
        Self {
            top: top.clone(),
            ..Self::of_folder(top, Vec::new())
        }
    }

    /// `folder` is a canonical path.
    pub fn of_folder(folder: PathBuf, current: Vec<PathBuf>) -> Self {
        let top = folder.ancestors().last().unwrap_or(&folder).into();
        Self {
            top,
            fence: folder,
            current,
            files: Cache::default(),
            folders: Cache::default(),
            links: Cache::default(),
        }
    }

    pub fn fence(&self) -> &Path {
        &self.fence
    }

    /// Returns `None` for a path that belongs to the current sources, and not to this base.
    fn place(&self, path: &str) -> Option<PathBuf> {
        let place = normalised(&self.top.join(path));
        let is_foreign = !place.starts_with(&self.fence) && self.current.iter().any(|folder| place.starts_with(folder));
        (!is_foreign).then_some(place)
    }

    /// Whether a file lies in a module's folder, or below one, beside the folder that was given.
    fn is_in_a_module(&self, file: &Path) -> bool {
        let mut folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| !self.fence.starts_with(folder));
        folders.any(holds_a_module)
    }

    fn read(&self, path: &str) -> Lookup {
        let Some(place) = self.place(path) else {
            return Lookup::Unknown;
        };
        let is_inside = place.starts_with(&self.fence);
        let Ok(real) = place.canonicalize() else {
            return match (place.is_symlink(), is_inside) {
                (true, _) => Lookup::Unreadable,
                (false, true) => Lookup::Missing,
                (false, false) => Lookup::Unknown,
            };
        };
        let Ok(metadata) = real.metadata() else {
            return Lookup::Unreadable;
        };
        if metadata.is_dir() {
            return Lookup::Missing;
        }
        let is_in_repository = self.top == self.fence;
        let is_allowed = real.starts_with(&self.fence)
            || is_source(path)
            || (!is_in_repository && real == place && self.is_in_a_module(&place));
        let is_gits_own = real.components().any(|part| part.as_os_str() == ".git");
        if !is_allowed || is_gits_own || !metadata.is_file() || metadata.len() > MAX_SOURCE_BYTES as u64 {
            return Lookup::Unreadable;
        }
        std::fs::read(real).map_or(Lookup::Unreadable, |bytes| Lookup::Found(bytes.into()))
    }

    fn list(&self, path: &str) -> Vec<FolderEntry> {
        let Some(place) = self.place(path) else {
            return Vec::new();
        };
        let real = place.canonicalize().unwrap_or_default();
        let mut entries = Vec::new();
        for entry in place.read_dir().into_iter().flatten().flatten() {
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let target = if is_link {
                entry.path().canonicalize().ok()
            } else {
                None
            };
            // A link to a folder above would make the tree endless.
            if target.as_ref().is_some_and(|target| real.starts_with(target)) {
                continue;
            }
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir()) || target.is_some_and(|it| it.is_dir());
            entries.push(FolderEntry {
                name: entry.file_name().to_string_lossy().into(),
                is_folder,
            });
        }
        entries.sort();
        entries
    }

    /// Returns the target of a symbolic link as it is written, or `None` if the path is no link.
    pub fn link_target(&self, path: &str) -> Option<String> {
        let read = || Some(name(&self.top.join(path).read_link().ok()?));
        self.links.get_or_make(path, read)
    }
}

impl Revision for WorkingTree {
    fn file(&self, path: &str) -> Lookup {
        self.files.get_or_make(path, || self.read(path))
    }

    fn clone_in(&self, folder: &str) -> Option<Box<dyn ModuleClone>> {
        let folder = self.place(folder)?.canonicalize().ok()?;
        let git_folder = folder.join(".git").symlink_metadata().ok()?;
        git_folder
            .is_dir()
            .then(|| Box::new(InstalledClone(folder)) as Box<dyn ModuleClone>)
    }

    fn folder(&self, path: &str) -> Vec<FolderEntry> {
        self.folders.get_or_make(path, || self.list(path))
    }
}

//! Finds the files that differ between two revisions, among those that a root module reads in either.
//!
//! Files are compared under the names by which they are read, so a link or a submodule needs no special case, and a file
//! that nothing reads is never loaded.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use tfcause_model::config::{Basis, Module, Replacements, SourceFiles, Sources};
use tfcause_model::revision::Lookup;
use tfcause_model::sides::Sides;

use super::lock_file::LOCK_FILE;
use super::packages;
use crate::eval::{Evaluator, World, matching_files};
use crate::load::{folder, installed_packages, paths, revise_all, variable_files};

/// The most times that the base is loaded. A file that differs can name another that differs, and so on.
const MAX_ROUNDS: usize = 12;

/// Names are relative to the root module.
#[derive(Default)]
pub struct Differences {
    /// The base's content of each file that differs.
    pub files: Replacements,
    /// The sources with those files in place of their own.
    pub earlier: Sources,
    /// Every file that is read, whether it differs or not.
    pub read: BTreeSet<String>,
    /// The files that are read, and that one of the revisions cannot supply.
    pub not_comparable: BTreeSet<String>,
    /// The folders of the installed modules of which the base holds another version.
    pub earlier_packages: Vec<String>,
    /// The files that are hashed or packed, and those that are read as text.
    hashed: BTreeSet<String>,
    as_text: BTreeSet<String>,
}

/// Lists the files that are known to differ. They matter only where a data source reads a whole folder.
type ChangedFiles<'c> = &'c dyn Fn() -> Vec<String>;

/// Compares the files that `head` reads with those of `base`, and then the files that those name.
pub fn between<'w>(
    base: &SourceFiles,
    head: &Sources,
    changed: ChangedFiles<'_>,
    world: &Rc<dyn World + 'w>,
) -> Differences {
    let (earlier, current) = (installed_packages(base), installed_packages(&head.files));
    let replaced = current
        .iter()
        .filter(|(folder, package)| earlier.get(*folder).is_some_and(|old| old != *package));
    let mut differences = Differences {
        earlier_packages: replaced
            .map(|(folder, _)| paths::package_folder(folder).into())
            .collect(),
        ..Differences::default()
    };
    let (mut base, mut version) = (base.clone(), head.clone());
    for _ in 0..MAX_ROUNDS {
        let known = differences.files.len();
        for name in differences.names_read(&version, &base, changed, world) {
            differences.compare(name, &base, &head.files);
        }
        if differences.files.len() > known {
            version = revise_all(head, differences.files.clone());
        } else if known == 0 || !differences.add_earlier_packages(&mut base, Sides::new(&version, head)) {
            break;
        }
    }
    differences.earlier = version;
    differences
}

/// The folders of the modules that were loaded, and of the local ones that are called but could not be loaded.
pub(super) fn module_folders(root: &Module) -> BTreeSet<String> {
    let mut folders = BTreeSet::from([String::new()]);
    for module in root
        .with_called()
        .into_iter()
        .filter(|module| module.basis == Basis::Sources)
    {
        folders.insert(module.folder.clone());
        folders.extend(module.files.iter().map(|file| paths::folder(&file.name).into()));
        let local = module.calls.values().filter(|call| call.is_local());
        folders.extend(local.map(|call| paths::join(&module.folder, &call.source)));
    }
    folders
}

impl Differences {
    /// Returns the files that differ, and that reach the plan only as a hash.
    pub fn only_hashed(&self) -> Vec<String> {
        let is_hashed = |name: &&String| {
            self.hashed.iter().any(|path| paths::is_within(name, path))
                && !self.as_text.contains(*name)
                && !tfcause_file_kinds::is_source(name)
        };
        self.files.keys().filter(is_hashed).cloned().collect()
    }

    /// Lays the old code of each bumped module into `base`. Returns whether there was any more to lay.
    fn add_earlier_packages(&mut self, base: &mut SourceFiles, revisions: Sides<&Sources>) -> bool {
        let known = self.earlier_packages.len();
        for bump in packages::bumps(revisions) {
            let folder = &bump.after.folder;
            if !self.earlier_packages.contains(folder)
                && let Some(package) = packages::earlier_code(&bump, revisions.after)
            {
                *base = packages::mounted(base.clone(), folder, package);
                self.earlier_packages.push(folder.clone());
            }
        }
        self.earlier_packages.len() > known
    }

    fn names_read<'w>(
        &mut self,
        version: &Sources,
        base: &SourceFiles,
        changed: ChangedFiles<'_>,
        world: &Rc<dyn World + 'w>,
    ) -> Vec<String> {
        let mut names = vec![LOCK_FILE.to_owned()];
        names.extend(version.run.variable_files.iter().map(|file| file.name.clone()));
        let automatic = version.variable_files.iter().filter(|file| file.is_automatic);
        names.extend(automatic.map(|file| file.name.clone()));
        for files in [base, &version.files] {
            names.extend(variable_files::automatic(files, &[&version.root.folder, ""]));
            for folder in module_folders(&version.root) {
                let own = folder::module_files(files, &folder, version.tool);
                names.extend(own.iter().map(|name| paths::join(&folder, name)));
            }
        }
        if version.unit.is_some() || version.root.mentions("file") || version.root.mentions("data ") {
            let read = Evaluator::new(version, world.clone()).into_files_read();
            names.extend(read.names);
            for (folder, pattern) in &read.patterns {
                let in_base = matching_files(base, folder, pattern).unwrap_or_default();
                names.extend(in_base.iter().map(|name| paths::join(folder, name)));
            }
            let changed = LazyCell::new(changed);
            for path in read.named {
                names.extend(changed.iter().filter(|name| paths::is_within(name, &path)).cloned());
                if paths::read(&version.files, &path).is_some() {
                    names.push(path);
                }
            }
            self.hashed.extend(read.hashed);
            self.as_text.extend(read.as_text);
        }
        names
    }

    fn compare(&mut self, name: String, base: &SourceFiles, head: &SourceFiles) {
        let has_earlier_version = self
            .earlier_packages
            .iter()
            .any(|it| it == paths::package_folder(&name));
        if (paths::is_installed(&name) && !has_earlier_version) || !self.read.insert(name.clone()) {
            return;
        }
        let (old, new) = (paths::find(base, &name), paths::find(head, &name));
        if new == Lookup::Missing && old != new && paths::is_left_out_of_checkout(base, &name) {
            self.not_comparable.insert(name);
            return;
        }
        // A module's folder was listed, so one of its files that a revision does not know is not there.
        let listed = |found: Lookup, files: &SourceFiles| {
            let is_listed = paths::is_configuration(&name) && !paths::entries(files, paths::folder(&name)).is_empty();
            if found == Lookup::Unknown && is_listed {
                Lookup::Missing
            } else {
                found
            }
        };
        let (old, new) = (listed(old, base), listed(new, head));
        if !old.is_known() || !new.is_known() {
            self.not_comparable.insert(name);
        } else if old != new {
            self.files.insert(name, old.bytes());
        }
    }
}

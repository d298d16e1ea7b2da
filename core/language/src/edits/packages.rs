//! Finds the code that a downloaded module had before a version bump, in what is installed. Nothing is fetched.

use std::sync::Arc;

use tfcause_model::config::{Module, SourceFiles, Sources};
use tfcause_model::revision::{FolderEntry, Lookup, Revision};
use tfcause_model::sides::Sides;

use super::versions;
use crate::load::paths;

/// A module that `init` or Terragrunt downloads.
#[derive(Clone, PartialEq)]
pub(super) struct Download {
    /// The names of the calls that lead to it. There are none for the `source` of a unit.
    pub calls: Vec<String>,
    pub source: String,
    pub version: String,
    /// The top of the package, relative to the root module. It is empty if the module is not installed.
    pub folder: String,
}

impl Download {
    /// The `version`, or else the `ref` of the source.
    pub fn reference(&self) -> &str {
        let parameters = self.source.split(['?', '&']).skip(1);
        // Terragrunt writes the version of a registry's module as a parameter.
        let mut references = parameters.filter_map(|it| it.strip_prefix("ref=").or(it.strip_prefix("version=")));
        references.next().unwrap_or(&self.version)
    }

    /// The source with no parameters.
    fn address(&self) -> &str {
        self.source.split('?').next().unwrap_or_default()
    }

    /// The address with no folder after a `//`.
    fn repository(&self) -> &str {
        let address = self.address();
        let start = address.find("://").map_or(0, |at| at + "://".len());
        address[start..].find("//").map_or(address, |at| &address[..start + at])
    }

    pub fn is_same_package(&self, other: &Self) -> bool {
        (&self.source, &self.version) == (&other.source, &other.version)
    }
}

/// Lists the downloads of a root module, each before those that it calls.
pub(super) fn downloads(sources: &Sources) -> Vec<Download> {
    let mut found = Vec::new();
    if let Some(unit) = sources.unit.as_ref().filter(|unit| unit.source.contains([':', '?'])) {
        found.push(Download {
            calls: Vec::new(),
            source: unit.source.clone(),
            version: String::new(),
            folder: paths::package_folder(&sources.root.folder).into(),
        });
    }
    add_called(&sources.root, &[], &mut found);
    found
}

fn add_called(module: &Module, above: &[String], found: &mut Vec<Download>) {
    for (name, call) in &module.calls {
        let calls = [above, std::slice::from_ref(name)].concat();
        if !call.is_local() {
            found.push(Download {
                calls: calls.clone(),
                source: call.source.clone(),
                version: call.version.clone(),
                folder: paths::package_folder(&call.module.folder).into(),
            });
        }
        if call
            .module
            .with_called()
            .iter()
            .any(|it| it.calls.values().any(|call| !call.is_local()))
        {
            add_called(&call.module, &calls, found);
        }
    }
}

/// Pairs each download whose source or version differs with what it was.
pub(super) fn bumps(revisions: Sides<&Sources>) -> Vec<Sides<Download>> {
    let Sides { before, after } = revisions.map(downloads);
    let bump = |new: Download| {
        let old = before
            .iter()
            .find(|old| old.calls == new.calls && !old.is_same_package(&new))?;
        Some(Sides::new(old.clone(), new))
    };
    after.into_iter().filter_map(bump).collect()
}

/// Returns the old package of a bump. A second call of one source is installed as a copy with no clone, so the other
/// calls are searched too.
pub(super) fn earlier_code(bump: &Sides<Download>, head: &Sources) -> Option<SourceFiles> {
    let Sides {
        before: old,
        after: new,
    } = bump;
    if old.address() != new.address() || new.folder.is_empty() || old.reference().is_empty() {
        return None;
    }
    let mut siblings = downloads(head);
    siblings.retain(|other| other.repository() == old.repository() && !other.folder.is_empty());
    let in_a_clone = siblings.iter().find_map(|sibling| {
        let clone = head
            .files
            .revision
            .clone_in(&paths::join(&head.files.root, &sibling.folder))?;
        if old.version.is_empty() && !old.source.starts_with("tfr:") {
            return clone.at(old.reference());
        }
        let tags = clone.tags();
        // If both constraints allow a tag, nothing shows that the installed version changed.
        let tag = versions::tag_for(old.reference(), &tags).filter(|tag| !versions::allows(new.reference(), tag))?;
        clone.at(tag)
    });
    if let Some(revision) = in_a_clone {
        return Some(SourceFiles {
            revision,
            ..SourceFiles::default()
        });
    }
    let still_old = siblings.iter().find(|other| other.is_same_package(old))?;
    Some(SourceFiles {
        root: paths::join(&head.files.root, &still_old.folder),
        ..head.files.clone()
    })
}

/// Returns the files with a package in place of one folder.
pub(super) fn mounted(files: SourceFiles, folder: &str, package: SourceFiles) -> SourceFiles {
    let folder = folder.into();
    SourceFiles {
        revision: Arc::new(Mounted { files, folder, package }),
        ..SourceFiles::default()
    }
}

struct Mounted {
    files: SourceFiles,
    folder: String,
    package: SourceFiles,
}

impl Mounted {
    fn place(&self, path: &str) -> (&SourceFiles, String) {
        if paths::is_within(path, &self.folder) {
            (&self.package, paths::relative(path, &self.folder))
        } else {
            (&self.files, path.into())
        }
    }
}

impl Revision for Mounted {
    fn file(&self, path: &str) -> Lookup {
        let (files, path) = self.place(path);
        paths::find(files, &path)
    }

    fn is_left_out_of_checkout(&self, path: &str) -> bool {
        let (files, path) = self.place(path);
        paths::is_left_out_of_checkout(files, &path)
    }

    fn folder(&self, path: &str) -> Vec<FolderEntry> {
        let (files, path) = self.place(path);
        paths::entries(files, &path)
    }
}

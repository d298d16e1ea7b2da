//! Finds the folder that a root module had in the base, if the pull request moves it. Otherwise every line would seem new.

use tfcause_file_kinds::UNIT_FILE;
use tfcause_language::paths;
use tfcause_model::config::SourceFiles;
use tfcause_model::inputs::RootModule;
use tfcause_model::order::{Order, distinct};

use super::BaseRevision;
use super::from_folder::fits_the_state;
use crate::names;

/// Returns the base as it is seen from the root module's earlier folder. A plan that starts from no objects is that of a new
/// root module, wherever its files came from.
pub(super) fn follow(root_module: &RootModule<'_>, base: &BaseRevision) -> Option<BaseRevision> {
    let head = &root_module.sources.as_ref()?.files;
    let mut changes = root_module.plan.as_ref()?.changes.iter();
    if !own_files(&base.files, "").is_empty() || !changes.any(|it| it.is_in_state()) {
        return None;
    }
    let folder = earlier_folder(head, base)?;
    let files = SourceFiles {
        root: paths::join(&base.files.root, folder),
        ..base.files.clone()
    };
    let renamed = base.changed.iter().map(|name| {
        if paths::is_within(name, folder) {
            paths::relative(name, folder)
        } else {
            name.clone()
        }
    });
    let differs = |name: &String| name.starts_with("../") || paths::find(&files, name) != paths::find(head, name);
    let moved = BaseRevision {
        changed: distinct(renamed).into_iter().filter(differs).collect(),
        files,
        unreachable: Vec::new(),
    };
    fits_the_state(root_module, &moved).then_some(moved)
}

/// Of the folders that the pull request empties and that had a file of the same name, returns the one whose path ends most
/// like the new one, and then the one with the most identical files. A tie gives none.
fn earlier_folder<'b>(head: &SourceFiles, base: &'b BaseRevision) -> Option<&'b str> {
    let own = own_files(head, "");
    let namesakes = base
        .changed
        .iter()
        .filter(|name| own.iter().any(|own| own == paths::file_name(name)));
    let mut emptied = distinct(namesakes.map(|name| paths::folder(name)));
    emptied.retain(|folder| own_files(head, folder).is_empty());
    let likeness = |folder: &str| {
        let is_same = |name: &&String| paths::read(head, name) == paths::read(&base.files, &paths::join(folder, name));
        let ending = names::shared_ending(&paths::join(&base.files.root, folder), &base.files.root);
        (ending, own.iter().filter(is_same).count())
    };
    let mut ranked = Vec::from_iter(emptied.into_iter().map(|folder| (likeness(folder), folder)));
    ranked.order();
    match ranked[..] {
        [.., (second, _), (best, _)] if best == second => None,
        _ => Some(ranked.last()?.1),
    }
}

/// The names of the files that make a folder a module or a unit.
fn own_files(files: &SourceFiles, folder: &str) -> Vec<String> {
    let names = paths::entries(files, folder).into_iter().map(|entry| entry.name);
    names
        .filter(|name| paths::is_configuration(name) || name == UNIT_FILE)
        .collect()
}

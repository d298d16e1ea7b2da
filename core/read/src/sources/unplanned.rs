//! Finds the root modules among the sources that have no plan in the review.

use rustc_hash::FxHashSet;
use tfcause_file_kinds::UNIT_FILE;
use tfcause_language::paths;
use tfcause_model::config::{Basis, Sources, Tool};
use tfcause_model::inputs::{RootModule, UnplannedRoot};
use tfcause_model::parallel;

use super::SourceTree;

/// Folders whose modules are shown or tested, and never applied.
const SAMPLE_FOLDERS: [&str; 5] = ["example", "examples", "fixtures", "tests", "catalog"];
/// Folders whose modules are there to be called, even if nothing in the repository calls them.
const LIBRARY_FOLDERS: [&str; 3] = ["module", "modules", "_modules"];

/// Returns nothing unless every plan has found its folder, since any folder might be that of one that has not.
pub(crate) fn roots(tree: &SourceTree, root_modules: &[RootModule<'_>]) -> Vec<UnplannedRoot> {
    let planned = root_modules.iter().filter(|root_module| root_module.plan.is_some());
    let planned: Option<Vec<_>> = planned
        .map(|root_module| root_module.sources.as_ref().filter(|sources| sources.files.is_whole))
        .collect();
    let Some(planned) = planned.filter(|planned| !planned.is_empty()) else {
        return Vec::new();
    };
    let mut taken: FxHashSet<_> = planned.iter().flat_map(|sources| called_folders(sources)).collect();
    taken.extend(planned.iter().map(|sources| sources.files.given_as.clone()));

    let folders = tree.module_folders();
    let candidates = folders
        .iter()
        .filter(|it| !taken.contains(**it) && may_be_applied(tree, it));
    let load = |folder: &&str| tfcause_language::load(tree.seen_from(folder), Tool::OpenTofu, None);
    let mut loaded = parallel::map_owned(candidates.collect(), load);
    taken.extend(loaded.iter().flat_map(called_folders));
    loaded.retain(|sources| !taken.contains(&sources.files.given_as) && !is_only_a_part(sources, &folders));
    let unplanned = |sources: Sources| UnplannedRoot {
        repository_folder: tree.repository_folder(&sources.files.given_as),
        shown_folder: tree.shown_folder(&sources.files.given_as),
        edited_files: Vec::new(),
        sources,
    };
    loaded.into_iter().map(unplanned).collect()
}

fn called_folders(sources: &Sources) -> Vec<String> {
    let modules = sources.root.with_called().into_iter();
    let called = modules.filter(|module| !module.folder.is_empty());
    called
        .map(|module| paths::join(&sources.files.given_as, &module.folder))
        .collect()
}

pub(crate) fn is_a_sample(shown_folder: &str) -> bool {
    shown_folder.split('/').any(|part| SAMPLE_FOLDERS.contains(&part))
}

fn may_be_applied(tree: &SourceTree, folder: &str) -> bool {
    let shown = tree.shown_folder(folder);
    let is_in_a_library = shown.split('/').any(|part| LIBRARY_FOLDERS.contains(&part));
    !is_a_sample(&shown) && (tree.is_unit(folder) || !is_in_a_library)
}

/// Whether a `terragrunt.hcl` is one that the units below it include, or one that a stack makes units from.
fn is_only_a_part(sources: &Sources, folders: &[&str]) -> bool {
    let Some(text) = paths::read(&sources.files, UNIT_FILE) else {
        return false;
    };
    let own = &sources.files.given_as;
    let has_units_below = folders.iter().any(|other| other != own && paths::is_within(other, own));
    let has_values = paths::read(&sources.files, "terragrunt.values.hcl").is_some();
    (has_units_below && sources.root.basis != Basis::Sources)
        || (paths::text_of(&text).contains("values.") && !has_values)
}

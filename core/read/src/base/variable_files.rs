//! Finds the variable files that a pull request changes, wherever they lie and whatever they are called.

use tfcause_file_kinds::is_variable_file;
use tfcause_language::{paths, revise_all, run};
use tfcause_model::config::{Replacements, Sources};
use tfcause_model::order::distinct;
use tfcause_model::plan::Plan;

use super::BaseRevision;

/// The most changed files that are tried as variable files.
const MAX_TRIED: usize = 50;
/// The other endings that people give to the files that they pass with `-var-file`.
const OTHER_ENDINGS: [&str; 3] = [".json", ".vars", ".hcl"];

/// Returns the sources with the run worked out again, now that each changed file may be one that it used. The files
/// beside a changed one are its rivals, as `prod.tfvars` is of `dev.tfvars`.
pub(super) fn with_changed(plan: &Plan<'_>, sources: &Sources, changed: &[String]) -> Sources {
    let (mut tried, mut others): (Vec<_>, Vec<_>) = changed.iter().partition(|name| is_variable_file(name));
    others.retain(|name| OTHER_ENDINGS.iter().any(|ending| name.ends_with(ending)) && !paths::is_configuration(name));
    tried.extend(others);
    // The automatic files of another root module are that module's own.
    tried.retain(|name| {
        let (folder, file) = (paths::folder(name), paths::file_name(name));
        let is_automatic = file.starts_with("terraform.tfvars") || file.contains(".auto.tfvars");
        !is_automatic || tfcause_language::module_files(&sources.files, folder, sources.tool).is_empty()
    });
    if tried.is_empty() {
        return sources.clone();
    }
    let mut names = sources.files.optional_variable_files.to_vec();
    for name in tried.into_iter().take(MAX_TRIED) {
        names.push(name.clone());
        if sets_variables(sources, name) {
            // The way to a rival may lead out of the root module's folder and back into it.
            let root = &sources.files.root;
            names.extend(
                rivals(sources, name)
                    .iter()
                    .map(|it| paths::relative(&paths::join(root, it), root)),
            );
        }
    }
    let mut sources = sources.clone();
    sources.files.optional_variable_files = distinct(names)
        .into_iter()
        .filter(|name| sets_variables(&sources, name))
        .collect();
    if sources.files.optional_variable_files.is_empty() && sources.variable_files.is_empty() {
        return sources;
    }
    run::infer(plan, &revise_all(&sources, Replacements::new()), changed)
}

/// A file with another ending must set variables of the root module, and nothing else.
fn sets_variables(sources: &Sources, name: &str) -> bool {
    let is_declared =
        |names: Vec<String>| !names.is_empty() && names.iter().all(|name| sources.root.variables.contains_key(name));
    is_variable_file(name) || tfcause_language::variables_set_by(&sources.files, name).is_some_and(is_declared)
}

/// The files with the same ending in the same folder, and those with the same name in the folders beside it.
fn rivals(sources: &Sources, name: &str) -> Vec<String> {
    let (folder, file) = (paths::folder(name), paths::file_name(name));
    let ending = file.rsplit('.').next().unwrap_or_default();
    let beside = paths::entries(&sources.files, folder)
        .into_iter()
        .filter(|entry| entry.name.ends_with(ending));
    let mut rivals: Vec<_> = beside
        .take(MAX_TRIED)
        .map(|entry| paths::join(folder, &entry.name))
        .collect();
    if !folder.is_empty() {
        let parent = paths::join(folder, "..");
        let folders = paths::entries(&sources.files, &parent)
            .into_iter()
            .filter(|entry| entry.is_folder);
        rivals.extend(
            folders
                .take(MAX_TRIED)
                .map(|entry| paths::join(&paths::join(&parent, &entry.name), file)),
        );
    }
    rivals.retain(|name| paths::read(&sources.files, name).is_some());
    rivals
}

/// Returns a variable file whose edit the plan does not have: the plan holds the very value that the base's file gives.
pub(super) fn newer_than_plan(plan: &Plan<'_>, sources: &Sources, base: &BaseRevision) -> Option<String> {
    let edited = sources
        .variable_files
        .iter()
        .filter(|file| base.changed.contains(&file.name));
    let edited: Vec<_> = edited
        .filter(|file| file.values.keys().any(|name| sources.run.is_set_outside(name)))
        .collect();
    if edited.is_empty() {
        return None;
    }
    let earlier = edited
        .iter()
        .filter_map(|file| Some((file.name.clone(), Some(paths::read(&base.files, &file.name)?))));
    let before = run::infer(plan, &revise_all(sources, earlier.collect()), &[]);
    let gave_the_value = |file: &str, variable: &String| {
        let is_used = |name: &str| before.run.used_file(name).is_none_or(|used| used.is_certain);
        sources.run.is_set_outside(variable)
            && before
                .setting(variable)
                .is_some_and(|(old, _)| old.name == file && is_used(file))
    };
    let stale = edited
        .iter()
        .find(|file| file.values.keys().any(|variable| gave_the_value(&file.name, variable)));
    stale.map(|file| file.name.clone())
}

//! Lists the changed files whose effect on a plan cannot be worked out, with the values that each may reach.

use rustc_hash::FxHashMap;
use tfcause_file_kinds::{CACHE, is_policy, is_prose, is_variable_file};
use tfcause_language::edits::differences::Differences;
use tfcause_language::edits::lock_file::LOCK_FILE;
use tfcause_language::paths;
use tfcause_model::base::{Reach, UnevaluatedFile};
use tfcause_model::config::Sources;
use tfcause_model::plan::Plan;

use super::BaseRevision;

pub(super) fn list(
    plan: &Plan<'_>,
    sources: &Sources,
    base: &BaseRevision,
    differences: &Differences,
) -> Vec<UnevaluatedFile> {
    let mut files = Vec::new();
    for name in &differences.not_comparable {
        let is_changed = base.changed.iter().any(|changed| paths::is_within(name, changed));
        let reach = if paths::is_configuration(name) || (sources.unit.is_some() && is_changed) {
            Reach::Everything
        } else if is_variable_file(name) {
            Reach::Variables
        } else {
            Reach::OnlyIfNamed
        };
        if name != LOCK_FILE || is_changed {
            files.push(UnevaluatedFile {
                name: name.clone(),
                reach,
                is_listed: is_changed || reach == Reach::Everything,
            });
        }
    }
    let mut is_elsewhere = FxHashMap::default();
    // Terragrunt makes the configuration from files that lie anywhere above its cache.
    let is_generated = sources.files.root.contains(CACHE);
    for name in base
        .changed
        .iter()
        .filter(|name| !differences.read.contains(*name) && !is_policy(name))
    {
        let is_hidden = name.split('/').any(|part| part.starts_with('.') && part != "..");
        let reach = if is_prose(name) {
            Reach::OnlyIfNamed
        } else if is_generated {
            Reach::Everything
        } else if let Some(reach) = reach_of_variable_file(plan, sources, name) {
            reach
        } else if paths::is_configuration(name)
            || (sources.unit.is_some() && name.ends_with(".hcl"))
            || is_link_target(name, sources, differences)
            || *is_elsewhere
                .entry(paths::folder(name))
                .or_insert_with(|| belongs_elsewhere(name, sources))
        {
            Reach::OnlyIfNamed
        } else {
            Reach::Outside
        };
        let is_shown_by_line = base.unreachable.iter().any(|edit| edit.file == *name);
        let is_listed = reach != Reach::OnlyIfNamed && !is_hidden && !is_shown_by_line;
        files.push(UnevaluatedFile {
            name: name.clone(),
            reach,
            is_listed,
        });
    }
    files
}

/// Returns `None` unless this is a variable file. The run did not use it, or else it would have been read.
fn reach_of_variable_file(plan: &Plan<'_>, sources: &Sources, name: &str) -> Option<Reach> {
    let is_ruled_out = !plan.variables.is_empty() && sources.variable_files.iter().any(|file| file.name == name);
    if is_ruled_out {
        Some(Reach::OnlyIfNamed)
    } else {
        (is_variable_file(name) && !belongs_elsewhere(name, sources)).then_some(Reach::Variables)
    }
}

/// Whether the file was evaluated under another name, as the target of a link is.
fn is_link_target(name: &str, sources: &Sources, differences: &Differences) -> bool {
    let mut namesakes = differences
        .files
        .keys()
        .filter(|other| paths::file_name(other) == paths::file_name(name));
    namesakes.any(|other| paths::read(&sources.files, other) == paths::read(&sources.files, name))
}

/// Whether the nearest module folder above a file is that of a module that this root module does not call.
fn belongs_elsewhere(name: &str, sources: &Sources) -> bool {
    let mut folder = paths::folder(name);
    while !folder.is_empty() && !folder.ends_with("..") {
        if !tfcause_language::module_files(&sources.files, folder, sources.tool).is_empty() {
            return !sources.root.with_called().iter().any(|module| module.folder == folder);
        }
        folder = paths::folder(folder);
    }
    false
}

//! Whether source files go with the text of a plan. That has no configuration, only the changes that one led to.

use tfcause_model::action::{Action, Reason};
use tfcause_model::config::{Basis, Files, Mismatch, Module, SourceFault, Sources};
use tfcause_model::plan::{Entry, Plan};

use super::{outcomes, possible_tools};

pub(super) fn matching(files: &Files, plan: &Plan<'_>) -> Result<Sources, SourceFault> {
    let sources = tfcause_language::load(files.clone(), possible_tools(files, plan)[0], None);
    match first_difference(&sources.root, plan).or_else(|| outcomes::first_difference(&sources, plan)) {
        Some(fault) => Err(fault),
        None => Ok(sources),
    }
}

/// A quick test that reads one folder, and none of the modules that it calls.
pub(super) fn may_be_root_of(files: &Files, plan: &Plan<'_>) -> bool {
    let root = tfcause_language::load_root(files, possible_tools(files, plan)[0]);
    root.is_some_and(|root| first_difference(&root, plan).is_none())
}

fn first_difference(root: &Module, plan: &Plan<'_>) -> Option<SourceFault> {
    plan.changes.iter().find_map(|entry| difference_at(root, entry))
}

/// A module that is not at hand has nothing to disagree with.
fn difference_at(root: &Module, entry: &Entry<'_>) -> Option<SourceFault> {
    // An import's configuration may be yet to be generated.
    let has_a_block = (entry.action().writes() || entry.action() == Action::Read) && !entry.is_imported();
    let (mut module, mut calls) = (root, Vec::new());
    let fault = |calls: &[&str], difference| SourceFault::Mismatch {
        module: calls.join("."),
        difference,
    };
    for call in entry.parts().calls() {
        let Some(called) = module.calls.get(call.name) else {
            let is_missing = has_a_block && module.basis == Basis::Sources;
            return is_missing.then(|| fault(&calls, Mismatch::NotInSources(format!("module.{}", call.name))));
        };
        module = &called.module;
        calls.push(call.name);
    }
    let block = entry.parts().resource;
    match module.resources.contains_key(block) {
        _ if module.basis != Basis::Sources => None,
        false if has_a_block => Some(fault(&calls, Mismatch::NotInSources(block.into()))),
        true if entry.reason == Reason::NoResourceConfig => Some(fault(&calls, Mismatch::NotInPlan(block.into()))),
        _ => None,
    }
}

//! Takes the base from a folder of earlier sources.

use rustc_hash::FxHashMap;
use tfcause_file_kinds::worth_entering;
use tfcause_language::paths;
use tfcause_model::address::Address;
use tfcause_model::config::{Basis, SourceFiles, Sources};
use tfcause_model::inputs::RootModule;
use tfcause_model::order::distinct;
use tfcause_model::revision::Lookup;

use super::BaseRevision;
use crate::sources::SourceTree;
use crate::{Fault, names};

pub(super) struct FolderBase<'t> {
    earlier: &'t SourceTree,
    current: &'t SourceTree,
    /// The files that differ between two folders, relative to them. Many root modules share one pair.
    changed: FxHashMap<(String, String), Vec<String>>,
}

impl<'t> FolderBase<'t> {
    pub fn new(earlier: &'t SourceTree, current: &'t SourceTree) -> Self {
        Self {
            earlier,
            current,
            changed: FxHashMap::default(),
        }
    }

    pub fn seen_from(&mut self, sources: &Sources) -> Result<BaseRevision, Fault> {
        let own_root = &sources.files.given_as;
        let top = self.current.top().unwrap_or(own_root);
        let root = earlier_root(self.earlier, own_root, top).ok_or(Fault::BaseLacksRootModule)?;
        let files = self.earlier.seen_from(&root);

        // Both trees are compared from the highest folder that both have.
        let depth_below = |folder: &str, top: &str| paths::relative(folder, top).split_terminator('/').count();
        let depth = depth_below(own_root, top).min(depth_below(&root, self.earlier.top().unwrap_or(&root)));
        let up = paths::join("", &"../".repeat(depth));
        let own_top = paths::join(own_root, &up);
        let pair = (paths::join(&root, &up), own_top.clone());
        let changed = self
            .changed
            .entry(pair)
            .or_insert_with(|| changed_below(&files, &sources.files, &up));
        let changed = changed
            .iter()
            .map(|path| paths::relative(&paths::join(&own_top, path), own_root));
        Ok(BaseRevision {
            changed: changed.collect(),
            files,
            unreachable: Vec::new(),
        })
    }
}

/// Whether a base declares at least half of the blocks that the plan's objects came from. Otherwise it is the folder of
/// some other root module, and every line would seem edited.
pub(super) fn fits_the_state(root_module: &RootModule<'_>, base: &BaseRevision) -> bool {
    let sources = root_module.sources.as_ref().filter(|sources| sources.unit.is_none());
    let Some(root) = sources.and_then(|sources| tfcause_language::load_root(&base.files, sources.tool)) else {
        return true;
    };
    let changes = root_module.plan.iter().flat_map(|plan| &plan.changes);
    let existing = changes.filter(|it| it.is_in_state());
    let blocks = distinct(existing.map(|it| {
        let address = Address::split(it.previous_address.as_deref().unwrap_or(it.address()));
        match address.calls().next() {
            Some(call) => (call.name, root.calls.contains_key(call.name)),
            None => (address.resource, root.resources.contains_key(address.resource)),
        }
    }));
    2 * blocks.iter().filter(|(_, is_declared)| *is_declared).count() >= blocks.len()
        || root.basis != Basis::Sources
        || !root.moves.is_empty()
}

/// A saved plan holds no variable or data files, so beside one, any that the base has may have changed.
fn changed_below(base: &SourceFiles, head: &SourceFiles, folder: &str) -> Vec<String> {
    let enters = |path: &str| worth_entering(path) && !path.ends_with(".terraform");
    let listed = [base, head].map(|files| paths::below(files, folder, &enters).unwrap_or_default());
    let mut changed = distinct(listed.concat());
    changed.retain(|path| {
        let name = paths::join(folder, path);
        if is_written_by_a_run(&name) {
            return false;
        }
        match (paths::find(base, &name), paths::find(head, &name)) {
            (Lookup::Unknown, _) => false,
            (old, new) => old != new,
        }
    });
    changed
}

/// Whether a file is named like a plan, a state or a log, which lie beside the sources on one side only.
pub(super) fn is_written_by_a_run(path: &str) -> bool {
    let name = paths::file_name(path);
    let words = ["plan", "tfstate", "state.json", "review"];
    !tfcause_file_kinds::is_source(name) && (words.iter().any(|word| name.contains(word)) || name.ends_with(".log"))
}

/// Finds the root module among the earlier sources: the folder whose path ends like `root`, or else the folder with the
/// same path relative to `top`.
fn earlier_root(earlier: &SourceTree, root: &str, top: &str) -> Option<String> {
    let folders = earlier.module_folders();
    let below = paths::relative(root, top);
    let depth = below.split('/').filter(|part| !part.is_empty()).count();
    let shared = |folder: &&str| names::shared_ending(folder, root);
    let longest = folders.iter().map(shared).max()?;
    if let [only] = folders
        .iter()
        .filter(|folder| shared(folder) == longest)
        .collect::<Vec<_>>()[..]
        && longest >= depth.max(1)
    {
        return Some((*only).into());
    }
    // Below the top, a folder that the base lacks is a new root module.
    let place = paths::join(earlier.top()?, &below);
    (depth > 0 || folders.contains(&place.as_str())).then_some(place)
}

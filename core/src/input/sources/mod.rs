//! Configuration files: finding each module's folder, and choosing the root module that matches a plan.

mod agreement;
mod hcl;
mod hcl_json;
mod nesting;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names;
use super::saved_plan::SavedPlan;
use crate::json::Raw;
use crate::limits;
use crate::model::Workspace;
use crate::model::config::Module;
use crate::order::Order;

/// Source text by path.
pub(super) type Tree<'a> = BTreeMap<String, &'a str>;

const MANIFEST: &str = ".terraform/modules/modules.json";

pub(super) fn is_source(path: &str) -> bool {
    let path = path
        .strip_suffix(MANIFEST)
        .map_or(path.trim_end_matches(".json"), |_| ".tf");
    path.ends_with(".tf") || path.ends_with(".tofu")
}

pub(super) fn attach_saved<'a>(workspace: &mut Workspace<'a>, saved: SavedPlan<'a>, name: &str) {
    workspace.saved_state = Some(saved.state);
    let Some(planned) = workspace.plan.as_ref().and_then(|plan| plan.config.as_ref()) else {
        return;
    };
    let mut tree = Tree::new();
    tree.extend(saved.sources.iter().map(|(path, text)| (path.clone(), text.as_str())));
    let layout = Layout::Archive(manifest(tree.get("modules.json")));
    match Folders::new(&tree).assemble(&layout, planned, "m-", "") {
        Ok(module) => workspace.sources = Some(module),
        Err(why) => workspace.source_warning = Some(format!("The sources in {name} are not used: {why}.")),
    }
}

/// Each module's folder by its dotted key.
fn manifest(text: Option<&&str>) -> FxHashMap<String, String> {
    let whole = text.and_then(|text| Raw::validate(text)).unwrap_or_default();
    let modules = whole.elements().chain(whole.get("Modules").elements());
    modules
        .filter_map(|each| {
            Some((
                each.get("Key").scalar()?.into(),
                each.get("Dir").scalar()?.replace('\\', "/"),
            ))
        })
        .collect()
}

enum Layout {
    /// A checkout: the root module's folder, and the modules that `init` installed.
    Checkout(String, FxHashMap<String, String>),
    /// A saved plan, which keeps module `a.b` in `m-a.b` and records where it came from.
    Archive(FxHashMap<String, String>),
}

pub(super) struct Folders<'t> {
    tree: &'t Tree<'t>,
    parsed: FxHashMap<(String, String), Result<Module, String>>,
}

impl<'t> Folders<'t> {
    pub fn new(tree: &'t Tree<'t>) -> Self {
        Self {
            tree,
            parsed: FxHashMap::default(),
        }
    }

    /// Gives a plan the nearest root module that agrees with it. A lone plan may take one from anywhere.
    pub fn attach(&mut self, workspace: &mut Workspace<'_>, plan_folder: &str, alone: bool) {
        let below =
            |folder: &str| plan_folder.is_empty() || format!("{folder}/").starts_with(&format!("{plan_folder}/"));
        let folders = self.tree.keys().map(|path| names::folder(path));
        let mut roots: Vec<_> = folders
            .filter(|folder| (alone || below(folder)) && !folder.contains(".terraform/"))
            .collect();
        roots.order_by_key(|folder| (!below(folder), folder.split('/').count(), *folder));
        roots.dedup();
        if workspace.sources.is_some() || roots.is_empty() {
            return;
        }
        let Some(planned) = workspace.plan.as_ref().and_then(|plan| plan.config.as_ref()) else {
            workspace.source_warning = Some("The sources are not used: the plan has no configuration to match.".into());
            return;
        };
        let mut warning = None;
        for root in roots {
            let layout = Layout::Checkout(root.into(), manifest(self.tree.get(&names::resolve(root, MANIFEST))));
            match self.assemble(&layout, planned, root, "") {
                Ok(module) => return workspace.sources = Some(module),
                Err(why) => drop(warning.get_or_insert(format!("The sources are not used: {why}."))),
            }
        }
        workspace.source_warning = warning;
    }

    /// Reads a module and those it calls. The plan's own module tree leads, so a module that calls itself ends.
    fn assemble(&mut self, layout: &Layout, planned: &Module, folder: &str, key: &str) -> Result<Module, String> {
        let shown = match layout {
            Layout::Checkout(root, _) => folder.strip_prefix(root).unwrap_or(folder).trim_start_matches('/'),
            Layout::Archive(folders) => folders.get(key).map_or("", String::as_str),
        };
        let tree = self.tree;
        let parsed = self
            .parsed
            .entry((folder.into(), shown.into()))
            .or_insert_with(|| parse_folder(tree, folder, shown));
        let mut module = parsed.clone()?;
        if let Some(difference) = agreement::first_difference(&module, planned) {
            let place = if key.is_empty() {
                "the root module".into()
            } else {
                format!("module {key}")
            };
            return Err(format!("they do not match the plan ({difference}, in {place})"));
        }
        for (name, call) in &mut module.calls {
            let Some(planned) = planned.calls.get(name).map(|call| &call.module) else {
                continue;
            };
            let key = crate::address::join(key, name);
            let folder = match layout {
                Layout::Archive(_) => Some(format!("m-{key}")),
                _ if call.source.starts_with('.') => Some(names::resolve(folder, &call.source)),
                Layout::Checkout(root, installed) => installed.get(&key).map(|dir| names::resolve(root, dir)),
            };
            // A module that is not at hand keeps what the plan says of it.
            call.module = match folder.filter(|folder| files_in(tree, folder).next().is_some()) {
                Some(folder) => Rc::new(self.assemble(layout, planned, &folder, &key)?),
                None => planned.clone(),
            };
        }
        Ok(module)
    }
}

fn files_in<'t>(tree: &'t Tree<'t>, folder: &str) -> impl Iterator<Item = (&'t String, &'t &'t str)> {
    let below = tree
        .range(folder.to_owned()..)
        .take_while(move |(path, _)| path.starts_with(folder));
    below.filter(move |(path, _)| names::folder(path) == folder && names::file(path) != "modules.json")
}

fn parse_folder(tree: &Tree<'_>, folder: &str, shown: &str) -> Result<Module, String> {
    // OpenTofu reads x.tofu in place of x.tf.
    let shadowed = |path: &str| {
        let twin = path.strip_suffix(".tf").map(|stem| format!("{stem}.tofu"));
        twin.or(path.strip_suffix(".tf.json").map(|stem| format!("{stem}.tofu.json")))
            .is_some_and(|twin| tree.contains_key(&twin))
    };
    let mut files: Vec<_> = files_in(tree, folder).filter(|(path, _)| !shadowed(path)).collect();
    files.order_by_key(|(path, _)| names::stem(path).ends_with("override"));
    let mut module = Module::default();
    for (path, text) in files {
        let file = names::resolve(shown, names::file(path));
        if text.len() > limits::SOURCE_BYTES {
            return Err(format!("{file} is larger than {} MB", limits::SOURCE_BYTES / 1_000_000));
        }
        let read = if path.ends_with(".json") {
            hcl_json::read
        } else {
            hcl::read
        };
        read(&mut module, &file, text).map_err(|why| format!("{file} {why}"))?;
    }
    Ok(module)
}

//! Configuration files: finding each module's folder, and choosing the root module that matches a plan.

mod agreement;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tfcause_model::address;
use tfcause_model::config::{Module, SourceFault};
use tfcause_model::estate::{UnusedSources, Workspace};
use tfcause_model::order::Order;
use tfcause_model::stored::Stored;

use crate::names;
use crate::saved_plan::SavedPlan;

/// Source text by path.
pub(crate) type Tree<'a> = BTreeMap<String, &'a str>;

const MANIFEST: &str = ".terraform/modules/modules.json";

pub(crate) fn is_source(path: &str) -> bool {
    let without_json = path.trim_end_matches(".json");
    path.ends_with(MANIFEST) || without_json.ends_with(".tf") || without_json.ends_with(".tofu")
}

pub(crate) fn attach_saved<'a>(workspace: &mut Workspace<'a>, saved: SavedPlan<'a>, name: &str) {
    workspace.saved_state = Some(saved.state);
    let Some(planned) = workspace.plan.as_ref().and_then(|plan| plan.config.as_ref()) else {
        return;
    };
    let mut tree = Tree::new();
    tree.extend(saved.sources.iter().map(|(path, text)| (path.clone(), text.as_str())));
    let layout = Layout::Archive {
        origins: manifest(&tree, "modules.json"),
    };
    match Folders::new(&tree).assemble(&layout, planned, "m-", "") {
        Ok(module) => workspace.sources = Some(module),
        Err(fault) => {
            let archive = Some(name.into());
            workspace.unused_sources = Some(UnusedSources { archive, fault });
        }
    }
}

/// Each module's folder by its dotted key.
type Manifest = FxHashMap<String, String>;

fn manifest(tree: &Tree<'_>, path: &str) -> Manifest {
    let whole = tree
        .get(path)
        .and_then(|text| Stored::from_json(text))
        .unwrap_or_default();
    let record = |each: Stored<'_>| {
        Some((
            each.get("Key").scalar()?.into(),
            each.get("Dir").scalar()?.replace('\\', "/"),
        ))
    };
    whole
        .elements()
        .chain(whole.get("Modules").elements())
        .filter_map(record)
        .collect()
}

enum Layout<'r> {
    /// A checkout, with the modules that `init` installed.
    Checkout { root: &'r str, installed: Manifest },
    /// A saved plan, which keeps module `a.b` in `m-a.b` and records where it came from.
    Archive { origins: Manifest },
}

impl Layout<'_> {
    /// A module's folder as a reader knows it: relative to the root module.
    fn shown_folder<'s>(&'s self, folder: &'s str, key: &str) -> &'s str {
        match self {
            Layout::Checkout { root, .. } => folder.strip_prefix(root).unwrap_or(folder).trim_start_matches('/'),
            Layout::Archive { origins } => origins.get(key).map_or("", String::as_str),
        }
    }

    fn called_folder(&self, caller_folder: &str, source: &str, key: &str) -> Option<String> {
        match self {
            Layout::Archive { .. } => Some(format!("m-{key}")),
            _ if source.starts_with('.') => Some(names::resolve(caller_folder, source)),
            Layout::Checkout { root, installed } => Some(names::resolve(root, installed.get(key)?)),
        }
    }
}

pub(crate) struct Folders<'t> {
    tree: &'t Tree<'t>,
    /// By folder, and by the name it is shown under.
    parsed: FxHashMap<(String, String), Result<Module, SourceFault>>,
}

impl<'t> Folders<'t> {
    pub fn new(tree: &'t Tree<'t>) -> Self {
        let parsed = FxHashMap::default();
        Self { tree, parsed }
    }

    /// Gives a plan the nearest root module that agrees with it. A lone plan may take one from anywhere.
    pub fn attach(&mut self, workspace: &mut Workspace<'_>, plan_folder: &str, is_alone: bool) {
        let roots = self.possible_roots(plan_folder, is_alone);
        if workspace.sources.is_some() || roots.is_empty() {
            return;
        }
        let planned = workspace.plan.as_ref().and_then(|plan| plan.config.as_ref());
        match self.first_that_agrees(&roots, planned) {
            Ok(module) => workspace.sources = Some(module),
            Err(fault) => workspace.unused_sources = Some(UnusedSources { archive: None, fault }),
        }
    }

    /// The nearest first.
    fn possible_roots(&self, plan_folder: &str, is_alone: bool) -> Vec<&'t str> {
        let is_below = |folder: &str| names::is_within(folder, plan_folder);
        let mut roots: Vec<_> = self.tree.keys().map(|path| names::folder(path)).collect();
        roots.retain(|folder| (is_alone || is_below(folder)) && !folder.contains(".terraform/"));
        roots.order_by_key(|folder| (!is_below(folder), folder.split('/').count(), *folder));
        roots.dedup();
        roots
    }

    /// If none agrees, the fault is that of the first.
    fn first_that_agrees(&mut self, roots: &[&str], planned: Option<&Module>) -> Result<Module, SourceFault> {
        let planned = planned.ok_or(SourceFault::NothingToMatch)?;
        let mut first_fault = None;
        for root in roots {
            let installed = manifest(self.tree, &names::resolve(root, MANIFEST));
            match self.assemble(&Layout::Checkout { root, installed }, planned, root, "") {
                Ok(module) => return Ok(module),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        Err(first_fault.unwrap_or(SourceFault::NothingToMatch))
    }

    /// Reads a module and those it calls. The plan's own module tree leads, so a module that calls itself ends.
    fn assemble(
        &mut self,
        layout: &Layout<'_>,
        planned: &Module,
        folder: &str,
        key: &str,
    ) -> Result<Module, SourceFault> {
        let (tree, shown) = (self.tree, layout.shown_folder(folder, key));
        let parsed = self.parsed.entry((folder.into(), shown.into()));
        let mut module = parsed.or_insert_with(|| parse_folder(tree, folder, shown)).clone()?;
        if let Some(difference) = agreement::first_difference(&module, planned) {
            let module = key.into();
            return Err(SourceFault::Mismatch { module, difference });
        }
        for (name, call) in &mut module.calls {
            let Some(planned) = planned.calls.get(name).map(|call| &call.module) else {
                continue;
            };
            let key = address::join(key, name);
            let called = layout.called_folder(folder, &call.source, &key);
            // A module that is not at hand keeps what the plan says of it.
            call.module = match called.filter(|called| files_in(tree, called).next().is_some()) {
                Some(called) => Rc::new(self.assemble(layout, planned, &called, &key)?),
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

/// OpenTofu reads x.tofu in place of x.tf.
fn is_shadowed(tree: &Tree<'_>, path: &str) -> bool {
    let has_twin = |(own, twin): (&str, &str)| {
        path.strip_suffix(own)
            .is_some_and(|stem| tree.contains_key(&[stem, twin].concat()))
    };
    [(".tf", ".tofu"), (".tf.json", ".tofu.json")].into_iter().any(has_twin)
}

fn parse_folder(tree: &Tree<'_>, folder: &str, shown: &str) -> Result<Module, SourceFault> {
    let mut files: Vec<_> = files_in(tree, folder)
        .filter(|(path, _)| !is_shadowed(tree, path))
        .collect();
    files.order_by_key(|(path, _)| names::stem(path).ends_with("override"));
    let mut module = Module::default();
    for (path, text) in files {
        let name = names::resolve(shown, names::file(path));
        if let Err(fault) = tfcause_language::declare(&mut module, &name, text) {
            return Err(SourceFault::File { name, fault });
        }
    }
    Ok(module)
}

//! Loads source files when there is no plan to match them with, as in a preview.

use std::rc::Rc;

use memchr::memmem;
use rustc_hash::FxHashSet;
use tfcause_file_kinds::{is_in_terraforms_folder, is_source};
use tfcause_language::edits::differences;
use tfcause_language::{NoWorld, World, paths};
use tfcause_model::config::{Module, Sources, Tool};
use tfcause_model::order::{Order, distinct};
use tfcause_model::state::State;

use super::SourceTree;
use crate::base::{self, Earlier};
use crate::{Fault, InputFile};

#[derive(Default)]
pub struct Checkout {
    tree: SourceTree,
}

pub enum RootFault {
    NoModule,
    /// Several folders could be the root module, and the state fits none better than the rest.
    Ambiguous,
    /// A variable file that does not parse.
    VariableFile(String),
}

impl Checkout {
    /// Takes the source and data files, and passes over the rest.
    pub fn of<'f>(files: impl IntoIterator<Item = &'f InputFile>) -> Self {
        let mut checkout = Self::default();
        for file in files {
            if is_source(&file.name) || paths::is_data(&file.name) {
                checkout.tree.add(file);
            }
        }
        checkout
    }

    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Loads the root module: the folder that holds all the others, or else the one that declares most of the state.
    pub fn root_for(&self, state: &State<'_>) -> Result<Sources, RootFault> {
        let folders = self.tree.module_folders();
        let outermost = folders
            .iter()
            .min_by_key(|folder| folder.len())
            .ok_or(RootFault::NoModule)?;
        if folders.iter().all(|folder| paths::is_within(folder, outermost)) {
            return Ok(self.load(outermost));
        }
        let blocks_in_state = distinct(state.managed().map(|object| match object.parts().calls().next() {
            Some(call) => (true, call.name),
            None => (false, object.parts().resource),
        }));
        let fit = |folder: &&str| {
            let root = tfcause_language::load_root(&self.tree.seen_from(folder), Tool::OpenTofu);
            root.map_or(0, |root| {
                blocks_in_state.iter().filter(|block| declares(&root, **block)).count()
            })
        };
        let mut ranked: Vec<_> = folders.iter().map(|folder| (fit(folder), *folder)).collect();
        ranked.order();
        match ranked[..] {
            [.., (second, _), (best, folder)] if best > second => Ok(self.load(folder)),
            _ => Err(RootFault::Ambiguous),
        }
    }

    /// Loads each folder that no other folder calls as a module. Returns none if no file mentions `sensitive` or
    /// `ephemeral`.
    pub fn roots_with_secrets(&self) -> Vec<Sources> {
        let folders = self
            .tree
            .module_folders()
            .into_iter()
            .map(|folder| self.tree.seen_from(folder));
        let mut texts = folders.flat_map(|files| {
            let names = tfcause_language::module_files(&files, "", Tool::OpenTofu);
            names.into_iter().filter_map(move |name| paths::read(&files, &name))
        });
        let has_installed_modules = self.tree.source_paths().any(is_in_terraforms_folder);
        let may_mark = |text: &[u8]| {
            ["sensitive", "ephemeral"]
                .iter()
                .any(|word| memmem::find(text, word.as_bytes()).is_some())
        };
        if !has_installed_modules && !texts.any(|text| may_mark(&text)) {
            return Vec::new();
        }
        let mut roots: Vec<_> = self
            .tree
            .module_folders()
            .into_iter()
            .map(|folder| self.load(folder))
            .collect();
        let mut called = FxHashSet::default();
        for root in &roots {
            let folders = root.root.with_called().into_iter().map(|module| &module.folder);
            called.extend(
                folders
                    .filter(|folder| !folder.is_empty())
                    .map(|folder| paths::join(&root.files.root, folder)),
            );
        }
        roots.retain(|root| !called.contains(&root.files.root));
        roots
    }

    /// The sources as they were in a commit, or before a diff.
    pub fn before(&self, file: &InputFile, sources: &Sources) -> Result<Sources, Fault> {
        let earlier = match &file.commit {
            Some(commit) => Earlier::Commit(commit.clone()),
            None => Earlier::Diff(base::diff::read(file.text()).ok_or(Fault::DamagedDiff)?.into()),
        };
        let mut sources = sources.clone();
        let folder = self.tree.repository_folder(&sources.files.given_as);
        let revision = earlier.seen_from(&mut sources, folder.as_deref())?;
        let world: Rc<dyn World> = NoWorld::shared();
        let differences = differences::between(&revision.files, &sources, &|| revision.changed.clone(), &world);
        Ok(differences.earlier)
    }

    /// The chosen variable files, by their names in the root module.
    pub fn variable_files(&self, sources: &Sources) -> Result<Vec<String>, RootFault> {
        let name_of = |path: &String| {
            let mut names = sources.variable_files.iter().map(|file| &file.name);
            let name = names.find(|name| paths::join(&sources.files.given_as, name) == *path);
            name.cloned().ok_or_else(|| RootFault::VariableFile(path.clone()))
        };
        self.tree.chosen_variable_files.iter().map(name_of).collect()
    }

    /// Loads a root module as OpenTofu would. Only OpenTofu's users have `.tofu` files, and without those the two tools
    /// read the same files.
    fn load(&self, root: &str) -> Sources {
        tfcause_language::load(self.tree.seen_from(root), Tool::OpenTofu, None)
    }
}

fn declares(module: &Module, (is_call, name): (bool, &str)) -> bool {
    if is_call {
        module.calls.contains_key(name)
    } else {
        module.resources.contains_key(name)
    }
}

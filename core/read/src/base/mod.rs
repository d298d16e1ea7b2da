//! Gives each plan the earlier version of its sources: from a commit, a folder or a diff.

mod deleted_roots;
pub(crate) mod diff;
mod from_diff;
mod from_folder;
mod moved_root;
mod unevaluated;
mod unit_inputs;
mod variable_files;

use std::rc::Rc;
use std::sync::Arc;

use tfcause_language::edits::{SourceEdits, differences, lock_file};
use tfcause_language::{Moment, NoWorld, PlanWorld, World, paths};
use tfcause_model::base::{Base, UnreachableEdit};
use tfcause_model::config::{Basis, SourceFiles, Sources};
use tfcause_model::history::History;
use tfcause_model::inputs::{RootModule, UnplannedRoot};
use tfcause_model::parallel;
use tfcause_model::sides::Sides;

use self::diff::UnifiedDiff;
use self::from_folder::FolderBase;
use crate::sources::SourceTree;
use crate::{Commit, Fault, FileId, Problem};

#[derive(Default)]
pub(crate) struct BaseInputs {
    /// The folder of earlier sources, with the id of its first file, which an error names if the folder cannot be used.
    pub folder: Option<(FileId, SourceTree)>,
    pub others: Vec<(FileId, Earlier)>,
}

/// A base that is given as one input.
pub(crate) enum Earlier {
    Commit(Commit),
    Diff(Arc<UnifiedDiff>),
}

/// A base as one root module sees it. Names are relative to the root module.
pub(crate) struct BaseRevision {
    pub files: SourceFiles,
    /// The files that are known to differ, whether or not the root module reads them.
    pub changed: Vec<String>,
    pub unreachable: Vec<UnreachableEdit>,
}

impl BaseInputs {
    fn history(&self) -> Option<Arc<dyn History>> {
        match self.others.first()? {
            (_, Earlier::Commit(commit)) => Some(commit.history.clone()),
            (_, Earlier::Diff(_)) => None,
        }
    }

    /// `current` holds the sources that came as files. `deleted` gets the root modules that only the base has.
    pub fn attach(
        &self,
        root_modules: &mut [RootModule<'_>],
        unplanned: &mut [UnplannedRoot],
        deleted: &mut Vec<String>,
        current: &SourceTree,
    ) -> Vec<Problem> {
        let folder = self.folder.iter().map(|(id, _)| *id);
        let given: Vec<_> = folder.chain(self.others.iter().map(|(id, _)| *id)).collect();
        let problem = |file, fault| vec![Problem { file, fault }];
        let first = match given[..] {
            [] => return Vec::new(),
            [only] => only,
            [_, second, ..] => return problem(second, Fault::SecondBase),
        };
        let mut folder = self
            .folder
            .as_ref()
            .map(|(_, earlier)| FolderBase::new(earlier, current));
        let mut seen_from = |sources: &mut Sources, repository_folder: Option<&str>| match &mut folder {
            Some(folder) => folder.seen_from(sources),
            None => self.others[0].1.seen_from(sources, repository_folder),
        };
        let with_base = unplanned.iter_mut().filter_map(|root| {
            let revision = seen_from(&mut root.sources, root.repository_folder.as_deref()).ok()?;
            Some((root, revision))
        });
        parallel::map_owned(with_base.collect(), |(root, revision)| {
            root.edited_files = edited_files(&root.sources, &revision);
        });
        let (mut faults, mut with_base) = (Vec::new(), Vec::new());
        for root_module in root_modules.iter_mut().filter(|root_module| root_module.plan.is_some()) {
            let usable = root_module
                .sources
                .as_mut()
                .filter(|sources| sources.root.basis == Basis::Sources);
            let revision = usable
                .ok_or(Fault::BaseWithoutSources)
                .and_then(|sources| seen_from(sources, root_module.repository_folder.as_deref()))
                .and_then(|revision| match &self.folder {
                    Some(_) if !from_folder::fits_the_state(root_module, &revision) => Err(Fault::BaseLacksRootModule),
                    _ => Ok(revision),
                });
            match revision {
                Ok(revision) => {
                    // Every root module sees the same changed files.
                    if with_base.is_empty() {
                        *deleted = deleted_roots::find(root_module, &revision, current);
                    }
                    with_base.push((root_module, revision));
                }
                Err(fault) => faults.push(fault),
            }
        }
        let history = self.history();
        parallel::map_owned(with_base, |(root_module, revision)| {
            let moved = history
                .as_ref()
                .and_then(|_| moved_root::follow(root_module, &revision));
            compare(root_module, moved.unwrap_or(revision), history.clone());
        });
        faults
            .into_iter()
            .next()
            .map_or(Vec::new(), |fault| problem(first, fault))
    }
}

impl Earlier {
    /// A diff may add to `sources` the lines that it shows of a variable file that they lack.
    pub fn seen_from(&self, sources: &mut Sources, repository_folder: Option<&str>) -> Result<BaseRevision, Fault> {
        let commit = match self {
            Earlier::Diff(diff) => return from_diff::revision(diff, sources, repository_folder),
            Earlier::Commit(commit) => commit,
        };
        let root = repository_folder.ok_or(Fault::BaseWithoutSources)?;
        let mut files = SourceFiles {
            revision: commit.snapshot.revision.clone(),
            root: root.into(),
            ..SourceFiles::default()
        };
        // A file that the user chose outside the repository is the same in both revisions.
        for name in sources.files.optional_variable_files.iter() {
            let path = paths::join(root, name);
            if path.starts_with("../") {
                files.replaced.insert(path, paths::read(&sources.files, name));
            }
        }
        Ok(BaseRevision {
            files,
            changed: commit
                .snapshot
                .changed
                .iter()
                .map(|path| paths::relative(path, root))
                .collect(),
            unreachable: Vec::new(),
        })
    }
}

/// Returns the files with an edit, among those that a root module reads or may be given with `-var-file`.
fn edited_files(sources: &Sources, revision: &BaseRevision) -> Vec<String> {
    let world: Rc<dyn World> = NoWorld::shared();
    let mut files = differences::between(&revision.files, sources, &|| revision.changed.clone(), &world).files;
    let optional = sources.variable_files.iter().map(|file| &file.name);
    for name in optional.filter(|name| revision.changed.contains(name)) {
        files.insert(name.clone(), paths::read(&revision.files, name));
    }
    SourceEdits::edited_files(files, sources)
}

fn compare(root_module: &mut RootModule<'_>, revision: BaseRevision, history: Option<Arc<dyn History>>) {
    let (Some(plan), Some(sources)) = (&root_module.plan, &root_module.sources) else {
        return;
    };
    let sources = variable_files::with_changed(plan, sources, &revision.changed);
    let world: Rc<dyn World> = PlanWorld::at(plan, Moment::AfterApplyKeepingDestroyed);
    let differences = differences::between(&revision.files, &sources, &|| revision.changed.clone(), &world);
    drop(world);
    let stale = variable_files::newer_than_plan(plan, &sources, &revision)
        .or_else(|| unit_inputs::newer_than_plan(plan, &sources, &differences.files));
    root_module.differs_from_plan = root_module.differs_from_plan.take().or(stale);
    root_module.base = Some(Base {
        unevaluated: unevaluated::list(plan, &sources, &revision, &differences),
        only_hashed: differences.only_hashed(),
        upgrades: lock_file::upgrades(Sides::new(&revision.files, &sources.files)),
        history,
        files: differences.files,
        earlier_packages: differences.earlier_packages,
        unreachable: revision.unreachable,
        revision: revision.files,
    });
    root_module.sources = Some(sources);
}

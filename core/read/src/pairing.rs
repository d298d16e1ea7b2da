//! Gives each plan the files that lie beside it.

use tfcause_model::estate::{Named, Workspace};
use tfcause_model::log::Log;
use tfcause_model::plan::Plan;
use tfcause_model::state::State;

use crate::saved_plan::SavedPlan;
use crate::sources::{self, Tree};
use crate::{Fault, File, FileId, Problem, names};

/// What was read on one side of a comparison, or in a plain review.
#[derive(Default)]
pub(crate) struct Unpaired<'a> {
    pub plans: Vec<UnpairedPlan<'a>>,
    pub companions: Vec<(FileId, &'a File, Companion<'a>)>,
    pub tree: Tree,
}

pub(crate) struct UnpairedPlan<'a> {
    pub file: &'a File,
    /// Its plan is named by its whole path until all are known.
    pub workspace: Workspace<'a>,
    pub found_states: Vec<Named<State<'a>>>,
}

pub(crate) enum Companion<'a> {
    State(State<'a>),
    Applied(State<'a>),
    Replan(Box<Plan<'a>>),
    Log(Log),
    Saved(SavedPlan<'a>),
}

fn named<T>(file: &File, document: T) -> Named<T> {
    Named {
        name: file.name.clone(),
        document,
    }
}

impl<'a> Unpaired<'a> {
    pub fn pair(mut self, problems: &mut Vec<Problem>) -> Vec<Workspace<'a>> {
        let mut loose = Workspace::default();
        for (id, file, companion) in std::mem::take(&mut self.companions) {
            let attached = match self.owner(file) {
                Some(at) => self.plans[at].attach(file, companion),
                None => attach_loose(&mut loose, file, companion),
            };
            if let Err(fault) = attached {
                problems.push(Problem { file: id, fault });
            }
        }
        self.shorten_names();

        let is_alone = self.plans.len() == 1;
        let folders = self.tree.module_folders();
        let mut workspaces = Vec::new();
        for plan in self.plans {
            let mut workspace = plan.workspace;
            if workspace.states.is_empty() {
                workspace.found_states = plan.found_states;
            }
            let folder = names::resolve("", names::folder(&plan.file.name));
            self.tree.attach(&mut workspace, &folders, &folder, is_alone);
            workspaces.push(workspace);
        }
        if !loose.states.is_empty() || !loose.logs.is_empty() {
            workspaces.push(loose);
        }
        workspaces
    }

    /// The plan a file goes with: the only plan, the only one in its folder, or the one there with the same stem.
    fn owner(&self, file: &File) -> Option<usize> {
        let is_beside = |plan: &str| names::folder(plan) == names::folder(&file.name);
        let is_namesake = |plan: &str| is_beside(plan) && names::stem(plan) == names::stem(&file.name);
        self.only_plan(|_| !file.in_folder)
            .or_else(|| self.only_plan(is_beside))
            .or_else(|| self.only_plan(is_namesake))
    }

    fn only_plan(&self, fits: impl Fn(&str) -> bool) -> Option<usize> {
        let mut fitting = (0..self.plans.len()).filter(|&at| fits(&self.plans[at].file.name));
        let first = fitting.next()?;
        fitting.next().is_none().then_some(first)
    }

    fn shorten_names(&mut self) {
        let plans = self.plans.iter_mut().filter_map(|plan| plan.workspace.plan.as_mut());
        let plans: Vec<_> = plans.collect();
        let paths: Vec<_> = plans.iter().map(|plan| plan.name.as_str()).collect();
        let short = names::distinct(&paths);
        for (plan, name) in plans.into_iter().zip(short) {
            plan.name = name;
        }
    }
}

impl<'a> UnpairedPlan<'a> {
    fn attach(&mut self, file: &File, companion: Companion<'a>) -> Result<(), Fault> {
        let workspace = &mut self.workspace;
        match companion {
            Companion::State(state) if file.in_folder => self.found_states.push(named(file, state)),
            Companion::Applied(state) if workspace.applied.is_none() => workspace.applied = Some(named(file, state)),
            Companion::Replan(plan) if workspace.replan.is_none() => workspace.replan = Some(named(file, *plan)),
            Companion::Saved(saved) => sources::attach_saved(workspace, saved, &file.name),
            other => return attach_loose(workspace, file, other),
        }
        Ok(())
    }
}

/// Attaches what needs no plan.
fn attach_loose<'a>(workspace: &mut Workspace<'a>, file: &File, companion: Companion<'a>) -> Result<(), Fault> {
    match companion {
        Companion::State(state) => workspace.states.push(named(file, state)),
        Companion::Log(log) => workspace.logs.push(named(file, log)),
        Companion::Applied(_) | Companion::Replan(_) => return Err(Fault::NoPlanOfItsOwn),
        Companion::Saved(_) => return Err(Fault::SavedPlanAlone),
    }
    Ok(())
}

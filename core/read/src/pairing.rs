//! Pairs each plan with its related files: states, logs, saved plans and sources.

use std::collections::BTreeMap;

use tfcause_language::paths;
use tfcause_model::inputs::{Named, RootModule};
use tfcause_model::log::Log;
use tfcause_model::order::Order;
use tfcause_model::parallel;
use tfcause_model::plan::Plan;
use tfcause_model::state::State;

use crate::duplicates::{self, TextPlans};
use crate::names::PlanPlace;
use crate::saved_plan::SavedPlan;
use crate::sources::{self, SourceTree};
use crate::{Caveat, Fault, FileId, InputFile, Problem, ReadFile, ReadResult, Role, intake, names};

/// What was read on one side of a comparison, or in a plain review.
#[derive(Default)]
pub(crate) struct Unpaired<'a> {
    pub plans: Vec<UnpairedPlan<'a>>,
    pub companions: Vec<(FileId, &'a InputFile, Companion<'a>)>,
    pub texts: Vec<TextPlans<'a>>,
    pub tree: SourceTree,
}

pub(crate) struct UnpairedPlan<'a> {
    pub id: FileId,
    pub file: &'a InputFile,
    /// The plan's name is its full path until `shorten_names` runs.
    pub root_module: RootModule<'a>,
    pub has_saved_plan: bool,
    /// The path and text of each source file, if the plan was read from a saved plan.
    pub saved_sources: Option<Vec<(String, String)>>,
}

pub(crate) enum Companion<'a> {
    State(State<'a>),
    Applied(State<'a>),
    Replan(Box<Plan<'a>>),
    /// A log, with its Terragrunt unit if the file contains the logs of several units.
    Log(Option<String>, Log),
    Saved(Box<SavedPlan<'a>>),
    /// An encrypted saved plan or state, with the fault to report if it belongs to no plan.
    Encrypted(Fault),
}

fn named<T>(file: &InputFile, document: T) -> Named<T> {
    Named {
        name: file.name.clone(),
        document,
    }
}

impl<'a> Unpaired<'a> {
    /// Adds to `plans` each saved plan that has no matching JSON, and then each text plan that duplicates no other
    /// plan.
    pub fn add_standalone_plans(&mut self, result: &mut ReadResult<'_>) {
        let mut standalone = Vec::<UnpairedPlan<'a>>::new();
        duplicates::drop_older_cached_plans(&mut self.plans, result);
        for (id, file, companion) in std::mem::take(&mut self.companions) {
            let is_saved = matches!(companion, Companion::Saved(_));
            match (is_saved.then(|| self.owner(file, &companion)).flatten(), companion) {
                (Some(at), Companion::Saved(saved)) => self.plans[at].attach_saved(file, *saved),
                (None, Companion::Saved(_)) if standalone.iter().any(|plan| is_cached_copy(file, plan.file)) => {}
                (None, Companion::Saved(saved)) => match UnpairedPlan::of_saved(id, file, *saved) {
                    Ok(plan) => standalone.push(plan),
                    Err(fault) => result.problems.push(Problem { file: id, fault }),
                },
                (_, other) => self.companions.push((id, file, other)),
            }
        }
        self.plans.extend(standalone);
        duplicates::drop_older_cached_plans(&mut self.plans, result);
        let fuller = self.plans.len();
        for mut text in std::mem::take(&mut self.texts) {
            text.drop_duplicates_of(&self.plans[..fuller]);
            text.record_role(result);
            self.plans.extend(text.plans);
        }
    }

    pub fn pair(mut self, result: &mut ReadResult<'_>) -> Vec<RootModule<'a>> {
        let mut without_plan = WithoutPlan::default();
        let mut companions = std::mem::take(&mut self.companions);
        // An encrypted file takes the place of a plan's saved plan only if no readable one does.
        companions.sort_by_key(|(.., companion)| matches!(companion, Companion::Encrypted(_)));
        for (id, file, companion) in companions {
            let record = encrypted_file_record(id, &companion);
            let attached = match self.owner(file, &companion) {
                Some(at) => self.plans[at].attach(file, companion),
                None => attach_without_plan(&mut without_plan, file, companion),
            };
            match attached {
                Ok(()) => result.files.extend(record),
                Err(fault) => result.problems.push(Problem { file: id, fault }),
            }
        }
        self.shorten_names();

        let is_alone = self.plans.len() == 1;
        let folders = self.tree.module_folders();
        let mut root_modules = parallel::map_owned(self.plans, |plan| {
            let mut root_module = plan.root_module;
            let folder = paths::join("", paths::folder(&plan.file.name));
            sources::attach(&self.tree, &mut root_module, &folders, &folder, is_alone);
            root_module
        });
        root_modules.extend(without_plan.into_values());
        root_modules
    }

    fn owner(&self, file: &InputFile, companion: &Companion<'_>) -> Option<usize> {
        match companion {
            Companion::Saved(saved) => self.of_the_same_run(file, saved).or_else(|| self.nearest_plan(file)),
            Companion::Encrypted(Fault::EncryptedPlan) => {
                self.nearest_plan(file).or_else(|| self.in_parallel_folder(file))
            }
            Companion::Log(Some(unit), _) => self.of_unit(unit),
            _ => self.nearest_plan(file),
        }
    }

    /// Finds the plan that a file belongs to by location. It tries the only plan (for a file that the user chose), the
    /// only plan in the file's folder, the plan there with the same stem, and the plan of the file's Terragrunt unit.
    fn nearest_plan(&self, file: &InputFile) -> Option<usize> {
        let is_beside = |plan: &str| paths::folder(plan) == paths::folder(&file.name);
        let has_same_stem = |plan: &str| is_beside(plan) && names::stem(plan) == names::stem(&file.name);
        self.only_plan(|_| !file.in_folder)
            .or_else(|| self.only_plan(is_beside))
            .or_else(|| self.only_plan(has_same_stem))
            .or_else(|| self.only_plan(|plan| names::home(plan) == names::home(&file.name)))
    }

    /// Finds the JSON plan from the same run as a saved plan. If a plan is nearby, only that plan can match. Otherwise
    /// content alone decides.
    fn of_the_same_run(&self, file: &InputFile, saved: &SavedPlan<'_>) -> Option<usize> {
        let fits = |at: &usize| self.plans[*at].is_shown_from(saved);
        let anywhere = || {
            (0..self.plans.len())
                .filter(|at| !self.plans[*at].has_saved_plan)
                .find(fits)
        };
        match self.nearest_plan(file).or_else(|| self.in_parallel_folder(file)) {
            Some(at) => Some(at).filter(fits),
            None if saved.run.is_distinctive() => anywhere(),
            None => None,
        }
    }

    /// Finds a plan in a parallel folder tree. Terragrunt's `--out-dir` and `--json-out-dir` each repeat the tree of
    /// units: `plans/prod/db` goes with `json/prod/db`.
    fn in_parallel_folder(&self, file: &InputFile) -> Option<usize> {
        let shared = |plan: &str| names::shared_ending(paths::folder(plan), paths::folder(&file.name));
        let longest = self.plans.iter().map(|plan| shared(&plan.file.name)).max()?;
        self.only_plan(|plan| longest > 0 && shared(plan) == longest)
    }

    fn of_unit(&self, unit: &str) -> Option<usize> {
        let ends_in_unit = |path: &str| names::shared_ending(path, unit) == unit.split('/').count();
        let fits = |plan: &UnpairedPlan<'_>| {
            ends_in_unit(&plan.root_module.origin) || ends_in_unit(names::home(&plan.file.name))
        };
        let mut fitting = (0..self.plans.len()).filter(|&at| fits(&self.plans[at]));
        let first = fitting.next()?;
        fitting.next().is_none().then_some(first)
    }

    fn only_plan(&self, fits: impl Fn(&str) -> bool) -> Option<usize> {
        let mut fitting = (0..self.plans.len()).filter(|&at| fits(&self.plans[at].file.name));
        let first = fitting.next()?;
        fitting.next().is_none().then_some(first)
    }

    fn shorten_names(&mut self) {
        let plans = self.plans.iter_mut().filter_map(|plan| plan.root_module.plan.as_mut());
        let plans: Vec<_> = plans.collect();
        let paths: Vec<_> = plans.iter().map(|plan| plan.name.as_str()).collect();
        let short = names::distinct(&paths);
        for (plan, name) in plans.into_iter().zip(short) {
            plan.name = name;
        }
    }
}

/// Names the plans by their root modules and workspaces, if there are several and all have found their folders.
pub(crate) fn name_by_place(root_modules: &mut [RootModule<'_>]) {
    fn place<'r>(root_module: &'r RootModule<'_>) -> Option<PlanPlace<'r>> {
        let files = &root_module.sources.as_ref()?.files;
        files.is_whole.then(|| PlanPlace {
            folder: &files.given_as,
            workspace: root_module.workspace(),
            file: &root_module.origin,
        })
    }
    let planned = root_modules.iter().filter(|root_module| root_module.plan.is_some());
    let places: Option<Vec<_>> = planned.map(place).collect();
    if let Some(mut places) = places.filter(|places| places.len() > 1) {
        // A plan that is kept alone above its sources, as `prod/tfplan` is above `prod/src`, goes by its own folder.
        let homes: Vec<_> = places.iter().map(|place| paths::folder(place.file)).collect();
        for (place, home) in places.iter_mut().zip(&homes) {
            let holds_one_plan = || homes.iter().filter(|other| paths::is_within(other, home)).count() == 1;
            if *home != place.folder && names::lies_under(place.folder, home) && holds_one_plan() {
                place.folder = home;
            }
        }
        let names = names::by_place(&places);
        for (plan, name) in root_modules.iter_mut().flat_map(|it| &mut it.plan).zip(names) {
            plan.name = name;
        }
    }
}

/// Whether `file` is a copy of `other` in the same unit. Terragrunt copies a unit's folder into its cache.
fn is_cached_copy(file: &InputFile, other: &InputFile) -> bool {
    file.in_folder && names::home(&file.name) == names::home(&other.name) && file.is_copy_of(other)
}

impl<'a> UnpairedPlan<'a> {
    fn of_saved(id: FileId, file: &'a InputFile, mut saved: SavedPlan<'a>) -> Result<Self, Fault> {
        let (plan, sources) = saved.take_plan(file)?;
        let mut standalone = intake::unpaired(id, file, None, plan);
        standalone.root_module.sources = Some(sources);
        standalone.root_module.saved_state = Some(saved.state);
        standalone.has_saved_plan = true;
        saved.sources.order();
        standalone.saved_sources = Some(saved.sources);
        Ok(standalone)
    }

    fn is_shown_from(&self, saved: &SavedPlan<'_>) -> bool {
        self.root_module
            .plan
            .as_ref()
            .is_some_and(|plan| saved.run.matches_plan(plan))
    }

    fn attach(&mut self, file: &InputFile, companion: Companion<'a>) -> Result<(), Fault> {
        let root_module = &mut self.root_module;
        match companion {
            Companion::State(state) if file.in_folder && file.role != Some(Role::State) => {
                root_module.found_states.push(named(file, state));
            }
            Companion::Applied(state) if root_module.applied.is_none() => {
                root_module.applied = Some(named(file, state))
            }
            Companion::Replan(plan) if root_module.replan.is_none() => root_module.replan = Some(named(file, *plan)),
            Companion::Encrypted(Fault::EncryptedState) => {}
            // A second encrypted plan is a different plan, which has not been reviewed, so it is reported below.
            Companion::Encrypted(_) if !self.has_saved_plan => self.has_saved_plan = true,
            other => return attach_to(root_module, file, other),
        }
        Ok(())
    }

    fn attach_saved(&mut self, file: &InputFile, mut saved: SavedPlan<'a>) {
        if !self.is_shown_from(&saved) {
            return self.root_module.other_runs.push(file.name.clone());
        }
        self.has_saved_plan = true;
        self.root_module.saved_plan_name = Some(file.name.clone());
        if let Some(plan) = &mut self.root_module.plan {
            plan.document.options = Some(std::mem::take(&mut saved.options));
        }
        sources::attach_saved(&mut self.root_module, saved, &file.name);
    }
}

/// Returns the record to add for an encrypted file once it is paired with a plan, or `None` for other files.
fn encrypted_file_record(file: FileId, companion: &Companion<'_>) -> Option<ReadFile> {
    let role = match companion {
        Companion::Encrypted(Fault::EncryptedState) => Role::State,
        Companion::Encrypted(_) => Role::SavedPlan,
        _ => return None,
    };
    Some(ReadFile {
        file,
        role,
        choices: &[],
        caveat: Some(Caveat::Encrypted),
    })
}

/// Files that belong to no plan, grouped by Terragrunt unit because different units can have the same addresses.
type WithoutPlan<'a> = BTreeMap<Option<String>, RootModule<'a>>;

fn attach_without_plan<'a>(
    without_plan: &mut WithoutPlan<'a>,
    file: &InputFile,
    companion: Companion<'a>,
) -> Result<(), Fault> {
    let unit = match &companion {
        Companion::Log(unit, _) => unit.clone(),
        Companion::State(_) => None,
        _ => return attach_to(&mut RootModule::default(), file, companion),
    };
    let root_module = without_plan.entry(unit.clone()).or_default();
    root_module.unit = unit;
    attach_to(root_module, file, companion)
}

/// Attaches a state or a log, which need no plan. Any other companion is an error.
fn attach_to<'a>(root_module: &mut RootModule<'a>, file: &InputFile, companion: Companion<'a>) -> Result<(), Fault> {
    match companion {
        Companion::State(state) => {
            root_module.has_given_roles |= file.role == Some(Role::State);
            root_module.states.push(named(file, state));
        }
        Companion::Log(None, document) => root_module.logs.push(named(file, document)),
        Companion::Log(Some(unit), document) => {
            let name = format!("{} [{unit}]", file.name);
            root_module.logs.push(Named { name, document });
        }
        Companion::Applied(_) | Companion::Replan(_) | Companion::Saved(_) => return Err(Fault::NoPlanOfItsOwn),
        Companion::Encrypted(fault) => return Err(fault),
    }
    Ok(())
}

//! Reads every input, and gives each plan the files that lie beside it.

use super::saved_plan::SavedPlan;
use super::sources::{self, Tree};
use super::{Content, Document, Input, Role, is_bystander, names, read};
use crate::model::state::State;
use crate::model::{Estate, Named, Workspace};
use crate::order::Order;
use crate::report::{File, Report};
use crate::{Error, ErrorKind, checks};

#[derive(Default)]
pub(crate) struct Inputs<'a> {
    pub estate: Estate<'a>,
    pub files: Vec<File>,
    pub problems: Vec<Error>,
    /// A report file, which stands in place of everything else.
    pub report: Option<Box<Report>>,
}

/// What was read on one side of a comparison, or in a plain review.
#[derive(Default)]
struct Unpaired<'a> {
    plans: Vec<(&'a Input, String, Workspace<'a>)>,
    companions: Vec<(&'a Input, Companion<'a>)>,
    tree: Tree<'a>,
}

enum Companion<'a> {
    State(State<'a>),
    Applied(State<'a>),
    Replan(Box<crate::model::plan::Plan<'a>>),
    Log(crate::model::log::Log),
    Saved(SavedPlan<'a>),
}

pub(crate) fn read_all(inputs: &[Input]) -> Inputs<'_> {
    let mut all = Inputs::default();
    let (mut current, mut baseline) = (Unpaired::default(), Unpaired::default());
    for input in inputs {
        let side = if input.role == Some(Role::Baseline) {
            &mut baseline
        } else {
            &mut current
        };
        match read(input).and_then(|content| all.take(input, content, side)) {
            Err(problem) if !is_bystander(input, &problem) => all.problems.push(problem),
            _ => {}
        }
    }
    if let Some(first) = current.tree.keys().next() {
        let note = Some(crate::text::count(current.tree.len(), "file"));
        let common = current.tree.keys().fold(names::folder(first), |mut common, path| {
            while !common.is_empty() && !path.starts_with(&format!("{common}/")) {
                common = names::folder(common);
            }
            common
        });
        all.files.push(File {
            name: format!("{}/", if common.is_empty() { "." } else { common }),
            role: Role::Sources,
            choices: Vec::new(),
            note,
        });
    }
    all.estate.workspaces = current.pair(&mut all.problems);
    all.estate.baseline = baseline.pair(&mut all.problems);
    if all.report.is_some() && !all.estate.workspaces.is_empty() {
        all.report = None;
        let reports = all.files.iter().filter(|file| file.role == Role::Report);
        all.problems.extend(reports.map(|file| report_not_alone(&file.name)));
    }
    all
}

fn report_not_alone(name: &str) -> Error {
    Error::new(
        ErrorKind::Usage,
        name,
        "a report is a finished review and cannot join other files",
        "Open it alone.",
    )
}

impl<'a> Inputs<'a> {
    fn take(&mut self, input: &'a Input, content: Content<'a>, side: &mut Unpaired<'a>) -> Result<(), Error> {
        let misfit = |wanted: &str| {
            let cause = format!("it was given as {wanted}, which it is not");
            Err(input.error(
                ErrorKind::Usage,
                &cause,
                "Check the file, or give it without that role.",
            ))
        };
        let choices = match &content {
            Content::Documents(found) => match found.documents.first() {
                Some((_, Document::Plan(_))) => vec![Role::Plan, Role::Replan, Role::Baseline],
                Some((_, Document::State(_))) => vec![Role::State, Role::Applied, Role::Baseline],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        let (role, note) = match (content, input.role) {
            (Content::Source(text), _) => {
                side.tree.insert(names::resolve("", &input.name), text);
                return Ok(());
            }
            (Content::Documents(found), wanted) => {
                self.problems.extend(found.problems);
                let (mut role, several) = (Role::Plan, found.documents.len() > 1);
                for (number, (unit, document)) in found.documents.into_iter().enumerate() {
                    let companion = match (document, wanted) {
                        (Document::Plan(plan), Some(Role::Replan)) => Companion::Replan(plan),
                        (Document::State(state), Some(Role::Applied)) => Companion::Applied(state),
                        (_, Some(Role::Replan)) => return misfit("the next plan"),
                        (_, Some(Role::Applied)) => return misfit("the state after apply"),
                        (Document::State(state), _) => {
                            role = Role::State;
                            Companion::State(state)
                        }
                        (Document::Schemas(schemas), _) => {
                            role = Role::Schemas;
                            self.estate.schemas.add(schemas);
                            continue;
                        }
                        (Document::Plan(plan), _) => {
                            let within = several.then(|| format!("/{}", unit.clone().unwrap_or(number.to_string())));
                            let origin = input.name.clone() + &within.unwrap_or_default();
                            let path = unit.filter(|_| several).unwrap_or(input.name.clone());
                            let plan = Some(Named {
                                name: String::new(),
                                document: *plan,
                            });
                            side.plans.push((
                                input,
                                path,
                                Workspace {
                                    plan,
                                    origin,
                                    ..Workspace::default()
                                },
                            ));
                            continue;
                        }
                    };
                    side.companions.push((input, companion));
                }
                let role = wanted
                    .filter(|wanted| !matches!(wanted, Role::Plan | Role::State))
                    .unwrap_or(role);
                (role, found.skipped_text.then_some("Text around the JSON was skipped."))
            }
            (_, Some(Role::Replan)) => return misfit("the JSON of the next plan"),
            (_, Some(Role::Applied)) => return misfit("the state after apply"),
            (Content::Log(log), _) => {
                let blank = log.is_blank().then_some(
                    "Nothing in this log was recognised. TF_LOG=WARN or a finer level records what tfcause checks.",
                );
                let note = blank.or(log
                    .overflowed
                    .then_some("Only its first 50,000 distinct messages were kept."));
                side.companions.push((input, Companion::Log(log)));
                (Role::Log, note)
            }
            (Content::SavedPlan(saved), _) => {
                side.companions.push((input, Companion::Saved(saved)));
                (Role::SavedPlan, None)
            }
            (Content::Report(_), role) if self.report.is_some() || role.is_some() => {
                return Err(report_not_alone(&input.name));
            }
            (Content::Report(report), _) => {
                self.report = Some(report);
                (Role::Report, None)
            }
        };
        self.files.push(File {
            name: input.name.clone(),
            role,
            choices,
            note: note.map(String::from),
        });
        Ok(())
    }
}

impl<'a> Unpaired<'a> {
    /// The plan a file goes with: the only plan, the only one in its folder, or the one there with the same stem.
    fn owner(&self, file: &Input) -> Option<usize> {
        let only = |test: &dyn Fn(&str) -> bool| {
            let mut matching = self
                .plans
                .iter()
                .enumerate()
                .filter(|(_, (input, ..))| test(&input.name));
            matching.next().filter(|_| matching.next().is_none()).map(|(at, _)| at)
        };
        let beside = |plan: &str| names::folder(plan) == names::folder(&file.name);
        only(&|_| !file.in_folder)
            .or_else(|| only(&beside))
            .or_else(|| only(&|plan| beside(plan) && names::stem(plan) == names::stem(&file.name)))
    }

    fn pair(mut self, problems: &mut Vec<Error>) -> Vec<Workspace<'a>> {
        let mut loose = Workspace::default();
        let mut found_states: Vec<Vec<_>> = self.plans.iter().map(|_| Vec::new()).collect();
        for (input, companion) in std::mem::take(&mut self.companions) {
            let owner = self.owner(input);
            let name = input.name.clone();
            match (companion, owner.map(|at| (at, &mut self.plans[at].2))) {
                (Companion::State(document), Some((at, _))) if input.in_folder => {
                    found_states[at].push(Named { name, document })
                }
                (Companion::State(document), owner) => owner
                    .map_or(&mut loose, |(_, it)| it)
                    .states
                    .push(Named { name, document }),
                (Companion::Log(document), owner) => owner
                    .map_or(&mut loose, |(_, it)| it)
                    .logs
                    .push(Named { name, document }),
                (Companion::Applied(document), Some((_, it))) if it.applied.is_none() => {
                    it.applied = Some(Named { name, document })
                }
                (Companion::Replan(plan), Some((_, it))) if it.replan.is_none() => {
                    it.replan = Some(Named { name, document: *plan })
                }
                (Companion::Applied(_) | Companion::Replan(_), _) => {
                    let cause = "it needs one plan of its own to be checked against";
                    problems.push(input.error(ErrorKind::Usage, cause, "Give it with the plan that was applied."));
                }
                (Companion::Saved(saved), Some((_, workspace))) => sources::attach_saved(workspace, saved, &name),
                (Companion::Saved(_), None) => {
                    let word = crate::text::shell_word(names::file(&name));
                    let next = format!("Run `terraform show -json {word} > plan.json`, and give both files.");
                    problems.push(input.error(
                        ErrorKind::SavedPlanAlone,
                        "this saved plan has no plan JSON beside it",
                        &next,
                    ));
                }
            }
        }
        let paths: Vec<_> = self.plans.iter().map(|(_, path, _)| path.clone()).collect();
        let alone = paths.len() == 1;
        let mut folders = sources::Folders::new(&self.tree);
        let mut workspaces = Vec::new();
        for (((input, _, mut workspace), name), mut states) in
            self.plans.into_iter().zip(names::distinct(&paths)).zip(found_states)
        {
            if let Some(plan) = &mut workspace.plan {
                plan.name = name;
                // A folder may also hold later states and copies. Only the closest is taken for the plan's own.
                if states.len() > 1 {
                    states.order_by_key(|state| (checks::distance(plan, state), state.lineage.is_none()));
                }
            }
            workspace
                .states
                .extend(states.into_iter().next().filter(|_| workspace.states.is_empty()));
            folders.attach(&mut workspace, &names::resolve("", names::folder(&input.name)), alone);
            workspaces.push(workspace);
        }
        if !loose.states.is_empty() || !loose.logs.is_empty() {
            workspaces.push(loose);
        }
        workspaces
    }
}

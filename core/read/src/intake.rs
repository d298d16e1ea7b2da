//! Sorts what each file holds by the part it plays, ready to be paired.

use tfcause_language::paths;
use tfcause_model::estate::{Named, Workspace};
use tfcause_model::plan::Plan;

use crate::detect::{self, Content};
use crate::json::{self, Document, Found};
use crate::pairing::{Companion, Unpaired, UnpairedPlan};
use crate::{Caveat, Fault, File, FileId, Problem, ReadFile, Reading, Role, SourceFolder, names};

const PLAN_ROLES: &[Role] = &[Role::Plan, Role::Replan, Role::Baseline];
const STATE_ROLES: &[Role] = &[Role::State, Role::Applied, Role::Baseline];

#[derive(Default)]
pub(crate) struct Intake<'a> {
    reading: Reading<'a>,
    current: Unpaired<'a>,
    baseline: Unpaired<'a>,
}

impl<'a> Intake<'a> {
    pub fn add(&mut self, id: FileId, file: &'a File) {
        let content = detect::content(file);
        match &content {
            Ok(Content::Source) => self.side(file).tree.add(file),
            _ if !paths::is_data(&file.name) => {}
            Ok(Content::Documents(_)) => self.side(file).tree.add_name(file),
            _ => self.side(file).tree.add(file),
        }
        let taken = content.and_then(|content| self.take(id, file, content));
        if let Err(fault) = taken
            && !detect::is_bystander(file, &fault)
        {
            self.reading.problems.push(Problem { file: id, fault });
        }
    }

    pub fn finish(self) -> Reading<'a> {
        let mut reading = self.reading;
        let paths = || self.current.tree.source_paths();
        reading.sources = names::common_folder(paths()).map(|path| SourceFolder {
            path: path.into(),
            files: paths().count(),
        });
        reading.estate.workspaces = self.current.pair(&mut reading.problems).into();
        reading.estate.baseline = self.baseline.pair(&mut reading.problems).into();
        reading
    }

    fn side(&mut self, file: &File) -> &mut Unpaired<'a> {
        if file.role == Some(Role::Baseline) {
            &mut self.baseline
        } else {
            &mut self.current
        }
    }

    fn take(&mut self, id: FileId, file: &'a File, content: Content<'a>) -> Result<(), Fault> {
        let (companion, role, caveat) = match (content, file.role) {
            (Content::Source, _) => return Ok(()),
            (Content::Documents(found), _) => return self.take_documents(id, file, found),
            (_, Some(Role::Replan)) => return Err(Fault::NotTheNextPlanJson),
            (_, Some(Role::Applied)) => return Err(Fault::NotTheAppliedState),
            (Content::SavedPlan(saved), _) => (Companion::Saved(saved), Role::SavedPlan, None),
            (Content::Log(log), _) => {
                let blank = log.is_blank().then_some(Caveat::BlankLog);
                let caveat = blank.or(log.overflowed.then_some(Caveat::LogOverflowed));
                (Companion::Log(log), Role::Log, caveat)
            }
        };
        self.side(file).companions.push((id, file, companion));
        self.reading.files.push(ReadFile {
            file: id,
            role,
            choices: &[],
            caveat,
        });
        Ok(())
    }

    fn take_documents(&mut self, id: FileId, file: &'a File, found: Found<'a>) -> Result<(), Fault> {
        let problems = found.faults.into_iter().map(|fault| Problem { file: id, fault });
        self.reading.problems.extend(problems);
        let choices = match found.documents.first() {
            Some((_, Document::Plan(_))) => PLAN_ROLES,
            Some((_, Document::State(_))) => STATE_ROLES,
            _ => &[],
        };
        let is_one_of_several = found.documents.len() > 1;
        let mut role = Role::Plan;
        for (number, (unit, document)) in found.documents.into_iter().enumerate() {
            let companion = match (document, file.role) {
                (Document::Plan(plan), Some(Role::Replan)) => Companion::Replan(plan),
                (Document::State(state), Some(Role::Applied)) => Companion::Applied(state),
                (_, Some(Role::Replan)) => return Err(Fault::NotTheNextPlan),
                (_, Some(Role::Applied)) => return Err(Fault::NotTheAppliedState),
                (Document::State(state), _) => {
                    role = Role::State;
                    Companion::State(state)
                }
                (Document::Schemas(schemas), _) => {
                    role = Role::Schemas;
                    json::add_schemas(&mut self.reading.estate.schemas, schemas);
                    continue;
                }
                (Document::Plan(plan), _) => {
                    let place = is_one_of_several.then_some((number, unit));
                    self.side(file).plans.push(unpaired(file, place, *plan));
                    continue;
                }
            };
            self.side(file).companions.push((id, file, companion));
        }
        let given = file.role.filter(|given| !matches!(given, Role::Plan | Role::State));
        self.reading.files.push(ReadFile {
            file: id,
            role: given.unwrap_or(role),
            choices,
            caveat: found.skipped_text.then_some(Caveat::TextSkipped),
        });
        Ok(())
    }
}

/// `place` is the plan's number and unit, in a file that holds several documents.
fn unpaired<'a>(file: &'a File, place: Option<(usize, Option<String>)>, plan: Plan<'a>) -> UnpairedPlan<'a> {
    let (origin, label) = match place {
        None => (file.name.clone(), file.name.clone()),
        Some((number, None)) => (format!("{}/{number}", file.name), file.name.clone()),
        Some((_, Some(unit))) => (format!("{}/{unit}", file.name), unit),
    };
    let named = Named {
        name: label,
        document: plan,
    };
    UnpairedPlan {
        file,
        found_states: Vec::new(),
        workspace: Workspace {
            plan: Some(named),
            origin,
            ..Workspace::default()
        },
    }
}

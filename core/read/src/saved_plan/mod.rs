//! Reads the zip that `plan -out` writes: the plan, its sources, and the state before and after the refresh.

mod archive;
mod changes;
mod fields;
mod messages;
mod plan;
mod run;
mod values;

use prost::Message;
use tfcause_model::config::Sources;
use tfcause_model::options::PlanOptions;
use tfcause_model::parallel;
use tfcause_model::plan::Plan;
use tfcause_model::state::State;

use self::archive::Archive;
pub(crate) use self::archive::SavedStates;
use self::run::Run;
use crate::json::{self, Document};
use crate::stream::InternedRows;
use crate::{Fault, InputFile, sources};

/// The version of the saved plan format, unchanged since Terraform 0.12.
const FORMAT_VERSION: u64 = 3;

pub(crate) struct SavedPlan<'a> {
    /// The members under `tfconfig/`, by their path below it.
    pub sources: Vec<(String, String)>,
    /// The state before the refresh.
    pub state: State<'a>,
    pub options: PlanOptions,
    pub run: Run<'a>,
    /// The protobuf plan. Its values are decoded only if no plan JSON comes with it.
    written: messages::ProtoPlan,
    /// The resource changes are unpacked from it again, if they are needed.
    archive: Archive<'a>,
}

pub(crate) fn read(file: &InputFile) -> Result<SavedPlan<'_>, Fault> {
    let mut archive = Archive::open(file.content())?;
    let (sources, mut other_reader) = (archive.sources()?, archive.clone());
    let (states, written) = parallel::join(|| archive.states(), || decode(&mut other_reader));
    let ((written, changing), states) = (written?, states?);
    // Every release saves the refreshed state, even an empty one, and it may hold the marks of the plan's secrets.
    if states.refreshed.is_empty() {
        return Err(Fault::DamagedArchive);
    }
    let states = file.saved_states.get_or_init(|| states);
    let state_in = |text| state_in(text, &states.rows);
    let (earlier, refreshed) = parallel::join(|| state_in(&states.earlier), || state_in(&states.refreshed));
    let run = Run {
        timestamp: written.timestamp.clone(),
        changing: changing.into_iter().collect(),
        refreshed: refreshed?,
    };
    // Only the refreshed state carries the lineage and serial.
    let state = State {
        lineage: run.refreshed.lineage.clone(),
        serial: run.refreshed.serial,
        ..earlier?
    };
    Ok(SavedPlan {
        sources,
        state,
        options: written.options(),
        run,
        written,
        archive,
    })
}

impl<'a> SavedPlan<'a> {
    /// Decodes the plan and loads its sources. `file` must be the file that this saved plan was read from.
    pub fn take_plan(&mut self, file: &'a InputFile) -> Result<(Plan<'a>, Sources), Fault> {
        let refreshed = std::mem::take(&mut self.run.refreshed);
        let mut plan = plan::read(
            &std::mem::take(&mut self.written),
            &mut self.archive,
            refreshed,
            &file.store,
        )?;
        let sources = sources::of_saved(&self.sources, &plan);
        plan::add_configuration(&mut plan, &sources, &file.store);
        Ok((plan, sources))
    }
}

/// Also returns the address of each resource that has an action.
fn decode(archive: &mut Archive<'_>) -> Result<(messages::ProtoPlan, Vec<Option<String>>), Fault> {
    let (mut changing, mut is_damaged) = (Vec::new(), false);
    let member = archive.plan(&mut |changes| {
        for change in changes.into_iter().map(messages::ProtoResourceChange::decode) {
            is_damaged |= change.is_err();
            changing.extend(change.ok().filter(|it| it.has_action()).map(|it| it.address));
        }
    })?;
    let versioned = messages::Versioned::decode(member.clone()).map_err(|_| Fault::DamagedArchive)?;
    if versioned.version == 0 {
        return Err(Fault::DamagedArchive);
    }
    if versioned.version != FORMAT_VERSION {
        return Err(Fault::UnknownSavedPlan(versioned.version));
    }
    let written = messages::ProtoPlan::decode(member).ok().filter(|_| !is_damaged);
    Ok((written.ok_or(Fault::DamagedArchive)?, changing))
}

/// Parses a state member. Empty text is accepted, since old releases save only one state. An unreadable state is an
/// error, since it may hold the sensitivity marks for the plan's secrets.
fn state_in<'a>(text: &'a str, rows: &'a InternedRows) -> Result<State<'a>, Fault> {
    match json::find_in(text, rows).documents.pop().map(|found| found.document) {
        Some(Document::State(state)) => Ok(state),
        _ if text.is_empty() => Ok(State::default()),
        _ => Err(Fault::DamagedArchive),
    }
}

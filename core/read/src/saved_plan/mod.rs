//! Reads the zip that `plan -out` writes: the plan, its sources, and the state before and after the refresh.

mod archive;
mod changes;
mod messages;
mod plan;
mod run;
mod values;

use prost::Message;
use prost::bytes::Bytes;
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
}

pub(crate) fn read(file: &InputFile) -> Result<SavedPlan<'_>, Fault> {
    let mut archive = Archive::open(file.content())?;
    let (sources, mut other_reader) = (archive.sources()?, archive.clone());
    let (states, written) = parallel::join(|| archive.states(), || decode(other_reader.plan()?.into()));
    let (written, states) = (written?, states?);
    let states = file.saved_states.get_or_init(|| states);
    let state_in = |text| state_in(text, &states.rows);
    let (earlier, refreshed) = parallel::join(|| state_in(&states.earlier), || state_in(&states.refreshed));
    let acting = written.changes.iter().filter(|each| each.has_action());
    let run = Run {
        timestamp: written.timestamp.clone(),
        changing: acting.map(|each| each.address.clone()).collect(),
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
    })
}

impl<'a> SavedPlan<'a> {
    /// Decodes the plan and loads its sources. `file` must be the file that this saved plan was read from.
    pub fn take_plan(&mut self, file: &'a InputFile) -> Result<(Plan<'a>, Sources), Fault> {
        let refreshed = std::mem::take(&mut self.run.refreshed);
        let mut plan = plan::read(&std::mem::take(&mut self.written), refreshed, &file.store)?;
        let sources = sources::of_saved(&self.sources, &plan);
        plan::add_configuration(&mut plan, &sources, &file.store);
        Ok((plan, sources))
    }
}

fn decode(member: Bytes) -> Result<messages::ProtoPlan, Fault> {
    let versioned = messages::Versioned::decode(member.clone()).map_err(|_| Fault::DamagedArchive)?;
    if versioned.version != FORMAT_VERSION {
        return Err(Fault::UnknownSavedPlan(versioned.version));
    }
    messages::ProtoPlan::decode(member).map_err(|_| Fault::DamagedArchive)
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

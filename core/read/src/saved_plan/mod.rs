//! The zip that `plan -out` writes: the sources, the earlier state, and how the plan was asked for.

mod header;
mod run;

use std::io::{Cursor, Read};

use tfcause_model::limits;
use tfcause_model::options::Options;
use tfcause_model::state::State;
use zip::ZipArchive;

use self::header::Header;
use self::run::Run;
use crate::json::{self, Document};
use crate::{Fault, File};

pub(crate) struct SavedPlan<'a> {
    /// The members under `tfconfig/`, by their path below it.
    pub sources: Vec<(String, String)>,
    /// The state before the refresh.
    pub state: State<'a>,
    pub options: Options,
    pub run: Run<'a>,
}

pub(crate) fn read(file: &File) -> Result<SavedPlan<'_>, Fault> {
    let mut sources = Vec::new();
    let (mut refreshed, mut earlier) = (String::new(), String::new());
    let mut header = Header::default();
    for (name, bytes) in unpack(file.content())? {
        if name == "tfplan" {
            header = Header::read(&bytes)?;
            continue;
        }
        // A comment in a source file may be in any encoding.
        let text = String::from_utf8_lossy(&bytes).into_owned();
        match name.strip_prefix("tfconfig/") {
            Some(path) => sources.push((path.to_owned(), text)),
            None if name == "tfstate-prev" => earlier = text,
            None => refreshed = text,
        }
    }
    let boundary = earlier.len();
    let (earlier, refreshed) = file.keep(earlier + &refreshed).split_at(boundary);
    let run = Run {
        timestamp: header.timestamp.take(),
        changing: header.changing(),
        refreshed: state_in(refreshed),
    };
    // Only the refreshed state carries the lineage and serial.
    let state = State {
        lineage: run.refreshed.lineage.clone(),
        serial: run.refreshed.serial,
        ..state_in(earlier)
    };
    Ok(SavedPlan {
        sources,
        state,
        options: header.options(),
        run,
    })
}

/// The name and content of each member that is read.
fn unpack(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Fault> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Fault::DamagedArchive)?;
    if archive.index_for_name("tfplan").is_none() {
        return Err(Fault::ForeignArchive);
    }
    let mut members = Vec::new();
    let mut room = limits::ARCHIVE_BYTES;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(|_| Fault::DamagedArchive)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if name != "tfplan" && !name.starts_with("tfstate") && !name.starts_with("tfconfig/") {
            continue;
        }
        let size = member.size();
        room = room.checked_sub(size).ok_or(Fault::ArchiveTooLarge)?;
        let mut bytes = Vec::new();
        member
            .take(size)
            .read_to_end(&mut bytes)
            .map_err(|_| Fault::DamagedArchive)?;
        members.push((name, bytes));
    }
    Ok(members)
}

fn state_in(text: &str) -> State<'_> {
    match json::find(text).documents.pop().map(|found| found.document) {
        Some(Document::State(state)) => state,
        _ => State::default(),
    }
}

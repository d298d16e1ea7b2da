//! The zip that `plan -out` writes. Its `tfplan` member is private to one tool version and is left alone; the sources
//! and the earlier state beside it are stable.

use std::io::{Cursor, Read};

use tfcause_model::limits;
use tfcause_model::state::State;
use zip::ZipArchive;

use crate::json::{self, Document};
use crate::{Fault, File};

pub(crate) struct SavedPlan<'a> {
    /// The members under `tfconfig/`, by their path below it.
    pub sources: Vec<(String, String)>,
    /// The state before the refresh.
    pub state: State<'a>,
}

pub(crate) fn read(file: &File) -> Result<SavedPlan<'_>, Fault> {
    let mut sources = Vec::new();
    let (mut refreshed, mut earlier) = (String::new(), String::new());
    for (name, text) in unpack(&file.bytes)? {
        match name.strip_prefix("tfconfig/") {
            Some(path) => sources.push((path.to_owned(), text)),
            None if name == "tfstate-prev" => earlier = text,
            None => refreshed = text,
        }
    }
    // Only the refreshed state carries the lineage and serial.
    let State { lineage, serial, .. } = state_in(&refreshed);
    let state = State {
        lineage,
        serial,
        ..state_in(file.keep(earlier))
    };
    Ok(SavedPlan { sources, state })
}

/// The name and text of each state and source file.
fn unpack(bytes: &[u8]) -> Result<Vec<(String, String)>, Fault> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Fault::DamagedArchive)?;
    if archive.index_for_name("tfplan").is_none() {
        return Err(Fault::ForeignArchive);
    }
    let mut members = Vec::new();
    let mut room = limits::ARCHIVE_BYTES;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(|_| Fault::DamagedArchive)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if !name.starts_with("tfstate") && !name.starts_with("tfconfig/") {
            continue;
        }
        let size = member.size();
        room = room.checked_sub(size).ok_or(Fault::ArchiveTooLarge)?;
        let mut bytes = Vec::new();
        member
            .take(size)
            .read_to_end(&mut bytes)
            .map_err(|_| Fault::DamagedArchive)?;
        // A comment in a source file may be in any encoding.
        let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
        members.push((name, text));
    }
    Ok(members)
}

fn state_in(text: &str) -> State<'_> {
    match json::find(text).documents.pop() {
        Some((_, Document::State(state))) => state,
        _ => State::default(),
    }
}

//! The zip that `plan -out` writes. Its `tfplan` member is private to one tool version and is left alone; the sources
//! and the earlier state beside it are stable.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::document::Document;
use super::{Input, SHOW_JSON, wrapper};
use crate::model::state::State;
use crate::{Error, ErrorKind, limits};

pub(super) struct SavedPlan<'a> {
    /// The members under `tfconfig/`, by their path below it.
    pub sources: Vec<(String, String)>,
    /// The state before the refresh.
    pub state: State<'a>,
}

pub(super) fn read(input: &Input) -> Result<SavedPlan<'_>, Error> {
    let damaged = || {
        input.error(
            ErrorKind::Damaged,
            "this zip archive is damaged or cut short",
            SHOW_JSON,
        )
    };
    let mut archive = ZipArchive::new(Cursor::new(&input.bytes)).map_err(|_| damaged())?;
    if archive.index_for_name("tfplan").is_none() {
        let next = "Unpack it and open the plan JSON inside.";
        return Err(input.error(ErrorKind::Unrecognised, "this zip archive is not a saved plan", next));
    }
    let (mut sources, mut state_text, mut room) = (Vec::new(), String::new(), limits::ARCHIVE_BYTES);
    let mut identity = None;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(|_| damaged())?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if !name.starts_with("tfstate") && !name.starts_with("tfconfig/") {
            continue;
        }
        let size = member.size();
        let cause = format!(
            "the archive unpacks to more than {} GB",
            limits::ARCHIVE_BYTES / 1_000_000_000
        );
        let next = "Review the plan JSON without it, with the folder of sources instead.";
        room = room
            .checked_sub(size)
            .ok_or_else(|| input.error(ErrorKind::TooLarge, &cause, next))?;
        let mut text = String::new();
        member.take(size).read_to_string(&mut text).map_err(|_| damaged())?;
        match name.strip_prefix("tfconfig/") {
            Some(path) => sources.push((path.to_owned(), text)),
            None if name == "tfstate-prev" => state_text = text,
            // Only the refreshed state carries the lineage and serial.
            None => identity = state_in(&input.name, &text).map(|state| (state.lineage, state.serial)),
        }
    }
    let (lineage, serial) = identity.unwrap_or_default();
    let earlier = state_in(&input.name, input.decoded.get_or_init(|| state_text)).unwrap_or_default();
    Ok(SavedPlan {
        sources,
        state: State {
            lineage,
            serial,
            ..earlier
        },
    })
}

fn state_in<'t>(name: &str, text: &'t str) -> Option<State<'t>> {
    match wrapper::find(name, text).documents.pop()? {
        (_, Document::State(state)) => Some(state),
        _ => None,
    }
}

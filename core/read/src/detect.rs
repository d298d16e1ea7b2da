//! Tells what a file is. Content decides; only source files go by their names.

use tfcause_model::log::Log;

use crate::json::{self, Document, Found};
use crate::log::Logs;
use crate::saved_plan::{self, SavedPlan};
use crate::{Fault, File, log, sources};

pub(crate) enum Content<'a> {
    Documents(Found<'a>),
    Logs(Logs),
    SavedPlan(Box<SavedPlan<'a>>),
    Source(&'a str),
}

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// Keys that are left of a plan's JSON when a log viewer keeps only its end.
const LATE_PLAN_KEYS: [&str; 4] = [
    "\"after_unknown\":",
    "\"provider_config_key\":",
    "\"relevant_attributes\":",
    "\"applyable\":",
];
const PLAN_TEXT_PHRASES: [&str; 4] = [
    "will perform the following actions",
    "No changes.",
    "Changes to Outputs:",
    "changed outside of",
];

pub(crate) fn content(file: &File) -> Result<Content<'_>, Fault> {
    file.inflate()?;
    if file.content().starts_with(ZIP_SIGNATURE) {
        return saved_plan::read(file).map(|saved| Content::SavedPlan(saved.into()));
    }
    let text = file.text();
    if sources::is_source(&file.name) && !text.starts_with(json::OPENING) {
        return Ok(Content::Source(text));
    }
    if text.trim_start().is_empty() {
        return Err(Fault::Empty);
    }
    let found = json::find(text);
    if !found.documents.is_empty() {
        return Ok(Content::Documents(found));
    }
    match found.faults.into_iter().next() {
        Some(fault) => Err(fault),
        None => as_logs(text).map(Content::Logs),
    }
}

fn as_logs(text: &str) -> Result<Logs, Fault> {
    let logs = log::read(text);
    let is_blank = logs.all(Log::is_blank);
    if is_blank && PLAN_TEXT_PHRASES.iter().any(|phrase| text.contains(phrase)) {
        return Err(Fault::PlanText);
    }
    if !is_blank && logs.all(|log| log.is_blank() || log.is_only_planning()) {
        return Err(Fault::PlanStream);
    }
    if is_blank && !logs.has_records {
        let is_end_of_a_plan = LATE_PLAN_KEYS.iter().any(|key| text.contains(key));
        return Err(if is_end_of_a_plan {
            Fault::StartMissing
        } else {
            Fault::Unrecognised
        });
    }
    Ok(logs)
}

impl Content<'_> {
    pub fn holds_a_plan(&self) -> bool {
        let is_plan = |found: &json::Located<'_>| matches!(found.document, Document::Plan(_));
        matches!(self, Content::Documents(found) if found.documents.iter().any(is_plan))
    }
}

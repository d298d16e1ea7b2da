//! Tells what a file is. Content decides; only source files go by their names.

use tfcause_language::paths;
use tfcause_model::log::Log;

use crate::json::{self, Found};
use crate::saved_plan::{self, SavedPlan};
use crate::{Fault, File, log, names, sources};

pub(crate) enum Content<'a> {
    Documents(Found<'a>),
    Log(Log),
    SavedPlan(SavedPlan<'a>),
    /// A file of a configuration, or one that only a configuration would read.
    Source,
}

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const PLAN_TEXT_PHRASES: [&str; 4] = [
    "will perform the following actions",
    "No changes.",
    "Changes to Outputs:",
    "changed outside of",
];

pub(crate) fn content(file: &File) -> Result<Content<'_>, Fault> {
    if file.is_unread {
        return Ok(Content::Source);
    }
    if file.bytes.starts_with(ZIP_SIGNATURE) {
        return saved_plan::read(file).map(Content::SavedPlan);
    }
    if sources::is_source(&file.name) || (file.in_folder && is_only_data(&file.name)) {
        return Ok(Content::Source);
    }
    match by_text(file) {
        Err(Fault::Unrecognised | Fault::Empty) if is_only_data(&file.name) => Ok(Content::Source),
        content => content,
    }
}

/// Plans and logs are found under some of the names that data files have.
fn is_only_data(path: &str) -> bool {
    let may_be_more = path.ends_with(".json") || path.ends_with(".txt");
    paths::is_data(path) && (!may_be_more || path.contains(".terraform/modules/"))
}

fn by_text(file: &File) -> Result<Content<'_>, Fault> {
    let text = file.text();
    if text.trim_start().is_empty() {
        return Err(Fault::Empty);
    }
    let found = json::find(text);
    if !found.documents.is_empty() {
        return Ok(Content::Documents(found));
    }
    match found.faults.into_iter().next() {
        Some(fault) => Err(fault),
        None => as_log(file, text).map(Content::Log),
    }
}

fn as_log(file: &File, text: &str) -> Result<Log, Fault> {
    let (log, has_records) = log::read(text);
    if log.is_blank() && PLAN_TEXT_PHRASES.iter().any(|phrase| text.contains(phrase)) {
        return Err(Fault::PlanText);
    }
    if log.is_only_planning() {
        return Err(Fault::PlanStream);
    }
    // An error message in a folder's plan.json is a plan that is missing, not a log.
    let should_be_a_plan = file.in_folder && is_named_as_plan(&file.name);
    if should_be_a_plan || (log.is_blank() && !has_records) {
        return Err(Fault::Unrecognised);
    }
    Ok(log)
}

/// Whether a file that was only found in a folder may go unmentioned. One named like a plan or a state may not: it
/// could be what a failed command left in place of one.
pub(crate) fn is_bystander(file: &File, fault: &Fault) -> bool {
    let is_expected = file.name.ends_with(".tfstate") || is_named_as_plan(&file.name);
    let is_foreign = matches!(
        fault,
        Fault::Unrecognised | Fault::ForeignArchive | Fault::PlanText | Fault::PlanStream | Fault::Empty
    );
    file.in_folder && is_foreign && !is_expected
}

fn is_named_as_plan(path: &str) -> bool {
    names::file(path).contains("plan") && path.ends_with(".json")
}

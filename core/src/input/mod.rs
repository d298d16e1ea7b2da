//! From bytes to the model. This is the one place that tells what a file is.

mod config;
mod document;
pub(crate) mod log;
mod names;
mod pairing;
mod saved_plan;
mod sources;
mod state;
pub(crate) mod wrapper;

use std::borrow::Cow;
use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use self::document::Document;
pub(crate) use self::pairing::{Inputs, read_all};
use self::saved_plan::SavedPlan;
use crate::model::log::Log;
use crate::report::Report;
use crate::{Error, ErrorKind, limits, share};

const SHOW_JSON: &str = "Run `terraform show -json tfplan > plan.json` and open plan.json.";

/// The part a file plays in a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Role {
    /// A plan to review.
    Plan,
    /// The state that a plan was made from, or a state to browse.
    State,
    /// The state after the plan was applied.
    Applied,
    /// The plan made after the apply.
    Replan,
    /// An earlier plan or state to compare with.
    Baseline,
    /// Provider schemas.
    Schemas,
    /// A `TF_LOG` file, an `apply -json` stream or terminal output.
    Log,
    /// The binary plan that `plan -out` wrote.
    SavedPlan,
    /// Configuration files.
    Sources,
    /// A report that tfcause wrote.
    Report,
}

/// One file to review. Its content says what it is; only source files go by their names.
pub struct Input {
    name: String,
    bytes: Vec<u8>,
    role: Option<Role>,
    in_folder: bool,
    key: Option<String>,
    failure: Option<Error>,
    decoded: OnceCell<String>,
}

impl Input {
    /// `name` is a path with `/` between its parts. Files are paired with the plan in their folder.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            bytes,
            role: None,
            in_folder: false,
            key: None,
            failure: None,
            decoded: OnceCell::new(),
        }
    }

    /// A file that could not be read, so that the review names it as missing.
    pub fn failed(problem: Error) -> Self {
        Self {
            failure: Some(problem.clone()),
            ..Self::new(problem.file(), Vec::new())
        }
    }

    /// Gives the file a part that content cannot show: [`Role::Applied`], [`Role::Replan`] or [`Role::Baseline`].
    pub fn with_role(self, role: Role) -> Self {
        Self {
            role: Some(role),
            ..self
        }
    }

    /// Says that the file was found in a folder rather than chosen, so it is passed over if it is not Terraform's.
    pub fn in_folder(self) -> Self {
        Self {
            in_folder: true,
            ..self
        }
    }

    /// Gives the key to an encrypted report.
    pub fn with_key(self, key: impl Into<String>) -> Self {
        Self {
            key: Some(key.into()),
            ..self
        }
    }

    fn text(&self) -> &str {
        match encoding_rs::UTF_8.decode(&self.bytes).0 {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.decoded.get_or_init(|| text),
        }
    }

    fn error(&self, kind: ErrorKind, cause: &str, next: &str) -> Error {
        Error::new(kind, &self.name, cause, next)
    }
}

/// Whether a folder can hold anything to review. `path` is relative to the folder that was chosen.
pub fn worth_entering(path: &str) -> bool {
    !matches!(names::file(path), ".git" | "node_modules") && !path.ends_with(".terraform/providers")
}

/// Whether a file found in a folder is worth reading. `path` is relative to the folder that was chosen.
pub fn worth_reading(path: &str) -> bool {
    let extension = names::file(path).rsplit('.').next().unwrap_or_default();
    let known = matches!(
        extension,
        "json" | "jsonl" | "tfstate" | "tfplan" | "plan" | "out" | "log" | "txt"
    );
    // What lies in `.terraform` belongs to installed modules, or records the backend under the name of a state.
    let reviewable = known && !path.split('/').any(|part| part == ".terraform");
    (reviewable || sources::is_source(path)) && !path.split('/').any(|part| !worth_entering(part))
}

/// Refuses, before it is read, a file past `most` bytes.
pub fn check_size(name: &str, bytes: u64, most: u64) -> Result<(), Error> {
    let next = match most < limits::FILE_BYTES {
        true => {
            "Use the command line instead: `tfcause review plan.json --format report --out review.tfcause` writes a file that opens here."
        }
        false => "Plan a part of the estate with `-target`.",
    };
    let cause = format!(
        "{:.1} GB is more than the limit of {} GB",
        bytes as f64 / 1e9,
        most as f64 / 1e9
    );
    if bytes > most {
        Err(Error::new(ErrorKind::TooLarge, name, cause, next))
    } else {
        Ok(())
    }
}

enum Content<'a> {
    Documents(wrapper::Found<'a>),
    Log(Log),
    SavedPlan(SavedPlan<'a>),
    Source(&'a str),
    Report(Box<Report>),
}

fn read(input: &Input) -> Result<Content<'_>, Error> {
    if let Some(problem) = &input.failure {
        return Err(problem.clone());
    }
    if input.bytes.starts_with(b"PK\x03\x04") {
        return saved_plan::read(input).map(Content::SavedPlan);
    }
    if share::is_report_file(&input.bytes) {
        return share::read_report(&input.name, &input.bytes, input.key.as_deref())
            .map(Box::new)
            .map(Content::Report);
    }
    let text = input.text();
    if sources::is_source(&input.name) {
        return Ok(Content::Source(text));
    }
    if text.trim_start().is_empty() {
        let next = "The command that wrote it may have failed. Run `terraform show -json tfplan > plan.json` again.";
        return Err(input.error(ErrorKind::Empty, "the file is empty", next));
    }
    let found = wrapper::find(&input.name, text);
    if !found.documents.is_empty() {
        return Ok(Content::Documents(found));
    }
    if let Some(problem) = found.problems.into_iter().next() {
        return Err(problem);
    }
    let (log, looks_like_log) = log::read(text);
    let is_plan_text = [
        "will perform the following actions",
        "No changes.",
        "Changes to Outputs:",
        "changed outside of",
    ]
    .iter()
    .any(|phrase| log.is_blank() && text.contains(phrase));
    let next = "Run `terraform plan -out tfplan`, then `terraform show -json tfplan > plan.json`, and open plan.json.";
    if is_plan_text {
        Err(input.error(
            ErrorKind::PlanText,
            "this is the text of a plan, which leaves out what a review needs",
            next,
        ))
    } else if log.is_only_planning() {
        Err(input.error(
            ErrorKind::PlanText,
            "this is what `plan -json` prints as it goes, which holds no values",
            next,
        ))
    } else if (looks_like_log || !log.is_blank()) && !(input.in_folder && is_named_as_plan(&input.name)) {
        Ok(Content::Log(log))
    } else {
        Err(input.error(
            ErrorKind::Unrecognised,
            "this is not a plan, state, provider schema or log",
            SHOW_JSON,
        ))
    }
}

/// Whether a file that was only found in a folder may go unmentioned. One named like a plan or a state may not: it
/// could be what a failed command left in place of one.
fn is_bystander(input: &Input, problem: &Error) -> bool {
    let expected = input.name.ends_with(".tfstate") || is_named_as_plan(&input.name);
    let foreign = matches!(
        problem.kind(),
        ErrorKind::Unrecognised | ErrorKind::PlanText | ErrorKind::Empty
    );
    input.in_folder && foreign && !expected
}

fn is_named_as_plan(path: &str) -> bool {
    names::file(path).contains("plan") && path.ends_with(".json")
}

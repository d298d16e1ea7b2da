//! What is said about the inputs: the part each plays, why one cannot be used, and what one more would allow.

use tfcause_analysis::MissingInput;
use tfcause_model::limits;
use tfcause_read::{self as read, Caveat, Fault, Position, ReadFile, SourceFolder};
use tfcause_report::text::clip;
use tfcause_report::{Error, ErrorKind, File, Role, Shown, say};

use crate::Secrets;
use crate::findings::shell_word;

const SHOW_JSON: &str = "Run `terraform show -json tfplan > plan.json` and open plan.json.";
const PLAN_AND_SHOW: &str =
    "Run `terraform plan -out tfplan`, then `terraform show -json tfplan > plan.json`, and open plan.json.";
const COPY_WHOLE: &str = "Write it again with `terraform show -json tfplan > plan.json`, and copy the whole file.";
const DROP_ROLE: &str = "Check the file, or give it without that role.";

/// The role as the reader knows it. A role that only content can show is none to it.
pub fn role_to_read(role: Role) -> Option<read::Role> {
    match role {
        Role::Applied => Some(read::Role::Applied),
        Role::Replan => Some(read::Role::Replan),
        Role::Baseline => Some(read::Role::Baseline),
        _ => None,
    }
}

fn role(role: read::Role) -> Role {
    match role {
        read::Role::Plan => Role::Plan,
        read::Role::State => Role::State,
        read::Role::Applied => Role::Applied,
        read::Role::Replan => Role::Replan,
        read::Role::Baseline => Role::Baseline,
        read::Role::Schemas => Role::Schemas,
        read::Role::Log => Role::Log,
        read::Role::SavedPlan => Role::SavedPlan,
    }
}

pub fn file(name: &str, read: &ReadFile, secrets: &Secrets) -> File {
    File {
        name: secrets.name(name),
        role: role(read.role),
        choices: read.choices.iter().copied().map(role).collect(),
        note: read.caveat.map(caveat),
    }
}

pub fn source_folder(folder: &SourceFolder, secrets: &Secrets) -> File {
    File {
        name: say!(
            "{path}/",
            path = secrets.name(if folder.path.is_empty() { "." } else { &folder.path })
        ),
        role: Role::Sources,
        choices: Vec::new(),
        note: Some(Shown::count(folder.files, "file")),
    }
}

fn caveat(caveat: Caveat) -> Shown {
    match caveat {
        Caveat::TextSkipped => say!("Text around the JSON was skipped."),
        Caveat::BlankLog => {
            say!("Nothing in this log was recognised. TF_LOG=WARN or a finer level records what tfcause checks.")
        }
        Caveat::LogOverflowed => say!(
            "Only its first {most} distinct messages were kept.",
            most = Shown::number(limits::LOG_MESSAGES)
        ),
    }
}

pub fn problem(name: &str, fault: &Fault) -> Error {
    Error::new(kind(fault), name, cause(fault), next_step(name, fault))
}

fn kind(fault: &Fault) -> ErrorKind {
    match fault {
        Fault::Empty => ErrorKind::Empty,
        Fault::Unrecognised | Fault::ForeignArchive => ErrorKind::Unrecognised,
        Fault::PlanText | Fault::PlanStream => ErrorKind::PlanText,
        Fault::Encrypted => ErrorKind::Encrypted,
        Fault::NewerFormat { .. } => ErrorKind::NewerFormat,
        Fault::CutShort | Fault::StartMissing => ErrorKind::CutShort,
        Fault::BrokenJson(_) | Fault::WrongShape(_) | Fault::MalformedOutput { .. } | Fault::DamagedArchive => {
            ErrorKind::Damaged
        }
        Fault::ArchiveTooLarge => ErrorKind::TooLarge,
        Fault::SavedPlanAlone => ErrorKind::SavedPlanAlone,
        Fault::NotTheAppliedState | Fault::NotTheNextPlan | Fault::NotTheNextPlanJson | Fault::NoPlanOfItsOwn => {
            ErrorKind::Usage
        }
    }
}

fn cause(fault: &Fault) -> String {
    let place = |Position { line, column }: &Position| format!("line {line}, column {column}");
    match fault {
        Fault::Empty => "the file is empty".into(),
        Fault::Unrecognised => "this is not a plan, state, provider schema or log".into(),
        Fault::PlanText => "this is the text of a plan, which leaves out what a review needs".into(),
        Fault::PlanStream => "this is what `plan -json` prints as it goes, which holds no values".into(),
        Fault::Encrypted => "OpenTofu encrypted this file".into(),
        Fault::NewerFormat { version } => {
            format!("format version {} is newer than this tfcause reads", clip(version, 12))
        }
        Fault::CutShort => "the JSON is cut short".into(),
        Fault::StartMissing => "the start of a plan is missing".into(),
        Fault::BrokenJson(at) => format!("the JSON is broken at {}", place(at)),
        Fault::WrongShape(at) => format!(
            "the JSON at {} is not in the shape Terraform writes, or nests too deep",
            place(at)
        ),
        Fault::MalformedOutput { name } => format!("the change to output {name} is malformed"),
        Fault::DamagedArchive => "this zip archive is damaged or cut short".into(),
        Fault::ForeignArchive => "this zip archive is not a saved plan".into(),
        Fault::ArchiveTooLarge => format!(
            "the archive unpacks to more than {} GB",
            limits::ARCHIVE_BYTES / 1_000_000_000
        ),
        Fault::SavedPlanAlone => "this saved plan has no plan JSON beside it".into(),
        Fault::NotTheAppliedState => "it was given as the state after apply, which it is not".into(),
        Fault::NotTheNextPlan => "it was given as the next plan, which it is not".into(),
        Fault::NotTheNextPlanJson => "it was given as the JSON of the next plan, which it is not".into(),
        Fault::NoPlanOfItsOwn => "it needs one plan of its own to be checked against".into(),
    }
}

fn next_step(name: &str, fault: &Fault) -> Shown {
    let fixed = match fault {
        Fault::Empty => {
            "The command that wrote it may have failed. Run `terraform show -json tfplan > plan.json` again."
        }
        Fault::Unrecognised | Fault::MalformedOutput { .. } | Fault::DamagedArchive => SHOW_JSON,
        Fault::PlanText | Fault::PlanStream => PLAN_AND_SHOW,
        Fault::Encrypted => "With its key configured, run `tofu show -json FILE > plan.json` and open plan.json.",
        Fault::NewerFormat { .. } => "Upgrade tfcause, or read it with `terraform show`.",
        Fault::CutShort | Fault::StartMissing | Fault::BrokenJson(_) | Fault::WrongShape(_) => COPY_WHOLE,
        Fault::ForeignArchive => "Unpack it and open the plan JSON inside.",
        Fault::ArchiveTooLarge => "Review the plan JSON without it, with the folder of sources instead.",
        Fault::NotTheAppliedState | Fault::NotTheNextPlan | Fault::NotTheNextPlanJson => DROP_ROLE,
        Fault::NoPlanOfItsOwn => "Give it with the plan that was applied.",
        Fault::SavedPlanAlone => {
            let file = Secrets::default().name(name.rsplit('/').next().unwrap_or(name));
            return say!(
                "Run `terraform show -json {file} > plan.json`, and give both files.",
                file = shell_word(&file)
            );
        }
    };
    fixed.into()
}

pub fn report_not_alone(name: &str) -> Error {
    Error::new(
        ErrorKind::Usage,
        name,
        "a report is a finished review and cannot join other files",
        "Open it alone.",
    )
}

/// `name` is that of any file that was read.
pub fn nothing_to_review(name: Option<&str>) -> Error {
    let next = "Add a plan: run `terraform show -json tfplan > plan.json` and give plan.json too.";
    Error::new(
        ErrorKind::Usage,
        name.unwrap_or("input"),
        "there is no plan, state or log to review",
        next,
    )
}

pub(crate) fn hint(missing: MissingInput) -> Shown {
    Shown::from(match missing {
        MissingInput::Plan => "The plan JSON would show what changes, and why.",
        MissingInput::Sources => {
            "The folder of .tf sources, or the saved plan, would trace through locals and dynamic blocks, with file and line."
        }
        MissingInput::State => "The current state would show whether the plan is stale, or from another workspace.",
        MissingInput::AppliedState => "The state after apply would show what was not applied, or came out differently.",
        MissingInput::NextPlan => "The next plan would show changes that never settle.",
        MissingInput::Schemas => {
            "Provider schemas (terraform providers schema -json) would show state migrations, and planned values that contradict the configuration."
        }
        MissingInput::Log => {
            "The output of apply -json would give a timeline; a TF_LOG file, the provider's tolerated faults."
        }
    })
}

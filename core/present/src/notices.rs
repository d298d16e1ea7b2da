//! What a reader must know about a plan before anything else.

use tfcause_analysis::plan::Caution;
use tfcause_model::config::{BadFile, FileFault, Mismatch, SourceFault};
use tfcause_model::estate::UnusedSources;
use tfcause_model::limits;
use tfcause_report::{Notice, Shown, say};

use crate::{Secrets, vocabulary};

pub(crate) fn present(caution: Caution<'_>, secrets: &Secrets) -> Notice {
    let text = match caution {
        Caution::Errored => say!(
            "Planning failed. This plan is partial and cannot be applied; what depends on the failure is missing from it."
        ),
        Caution::Defers(changes) => say!(
            "This plan is incomplete: it defers {changes} to a later plan.",
            changes = Shown::count(changes, "change"),
        ),
        Caution::Incomplete => say!(
            "This plan is incomplete, as a plan made with -target is. Other resources may have changes that it leaves out."
        ),
        Caution::RefreshOnly => {
            say!("This is a refresh-only plan. It records outside changes in the state, and changes no real object.")
        }
        Caution::SourcesUnused(unused) => unused_sources(unused, secrets),
        Caution::BadSourceFile(bad) => bad_file(bad, secrets),
        Caution::NothingMarkedSensitive => say!(
            "This old plan marks no sensitive attributes. Only what looks secret is masked, unless provider schemas are added."
        ),
    };
    Notice {
        severity: vocabulary::severity(caution.severity()),
        text,
    }
}

fn unused_sources(unused: &UnusedSources, secrets: &Secrets) -> Shown {
    let place = unused
        .archive
        .as_ref()
        .map(|name| say!(" in {name}", name = secrets.name(name)));
    let why = match &unused.fault {
        SourceFault::NothingToMatch => say!("the plan has no configuration to match"),
        SourceFault::Mismatch { module, difference } => say!(
            "they do not match the plan ({difference}, in {module})",
            difference = mismatch(difference, secrets),
            module = if module.is_empty() {
                say!("the root module")
            } else {
                say!("module {key}", key = secrets.name(module))
            },
        ),
    };
    say!(
        "The sources{place} are not used: {why}.",
        place = place.unwrap_or_default(),
        why
    )
}

fn bad_file(bad: &BadFile, secrets: &Secrets) -> Shown {
    let cost = if bad.name.contains(".tfvars") {
        "nothing is said of where variables are set"
    } else {
        "its module is traced from the plan alone"
    };
    say!(
        "{file} {fault}, so {cost}. Check it with `terraform validate`.",
        file = secrets.name(&bad.name),
        fault = file_fault(bad.fault),
        cost = Shown::from(cost),
    )
}

pub(crate) fn file_fault(fault: FileFault) -> Shown {
    match fault {
        FileFault::TooLarge => say!(
            "is larger than {size} MB",
            size = Shown::number(limits::SOURCE_BYTES / 1_000_000)
        ),
        FileFault::TooDeep { line } => say!("nests too deep at line {line}", line = Shown::digits(line as u64)),
        FileFault::Duplicate { line } => say!("repeats a name at line {line}", line = Shown::digits(line as u64)),
        FileFault::Syntax { line } => say!("does not parse at line {line}", line = Shown::digits(line as u64)),
    }
}

fn mismatch(mismatch: &Mismatch, secrets: &Secrets) -> Shown {
    match mismatch {
        Mismatch::NotInPlan(block) => say!("the plan has no {block}", block = secrets.address(block)),
        Mismatch::NotInSources(block) => say!("they have no {block}", block = secrets.address(block)),
        Mismatch::OldValue { block, name } => say!(
            "they give {name} of {block} its old value",
            name = secrets.name(name),
            block = secrets.address(block)
        ),
        Mismatch::Instances(block) => say!("they give {block} other instances", block = secrets.address(block)),
        Mismatch::Argument { block, name } => say!(
            "{name} of {block} differs",
            name = secrets.name(name),
            block = secrets.address(block)
        ),
    }
}

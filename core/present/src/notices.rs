//! What a reader must know about a plan before anything else.

use tfcause_analysis::plan::Caution;
use tfcause_model::config::{FileFault, Mismatch, SourceFault};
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
        SourceFault::File { name, fault } => {
            say!("{file} {fault}", file = secrets.name(name), fault = file_fault(*fault))
        }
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

fn file_fault(fault: FileFault) -> Shown {
    match fault {
        FileFault::TooLarge => say!(
            "is larger than {size} MB",
            size = Shown::number(limits::SOURCE_BYTES / 1_000_000)
        ),
        FileFault::TooDeep => say!("nests too deep"),
        FileFault::NotJson => say!("is not valid JSON"),
        FileFault::Syntax { line } => say!("does not parse at line {line}", line = Shown::digits(line as u64)),
    }
}

fn mismatch(mismatch: &Mismatch, secrets: &Secrets) -> Shown {
    match mismatch {
        Mismatch::NotInPlan(block) => say!("the plan has no {block}", block = secrets.address(block)),
        Mismatch::NotInSources(block) => say!("they have no {block}", block = secrets.address(block)),
        Mismatch::Argument { block, name } => say!(
            "{name} of {block} differs",
            name = secrets.name(name),
            block = secrets.address(block)
        ),
    }
}

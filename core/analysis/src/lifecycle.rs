//! Why each change has its action, and the steps Terraform takes for it.

use tfcause_model::action::{Action, Reason, Verb};
use tfcause_model::config::Provisioner;
use tfcause_model::order::distinct;
use tfcause_model::path;
use tfcause_model::plan::{Entry, Plan};

pub use crate::removal::{Removal, Removals};

pub enum Why {
    NotInState,
    DeletedOutside,
    OnlyMarksChange,
    ChangedInPlace,
    Replaced(Forcing, Succession),
    Deposed,
    Removed(Removal),
    Forgotten,
    Read(Reason),
    Unchanged,
    UnknownAction,
}

pub enum Forcing {
    Tainted,
    Requested,
    Triggered,
    /// The provider names these attributes.
    Attributes(Vec<String>),
    /// The plan does not say. These known values differ.
    Unstated(Vec<String>),
}

/// What becomes of the old object in a replacement.
pub enum Succession {
    DestroyedFirst,
    DestroyedAfter,
    LeftUnmanaged,
}

pub fn why(entry: &Entry<'_>, plan: &Plan<'_>, removals: &Removals<'_>) -> Why {
    let change = &entry.change;
    match entry.action() {
        Action::Create if plan.was_deleted_outside(entry.address()) => Why::DeletedOutside,
        Action::Create => Why::NotInState,
        Action::Update if change.before == change.after.known && !change.after.has_unknown() => Why::OnlyMarksChange,
        Action::Update => Why::ChangedInPlace,
        Action::Replace => Why::Replaced(forcing(entry), succession(entry)),
        Action::Delete if !entry.is_current() => Why::Deposed,
        Action::Delete => Why::Removed(removals.of(entry)),
        Action::Forget => Why::Forgotten,
        Action::Read => Why::Read(entry.reason),
        Action::NoOp => Why::Unchanged,
        Action::Other => Why::UnknownAction,
    }
}

fn forcing(entry: &Entry<'_>) -> Forcing {
    let named = entry
        .change
        .replace_paths
        .iter()
        .filter_map(|path| path::attribute(path));
    let named = distinct(named.map(String::from));
    match entry.reason {
        Reason::Tainted => Forcing::Tainted,
        Reason::Requested => Forcing::Requested,
        Reason::Triggered => Forcing::Triggered,
        _ if !named.is_empty() => Forcing::Attributes(named),
        _ => {
            let known = entry.change.deltas().into_iter().filter(|delta| !delta.has_unknown());
            Forcing::Unstated(known.map(|delta| delta.name.into()).collect())
        }
    }
}

fn succession(entry: &Entry<'_>) -> Succession {
    if !entry.destroys() {
        Succession::LeftUnmanaged
    } else if entry.creates_first() {
        Succession::DestroyedAfter
    } else {
        Succession::DestroyedFirst
    }
}

pub enum Step<'e> {
    Import,
    UpgradeState,
    Refresh,
    Plan,
    /// What the apply has the provider do.
    Apply(&'e Verb),
    Provision(&'e Provisioner),
}

pub fn steps<'e>(entry: &'e Entry<'e>, written: &'e [Provisioner]) -> Vec<Step<'e>> {
    let mut steps = match entry.action() {
        Action::Other => return Vec::new(),
        Action::Read => return vec![Step::Apply(&Verb::Read)],
        _ => planning_steps(entry),
    };
    let provisioners = |on_destroy: bool| {
        written
            .iter()
            .filter(move |each| each.on_destroy.unwrap_or_default() == on_destroy)
            .map(Step::Provision)
    };
    for verb in entry.verbs().iter().filter(|verb| **verb != Verb::NoOp) {
        if *verb == Verb::Delete && runs_destroy_provisioners(entry) {
            steps.extend(provisioners(true));
        }
        steps.push(Step::Apply(verb));
        if *verb == Verb::Create {
            steps.extend(provisioners(false));
        }
    }
    steps
}

fn planning_steps(entry: &Entry<'_>) -> Vec<Step<'static>> {
    let action = entry.action();
    let mut steps = Vec::new();
    if entry.is_imported() {
        steps.push(Step::Import);
    } else if action != Action::Create {
        steps.push(Step::UpgradeState);
    }
    if !matches!(action, Action::Create | Action::Forget) {
        steps.push(Step::Refresh);
    }
    if !matches!(action, Action::Delete | Action::Forget) {
        steps.push(Step::Plan);
    }
    steps
}

/// They do not run for a tainted or a deposed object, and creating first deposes the old one.
fn runs_destroy_provisioners(entry: &Entry<'_>) -> bool {
    entry.is_current() && !entry.creates_first() && entry.reason != Reason::Tainted
}

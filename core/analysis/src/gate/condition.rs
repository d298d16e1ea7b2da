//! What a gate can fail on.

use tfcause_model::action::Action;

use super::{ChangeRecord, FindingRecord};
use crate::checks::{CheckId, Severity};
use crate::doubts::Hides;

#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    /// A delete, or a replacement that deletes.
    Destroy,
    Action(Action),
    Move,
    Import,
    Invoke,
    /// An object that a policy protects is destroyed, replaced, forgotten, or moved to where it is not protected.
    Protected,
    /// A finding of this severity or a higher one.
    Severity(Severity),
    Finding(CheckId),
}

pub const ACTION_NAMES: [(&str, Condition); 11] = [
    ("destroy", Condition::Destroy),
    ("delete", Condition::Action(Action::Delete)),
    ("replace", Condition::Action(Action::Replace)),
    ("update", Condition::Action(Action::Update)),
    ("create", Condition::Action(Action::Create)),
    ("forget", Condition::Action(Action::Forget)),
    ("read", Condition::Action(Action::Read)),
    ("move", Condition::Move),
    ("import", Condition::Import),
    ("invoke", Condition::Invoke),
    ("other", Condition::Action(Action::Other)),
];

const SEVERITY_NAMES: [(&str, Condition); 3] = [
    ("error", Condition::Severity(Severity::Error)),
    ("warning", Condition::Severity(Severity::Warning)),
    ("note", Condition::Severity(Severity::Note)),
];

/// The findings that only say whether a state is the one that a plan was made from.
const ABOUT_A_STATE: [&str; 2] = ["foreign-state", "stale-state"];

fn all() -> impl Iterator<Item = (&'static str, Condition)> {
    let codes = CheckId::all().map(|id| (id.check().code, Condition::Finding(id)));
    let others = SEVERITY_NAMES.into_iter().chain([("protected", Condition::Protected)]);
    ACTION_NAMES.into_iter().chain(others).chain(codes)
}

impl Condition {
    pub fn named(wanted: &str) -> Option<Self> {
        all().find(|(name, _)| *name == wanted).map(|(_, condition)| condition)
    }

    pub fn name(self) -> &'static str {
        all()
            .find(|(_, condition)| *condition == self)
            .map_or("", |(name, _)| name)
    }

    pub(super) fn could_be_met_by(self, hidden: Hides) -> bool {
        match (hidden, self) {
            // Most findings are about changes, so what hides a change hides them too.
            (Hides::Changes, Condition::Finding(id)) => !ABOUT_A_STATE.contains(&id.check().code),
            (Hides::Changes | Hides::Anything, _) => true,
            (Hides::Findings, _) => matches!(self, Condition::Severity(_) | Condition::Finding(_)),
        }
    }

    pub(super) fn needs_a_base(self) -> bool {
        Self::named("unexplained-change") == Some(self)
    }

    pub(super) fn is_met_by_invocations(self) -> bool {
        matches!(self, Condition::Invoke | Condition::Action(Action::Other))
    }

    /// An unknown action could be destructive, so it meets any condition on destruction.
    pub(super) fn is_met_by_change(self, change: &ChangeRecord, is_protected: impl Fn(&str) -> bool) -> bool {
        match self {
            Condition::Protected if is_protected(&change.address) => {
                change.forgets
                    || matches!(
                        change.action,
                        Action::Delete | Action::Replace | Action::Forget | Action::Other
                    )
            }
            Condition::Protected => change.moved_from.as_deref().is_some_and(is_protected),
            Condition::Destroy if change.action == Action::Replace => !change.forgets,
            Condition::Destroy => matches!(change.action, Action::Delete | Action::Other),
            Condition::Action(Action::Forget) if change.forgets => true,
            Condition::Action(Action::Delete | Action::Replace) if change.action == Action::Other => true,
            Condition::Action(action) => change.action == action,
            Condition::Move => change.moved_from.is_some(),
            Condition::Import => change.imported,
            Condition::Invoke | Condition::Severity(_) | Condition::Finding(_) => false,
        }
    }

    /// Whether an allowance for this condition excuses a change that meets any on its action.
    pub(super) fn excuses_change(self, change: &ChangeRecord) -> bool {
        change.action != Action::Other && self.is_met_by_change(change, |_| false)
    }

    pub(super) fn is_met_by_finding(self, finding: &FindingRecord) -> bool {
        match self {
            Condition::Severity(level) => finding.severity <= level,
            Condition::Finding(check) => finding.check == Some(check),
            _ => false,
        }
    }
}

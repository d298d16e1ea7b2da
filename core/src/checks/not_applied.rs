use rustc_hash::{FxHashMap, FxHashSet};

use super::agreement::same_object;
use super::{Check, Context, Findings};
use crate::diff;
use crate::model::plan::{Entry, ObjectKey};
use crate::model::state::Object;
use crate::report::{Action, Severity, Status};

pub(super) const CHECK: Check = Check {
    code: "not-applied",
    title: "A planned change did not happen",
    meaning: "The change failed, left a tainted or deposed object, or never started because something before it failed. The infrastructure is between its old and its new form.",
    operator: "Fix the first error, then plan again and review that plan: it replaces what was left tainted, and finishes the rest.",
    author: Some([
        "Call SetId as soon as the object exists, so that a later failure taints it instead of losing it. If an update fails partway, call Partial(true).",
        "Save the id to the state as soon as the object exists, so that a later failure taints it instead of losing it.",
    ]),
    run,
};

/// What the state after apply and the logs say became of each change.
pub(super) struct Outcomes<'c> {
    applied: Option<FxHashMap<ObjectKey<'c>, &'c Object<'c>>>,
    deposed: FxHashSet<&'c str>,
    /// The worst status logged for each address.
    logged: FxHashMap<&'c str, Status>,
}

impl<'c> Outcomes<'c> {
    pub fn new(cx: &Context<'c>) -> Self {
        let applied = cx.workspace.applied.as_deref();
        let deposed = applied
            .iter()
            .flat_map(|state| &state.objects)
            .filter(|object| object.deposed.is_some());
        let mut logged = FxHashMap::default();
        for operation in cx
            .timelines
            .iter()
            .flat_map(|timeline| &timeline.operations)
            .filter(|each| each.status != Status::Unfinished)
        {
            let status = logged.entry(&*operation.address).or_insert(operation.status);
            *status = if *status == Status::Complete {
                operation.status
            } else {
                *status
            };
        }
        Self {
            applied: applied.map(|state| state.by_key()),
            deposed: deposed.map(|object| &*object.address).collect(),
            logged,
        }
    }

    pub fn object(&self, entry: &'c Entry<'c>) -> Option<&'c Object<'c>> {
        self.applied.as_ref()?.get(&entry.key()).copied()
    }

    /// Whether anything shows that the change went through.
    pub fn is_confirmed(&self, entry: &Entry<'_>) -> bool {
        self.applied.is_some() || self.logged.contains_key(&*entry.address)
    }

    pub fn failure(&self, entry: &'c Entry<'c>) -> Option<&'static str> {
        let logged = self.logged.get(&*entry.address).copied();
        let by_log = match logged {
            Some(Status::Failed) => Some("It failed."),
            Some(Status::NeverStarted) => Some("It never started."),
            _ => None,
        };
        self.applied
            .as_ref()
            .and_then(|_| self.by_state(entry, logged == Some(Status::Complete)))
            .or(by_log)
    }

    fn by_state(&self, entry: &'c Entry<'c>, completed: bool) -> Option<&'static str> {
        let should_differ = || {
            let (before, planned) = (entry.change.before.parse(), entry.change.planned());
            diff::leaves(&[], &before, &planned)
                .iter()
                .any(|leaf| !leaf.after.has_unknown() && !leaf.is_between_zeros())
        };
        match (entry.action(), self.object(entry)) {
            _ if !entry.parts().is_managed() => None,
            (Action::Delete, Some(_)) => Some("It should be gone, but is still in the state after apply."),
            (Action::Create | Action::Replace, None) => Some("It should exist, but is not in the state after apply."),
            (Action::Create | Action::Replace, Some(object)) if object.tainted => {
                Some("It is tainted in the state after apply.")
            }
            (Action::Replace, _) if self.deposed.contains(&*entry.address) => {
                Some("The old object is still in the state, deposed.")
            }
            (Action::Update | Action::Replace, Some(object))
                if !completed && same_object(entry.change.before, object.attributes) && should_differ() =>
            {
                Some("It still has its old values in the state after apply.")
            }
            _ => None,
        }
    }
}

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    let outcomes = Outcomes::new(cx);
    for (entry, failure) in cx
        .changes()
        .filter(|entry| outcomes.is_confirmed(entry))
        .filter_map(|entry| Some((entry, outcomes.failure(entry)?)))
    {
        findings.add(
            Severity::Error,
            Some(&entry.address),
            format!("It was to be {}. {failure}", entry.action().past()),
        );
    }
    for operation in cx.timelines.iter().flat_map(|timeline| &timeline.operations) {
        if matches!(operation.status, Status::Failed | Status::NeverStarted) {
            findings.add(
                Severity::Error,
                Some(&operation.address),
                format!("Its {} {}.", operation.action, operation.outcome()),
            );
        }
    }
}

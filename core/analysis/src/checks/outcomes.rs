//! What the state after apply and the logs say became of each change.

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_model::action::Action;
use tfcause_model::log::Status;
use tfcause_model::plan::Entry;
use tfcause_model::state::{Object, ObjectKey};

use super::Context;
use crate::diff::equivalence::same_object;
use crate::diff::{self, Leaf};

pub(super) struct Outcomes<'c> {
    applied: Option<FxHashMap<ObjectKey<'c>, &'c Object<'c>>>,
    /// The addresses that have a deposed object after the apply.
    deposed: FxHashSet<&'c str>,
    /// The first failure logged for each address, or else that it completed.
    logged: FxHashMap<&'c str, Status>,
}

pub(super) enum Failure {
    Logged,
    NeverStarted,
    StillThere,
    NotThere,
    Tainted,
    OldObjectDeposed,
    OldValues,
}

impl<'c> Outcomes<'c> {
    pub fn new(cx: &Context<'c, 'c>) -> Self {
        let applied = cx.workspace.applied.as_deref();
        let deposed = applied
            .iter()
            .flat_map(|state| &state.objects)
            .filter(|object| !object.is_current());
        let mut logged = FxHashMap::default();
        for operation in cx
            .operations()
            .filter(|operation| operation.status != Status::Unfinished)
        {
            let status = logged.entry(operation.address).or_insert(operation.status);
            if *status == Status::Complete {
                *status = operation.status;
            }
        }
        Self {
            applied: applied.map(|state| state.by_key()),
            deposed: deposed.map(|object| &*object.address).collect(),
            logged,
        }
    }

    fn object(&self, entry: &'c Entry<'c>) -> Option<&'c Object<'c>> {
        self.applied.as_ref()?.get(&entry.key()).copied()
    }

    /// Whether anything shows what became of the change.
    pub fn is_known(&self, entry: &Entry<'_>) -> bool {
        self.applied.is_some() || self.logged.contains_key(entry.address())
    }

    pub fn failure(&self, entry: &'c Entry<'c>) -> Option<Failure> {
        let logged = self.logged.get(entry.address()).copied();
        let by_log = match logged {
            Some(Status::Failed) => Some(Failure::Logged),
            Some(Status::NeverStarted) => Some(Failure::NeverStarted),
            _ => None,
        };
        self.failure_by_state(entry, logged == Some(Status::Complete))
            .or(by_log)
    }

    fn failure_by_state(&self, entry: &'c Entry<'c>, completed: bool) -> Option<Failure> {
        if self.applied.is_none() || !entry.parts().is_managed() {
            return None;
        }
        match (entry.action(), self.object(entry)) {
            (Action::Delete, Some(_)) => Some(Failure::StillThere),
            (Action::Create | Action::Replace, None) => Some(Failure::NotThere),
            (Action::Create | Action::Replace, Some(object)) if object.tainted => Some(Failure::Tainted),
            (Action::Replace, _) if self.deposed.contains(entry.address()) => Some(Failure::OldObjectDeposed),
            (Action::Update | Action::Replace, Some(object)) if !completed => {
                let is_as_it_was = same_object(entry.change.before, object.attributes);
                (is_as_it_was && should_differ(entry)).then_some(Failure::OldValues)
            }
            _ => None,
        }
    }
}

fn should_differ(entry: &Entry<'_>) -> bool {
    let (before, planned) = (entry.change.before.load(), entry.change.after.load());
    diff::leaves(&[], &before, &planned).iter().any(Leaf::is_a_known_change)
}

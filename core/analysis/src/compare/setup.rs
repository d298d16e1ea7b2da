//! Differences that no planned value shows, because the apply takes them from the configuration.

use tfcause_model::action::{Action, Verb};
use tfcause_model::address::Address;
use tfcause_model::path::Step;
use tfcause_model::plan::{Entry, Plan};
use tfcause_model::setup::Setup;
use tfcause_model::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Unplanned {
    Provider,
    Provisioners,
    WriteOnly,
}

/// The parts of a block's setup that one change uses.
#[derive(Clone, Copy, Default)]
pub(super) struct Applied<'e> {
    setup: Option<&'e Setup>,
    /// For an object whose block is gone, every provider setting in the plan: it does not say which one deletes it.
    orphaned_in: Option<&'e Plan<'e>>,
    runs_provisioners: bool,
    writes: bool,
}

impl<'e> Applied<'e> {
    pub fn to_object(plan: &'e Plan<'e>, entry: &Entry<'_>) -> Self {
        if matches!(entry.action(), Action::NoOp | Action::Forget) || !plan.tells.setups {
            return Self::default();
        }
        let setup = plan.setups.blocks.get(&entry.parts().block());
        Self {
            setup,
            orphaned_in: setup.is_none().then_some(plan),
            runs_provisioners: entry
                .verbs()
                .iter()
                .any(|verb| matches!(verb, Verb::Create | Verb::Delete)),
            writes: entry.action().writes(),
        }
    }

    pub fn to_action(plan: &'e Plan<'e>, address: &str) -> Self {
        Self {
            setup: plan.setups.blocks.get(&Address::split(address).block()),
            ..Self::default()
        }
    }

    /// `planned` gives the new object, which is the same on both sides.
    pub fn difference(&self, other: &Self, planned: impl FnOnce() -> Value<'e>) -> Option<Unplanned> {
        let (Some(own), Some(others)) = (self.setup, other.setup) else {
            let is_told = |applied: &Self| applied.setup.is_some() || applied.orphaned_in.is_some();
            let providers = |applied: &Self| applied.orphaned_in.map(|plan| &plan.setups.providers);
            return (is_told(self) && is_told(other) && providers(self) != providers(other))
                .then_some(Unplanned::Provider);
        };
        if own.provider != others.provider {
            Some(Unplanned::Provider)
        } else if self.runs_provisioners && own.provisioners != others.provisioners {
            Some(Unplanned::Provisioners)
        } else {
            let (old, new) = (&own.arguments, &others.arguments);
            (self.writes && old != new && differ_where_unplanned(old, new, &planned())).then_some(Unplanned::WriteOnly)
        }
    }
}

/// A write-only argument is set in the configuration, and null in the plan.
fn differ_where_unplanned(old: &Value<'_>, new: &Value<'_>, planned: &Value<'_>) -> bool {
    if old == new || *planned == Value::Null {
        return old != new;
    }
    match planned {
        Value::Object(members) => members.iter().any(|(name, child)| {
            let place = [Step::from(&**name)];
            differ_where_unplanned(old.at(&place), new.at(&place), child)
        }),
        // The blocks of a set are planned in another order than they are written, so every planned one is tried.
        Value::Array(blocks) => {
            let mut written = old.elements().iter().zip(new.elements());
            written.any(|(old, new)| blocks.iter().any(|block| differ_where_unplanned(old, new, block)))
        }
        _ => false,
    }
}

//! A Terraform plan and its resource changes, whatever format it was read from.

use std::borrow::Cow;
use std::collections::BTreeMap;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::action::{Action, DeferralReason, Reason, Verb, Verbs};
use crate::address::{Address, AddressOffsets, ResourceMode};
use crate::change::{Change, PlannedValue};
use crate::config::Module;
use crate::duration;
use crate::options::PlanOptions;
use crate::path::Path;
use crate::setup::Setups;
use crate::state::{Object, ObjectKey, State};
use crate::stored::Stored;
use crate::value::Value;

index_vec::define_index_type! {
    /// An index into a plan's resource changes, no-ops included.
    pub struct ResourceChangeId = usize;
}

index_vec::define_index_type! {
    /// An index into a plan's drift (the changes made outside Terraform).
    pub struct DriftId = usize;
}

#[derive(Default)]
pub struct Plan<'a> {
    pub tool_version: Option<String>,
    /// When the plan was made, as the file writes it.
    pub timestamp: Option<String>,
    pub options: Option<PlanOptions>,
    pub capabilities: Capabilities,
    pub changes: IndexVec<ResourceChangeId, ResourceChange<'a>>,
    pub drift: DriftList<'a>,
    pub deferred: Vec<(DeferralReason, ResourceChange<'a>)>,
    pub outputs: Vec<Output<'a>>,
    pub invocations: Vec<Invocation<'a>>,
    /// The state after upgrades, moves, refresh and imports.
    pub prior: Option<State<'a>>,
    pub config: Option<Module>,
    /// Filled only for a comparison.
    pub setups: Setups,
    /// The root module's variables in this run.
    pub variables: BTreeMap<String, Stored<'a>>,
    /// The plan's `relevant_attributes`, if it has them: attributes that contribute to some change. The plan does not
    /// say to which.
    pub relevant: Option<Vec<RelevantAttribute<'a>>>,
    pub failed_checks: Vec<FailedCheck>,
    pub errored: bool,
    /// Whether the plan covers every change, if it says.
    pub complete: Option<bool>,
    /// Signs that the plan's text was not read completely.
    pub flaws: Vec<TextFlaw>,
}

/// The kinds of information that the plan's format records. If a kind is not recorded, its absence proves nothing.
#[derive(Clone, Copy, Default)]
pub struct Capabilities {
    pub drift: bool,
    pub sensitivity: bool,
    pub schema_marks: SchemaMarks,
    /// Whether the plan has unchanged objects and attributes, and their dependencies. Plan text lacks these, and trims
    /// its strings.
    pub has_dependencies: bool,
    /// Whether the plan lists the check blocks and conditions that failed.
    pub failed_checks: bool,
    /// Whether the plan has the provider configurations that [`Setups`] holds.
    pub setups: bool,
}

/// Where a plan marks what providers' schemas call sensitive.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SchemaMarks {
    /// In every value that has sensitivity marks.
    #[default]
    Everywhere,
    /// Reliably only in the new values of an object that is created, updated or left as it is.
    WhereKept,
    Nowhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextFlaw {
    /// The start or the end of the text is missing.
    CutShort,
    /// The changes found do not add up to the totals in the "Plan:" line.
    Miscounted { stated: PlanTotals, found: PlanTotals },
    /// The first line that could not be read.
    Unreadable { line: usize },
    /// The plan's file contains an error, or mentions another plan that is missing.
    LacksAnother,
}

/// The totals in the "Plan:" line. A replacement is one to add and one to destroy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PlanTotals {
    pub import: usize,
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    /// Only OpenTofu counts these.
    pub forget: usize,
    pub invoke: usize,
}

/// A change to one object: planned, or found by the refresh.
pub struct ResourceChange<'a> {
    address: Cow<'a, str>,
    offsets: AddressOffsets,
    pub previous_address: Option<Box<str>>,
    pub deposed: Option<Box<str>>,
    pub reason: Reason,
    pub change: Change<'a>,
}

/// The objects that the refresh found changed since the last apply.
#[derive(Default)]
pub struct DriftList<'a> {
    resource_changes: IndexVec<DriftId, ResourceChange<'a>>,
    by_address: FxHashMap<String, DriftId>,
}

pub struct Output<'a> {
    pub name: String,
    pub change: Change<'a>,
}

/// A provider action that the apply runs.
pub struct Invocation<'a> {
    pub address: String,
    /// `None` if the action was requested with `-invoke`.
    pub trigger: Option<Trigger>,
    pub deferred: bool,
    pub arguments: PlannedValue<'a>,
    pub sensitive: Vec<Path>,
}

#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Trigger {
    pub resource: String,
    pub event: Option<String>,
    /// The index of the `action_trigger` block within the resource.
    pub block_index: Option<u64>,
    /// The index of the action within that block's `actions` list.
    pub action_index: Option<u64>,
}

pub struct RelevantAttribute<'a> {
    pub resource: Cow<'a, str>,
    /// The attribute path as a list of steps. Empty for the whole object.
    pub attribute: Stored<'a>,
}

/// A check block, condition or validation that did not hold.
pub struct FailedCheck {
    pub is_check_block: bool,
    pub address: Option<String>,
    pub messages: Vec<String>,
}

/// One setting of a `timeouts` block.
pub struct Timeout<'a> {
    pub written: Cow<'a, str>,
    pub seconds: f64,
}

impl<'a> Plan<'a> {
    pub fn prior_objects(&self) -> &[Object<'a>] {
        self.prior.as_ref().map_or(&[], |state| &state.objects)
    }

    /// The changes to list: all but the no-ops that neither move nor import.
    pub fn listed(&self) -> impl Iterator<Item = (ResourceChangeId, &ResourceChange<'a>)> {
        self.changes
            .iter_enumerated()
            .filter(|(_, resource_change)| resource_change.is_listed())
    }

    /// The provider actions that this apply runs.
    pub fn invoked(&self) -> impl Iterator<Item = &Invocation<'a>> {
        self.invocations.iter().filter(|invocation| !invocation.deferred)
    }

    /// The value of a root variable, or null.
    pub fn variable(&self, name: &str) -> Value<'a> {
        self.variables.get(name).map(|value| value.load()).unwrap_or_default()
    }

    /// Whether the refresh found the object gone.
    pub fn was_deleted_outside(&self, address: &str) -> bool {
        self.drift
            .of(address)
            .is_some_and(|drift| drift.action() == Action::Delete)
    }
}

impl<'a> DriftList<'a> {
    pub fn new(resource_changes: Vec<ResourceChange<'a>>) -> Self {
        let resource_changes = IndexVec::from_vec(resource_changes);
        let addressed = resource_changes
            .iter_enumerated()
            .map(|(id, resource_change)| (resource_change.address().to_owned(), id));
        let by_address = addressed.collect();
        Self {
            resource_changes,
            by_address,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.resource_changes.is_empty()
    }

    pub fn resource_changes(&self) -> &IndexVec<DriftId, ResourceChange<'a>> {
        &self.resource_changes
    }

    pub fn of(&self, address: &str) -> Option<&ResourceChange<'a>> {
        Some(&self.resource_changes[*self.by_address.get(address)?])
    }
}

/// Dropping a data source's result, or opening an ephemeral resource, changes no object.
fn is_bookkeeping(mode: ResourceMode, verbs: &[Verb]) -> bool {
    match (mode, verbs) {
        (ResourceMode::Data, [Verb::Delete | Verb::Forget]) => true,
        (ResourceMode::Ephemeral, [verb]) => matches!(verb.name(), "open" | "renew" | "close" | "delete"),
        _ => false,
    }
}

impl<'a> ResourceChange<'a> {
    pub fn new(address: Cow<'a, str>, mut change: Change<'a>) -> Self {
        let offsets = AddressOffsets::of(&address);
        if is_bookkeeping(offsets.apply(&address).mode(), change.verbs.steps()) {
            change.verbs = Verbs::new(vec![Verb::NoOp]);
        }
        Self {
            offsets,
            address,
            previous_address: None,
            deposed: None,
            reason: Reason::Unstated,
            change,
        }
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn parts(&self) -> Address<'_> {
        self.offsets.apply(&self.address)
    }

    pub fn key(&self) -> ObjectKey<'_> {
        ObjectKey {
            address: &self.address,
            deposed: self.deposed.as_deref(),
        }
    }

    pub fn action(&self) -> Action {
        self.change.action()
    }

    pub fn verbs(&self) -> &[Verb] {
        self.change.verbs.steps()
    }

    pub fn is_current(&self) -> bool {
        self.deposed.is_none()
    }

    pub fn is_moved(&self) -> bool {
        self.previous_address.is_some()
    }

    pub fn is_imported(&self) -> bool {
        self.change.import.is_some()
    }

    /// Whether the state already has this managed object. One that is being imported does not count.
    pub fn is_in_state(&self) -> bool {
        self.parts().is_managed() && !self.change.before.is_null() && !self.is_imported()
    }

    pub fn is_listed(&self) -> bool {
        self.action() != Action::NoOp || self.is_moved() || self.is_imported()
    }

    /// Whether the plan deletes the real object, rather than leaving it in place unmanaged.
    pub fn destroys(&self) -> bool {
        self.verbs().contains(&Verb::Delete) && self.parts().is_managed()
    }

    /// Whether the plan leaves the old object in place, unmanaged.
    pub fn forgets(&self) -> bool {
        self.verbs().contains(&Verb::Forget)
    }

    pub fn creates_first(&self) -> bool {
        self.action() == Action::Replace && self.verbs().first() == Some(&Verb::Create)
    }

    /// Returns the `timeouts` setting for one step. A delete uses the old object's setting.
    pub fn timeout(&self, verb: &Verb) -> Option<Timeout<'a>> {
        let [before, after] = self.change.sides();
        let object = if *verb == Verb::Delete { before } else { after };
        let block = object.get("timeouts");
        let block = block.elements().next().unwrap_or(block);
        let written = block.get(verb.name()).scalar().or(block.get("default").scalar())?;
        let seconds = duration::seconds(&written)?;
        Some(Timeout { written, seconds })
    }
}

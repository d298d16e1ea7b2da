//! What is compared of a plan or a state.

use rustc_hash::FxHashMap;
use tfcause_model::action::{Action, Verb};
use tfcause_model::change::{Change, Import, Planned};
use tfcause_model::plan::{Entry, Plan, Trigger};
use tfcause_model::state::{ObjectKey, State, unwrap_dynamic};
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

use super::setup::Applied;

/// What an item on one side is matched by on the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject<'e> {
    Object(ObjectKey<'e>),
    Deferred(ObjectKey<'e>),
    Drift(&'e str),
    Output(&'e str),
    /// With the number of earlier ones that are just like it.
    Invocation(&'e str, Option<&'e Trigger>, usize),
    Incomplete,
    Failed,
}

#[derive(Clone, Copy, Default)]
pub struct Item<'e> {
    pub action: Action,
    pub(super) destroys: bool,
    pub(super) manner: Manner<'e>,
    pub(super) applied: Option<Applied<'e>>,
    pub(super) before: Stored<'e>,
    pub(super) after: Planned<'e>,
    /// Whether its values come from a state, where they may be wrapped with their type.
    is_stored: bool,
    /// Whether it marks values that no address carries marks for.
    pub is_sensitive: bool,
}

/// All that is not a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner<'e> {
    verbs: &'e [Verb],
    import: Option<&'e Import<'e>>,
    previous_address: Option<&'e str>,
    tainted: bool,
}

pub(super) type Items<'e> = FxHashMap<Subject<'e>, Item<'e>>;

impl<'e> Subject<'e> {
    /// The address whose sensitivity marks apply.
    pub fn owner(self) -> Option<&'e str> {
        match self {
            Subject::Object(key) | Subject::Deferred(key) => Some(key.address),
            Subject::Drift(address) => Some(address),
            _ => None,
        }
    }

    pub(super) fn sorting_name(self) -> &'e str {
        match self {
            Subject::Output(_) => "output",
            Subject::Invocation(address, ..) => address,
            other => other.owner().unwrap_or_default(),
        }
    }
}

impl Manner<'_> {
    pub fn is_same_as(&self, other: &Self) -> bool {
        let [own_import, other_import] =
            [self, other].map(|manner| manner.import.map(|import| (&import.id, import.identity.load())));
        self.verbs == other.verbs
            && own_import == other_import
            && self.previous_address == other.previous_address
            && self.tainted == other.tainted
    }
}

impl<'e> Item<'e> {
    pub(super) fn new_values(&self) -> Value<'e> {
        if self.is_stored {
            unwrap_dynamic(self.after.load())
        } else {
            self.after.load()
        }
    }

    fn of_change(change: &'e Change<'e>) -> Self {
        Self {
            action: change.action(),
            manner: Manner {
                verbs: change.verbs.steps(),
                import: change.import.as_deref(),
                ..Manner::default()
            },
            before: change.before,
            after: change.after,
            ..Self::default()
        }
    }

    fn of_entry(entry: &'e Entry<'e>) -> Self {
        let mut item = Self::of_change(&entry.change);
        item.destroys = entry.destroys();
        item.manner.previous_address = entry.previous_address.as_deref();
        item
    }

    /// Something that acts, or may, in a way that no action names.
    fn other() -> Self {
        Self {
            action: Action::Other,
            ..Self::default()
        }
    }

    fn stored(values: Stored<'e>) -> Self {
        Self {
            after: values.into(),
            is_stored: true,
            ..Self::default()
        }
    }
}

pub(super) fn of_plan<'e>(plan: &'e Plan<'e>) -> Items<'e> {
    let mut items = Items::default();
    for (_, entry) in plan.listed() {
        let item = Item {
            applied: Some(Applied::Object(entry)),
            ..Item::of_entry(entry)
        };
        items.insert(Subject::Object(entry.key()), item);
    }
    for (_, entry) in &plan.deferred {
        items.insert(Subject::Deferred(entry.key()), Item::of_entry(entry));
    }
    for output in plan
        .outputs
        .iter()
        .filter(|output| output.change.action() != Action::NoOp)
    {
        let item = Item {
            applied: Some(Applied::Output(&output.name)),
            ..Item::of_change(&output.change)
        };
        items.insert(Subject::Output(&output.name), item);
    }
    items.extend(invocations(plan));
    // A refresh-only plan does nothing but record its drift.
    if plan.changes.is_empty() {
        for drift in plan.drift.entries() {
            let item = Item {
                action: Action::NoOp,
                ..Item::of_change(&drift.change)
            };
            items.insert(Subject::Drift(drift.address()), item);
        }
    }
    if plan.errored {
        items.insert(Subject::Failed, Item::other());
    } else if plan.complete == Some(false) {
        items.insert(Subject::Incomplete, Item::other());
    }
    items
}

fn invocations<'e>(plan: &'e Plan<'e>) -> impl Iterator<Item = (Subject<'e>, Item<'e>)> {
    let mut seen = FxHashMap::<_, usize>::default();
    plan.invoked().map(move |invocation| {
        let (address, trigger) = (invocation.address.as_str(), invocation.trigger.as_ref());
        let repeats = seen
            .entry((address, trigger))
            .and_modify(|count| *count += 1)
            .or_default();
        let item = Item {
            after: invocation.arguments,
            applied: Some(Applied::Action(address)),
            is_sensitive: !invocation.sensitive.is_empty(),
            ..Item::other()
        };
        (Subject::Invocation(address, trigger, *repeats), item)
    })
}

pub(super) fn of_state<'e>(state: &'e State<'e>) -> Items<'e> {
    let mut items = Items::default();
    for object in &state.objects {
        let mut item = Item::stored(object.attributes);
        item.manner.tainted = object.tainted;
        items.insert(Subject::Object(object.key()), item);
    }
    for output in &state.outputs {
        items.insert(Subject::Output(&output.name), Item::stored(output.value));
    }
    items
}

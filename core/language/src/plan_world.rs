//! A `World` backed by a plan. It gives each instance as it is before or after the apply, unknown where the plan says
//! so.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use tfcause_model::action::Action;
use tfcause_model::address::Address;
use tfcause_model::change;
use tfcause_model::order::Order;
use tfcause_model::path::{self, Step};
use tfcause_model::plan::{Plan, ResourceChange};
use tfcause_model::value::Value;

use crate::eval::World;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    BeforeApply,
    AfterApply,
    /// Like `AfterApply`, but destroyed objects are still there for an earlier version of the sources to read.
    AfterApplyKeepingDestroyed,
}

/// A plan as a `World`. Its indexes are built when they are first needed, and its clones share them.
#[derive(Clone)]
pub struct PlanWorld<'p> {
    plan: &'p Plan<'p>,
    moment: Moment,
    objects: Arc<OnceLock<FxHashMap<&'p str, change::PlannedValue<'p>>>>,
    keys: Arc<OnceLock<FxHashMap<&'p str, Vec<&'p str>>>>,
}

impl<'p> PlanWorld<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Rc<Self> {
        Self::at(plan, Moment::AfterApply)
    }

    pub fn at(plan: &'p Plan<'p>, moment: Moment) -> Rc<Self> {
        Rc::new(Self {
            plan,
            moment,
            objects: Arc::default(),
            keys: Arc::default(),
        })
    }

    /// Every instance that exists at `self.moment`. A data source that was read while planning has no change, so it
    /// comes from the prior state.
    fn instances(&self) -> impl Iterator<Item = (&'p str, change::PlannedValue<'p>)> + use<'p> {
        let read = self.plan.prior_objects().iter();
        let read = read.filter(|object| object.address.contains("data.") && !object.parts().is_managed());
        let changes = self
            .plan
            .changes
            .iter()
            .filter(|resource_change| resource_change.is_current());
        let moment = self.moment;
        read.map(|object| (&*object.address, object.attributes.into())).chain(
            changes
                .flat_map(move |resource_change| versions_of(resource_change, moment))
                .flatten(),
        )
    }

    fn find(&self, instance: &str) -> Option<change::PlannedValue<'p>> {
        self.objects
            .get_or_init(|| self.instances().collect())
            .get(instance)
            .copied()
    }

    fn index_keys(&self) -> FxHashMap<&'p str, Vec<&'p str>> {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for (text, _) in self.instances().filter(|(text, _)| text.contains('[')) {
            let address = Address::split(text);
            let calls = address.calls().map(|call| (call.without_key(), call.key));
            let own = (&text[..text.len() - address.key.len()], address.key);
            for (block, key) in calls.chain([own]).filter(|(_, key)| !key.is_empty()) {
                let keys = index.entry(block).or_default();
                if keys.last() != Some(&key) {
                    keys.push(key);
                }
            }
        }
        index
    }
}

/// Returns a change's object under its address and, except at `AfterApply`, under the address that it moved from.
fn versions_of<'p>(
    resource_change: &'p ResourceChange<'p>,
    moment: Moment,
) -> [Option<(&'p str, change::PlannedValue<'p>)>; 2] {
    let is_lost = matches!(resource_change.action(), Action::Delete | Action::Forget);
    let before = (!resource_change.change.before.is_null()).then(|| resource_change.change.before.into());
    let object = match moment {
        Moment::BeforeApply => before,
        Moment::AfterApplyKeepingDestroyed if is_lost => before,
        _ => (!is_lost).then_some(resource_change.change.after),
    };
    let earlier_address = if moment == Moment::AfterApply {
        None
    } else {
        resource_change.previous_address.as_deref()
    };
    [Some(resource_change.address()).zip(object), earlier_address.zip(object)]
}

impl World for PlanWorld<'_> {
    fn computes_data_sources(&self) -> bool {
        self.moment != Moment::AfterApply
    }

    fn keys(&self, block: &str) -> Option<Vec<Step>> {
        let written = self.keys.get_or_init(|| self.index_keys()).get(block)?;
        let mut keys: Vec<_> = written.iter().filter_map(|key| path::parse_key(key)).collect();
        keys.order();
        keys.dedup();
        Some(keys)
    }

    fn object(&self, instance: &str) -> Option<Value<'_>> {
        Some(self.find(instance)?.load())
    }

    fn attribute(&self, instance: &str, name: &str) -> Option<Value<'_>> {
        let object = self.find(instance)?;
        let (_, known) = object.known.members().find(|(own, _)| own == name)?;
        if known.is_collection() && object.has_unknown() {
            return object.load().member(name).cloned();
        }
        (!object.is_unknown(name)).then(|| known.load())
    }
}

//! The world as a plan has it: each instance as it will be, and unknown where the plan does not know.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tfcause_model::action::Action;
use tfcause_model::address::Address;
use tfcause_model::change;
use tfcause_model::order::Order;
use tfcause_model::path::{self, Step};
use tfcause_model::plan::Plan;
use tfcause_model::value::Value;

use crate::eval::World;

/// Its indexes are made when they are first needed.
pub struct Planned<'p> {
    plan: &'p Plan<'p>,
    objects: OnceCell<FxHashMap<&'p str, change::Planned<'p>>>,
    keys: OnceCell<FxHashMap<&'p str, Vec<&'p str>>>,
}

impl<'p> Planned<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Rc<Self> {
        Rc::new(Self {
            plan,
            objects: OnceCell::new(),
            keys: OnceCell::new(),
        })
    }

    /// Every instance that is there after the apply. A data source that was read while planning has no change.
    fn staying(&self) -> impl Iterator<Item = (&'p str, change::Planned<'p>)> + use<'p> {
        let read = self.plan.prior_objects().iter();
        let read = read.filter(|object| object.address.contains("data.") && !object.parts().is_managed());
        let changes = self.plan.changes.iter().filter(|entry| entry.is_current());
        let changes = changes.filter(|entry| !matches!(entry.action(), Action::Delete | Action::Forget));
        read.map(|object| (&*object.address, object.attributes.into()))
            .chain(changes.map(|entry| (entry.address(), entry.change.after)))
    }

    fn find(&self, instance: &str) -> Option<change::Planned<'p>> {
        self.objects
            .get_or_init(|| self.staying().collect())
            .get(instance)
            .copied()
    }

    fn index_keys(&self) -> FxHashMap<&'p str, Vec<&'p str>> {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for (text, _) in self.staying().filter(|(text, _)| text.contains('[')) {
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

impl World for Planned<'_> {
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

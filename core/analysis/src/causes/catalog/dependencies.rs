//! The changing resources that the state says an instance depends on, directly or not.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tfcause_model::address::{self, Address};
use tfcause_model::stored::Stored;

use super::crowd::{ANY_KEY, Crowd};
use super::scopes::ScopeId;
use super::{Catalog, GroupId, InstanceId, Scope};

/// Instances in one module with equal lists have the same answer.
pub(super) type Cache<'p> = FxHashMap<(Option<ScopeId>, Stored<'p>), Rc<[Dependency<'p>]>>;

pub(crate) enum Dependency<'p> {
    /// In the reader's module, or in one around it.
    Near(GroupId),
    /// In a module that the reader is not in, and so in any instance of that module.
    Far(Rc<Crowd<'p>>),
}

impl<'p> Catalog<'p> {
    pub fn dependencies(&self, instance: InstanceId) -> Rc<[Dependency<'p>]> {
        let scope = &self.group_of(instance).scope;
        let listed = self.instances[instance]
            .prior
            .map(|prior| prior.dependencies)
            .unwrap_or_default();
        let mut cache = self.dependencies.borrow_mut();
        cache
            .entry((scope.id, listed))
            .or_insert_with(|| self.all_named(scope, listed))
            .clone()
    }

    fn all_named(&self, reader: &Scope<'p>, listed: Stored<'_>) -> Rc<[Dependency<'p>]> {
        let mut ancestry = vec![reader];
        ancestry.extend(reader.callers().map(|caller| &*caller.scope));
        ancestry.reverse();
        let blocks = listed.elements().filter_map(Stored::scalar);
        blocks
            .filter_map(|block| self.named(&ancestry, Address::split(&block)))
            .collect()
    }

    /// The state names no module keys. But a module call cannot depend on itself, so within a call that the reader is
    /// in too, it is the reader's instance. `ancestry` runs from the root to the reader's module.
    fn named(&self, ancestry: &[&Scope<'p>], address: Address<'_>) -> Option<Dependency<'p>> {
        let own_calls = ancestry.iter().filter_map(|scope| scope.caller.as_ref());
        let shared = own_calls
            .zip(address.calls())
            .take_while(|(own, call)| own.name == call.name)
            .count();
        let mut further = address.calls().skip(shared).peekable();
        if further.peek().is_none() {
            return self
                .scopes
                .group(ancestry[shared], address.resource)
                .map(Dependency::Near);
        }
        let module = further.fold(ancestry[shared].address.to_owned(), |module, call| {
            address::join(&module, &["module.", call.name, ANY_KEY].concat())
        });
        let crowd = self.crowd(&module, address.resource);
        (!crowd.is_empty()).then_some(Dependency::Far(crowd))
    }
}

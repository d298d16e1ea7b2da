//! The changing resources that the state says an instance depends on, directly or not.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tfcause_model::address::Address;
use tfcause_model::stored::Stored;

use super::scopes::ScopeId;
use super::{Catalog, GroupId, InstanceId, Scope};

/// Instances in one module with equal lists have the same answer.
pub(super) type Cache<'p> = FxHashMap<(Option<ScopeId>, Stored<'p>), Rc<[GroupId]>>;

impl<'p> Catalog<'p> {
    pub fn dependencies(&self, instance: InstanceId) -> Rc<[GroupId]> {
        let scope = &self.group_of(instance).scope;
        let listed = self.instances[instance]
            .prior
            .map(|prior| prior.dependencies)
            .unwrap_or_default();
        let mut cache = self.dependencies.borrow_mut();
        cache
            .entry((scope.id, listed))
            .or_insert_with(|| self.groups_named(scope, listed).into())
            .clone()
    }

    fn groups_named(&self, reader: &Scope<'p>, listed: Stored<'_>) -> Vec<GroupId> {
        let mut ancestry = vec![reader];
        ancestry.extend(reader.callers().map(|caller| &*caller.scope));
        ancestry.reverse();
        let mut groups = Vec::new();
        for dependency in listed.elements().filter_map(Stored::scalar) {
            let address = Address::split(&dependency);
            let scopes = self.scopes_named(&ancestry, address);
            groups.extend(
                scopes
                    .into_iter()
                    .filter_map(|scope| self.scopes.group(scope, address.resource)),
            );
        }
        groups
    }

    /// The state names no module keys. But a module call cannot depend on itself, so within a call that the reader is
    /// in too, it is the reader's instance. `ancestry` runs from the root to the reader's module.
    fn scopes_named<'s>(&'s self, ancestry: &[&'s Scope<'p>], address: Address<'_>) -> Vec<&'s Scope<'p>> {
        let own_calls = ancestry.iter().filter_map(|scope| scope.caller.as_ref());
        let shared = own_calls
            .zip(address.calls())
            .take_while(|(own, call)| own.name == call.name)
            .count();
        let mut scopes = vec![ancestry[shared]];
        for call in address.calls().skip(shared) {
            let children = scopes
                .into_iter()
                .flat_map(|scope| self.scopes.children(scope, call.name));
            scopes = children.map(Rc::as_ref).collect();
        }
        scopes
    }
}

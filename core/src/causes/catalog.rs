//! The instances that change, arranged as the configuration is: by module instance, then by resource.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::address::{self, Address};
use crate::json::Raw;
use crate::limits;
use crate::model::Workspace;
use crate::model::config::{Block, Call, Module};
use crate::model::plan::{self, Delta, Entry, Plan};
use crate::model::state::Object;
use crate::path::{self, Step};
use crate::report::Action;

/// The listed changes come first and in order, so an id below their number is also a position in the report.
pub(super) type InstanceId = usize;
pub(super) type GroupId = usize;

pub(super) struct Instance<'p> {
    pub entry: &'p Entry<'p>,
    pub action: Action,
    pub group: GroupId,
    pub key: Option<Step>,
    pub prior: Option<&'p Object<'p>>,
    pub drift: Option<&'p Entry<'p>>,
    /// Its values as the last apply left them, where the change itself has none.
    earlier: Raw<'p>,
    deltas: OnceCell<(Vec<Delta<'p>>, usize)>,
}

/// One resource in one module instance.
pub(super) struct Group<'p> {
    pub scope: Rc<Scope<'p>>,
    pub resource: &'p str,
    pub block: Option<&'p Block>,
    pub members: Vec<InstanceId>,
    pub keyed: bool,
    /// All its planned instances, changing or not. Counted only when there are sources.
    pub size: usize,
    /// Attribute names from `relevant_attributes`; an empty one stands for the whole object.
    relevant: Vec<Cow<'p, str>>,
    by_key: OnceCell<FxHashMap<Step, InstanceId>>,
    by_old_value: OnceCell<FxHashMap<Cow<'p, str>, Vec<InstanceId>>>,
}

/// A module instance.
pub(super) struct Scope<'p> {
    /// Only those that hold a change have one.
    pub id: Option<usize>,
    pub address: &'p str,
    pub module: Option<&'p Module>,
    pub caller: Option<Caller<'p>>,
}

pub(super) struct Caller<'p> {
    pub scope: Rc<Scope<'p>>,
    pub name: &'p str,
    pub call: Option<&'p Call>,
    pub key: Option<Step>,
}

#[derive(Default)]
struct Contents<'p> {
    groups: FxHashMap<&'p str, GroupId>,
    calls: FxHashMap<&'p str, Vec<Rc<Scope<'p>>>>,
}

type Dependencies<'p> = FxHashMap<(Option<usize>, Raw<'p>), Rc<[GroupId]>>;

pub(super) struct Catalog<'p> {
    pub plan: &'p Plan<'p>,
    pub workspace: &'p Workspace<'p>,
    pub instances: Vec<Instance<'p>>,
    pub listed: usize,
    pub groups: Vec<Group<'p>>,
    /// Data sources read while planning, with their results then and, if a state gives it, at the last apply.
    pub read_data: FxHashMap<&'p str, (Raw<'p>, Option<Raw<'p>>)>,
    /// The `count` of module calls, by address. Known only when there are sources.
    call_sizes: FxHashMap<&'p str, usize>,
    root: Rc<Scope<'p>>,
    scopes: FxHashMap<&'p str, Rc<Scope<'p>>>,
    contents: Vec<Contents<'p>>,
    dependencies: RefCell<Dependencies<'p>>,
}

impl<'p> Catalog<'p> {
    pub fn new(plan: &'p Plan<'p>, workspace: &'p Workspace<'p>, positions: &[usize]) -> Self {
        let module = workspace.sources.as_ref().or(plan.config.as_ref());
        let root = Rc::new(Scope {
            id: Some(0),
            address: "",
            module,
            caller: None,
        });
        let mut catalog = Self {
            plan,
            workspace,
            instances: Vec::with_capacity(positions.len()),
            listed: positions.len(),
            groups: Vec::new(),
            read_data: FxHashMap::default(),
            call_sizes: FxHashMap::default(),
            scopes: FxHashMap::from_iter([("", root.clone())]),
            root,
            contents: vec![Contents::default()],
            dependencies: RefCell::default(),
        };
        let last_state = workspace
            .saved_state
            .as_ref()
            .or(workspace.states.first().map(|state| &state.document));
        let last_data = last_state
            .into_iter()
            .flat_map(|state| &state.objects)
            .filter(|object| !object.parts().is_managed());
        let last_data: FxHashMap<_, _> = last_data.map(|object| (&*object.address, object.attributes)).collect();

        // An unchanged object that drifted still hands new values to what reads it.
        let drifted = plan.changes.iter().enumerate().filter(|(at, entry)| {
            !plan.drift.is_empty() && plan.drift_of(&entry.address).is_some() && positions.binary_search(at).is_err()
        });
        for entry in positions
            .iter()
            .map(|&at| &plan.changes[at])
            .chain(drifted.map(|(_, entry)| entry))
        {
            catalog.add(entry, last_data.get(&*entry.address).copied());
        }
        let current = catalog
            .instances
            .iter()
            .enumerate()
            .filter(|(_, instance)| instance.entry.deposed.is_none());
        let by_address: FxHashMap<&str, InstanceId> =
            current.map(|(id, instance)| (&*instance.entry.address, id)).collect();
        for object in plan.prior_objects().iter().filter(|object| object.deposed.is_none()) {
            if let Some(&id) = by_address.get(&*object.address) {
                catalog.instances[id].prior = Some(object);
            } else if object.address.contains("data.") {
                catalog.read_data.insert(
                    &object.address,
                    (object.attributes, last_data.get(&*object.address).copied()),
                );
            }
        }
        catalog.note_relevance();
        if workspace.sources.is_some() {
            for entry in plan.changes.iter().filter(|entry| entry.action() != Action::Delete) {
                catalog
                    .group_at(entry.parts())
                    .into_iter()
                    .for_each(|group| catalog.groups[group].size += 1);
                for (_, key) in address::calls(entry.parts().module) {
                    if let Some(Step::Index(index)) = path::parse_key(key) {
                        let call = &entry.address[..key.as_ptr().addr() - entry.address.as_ptr().addr()];
                        let size = catalog.call_sizes.entry(call).or_default();
                        *size = index.saturating_add(1).max(*size);
                    }
                }
            }
        }
        catalog
    }

    fn add(&mut self, entry: &'p Entry<'p>, last_result: Option<Raw<'p>>) {
        let (address, id) = (entry.parts(), self.instances.len());
        let scope = self.scope(address.module);
        let next = self.groups.len();
        let group = *self.contents[scope.id.unwrap_or_default()]
            .groups
            .entry(address.resource)
            .or_insert(next);
        if group == next {
            let (members, relevant, by_key, by_old_value) = Default::default();
            let block = scope.module.and_then(|module| module.resources.get(address.resource));
            let resource = address.resource;
            self.groups.push(Group {
                scope,
                resource,
                block,
                members,
                keyed: false,
                size: 0,
                relevant,
                by_key,
                by_old_value,
            });
        }
        let (action, key) = (entry.action(), address.instance_key());
        let drift = self.plan.drift_of(&entry.address).filter(|_| entry.deposed.is_none());
        if entry.deposed.is_none() {
            self.groups[group].members.push(id);
            // After count gives way to a single instance, only the doomed ones still have keys.
            self.groups[group].keyed |= key.is_some() && entry.reason() != "delete_because_wrong_repetition";
        }
        let earlier = last_result
            .or(drift.map(|drift| drift.change.before))
            .unwrap_or_default();
        self.instances.push(Instance {
            entry,
            action,
            group,
            key,
            prior: None,
            drift,
            earlier,
            deltas: OnceCell::new(),
        });
    }

    fn scope(&mut self, module: &'p str) -> Rc<Scope<'p>> {
        if let Some(known) = self.scopes.get(module) {
            return known.clone();
        }
        let (mut scope, mut end) = (self.root.clone(), 0);
        for (name, key) in address::calls(module).take(limits::NESTING) {
            end += usize::from(end > 0) + "module.".len() + name.len() + key.len();
            let (address, contents) = (&module[..end], &mut self.contents);
            let child = self.scopes.entry(address).or_insert_with(|| {
                let call = scope.module.and_then(|module| module.calls.get(name));
                let caller = Some(Caller {
                    scope: scope.clone(),
                    name,
                    call,
                    key: path::parse_key(key),
                });
                let child = Rc::new(Scope {
                    id: Some(contents.len()),
                    address,
                    module: call.map(|call| &*call.module),
                    caller,
                });
                contents.push(Contents::default());
                contents[scope.id.unwrap_or_default()]
                    .calls
                    .entry(name)
                    .or_default()
                    .push(child.clone());
                child
            });
            scope = child.clone();
        }
        scope
    }

    fn note_relevance(&mut self) {
        for each in self.plan.relevant_attributes.into_iter().flat_map(Raw::elements) {
            let Some(group) = each
                .get("resource")
                .scalar()
                .and_then(|address| self.group_at(Address::split(&address)))
            else {
                continue;
            };
            let names = each
                .get("attribute")
                .elements()
                .filter(|step| step.text().starts_with('"'));
            let mut names: Vec<_> = names.filter_map(Raw::scalar).take(2).collect();
            names.resize(names.len().max(1), "".into());
            let known = &mut self.groups[group].relevant;
            names.retain(|name| known.len() < 64 && !known.contains(name));
            known.extend(names);
        }
    }

    /// Frees what can be worked out again.
    pub fn forget_values(&mut self) {
        self.instances
            .iter_mut()
            .for_each(|instance| drop(instance.deltas.take()));
        self.dependencies.take();
    }

    fn group_at(&self, address: Address<'_>) -> Option<GroupId> {
        self.group(self.scopes.get(address.module)?, address.resource)
    }

    pub fn group(&self, scope: &Scope<'_>, resource: &str) -> Option<GroupId> {
        self.contents[scope.id?].groups.get(resource).copied()
    }

    pub fn group_of(&self, instance: InstanceId) -> &Group<'p> {
        &self.groups[self.instances[instance].group]
    }

    /// The instances of a module call that hold a change.
    pub fn children(&self, scope: &Scope<'_>, name: &str) -> &[Rc<Scope<'p>>] {
        scope
            .id
            .and_then(|id| self.contents[id].calls.get(name))
            .map_or(&[], Vec::as_slice)
    }

    pub fn child(&self, scope: &Scope<'_>, name: &str, key: Option<&Step>) -> Option<Rc<Scope<'p>>> {
        let own = format!("module.{name}{}", key.map(Step::to_string).unwrap_or_default());
        scope
            .id
            .and(self.scopes.get(address::join(scope.address, &own).as_str()).cloned())
    }

    pub fn call_size(&self, scope: &Scope<'_>, name: &str) -> Option<usize> {
        scope.id.and(
            self.call_sizes
                .get(address::join(scope.address, &format!("module.{name}")).as_str())
                .copied(),
        )
    }

    /// The groups in some module instances and all below them.
    pub fn groups_within(&self, scopes: &[Rc<Scope<'p>>]) -> Vec<GroupId> {
        let (mut pending, mut groups): (Vec<_>, Vec<_>) = (scopes.iter().collect(), Vec::new());
        while let Some(contents) = pending.pop().and_then(|scope| scope.id).map(|id| &self.contents[id]) {
            groups.extend(contents.groups.values());
            pending.extend(contents.calls.values().flatten());
        }
        groups.sort_unstable();
        groups
    }

    /// The changing resources that the state says an instance depends on, directly or not. The state names no module
    /// keys; but a module call cannot depend on itself, so within a call that both share it is the same instance.
    pub fn dependencies(&self, instance: InstanceId) -> Rc<[GroupId]> {
        let scope = &self.group_of(instance).scope;
        let listed = self.instances[instance]
            .prior
            .map(|prior| prior.dependencies)
            .unwrap_or_default();
        let find = || {
            let mut ancestry: Vec<_> =
                std::iter::successors(Some(scope), |scope| Some(&scope.caller.as_ref()?.scope)).collect();
            ancestry.reverse();
            let mut groups = Vec::new();
            for dependency in listed.elements().filter_map(Raw::scalar) {
                let address = Address::split(&dependency);
                let mut calls = address::calls(address.module).map(|(name, _)| name).peekable();
                let mut shared = 0;
                while let Some(caller) = ancestry.get(shared + 1).and_then(|scope| scope.caller.as_ref())
                    && calls.next_if_eq(&caller.name).is_some()
                {
                    shared += 1;
                }
                let mut scopes = vec![ancestry[shared]];
                for name in calls {
                    scopes = scopes
                        .into_iter()
                        .flat_map(|scope| self.children(scope, name))
                        .collect();
                }
                groups.extend(
                    scopes
                        .into_iter()
                        .filter_map(|scope| self.group(scope, address.resource)),
                );
            }
            groups.into()
        };
        self.dependencies
            .borrow_mut()
            .entry((scope.id, listed))
            .or_insert_with(find)
            .clone()
    }

    pub fn member(&self, group: GroupId, key: &Step) -> Option<InstanceId> {
        let Group { members, by_key, .. } = &self.groups[group];
        if members.len() <= 8 {
            return members
                .iter()
                .copied()
                .find(|&id| self.instances[id].key.as_ref() == Some(key));
        }
        let index = || {
            members
                .iter()
                .filter_map(|&id| Some((self.instances[id].key.clone()?, id)))
                .collect()
        };
        by_key.get_or_init(index).get(key).copied()
    }

    /// The members of a group in which a top-level attribute changes from `old`.
    pub fn members_that_held(&self, group: GroupId, old: &str) -> &[InstanceId] {
        let Group {
            members, by_old_value, ..
        } = &self.groups[group];
        let index = by_old_value.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for &id in members {
                let values = self.instances[id]
                    .moving_values()
                    .iter()
                    .filter_map(|delta| delta.before.scalar());
                values.for_each(|value| index.entry(value).or_default().push(id));
            }
            index
        });
        index.get(old).map_or(&[], Vec::as_slice)
    }
}

impl<'p> Instance<'p> {
    fn all_deltas(&self) -> &(Vec<Delta<'p>>, usize) {
        self.deltas.get_or_init(|| {
            let change = &self.entry.change;
            let before = if change.before.is_null() {
                self.earlier
            } else {
                change.before
            };
            let mut deltas = plan::deltas(before, change.after, change.after_unknown);
            let planned = deltas.len();
            let outside = self.drift.map(|drift| drift.change.deltas()).unwrap_or_default();
            let only_outside: Vec<_> = outside
                .into_iter()
                .filter(|drifted| deltas.iter().all(|own| own.name != drifted.name))
                .collect();
            deltas.reserve_exact(only_outside.len());
            deltas.extend(only_outside);
            (deltas, planned)
        })
    }

    /// The attributes that the plan changes.
    pub fn deltas(&self) -> &[Delta<'p>] {
        let (deltas, planned) = self.all_deltas();
        &deltas[..*planned]
    }

    pub fn delta(&self, name: &str) -> Option<&Delta<'p>> {
        self.deltas().iter().find(|delta| delta.name == name)
    }

    /// Every attribute that a reader sees change: those, and the ones that changed outside Terraform.
    pub fn moving_values(&self) -> &[Delta<'p>] {
        &self.all_deltas().0
    }
}

/// How `relevant_attributes` speaks of an attribute.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relevance {
    Named,
    /// Its object is listed with no attribute, or the plan is too old to list any.
    Possible,
    Unread,
}

impl Group<'_> {
    pub fn relevance(&self, plan: &Plan<'_>, attribute: &str) -> Relevance {
        if self.relevant.iter().any(|name| name == attribute) {
            Relevance::Named
        } else if plan.relevant_attributes.is_none() || self.relevant.iter().any(|name| name.is_empty()) {
            Relevance::Possible
        } else {
            Relevance::Unread
        }
    }

    pub fn configures(&self, attribute: &str) -> bool {
        self.block.is_some_and(|block| block.arguments.contains_key(attribute))
    }
}

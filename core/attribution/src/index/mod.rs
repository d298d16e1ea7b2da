//! The instances that change, arranged as the configuration is: by module instance, then by resource.

pub(crate) mod group;
pub(crate) mod instance;
pub(crate) mod modules;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_changes::drift::OutsideChanges;
use tfcause_changes::removal::Removals;
use tfcause_changes::renames::Rename;
use tfcause_model::action::Reason;
use tfcause_model::address::{Address, ResourceMode};
use tfcause_model::deltas::PlanDeltas;
use tfcause_model::inputs::RootModule;
use tfcause_model::path::Step;
use tfcause_model::plan::{Plan, ResourceChangeId};
use tfcause_model::state::Object;
use tfcause_model::stored::Stored;

use self::group::{BlockId, GroupId, ResourceGroup};
use self::instance::{ChangedInstance, InstanceId};
use self::modules::ChangedModules;
use crate::cause::Evidence;

pub(crate) struct ChangeIndex<'p> {
    pub plan: &'p Plan<'p>,
    pub root_module: &'p RootModule<'p>,
    /// The listed changes, in order, and then the unchanged objects that drifted.
    pub instances: IndexVec<InstanceId, ChangedInstance<'p>>,
    pub listed: usize,
    pub groups: IndexVec<GroupId, ResourceGroup<'p>>,
    pub scopes: ChangedModules<'p>,
    pub removals: Removals<'p>,
    /// Data sources read while planning, by address.
    pub read_data: FxHashMap<&'p str, DataResult<'p>>,
    /// The addresses of the objects whose inline blocks undo what a separate resource manages.
    pub inline_conflicts: FxHashSet<&'p str>,
    /// The old and the new instance of each rename, keyed by both.
    renames: FxHashMap<InstanceId, [InstanceId; 2]>,
    blocks: FxHashMap<String, BlockId>,
}

pub(crate) struct DataResult<'p> {
    pub now: Stored<'p>,
    /// The result at the last apply, which only a state records.
    pub at_last_apply: Option<&'p Object<'p>>,
}

impl DataResult<'_> {
    /// Whether a part of the result is another than at the last apply. `None` if no state says.
    pub fn has_changed(&self, path: &[Step]) -> Option<bool> {
        Some(self.at_last_apply?.values().at(path) != self.now.load().at(path))
    }
}

type LastResults<'p> = FxHashMap<&'p str, &'p Object<'p>>;

impl<'p> ChangeIndex<'p> {
    pub fn new(
        plan: &'p Plan<'p>,
        root_module: &'p RootModule<'p>,
        renames: &[Rename],
        drift: &OutsideChanges<'p>,
        deltas: &PlanDeltas<'p>,
    ) -> Self {
        let mut index = Self {
            inline_conflicts: drift.inline_conflicts(),
            plan,
            root_module,
            instances: IndexVec::new(),
            listed: 0,
            groups: IndexVec::new(),
            scopes: ChangedModules::new(root_module.config()),
            removals: Removals::in_plan(plan),
            read_data: FxHashMap::default(),
            renames: FxHashMap::default(),
            blocks: FxHashMap::default(),
        };
        let last_results = last_results(root_module);
        index.add_instances(&last_results, deltas);
        index.note_prior_objects(&last_results);
        index.note_renames(renames);
        index.note_relevance();
        index
    }

    pub fn has_sources(&self) -> bool {
        self.root_module.sources.is_some()
    }

    pub fn has_base(&self) -> bool {
        self.root_module.base.is_some()
    }

    pub fn group_of(&self, instance: InstanceId) -> &ResourceGroup<'p> {
        &self.groups[self.instances[instance].group]
    }

    /// The key of an instance, or else of the innermost module around it that has one.
    pub fn nearest_key(&self, instance: InstanceId) -> Option<&Step> {
        let mut callers = self.group_of(instance).scope.callers();
        let own = self.instances[instance].key.as_ref();
        own.or_else(|| callers.find_map(|caller| caller.key.as_ref()))
    }

    /// The evidence that a reference gives. It is weaker with plan text, which may have been made from other sources.
    pub fn evidence_of_a_reference(&self) -> Evidence {
        if self.plan.capabilities.has_dependencies {
            Evidence::Referenced
        } else {
            Evidence::Inferred
        }
    }

    /// Returns the old and the new instance of the rename that `instance` is part of.
    pub fn rename_of(&self, instance: InstanceId) -> Option<[InstanceId; 2]> {
        self.renames.get(&instance).copied()
    }

    fn add_instances(&mut self, last_results: &LastResults<'p>, deltas: &PlanDeltas<'p>) {
        let plan = self.plan;
        let most = plan.listed().count() + plan.drift.resource_changes().len();
        self.instances.reserve(most);
        self.groups.reserve(most);
        for (id, _) in plan.listed() {
            self.add(id, last_results, deltas);
        }
        self.listed = self.instances.len();
        // An unchanged object that drifted still hands new values to what reads it.
        for (id, resource_change) in plan.changes.iter_enumerated() {
            if !resource_change.is_listed() && plan.drift.of(resource_change.address()).is_some() {
                self.add(id, last_results, deltas);
            }
        }
    }

    fn add(&mut self, resource_change_id: ResourceChangeId, last_results: &LastResults<'p>, deltas: &PlanDeltas<'p>) {
        let resource_change = &self.plan.changes[resource_change_id];
        let group = self.group_for(resource_change.parts());
        let drift = if resource_change.is_current() {
            self.plan.drift.of(resource_change.address())
        } else {
            None
        };
        let earlier = last_results.get(resource_change.address()).map(|it| it.attributes);
        let id = self.instances.push(ChangedInstance::new(
            resource_change_id,
            resource_change,
            group,
            drift,
            earlier,
            deltas.at_hand(resource_change_id),
        ));
        if resource_change.is_current() {
            let group = &mut self.groups[group];
            group.members.push(id);
            // When `count` is removed, only the instances being destroyed still have keys.
            group.keyed |= self.instances[id].key.is_some() && resource_change.reason != Reason::WrongRepetition;
        }
    }

    /// Returns the group for an address, and creates it if needed.
    fn group_for(&mut self, address: Address<'p>) -> GroupId {
        let scope = self.scopes.enter(address.module);
        if let Some(known) = self.scopes.group(&scope, address.resource) {
            return known;
        }
        let next_block = BlockId::new(self.blocks.len());
        let block_id = *self.blocks.entry(address.block()).or_insert(next_block);
        self.scopes.add_group(&scope, address.resource, self.groups.next_idx());
        self.groups.push(ResourceGroup::new(scope, address.resource, block_id))
    }

    fn note_prior_objects(&mut self, last_results: &LastResults<'p>) {
        let current = self
            .instances
            .iter_enumerated()
            .filter(|(_, instance)| instance.resource_change.is_current());
        let by_address: FxHashMap<&str, InstanceId> = current
            .map(|(id, instance)| (instance.resource_change.address(), id))
            .collect();
        for object in self.plan.prior_objects().iter().filter(|object| object.is_current()) {
            let address = &*object.address;
            if let Some(&id) = by_address.get(address) {
                self.instances[id].prior = Some(object);
            } else if address.contains("data.") && object.parts().mode() == ResourceMode::Data {
                let result = DataResult {
                    now: object.attributes,
                    at_last_apply: last_results.get(address).copied(),
                };
                self.read_data.insert(address, result);
            }
        }
    }

    fn note_renames(&mut self, renames: &[Rename]) {
        let listed = &self.instances.raw[..self.listed];
        let instance = |resource_change| {
            InstanceId::new(listed.partition_point(|instance| instance.resource_change_id < resource_change))
        };
        for rename in renames {
            let pair = [instance(rename.from), instance(rename.to)];
            self.renames.extend(pair.map(|id| (id, pair)));
        }
    }

    fn note_relevance(&mut self) {
        for relevant in self.plan.relevant.iter().flatten() {
            if let Some(group) = self.scopes.group_at(Address::split(&relevant.resource)) {
                self.groups[group].note_relevant(relevant.attribute);
            }
        }
    }
}

/// What each data source gave at the last apply.
fn last_results<'p>(root_module: &'p RootModule<'p>) -> LastResults<'p> {
    let state = root_module
        .saved_state
        .as_ref()
        .or(root_module.states.first().map(|state| &state.document));
    let objects = state.into_iter().flat_map(|state| &state.objects);
    let data = objects.filter(|object| !object.parts().is_managed());
    data.map(|object| (&*object.address, object)).collect()
}

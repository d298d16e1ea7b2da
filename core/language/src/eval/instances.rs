//! Module instances and resource instances: which there are, and where their expressions stand.

use std::rc::Rc;

use tfcause_model::address::{self, Address};
use tfcause_model::config::{Basis, Block, Module, Repetition};
use tfcause_model::limits;
use tfcause_model::path::{self, Step};

use super::memo::Slot;
use super::{Evaluated, Evaluator, Stop};
use crate::trace::{Pick, Waypoint};
use crate::value::{Data, Entry, Failure, Form, Outcome, Value};

/// Instances of one block.
const MOST_INSTANCES: usize = 1_000_000;

index_vec::define_index_type! {
    /// A module instance, within one evaluator.
    pub struct ScopeId = usize;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// The block has neither `count` nor `for_each`.
    Single,
    Is(Step),
    /// It stands for every instance, where they are not known.
    Unknown,
}

/// An instance of a resource or a data source.
#[derive(Clone)]
pub struct Instance<'c> {
    pub scope: ScopeId,
    /// Its address within its module, with no key.
    pub resource: &'c str,
    pub block: &'c Block,
    pub key: Key,
}

pub(super) struct Scope<'c> {
    pub address: Rc<str>,
    pub module: &'c Module,
    pub caller: Option<InstanceId<'c>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockId<'c> {
    pub scope: ScopeId,
    pub is_call: bool,
    pub name: &'c str,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct InstanceId<'c> {
    pub block: BlockId<'c>,
    pub key: Key,
}

/// Where an expression stands.
#[derive(Clone)]
pub(super) struct Env {
    pub scope: ScopeId,
    bindings: Option<Rc<Binding>>,
    /// A template sees only the variables that it is given.
    pub is_template: bool,
}

/// `count`, `each`, or the variable of a loop.
pub(super) struct Binding {
    name: Rc<str>,
    pub value: Value,
    /// How many bindings lie outside it.
    pub level: usize,
    outer: Option<Rc<Binding>>,
}

impl Env {
    pub fn of(scope: ScopeId) -> Self {
        Self {
            scope,
            bindings: None,
            is_template: false,
        }
    }

    pub fn with(&self, name: &str, value: Value) -> Self {
        let binding = Binding {
            name: name.into(),
            value,
            level: self.levels(),
            outer: self.bindings.clone(),
        };
        let bindings = Some(Rc::new(binding));
        Self { bindings, ..*self }
    }

    pub fn levels(&self) -> usize {
        self.bindings.as_ref().map_or(0, |binding| binding.level + 1)
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        let mut all = std::iter::successors(self.bindings.as_deref(), |binding| binding.outer.as_deref());
        all.find(|binding| *binding.name == *name)
    }
}

impl Key {
    /// As it ends an address.
    pub fn written(&self) -> String {
        match self {
            Key::Single => String::new(),
            Key::Is(step) => step.to_string(),
            Key::Unknown => "[*]".into(),
        }
    }

    fn parse(bracketed: &str) -> Self {
        path::parse_key(bracketed).map_or(Key::Single, Key::Is)
    }
}

impl<'c> Instance<'c> {
    pub(super) fn id(&self) -> InstanceId<'c> {
        BlockId::resource(self.scope, self.resource).instance(self.key.clone())
    }
}

impl<'c> BlockId<'c> {
    pub fn resource(scope: ScopeId, name: &'c str) -> Self {
        let is_call = false;
        Self { scope, is_call, name }
    }

    pub fn call(scope: ScopeId, name: &'c str) -> Self {
        let is_call = true;
        Self { scope, is_call, name }
    }

    pub fn instance(self, key: Key) -> InstanceId<'c> {
        InstanceId { block: self, key }
    }
}

impl<'c> Scope<'c> {
    pub fn root(module: &'c Module) -> Self {
        Self {
            address: "".into(),
            module,
            caller: None,
        }
    }
}

impl<'c> Evaluator<'c> {
    pub const ROOT: ScopeId = ScopeId::from_raw_unchecked(0);

    pub fn module(&self, scope: ScopeId) -> &'c Module {
        self.scopes[scope].module
    }

    pub fn module_address(&self, scope: ScopeId) -> &str {
        &self.scopes[scope].address
    }

    pub fn address(&self, instance: &Instance<'_>) -> String {
        address::join(self.module_address(instance.scope), instance.resource) + &instance.key.written()
    }

    /// The instance at an address, if its block is declared. Whether `count` or `for_each` has its key is not checked.
    pub fn instance(&mut self, address: Address<'_>) -> Option<Instance<'c>> {
        let scope = self.scope(address.module)?;
        let (resource, block) = self.module(scope).resources.get_key_value(address.resource)?;
        Some(Instance {
            scope,
            resource,
            block,
            key: Key::parse(address.key),
        })
    }

    /// The module instance at an address, if each call on the way is declared.
    pub fn scope(&mut self, module: &str) -> Option<ScopeId> {
        let mut scope = Self::ROOT;
        for call in address::calls(module).take(limits::NESTING) {
            scope = self.child(scope, call.name, Key::parse(call.key))?;
        }
        Some(scope)
    }

    pub fn child(&mut self, scope: ScopeId, call: &str, key: Key) -> Option<ScopeId> {
        let (name, _) = self.module(scope).calls.get_key_value(call)?;
        Some(self.scope_of(&BlockId::call(scope, name).instance(key)))
    }

    /// A resource's `count` as a number, its `for_each` as a map, its `enabled` as a flag, or null if it has none.
    pub fn resource_expansion(&mut self, scope: ScopeId, resource: &str) -> Value {
        match self.module(scope).resources.get_key_value(resource) {
            Some((name, _)) => self.ask(|this| this.slot(Slot::Expansion(BlockId::resource(scope, name)))),
            None => Data::Unknown.into(),
        }
    }

    pub fn call_expansion(&mut self, scope: ScopeId, call: &str) -> Value {
        match self.module(scope).calls.get_key_value(call) {
            Some((name, _)) => self.ask(|this| this.slot(Slot::Expansion(BlockId::call(scope, name)))),
            None => Data::Unknown.into(),
        }
    }

    /// Has the world settle an instance, if it has not yet.
    pub fn settle(&mut self, instance: &Instance<'c>) {
        self.ask(|this| this.slot(Slot::Settled(instance.id())));
    }

    /// One argument of the provider configuration that an instance uses.
    pub fn provider_argument(&mut self, instance: &Instance<'c>, name: &str) -> Option<Value> {
        let kind = Address::split(instance.resource).resource_type();
        let implied = kind.split('_').next().unwrap_or(kind);
        let mut key = instance.block.providers.get("").map_or(implied, String::as_str);
        let mut scope = instance.scope;
        loop {
            let own = self.module(scope).providers.get(key);
            if let Some(block) = own.filter(|block| !block.arguments.is_empty()) {
                let expr = block.arguments.get(name)?;
                // The binding is unused. It makes the value count as one that is worth remembering.
                let env = Env::of(scope).with("", Value::null());
                return Some(self.ask(|this| this.once_if_invariant(expr, &env, |this| this.eval(expr, &env))));
            }
            let call = self.scopes[scope].caller.as_ref()?.block;
            key = self.block(call).providers.get(key).map_or(key, String::as_str);
            scope = call.scope;
        }
    }

    pub(super) fn block(&self, id: BlockId<'c>) -> &'c Block {
        let module = self.module(id.scope);
        match id.is_call {
            true => &module.calls[id.name].block,
            false => &module.resources[id.name],
        }
    }

    pub(super) fn block_address(&self, id: BlockId<'c>) -> String {
        let prefix = if id.is_call { "module." } else { "" };
        address::join(self.module_address(id.scope), &[prefix, id.name].concat())
    }

    pub(super) fn instance_address(&self, id: &InstanceId<'c>) -> String {
        self.block_address(id.block) + &id.key.written()
    }

    pub(super) fn scope_of(&mut self, call: &InstanceId<'c>) -> ScopeId {
        let BlockId { scope, name, .. } = call.block;
        let index = (scope, name, call.key.clone());
        if let Some(known) = self.scopes_by_caller.get(&index) {
            return *known;
        }
        let id = self.scopes.push(Scope {
            address: self.instance_address(call).into(),
            module: &self.module(scope).calls[name].module,
            caller: Some(call.clone()),
        });
        self.scopes_by_caller.insert(index, id);
        id
    }

    pub(super) fn instance_env(&mut self, id: &InstanceId<'c>) -> Evaluated<Env> {
        let env = Env::of(id.block.scope);
        let is_counted = matches!(self.block(id.block).repetition, Some(Repetition::Count(_)));
        let (name, entries) = match &id.key {
            Key::Single => return Ok(env),
            Key::Is(step @ Step::Index(_)) => ("count", vec![Entry::new("index", step.into())]),
            Key::Unknown if is_counted => ("count", vec![Entry::new("index", Data::Unknown.into())]),
            key => {
                let [key, value] = self.each(id.block, key)?;
                ("each", vec![Entry::new("key", key), Entry::new("value", value)])
            }
        };
        let object = Value::object(entries).or(Err(Stop::OutOfBudget))?;
        Ok(env.with(name, self.traces.passed(object, Waypoint::InstanceKey)))
    }

    /// `each.key` and `each.value`.
    fn each(&mut self, block: BlockId<'c>, key: &Key) -> Evaluated<[Value; 2]> {
        let all = self.slot(Slot::Expansion(block))?;
        let Key::Is(step) = key else {
            return Ok([Data::Unknown.into(), self.traces.unknown_part(&all, Pick::Unknown)]);
        };
        Ok(match step.name().and_then(|name| all.entry(name)) {
            Some(entry) => {
                let entry = self.traces.take_entry(&all, entry);
                [entry.key_value(), entry.value]
            }
            None => [step.into(), self.traces.unknown_part(&all, Pick::Is(step.clone()))],
        })
    }

    pub(super) fn work_out_expansion(&mut self, id: &BlockId<'c>) -> Evaluated {
        let Some(repetition) = &self.block(*id).repetition else {
            return Ok(Value::null());
        };
        let value = self.eval(repetition.expr(), &Env::of(id.scope))?;
        let expansion = match repetition {
            Repetition::Count(_) => count(&value),
            Repetition::Enabled(_) => value.to_bool().map(Value::from),
            // A key that is sensitive would end up in an address, so Terraform refuses it.
            Repetition::ForEach(_) if value.sensitive => Err(Failure::Invalid),
            Repetition::ForEach(_) => as_map(&value),
        };
        match expansion {
            Ok(expansion) => Ok(value.holding(expansion)),
            Err(Failure::Undecided) => Ok(self.traces.obscured(&value)),
            Err(Failure::Invalid) => Err(Stop::Invalid(self.traces.whole(&value))),
        }
    }

    /// The keys by the sources, or else by the world.
    pub(super) fn known_keys(&mut self, id: BlockId<'c>) -> Evaluated<Option<Vec<Key>>> {
        let expansion = self.slot(Slot::Expansion(id))?;
        let by_sources = expansion.instance_keys();
        let may_hide_for_each = expansion.is_null() && self.module(id.scope).basis == Basis::Plan;
        if by_sources.is_some() && !may_hide_for_each {
            return Ok(by_sources);
        }
        let by_world = self.world.keys(&self.block_address(id));
        Ok(by_world
            .map(|keys| keys.into_iter().map(Key::Is).collect())
            .or(by_sources))
    }

    pub(super) fn work_out_argument(&mut self, id: &InstanceId<'c>, name: &str) -> Evaluated {
        let env = self.instance_env(id)?;
        self.eval(&self.block(id.block).arguments[name], &env)
    }

    pub(super) fn work_out_arguments(&mut self, id: &InstanceId<'c>) -> Evaluated {
        let mut entries = Vec::new();
        for name in self.block(id.block).arguments.keys() {
            entries.push(Entry::new(name, self.slot(Slot::Argument(id.clone(), name))?));
        }
        Value::mapping(Form::Block, entries).or(Err(Stop::OutOfBudget))
    }
}

fn count(value: &Value) -> Outcome {
    match value.to_index()? {
        count if count > MOST_INSTANCES => Err(Failure::Undecided),
        count => Ok(count.into()),
    }
}

/// Each member of a set is its own key.
fn as_map(value: &Value) -> Outcome {
    if value.is_mapping() {
        return Ok(value.clone());
    }
    if !matches!(value.form(), Some(Form::Set | Form::Stored)) {
        return Err(value.unfit());
    }
    let mut entries = Vec::new();
    for member in value.elements() {
        if member.sensitive {
            return Err(Failure::Invalid);
        }
        entries.push(Entry {
            key: member.as_str().ok_or(member.unfit())?.into(),
            key_trace: member.trace,
            value: member.clone(),
        });
    }
    Value::mapping(Form::Uniform, entries)
}

impl Value {
    /// Taken as a block's expansion: the keys of its instances, if they are known.
    pub fn instance_keys(&self) -> Option<Vec<Key>> {
        Some(match &self.data {
            Data::Null | Data::Bool(true) => vec![Key::Single],
            Data::Bool(false) => Vec::new(),
            Data::Number(_) => (0..self.to_index().ok()?).map(Step::Index).map(Key::Is).collect(),
            Data::Mapping(_) => {
                let key = |entry: &Entry| Key::Is(Step::from(&*entry.key));
                self.entries().iter().map(key).collect()
            }
            _ => return None,
        })
    }

    /// Taken as a block's expansion: whether it has an instance with this key, if that is known.
    pub fn has_instance(&self, key: &Key) -> Option<bool> {
        match (&self.data, key) {
            (Data::Unknown, _) | (_, Key::Unknown) => None,
            (Data::Null | Data::Bool(true), Key::Single) => Some(true),
            (Data::Number(_), Key::Is(Step::Index(index))) => Some(*index < self.to_index().ok()?),
            (Data::Mapping(_), Key::Is(Step::Key(key))) => Some(self.member(key).is_some()),
            _ => Some(false),
        }
    }
}

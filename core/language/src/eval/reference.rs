//! Names, and the steps taken from them.
//!
//! A traversal stays a `Place` for as long as it can, so that `module.a["k"].id` works out one output of one instance
//! and not the whole call.

use tfcause_model::config::{Accessor, Basis, Expr, Kind, Repetition};
use tfcause_model::path::Step;
use tfcause_model::value::Value as Stored;

use super::instances::{BlockId, Env, InstanceId, Key};
use super::memo::Slot;
use super::{Evaluated, Evaluator, ScopeId, Stop};
use crate::trace::{Gap, Node, Pick, Role, Trace};
use crate::value::{Data, Entry, Failure, Form, Outcome, Value};

pub(super) enum Place<'c> {
    Value(Value),
    /// Every instance of a block that has `count` or `for_each`.
    Block(BlockId<'c>),
    Instance(InstanceId<'c>),
}

impl<'c> Evaluator<'c> {
    pub(super) fn traversal(&mut self, base: &Expr, accessors: &[Accessor], env: &Env) -> Evaluated {
        let (place, rest) = match base.kind() {
            Kind::Name(root) => {
                let names: Vec<_> = accessors.iter().take(2).map_while(accessed_name).collect();
                let (place, used) = self.root(root, &names, env)?;
                (place, &accessors[used..])
            }
            _ => (Place::Value(self.eval(base, env)?), accessors),
        };
        self.access(place, rest, env)
    }

    /// What a root name leads to, and how many of the names after it that took.
    pub(super) fn root(&mut self, root: &str, names: &[&str], env: &Env) -> Evaluated<(Place<'c>, usize)> {
        if let Some(binding) = env.binding(root) {
            self.memo.outermost_read = self.memo.outermost_read.min(binding.level);
            return Ok((Place::Value(binding.value.clone()), 0));
        }
        let (scope, module) = (env.scope, self.module(env.scope));
        let undeclared = Stop::Invalid(Trace::NONE);
        let value = match (root, names) {
            _ if env.is_template => return Err(undeclared),
            ("var", [name, ..]) => {
                let (name, _) = module.variables.get_key_value(*name).ok_or(undeclared)?;
                self.slot(Slot::Variable(scope, name))?
            }
            ("local", [name, ..]) => match module.locals.get_key_value(*name) {
                Some((name, _)) => self.slot(Slot::Local(scope, name))?,
                None => self.traces.gave_up(Gap::Local((*name).into()), &[]),
            },
            ("path", ["module", ..]) if !module.folder.is_empty() => module.folder.as_str().into(),
            ("path", ["module" | "root", ..]) => ".".into(),
            ("path" | "terraform" | "tofu", [_, ..]) => self.traces.gave_up(Gap::Environment, &[]),
            ("module", [name, ..]) => {
                let (name, _) = module.calls.get_key_value(*name).ok_or(undeclared)?;
                return Ok((self.place_of(BlockId::call(scope, name))?, 1));
            }
            _ => {
                let (name, used) = resource_name(root, names).ok_or(Stop::Invalid(Trace::NONE))?;
                let (name, _) = module.resources.get_key_value(&name).ok_or(undeclared)?;
                return Ok((self.place_of(BlockId::resource(scope, name))?, used));
            }
        };
        Ok((Place::Value(value), 1))
    }

    fn place_of(&mut self, id: BlockId<'c>) -> Evaluated<Place<'c>> {
        let single = Place::Instance(id.instance(Key::Single));
        match self.block(id).repetition {
            None => Ok(single),
            Some(Repetition::Enabled(_)) => {
                let enabled = self.slot(Slot::Expansion(id))?;
                match enabled.data {
                    Data::Bool(false) => Ok(Place::Value(self.traces.chosen(Value::null(), enabled.trace))),
                    _ => Ok(single),
                }
            }
            Some(_) => Ok(Place::Block(id)),
        }
    }

    fn access(&mut self, mut place: Place<'c>, accessors: &[Accessor], env: &Env) -> Evaluated {
        let mut keys = Vec::new();
        for (at, accessor) in accessors.iter().enumerate() {
            let key = match accessor {
                Accessor::Attribute(name) => Value::from(name.as_str()),
                Accessor::Index(key) => self.eval(key, env)?,
                Accessor::Splat => {
                    place = Place::Value(self.deeper(|this| this.splat(place, &accessors[at + 1..], env))?);
                    break;
                }
            };
            place = self.step(place, &key)?;
            keys.push(key);
        }
        let mut value = self.value_of(place)?;
        for key in keys {
            value = self.traces.chosen(value, key.trace).marked_if(key.sensitive);
        }
        Ok(value)
    }

    fn step(&mut self, place: Place<'c>, key: &Value) -> Evaluated<Place<'c>> {
        match (&place, key.as_str()) {
            (Place::Block(block), _) if !key.is_unknown() => {
                return Ok(Place::Instance(block.instance(self.instance_key(*block, key)?)));
            }
            (Place::Instance(call), Some(name)) if call.block.is_call => {
                let scope = self.scope_of(call);
                return self.output(scope, name).map(Place::Value);
            }
            (Place::Instance(instance), Some(name)) => return self.attribute(instance, name).map(Place::Value),
            _ => {}
        }
        let whole = self.value_of(place)?;
        self.index(&whole, key).map(Place::Value)
    }

    fn instance_key(&mut self, block: BlockId<'c>, key: &Value) -> Evaluated<Key> {
        let step = match self.block(block).repetition {
            Some(Repetition::Count(_)) => key.to_index().map(Step::Index),
            _ => key.to_text().map(|name| Step::from(&*name)),
        };
        let expansion = self.slot(Slot::Expansion(block))?;
        match step.map(Key::Is) {
            Ok(key) if expansion.has_instance(&key) != Some(false) => Ok(key),
            _ => Err(Stop::Invalid(self.traces.any([expansion.trace, key.trace]))),
        }
    }

    /// `whole[key]`.
    pub(super) fn index(&mut self, whole: &Value, key: &Value) -> Evaluated {
        let found = match &whole.data {
            Data::Unknown => Err(Failure::Undecided),
            Data::Sequence(_) if whole.form() == Some(Form::Set) => Err(Failure::Invalid),
            Data::Sequence(_) => key.to_index().map(|index| whole.elements().get(index)),
            Data::Mapping(_) => key.to_text().map(|name| whole.member(&name)),
            _ => Err(Failure::Invalid),
        };
        match found {
            Ok(Some(child)) => Ok(self.traces.take(whole, child)),
            Err(Failure::Undecided) => {
                let pick = key.to_stored().to_step().map_or(Pick::Unknown, Pick::Is);
                Ok(self.traces.unknown_part(whole, pick))
            }
            Ok(None) | Err(Failure::Invalid) => Err(Stop::Invalid(self.traces.any([whole.trace, key.trace]))),
        }
    }

    fn splat(&mut self, place: Place<'c>, rest: &[Accessor], env: &Env) -> Evaluated {
        if let Place::Block(block) = place
            && matches!(self.block(block).repetition, Some(Repetition::Count(_)))
            && let Some(keys) = self.known_keys(block)?
        {
            let places = keys.into_iter().map(|key| Place::Instance(block.instance(key)));
            let results = self.access_each(places.collect(), rest, env)?;
            let count = self.slot(Slot::Expansion(block))?;
            return Ok(built(Value::tuple(results))?.traced(self.traces.derived([&count])));
        }
        if let Place::Instance(_) = place {
            return built(Value::tuple(self.access_each(vec![place], rest, env)?));
        }
        let source = self.value_of(place)?;
        let elements = match &source.data {
            Data::Unknown => {
                let every = self.traces.unknown_part(&source, Pick::Every);
                let each = self.access(Place::Value(every), rest, env)?;
                return Ok(self.traces.unknown_from(&[each]));
            }
            Data::Null => Vec::new(),
            Data::Sequence(_) => self.traces.take_all(&source),
            _ => vec![source.clone()],
        };
        let form = match source.form().filter(|_| source.is_sequence()) {
            Some(Form::Structural) | None => Form::Structural,
            Some(_) => Form::Uniform,
        };
        let results = self.access_each(elements.into_iter().map(Place::Value).collect(), rest, env)?;
        let membership = self.traces.in_role(source.trace, Role::Membership);
        let trace = self.traces.add(Node::Derived([membership].into()));
        Ok(built(Value::sequence(form, results))?
            .traced(trace)
            .marked_if(source.sensitive))
    }

    fn access_each(&mut self, places: Vec<Place<'c>>, rest: &[Accessor], env: &Env) -> Evaluated<Vec<Value>> {
        self.spend(places.len())?;
        places.into_iter().map(|place| self.access(place, rest, env)).collect()
    }

    fn value_of(&mut self, place: Place<'c>) -> Evaluated {
        match place {
            Place::Value(value) => Ok(value),
            Place::Block(block) => self.slot(Slot::Whole(block)),
            Place::Instance(instance) => self.slot(Slot::Object(instance)),
        }
    }

    pub(super) fn output(&mut self, scope: ScopeId, name: &str) -> Evaluated {
        let module = self.module(scope);
        match module.outputs.get_key_value(name) {
            Some((name, _)) => self.slot(Slot::Output(scope, name)),
            None if module.basis == Basis::Missing => Ok(self.missing_module(scope)),
            None => Err(Stop::Invalid(Trace::NONE)),
        }
    }

    fn missing_module(&mut self, scope: ScopeId) -> Value {
        self.traces
            .gave_up(Gap::Module(self.scopes[scope].address.clone()), &[])
    }

    fn attribute(&mut self, id: &InstanceId<'c>, name: &str) -> Evaluated {
        self.settle_for_reading(id)?;
        let world = self.world.clone();
        let stored = world.attribute(&self.instance_address(id), name);
        let instance = self.instance_trace(id);
        let trace = self.traces.add(Node::Part(instance, Pick::Is(name.into())));
        self.loaded(stored, trace)
    }

    fn settle_for_reading(&mut self, id: &InstanceId<'c>) -> Evaluated<()> {
        if self.world.follows_arguments() && id.key != Key::Unknown {
            self.slot(Slot::Settled(id.clone()))?;
        }
        Ok(())
    }

    fn loaded(&mut self, stored: Option<Stored<'_>>, trace: Trace) -> Evaluated {
        let Some(stored) = stored else {
            return Ok(Value::unknown(trace));
        };
        let value = Value::from_stored(&stored, Form::Stored);
        self.spend_on(&value)?;
        Ok(self.traces.located(&value, trace))
    }

    pub(super) fn resource_trace(&mut self, scope: ScopeId, resource: &str) -> Trace {
        self.traces.add(Node::Resource {
            module: self.scopes[scope].address.clone(),
            resource: resource.into(),
        })
    }

    fn instance_trace(&mut self, id: &InstanceId<'c>) -> Trace {
        let resource = self.resource_trace(id.block.scope, id.block.name);
        match &id.key {
            Key::Single => resource,
            Key::Is(step) => self.traces.add(Node::Part(resource, Pick::Is(step.clone()))),
            Key::Unknown => self.traces.add(Node::Part(resource, Pick::Unknown)),
        }
    }

    pub(super) fn work_out_object(&mut self, id: &InstanceId<'c>) -> Evaluated {
        if !id.block.is_call {
            self.settle_for_reading(id)?;
            let trace = self.instance_trace(id);
            let world = self.world.clone();
            return self.loaded(world.object(&self.instance_address(id)), trace);
        }
        let scope = self.scope_of(id);
        if self.module(scope).basis == Basis::Missing {
            return Ok(self.missing_module(scope));
        }
        let mut entries = Vec::new();
        for name in self.module(scope).outputs.keys() {
            entries.push(Entry::new(name, self.slot(Slot::Output(scope, name))?));
        }
        built(Value::object(entries))
    }

    pub(super) fn work_out_whole(&mut self, id: &BlockId<'c>) -> Evaluated {
        let Some(keys) = self.known_keys(*id)? else {
            return self.whole_of_unknown_keys(*id);
        };
        let expansion = self.slot(Slot::Expansion(*id))?;
        let (mut elements, mut entries) = (Vec::new(), Vec::new());
        for key in keys {
            let slot = Slot::Object(id.instance(key.clone()));
            self.admit(&slot, super::ALLOWANCE / 4)?;
            let object = self.slot(slot)?;
            match &key {
                Key::Is(Step::Key(name)) => entries.push(match expansion.entry(name) {
                    Some(entry) => self.traces.take_entry(&expansion, entry).with_value(object),
                    None => Entry::new(name, object),
                }),
                _ => elements.push(object),
            }
        }
        let whole = match self.block(*id).repetition {
            Some(Repetition::Count(_)) => Value::tuple(elements),
            _ => Value::object(entries),
        };
        let membership = self.traces.in_role(expansion.trace, Role::Membership);
        let trace = self.traces.add(Node::Derived([membership].into()));
        match whole {
            Ok(whole) => Ok(whole.traced(trace)),
            Err(_) => self.whole_of_unknown_keys(*id),
        }
    }

    fn whole_of_unknown_keys(&mut self, id: BlockId<'c>) -> Evaluated {
        let expansion = self.slot(Slot::Expansion(id))?;
        let whole = match id.is_call {
            true => {
                let any = self.slot(Slot::Object(id.instance(Key::Unknown)))?;
                self.traces.unknown_from(&[any])
            }
            false => Value::unknown(self.resource_trace(id.scope, id.name)),
        };
        Ok(self.traces.chosen(whole, expansion.trace))
    }
}

/// A collection fails to be built only by being too large or too deep.
pub(super) fn built(collection: Outcome) -> Evaluated {
    collection.or(Err(Stop::OutOfBudget))
}

fn accessed_name(accessor: &Accessor) -> Option<&str> {
    match accessor {
        Accessor::Attribute(name) => Some(name),
        Accessor::Index(key) => key.constant()?.text(),
        Accessor::Splat => None,
    }
}

/// A resource's address within its module, and how many names after the root it takes.
pub(super) fn resource_name(root: &str, names: &[&str]) -> Option<(String, usize)> {
    match (root, names) {
        ("data" | "ephemeral", [kind, name, ..]) => Some((format!("{root}.{kind}.{name}"), 2)),
        ("resource", [kind, name, ..]) => Some((format!("{kind}.{name}"), 2)),
        (kind, [name, ..]) => Some((format!("{kind}.{name}"), 1)),
        _ => None,
    }
}

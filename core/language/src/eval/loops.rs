//! `for` expressions.

use std::collections::BTreeMap;

use tfcause_model::config::For;

use super::instances::Env;
use super::reference::built;
use super::{Evaluated, Evaluator, Stop};
use crate::trace::{Gap, Node, Pick, Role, Trace};
use crate::value::{Data, Entry, Failure, Form, Value};

/// What the turns of a loop have given.
#[derive(Default)]
struct Results {
    /// Each value, with its key if the loop makes an object.
    kept: Vec<(Option<Value>, Value)>,
    /// The conditions and keys, which decide what the result's members are.
    deciders: Vec<Trace>,
    /// Whether one of those is not known.
    is_open: bool,
    is_sensitive: bool,
}

impl Evaluator<'_> {
    /// The key and the value of each turn. An unknown collection has one turn, which stands for them all.
    pub(super) fn turns(&mut self, collection: &Value) -> Evaluated<Vec<[Value; 2]>> {
        self.spend(collection.length())?;
        let mut turns = Vec::new();
        match &collection.data {
            Data::Unknown => {
                let key = Value::unknown(self.traces.in_role(collection.trace, Role::Membership));
                turns.push([key, self.traces.unknown_part(collection, Pick::Every)]);
            }
            Data::Mapping(_) => {
                for entry in collection.entries() {
                    let entry = self.traces.take_entry(collection, entry);
                    turns.push([entry.key_value().marked_if(collection.sensitive), entry.value]);
                }
            }
            Data::Sequence(_) => {
                for (index, value) in self.traces.take_all(collection).into_iter().enumerate() {
                    let key = match collection.form() {
                        Some(Form::Set) => value.clone(),
                        // It may be a set, whose keys are its values.
                        Some(Form::Stored) => self.traces.gave_up(Gap::Precision, &[]),
                        _ => self.traces.beside(index.into(), collection.trace, Role::Membership),
                    };
                    turns.push([key, value]);
                }
            }
            _ => return Err(Stop::Invalid(collection.trace)),
        }
        Ok(turns)
    }

    pub(super) fn for_expression(&mut self, each: &For, env: &Env) -> Evaluated {
        let collection = self.eval(&each.collection, env)?;
        let mut results = Results {
            deciders: vec![collection.trace],
            is_open: collection.is_unknown(),
            is_sensitive: collection.sensitive,
            ..Results::default()
        };
        // An error in the condition counts even where there is nothing to test.
        if let Some(condition) = each.condition.as_ref().filter(|_| collection.length() == 0) {
            self.eval(
                condition,
                &bound(each, env, [Data::Unknown.into(), Data::Unknown.into()]),
            )?;
        }
        for turn in self.turns(&collection)? {
            match self.turn(each, &bound(each, env, turn), &mut results) {
                // The collection may turn out to be empty.
                Err(Stop::Invalid(_)) if collection.is_unknown() => {}
                outcome => outcome?,
            }
        }
        let deciders = self
            .traces
            .add(Node::Derived(std::mem::take(&mut results.deciders).into()));
        let membership = self.traces.in_role(deciders, Role::Membership);
        let trace = self.traces.any([membership]);
        let result = match each.key {
            _ if results.is_open => return Ok(self.open_result(results, membership)),
            Some(_) => self.keyed_results(results.kept, each.groups)?,
            None => built(Value::tuple(results.kept.into_iter().map(|(_, value)| value).collect()))?,
        };
        Ok(result.traced(trace).marked_if(results.is_sensitive))
    }

    fn turn(&mut self, each: &For, env: &Env, results: &mut Results) -> Evaluated<()> {
        let mut condition = Value::from(true);
        if let Some(expr) = &each.condition {
            condition = self.eval(expr, env)?;
            results.note(&condition);
        }
        let eval = match condition.to_bool() {
            Ok(true) => Self::eval,
            Ok(false) => return Ok(()),
            Err(Failure::Undecided) => Self::eval_leniently,
            Err(Failure::Invalid) => return Err(Stop::Invalid(condition.trace)),
        };
        let mut key = None;
        if let Some(expr) = &each.key {
            let own = eval(self, expr, env)?;
            results.note(&own);
            key = Some(self.traces.chosen(own, condition.trace));
        }
        let value = eval(self, &each.value, env)?;
        results.kept.push((key, self.traces.chosen(value, condition.trace)));
        Ok(())
    }

    /// An unknown collection, any member of which may be any of the values.
    fn open_result(&mut self, results: Results, membership: Trace) -> Value {
        let values: Vec<_> = results.kept.into_iter().map(|(_, value)| value).collect();
        let unknown = self.traces.unknown_from(&values).marked_if(results.is_sensitive);
        let trace = self.traces.any([unknown.trace, membership]);
        unknown.traced(trace)
    }

    fn keyed_results(&mut self, kept: Vec<(Option<Value>, Value)>, groups: bool) -> Evaluated {
        let mut by_key = BTreeMap::new();
        for (key, value) in kept {
            let key = key.unwrap_or(Value::null());
            let text = key.to_text().or(Err(Stop::Invalid(key.trace)))?;
            let (_, values) = by_key.entry(text).or_insert((key.trace, Vec::new()));
            values.push(self.traces.beside(value, key.trace, Role::Membership));
        }
        let mut entries = Vec::new();
        for (key, (key_trace, mut values)) in by_key {
            let value = match values.len() {
                _ if groups => built(Value::tuple(values))?.traced(self.traces.add(Node::Derived([key_trace].into()))),
                1 => values.remove(0),
                _ => return Err(Stop::Invalid(key_trace)),
            };
            entries.push(Entry { key, key_trace, value });
        }
        built(Value::object(entries))
    }
}

fn bound(each: &For, env: &Env, [key, value]: [Value; 2]) -> Env {
    let env = env.with(&each.value_name, value);
    match &each.key_name {
        Some(name) => env.with(name, key),
        None => env,
    }
}

impl Results {
    fn note(&mut self, decider: &Value) {
        self.deciders.push(decider.trace);
        self.is_open |= decider.is_unknown();
        self.is_sensitive |= decider.sensitive;
    }
}

//! What is named but not evaluated: plan JSON's references, and `replace_triggered_by`. Nothing is loaded for them.

use tfcause_model::config::{Accessor, Expr, Kind, Repetition};
use tfcause_model::path::{Path, Step};

use super::instances::{BlockId, Env, InstanceId, Key};
use super::memo::Slot;
use super::reference::{Place, resource_name};
use super::{Evaluated, Evaluator, Stop};
use crate::trace::{Doubt, Node, Trace, Waypoint};
use crate::value::Value;

/// A call with more instances is named as `module.m[*]`, so that each of its readers does not list them all.
const MOST_MENTIONED: usize = 64;

impl<'c> Evaluator<'c> {
    pub(super) fn references(&mut self, paths: &[Path], env: &Env) -> Evaluated {
        let mut named = Vec::new();
        for path in paths {
            named.push(match self.mention(path, env) {
                Ok(value) => self.traces.whole(&value),
                Err(Stop::Invalid(about)) => about,
                Err(stop) => return Err(stop),
            });
        }
        Ok(Value::unknown(self.traces.add(Node::Named(named.into()))))
    }

    pub(super) fn mention_traversal(&mut self, expr: &Expr, env: &Env) -> Evaluated {
        let Kind::Traversal(base, accessors) = expr.bare().kind() else {
            return self.eval(expr, env);
        };
        let mut path = base.as_path().unwrap_or_default();
        for accessor in accessors {
            let step = match accessor {
                Accessor::Attribute(name) => Some(name.as_str().into()),
                Accessor::Index(key) => self.eval(key, env)?.to_stored().to_step(),
                Accessor::Splat => None,
            };
            let Some(step) = step else { break };
            path.push(step);
        }
        let value = self.mention(&path, env)?;
        Ok(match expr.span() {
            Some(span) => self.traces.passed(value, Waypoint::Argument(span.clone())),
            None => value,
        })
    }

    fn mention(&mut self, path: &[Step], env: &Env) -> Evaluated {
        let names: Vec<_> = path.iter().take(3).map_while(Step::name).collect();
        let (root, names) = names.split_first().ok_or(Stop::Invalid(Trace::NONE))?;
        let (place, used) = match (self.root(root, names, env), resource_name(root, names)) {
            // A tool that filters plan JSON may leave a block out, and its changes in.
            (Err(Stop::Invalid(_)), Some((resource, used))) => {
                let block = self.resource_trace(env.scope, &resource);
                (Place::Value(Value::unknown(block)), used)
            }
            (outcome, _) => outcome?,
        };
        let (mut value, steps) = match (place, &path[1 + used..]) {
            (Place::Value(value), steps) => (value, steps),
            (Place::Block(block) | Place::Instance(InstanceId { block, .. }), steps) => match block.is_call {
                true => self.mention_call(block, steps)?,
                false => (Value::unknown(self.resource_trace(block.scope, block.name)), steps),
            },
        };
        for step in steps {
            match self.index(&value, &step.into()) {
                Ok(part) => value = part,
                Err(_) => break,
            }
        }
        Ok(value)
    }

    /// Plan JSON may not say that a call has `for_each`, so a first step that names no output is taken for a key.
    fn mention_call<'s>(&mut self, call: BlockId<'c>, steps: &'s [Step]) -> Evaluated<(Value, &'s [Step])> {
        let outputs = &self.module(call.scope).calls[call.name].module.outputs;
        let names_output = |step: &Step| step.name().is_some_and(|name| outputs.contains_key(name));
        let is_keyed = matches!(
            self.block(call).repetition,
            Some(Repetition::Count(_) | Repetition::ForEach(_))
        );
        let (key, steps) = match steps {
            [] => return Ok((self.slot(Slot::Mentioned(call))?, steps)),
            [first, ..] if !is_keyed && names_output(first) => (Key::Single, steps),
            [key, rest @ ..] => (Key::Is(key.clone()), rest),
        };
        let instance = call.instance(key);
        if let [Step::Key(name), rest @ ..] = steps {
            let scope = self.scope_of(&instance);
            return Ok((self.output(scope, name)?, rest));
        }
        let object = self.slot(Slot::Object(instance))?;
        Ok((self.traces.passed(object, Waypoint::Doubt(Doubt::Loose)), steps))
    }

    pub(super) fn work_out_mentioned(&mut self, call: &BlockId<'c>) -> Evaluated {
        let mut objects = Vec::new();
        let keys = self.known_keys(*call)?.filter(|keys| keys.len() <= MOST_MENTIONED);
        for key in keys.unwrap_or(vec![Key::Unknown]) {
            self.budget = self.budget.saturating_add(super::ALLOWANCE / 4);
            objects.push(self.slot(Slot::Object(call.instance(key)))?);
        }
        let all = self.traces.derived(&objects);
        Ok(Value::unknown(self.traces.doubted(all, Doubt::Loose)))
    }
}

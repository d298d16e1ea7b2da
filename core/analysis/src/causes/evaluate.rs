//! Works out the keys and conditions that depend only on constants, variables, `count` and `each`.

use super::resolve::{Env, Pick};
use tfcause_model::config::{Expr, Operator};
use tfcause_model::path::Step;
use tfcause_model::plan::Plan;
use tfcause_model::value::Value;

type Known = Option<Value<'static>>;

/// Expressions visited for one key or condition. It also bounds the depth of recursion.
const BUDGET: usize = 150;
/// Each template can double a string, so locals that repeat each other would grow without this.
const LONGEST_TEXT: usize = 10_000;

pub(super) struct Evaluator<'p> {
    plan: &'p Plan<'p>,
    budget: usize,
}

fn number(value: &Value<'_>) -> Option<i64> {
    value.text()?.parse().ok()
}

fn from_number(value: impl ToString) -> Value<'static> {
    Value::Number(value.to_string().into())
}

fn from_step(step: &Step) -> Value<'static> {
    match step {
        Step::Key(key) => Value::String(key.clone().into()),
        Step::Index(index) => from_number(index),
    }
}

/// A root variable set on the command line is recorded as a string, whatever its type.
fn truth(value: &Value<'_>) -> Option<bool> {
    if let Value::Bool(truth) = value {
        Some(*truth)
    } else {
        value.text()?.parse().ok()
    }
}

impl<'p> Evaluator<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        Self { plan, budget: BUDGET }
    }

    pub fn value(&mut self, expr: &'p Expr, env: &Env<'p>) -> Known {
        self.part(expr, env, &[])
    }

    /// The value at `path` within an expression, whose other parts need not be known.
    fn part(&mut self, expr: &'p Expr, env: &Env<'p>, path: &[Step]) -> Known {
        self.budget = self.budget.checked_sub(1)?;
        let select = |whole: &Value<'static>| {
            Some(whole.at(path).clone()).filter(|part| path.is_empty() || *part != Value::Null)
        };
        match (expr, path.split_first()) {
            (Expr::Constant(value), _) => select(value),
            (Expr::Located(_, inner), _) => self.part(inner, env, path),
            (Expr::Name(root), _) => self.name(root, env, path),
            (Expr::Traversal(base, operators), _) => {
                let step = |operator: &'p Operator| match operator {
                    Operator::Index(key) => self.value(key, env)?.to_step(),
                    Operator::Splat => None,
                };
                let steps = operators.iter().map(step).collect::<Option<Vec<_>>>()?;
                self.part(base, env, &[&steps, path].concat())
            }
            (Expr::List(elements), Some((Step::Index(at), rest))) => self.part(elements.get(*at)?, env, rest),
            (Expr::List(elements), None) => elements
                .iter()
                .map(|each| self.value(each, env))
                .collect::<Option<_>>()
                .map(Value::Array),
            (Expr::Object(members), Some((wanted, rest))) => {
                let (_, value) = members
                    .iter()
                    .find(|(key, _)| matches!(key, Expr::Constant(key) if key.text() == wanted.name()))?;
                self.part(value, env, rest)
            }
            (Expr::Call(name, arguments), _) if name == "?" => {
                let taken = truth(&self.value(arguments.first()?, env)?)?;
                self.part(arguments.get(if taken { 1 } else { 2 })?, env, path)
            }
            // Each member of a set is its own key.
            (Expr::Call(name, _), Some((key @ Step::Key(_), []))) if name == "toset" => Some(from_step(key)),
            (Expr::Call(name, arguments), _) => select(&apply(
                name,
                &arguments
                    .iter()
                    .map(|each| self.value(each, env))
                    .collect::<Option<Vec<_>>>()?,
            )?),
            _ => None,
        }
    }

    fn name(&mut self, root: &str, env: &Env<'p>, path: &[Step]) -> Known {
        if let Some(binding) = env.bound(root) {
            let (Pick::Is(key), false) = (&binding.pick, binding.each.dynamic) else {
                return None;
            };
            return match binding.each.value_name == root {
                true => self.part(
                    &binding.each.collection,
                    &binding.outer,
                    &[std::slice::from_ref(key), path].concat(),
                ),
                // A position in a list made from a map is not the map's key.
                false => key.name().map(|_| from_step(key)),
            };
        }
        let (name, rest) = path.split_first().and_then(|(name, rest)| Some((name.name()?, rest)))?;
        let (scope, module) = (&env.scope, env.scope.module?);
        match (root, name, &scope.caller) {
            ("count", "index", _) | ("each", "key", _) => env.key.as_ref().map(from_step),
            ("each", "value", _) => self.part(
                env.block?.for_each.as_ref()?,
                &Env::module(scope),
                &[&[env.key.clone()?], rest].concat(),
            ),
            ("local", _, _) => self.part(module.locals.get(name)?, &Env::module(scope), rest),
            ("var", _, None) => {
                let value = self.plan.variable(name);
                Some(value.at(rest).clone().into_owned()).filter(|part| *part != Value::Null)
            }
            ("var", _, Some(caller)) => match caller.call?.block.arguments.get(name) {
                Some(argument) => self.part(argument, &Env::of_caller(caller), rest),
                None => self.part(module.variables.get(name)?.value.as_ref()?, &Env::module(scope), rest),
            },
            _ => None,
        }
    }
}

fn apply(name: &str, arguments: &[Value<'static>]) -> Known {
    Some(match (name, arguments) {
        ("template" | "tostring", _) => {
            let text = arguments.iter().map(Value::text).collect::<Option<String>>()?;
            Value::String(Some(text).filter(|text| text.len() <= LONGEST_TEXT)?.into())
        }
        ("tonumber", [value]) => from_number(number(value)?),
        ("length", [value @ Value::Array(_)]) => from_number(value.elements().len()),
        ("!", [value]) => Value::Bool(!truth(value)?),
        ("&&", [a, b]) => Value::Bool(truth(a)? && truth(b)?),
        ("||", [a, b]) => Value::Bool(truth(a)? || truth(b)?),
        ("==" | "!=", [a, b])
            if std::mem::discriminant(a) == std::mem::discriminant(b) || [a, b].contains(&&Value::Null) =>
        {
            Value::Bool((a == b) == (name == "=="))
        }
        (_, [a, b]) => {
            let (a, b) = (number(a)?, number(b)?);
            match name {
                "+" => from_number(a.checked_add(b)?),
                "-" => from_number(a.checked_sub(b)?),
                "*" => from_number(a.checked_mul(b)?),
                "%" => from_number(a.checked_rem(b)?),
                "<" => Value::Bool(a < b),
                "<=" => Value::Bool(a <= b),
                ">" => Value::Bool(a > b),
                ">=" => Value::Bool(a >= b),
                _ => return None,
            }
        }
        _ => return None,
    })
}

//! Turns an expression into the resource attributes it may read, through variables, locals, outputs and loops.
//!
//! The walk carries the steps still to be applied to the value, so that `local.subnets["a"].id` reaches only the
//! part of the local it selects. Where a step cannot be followed, every branch is taken and marked less certain.

use std::rc::Rc;
use std::sync::Arc;

use super::catalog::{Caller, Catalog, GroupId, Scope};
use super::evaluate::Evaluator;
use tfcause_model::config::Source;
use tfcause_model::config::{Block, Expr, For, Operator};
use tfcause_model::path::{Path, Step};
use tfcause_model::value::Value;

/// Expressions visited for one value. Real modules need a few hundred; locals that refer to each other need this.
const BUDGET: usize = 50_000;
/// Expressions nested or chained, which is also the depth of recursion.
const DEPTH: usize = 160;

/// How sure it is that the value really flows from a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    Sure,
    /// The expression names this very attribute, but may not use it, as in a branch not taken.
    Named,
    /// The instance, the attribute or the part of a collection is not known.
    Loose,
}

/// A step that is still to be applied.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pick {
    Is(Step),
    /// An index that wraps around, as in `element`.
    Wrapping(usize),
    /// Every element is used.
    All,
    /// An index in a planned value. It need not be the index in the configuration, since sets are re-sorted.
    Element,
    /// One element, but we cannot tell which.
    Any,
}

pub(crate) struct Target {
    pub group: GroupId,
    /// The one instance meant, or none for all of them.
    pub key: Option<Step>,
    /// Empty for any attribute.
    pub attribute: Path,
    pub certainty: Certainty,
    pub sources: Vec<Arc<Source>>,
}

#[derive(Default)]
pub(crate) struct Resolved {
    pub targets: Vec<Target>,
    /// Root variables, with the expressions that lead to each.
    pub variables: Vec<(String, Vec<Arc<Source>>)>,
    /// Data sources read while planning, by address and attribute.
    pub data: Vec<(String, Path)>,
    /// Locals whose definitions are not at hand.
    pub hidden_locals: Vec<String>,
    /// Whether part of the expression could not be seen.
    pub opaque: bool,
    /// Whether it uses `count` or `each`.
    pub indexed: bool,
    pub has_references: bool,
}

/// Where an expression stands.
#[derive(Clone)]
pub(crate) struct Env<'p> {
    pub scope: Rc<Scope<'p>>,
    pub block: Option<&'p Block>,
    pub key: Option<Step>,
    pub binding: Option<Rc<Binding<'p>>>,
}

/// One turn of a `for`.
pub(crate) struct Binding<'p> {
    pub each: &'p For,
    pub outer: Env<'p>,
    pub pick: Pick,
}

impl<'p> Env<'p> {
    pub fn module(scope: &Rc<Scope<'p>>) -> Self {
        Self {
            scope: scope.clone(),
            block: None,
            key: None,
            binding: None,
        }
    }

    /// Where the arguments of the call to this module stand.
    pub fn of_caller(caller: &Caller<'p>) -> Self {
        Self {
            block: caller.call.map(|call| &call.block),
            key: caller.key.clone(),
            ..Self::module(&caller.scope)
        }
    }

    pub fn bound(&self, name: &str) -> Option<&Binding<'p>> {
        let mut bindings = std::iter::successors(self.binding.as_deref(), |binding| binding.outer.binding.as_deref());
        bindings.find(|binding| binding.each.value_name == name || binding.each.key_name.as_deref() == Some(name))
    }
}

/// What `path` of the expression's value may read. With `wide`, no key is trusted: some functions, such as `lookup`,
/// give an unknown when any part of their argument is unknown.
pub(crate) fn resolve<'p>(catalog: &Catalog<'p>, expr: &'p Expr, env: &Env<'p>, path: &[Step], wide: bool) -> Resolved {
    let pick = |step: &Step| {
        if step.name().is_some() {
            Pick::Is(step.clone())
        } else {
            Pick::Element
        }
    };
    let picks: Vec<_> = path.iter().map(pick).collect();
    let mut walk = Walk {
        catalog,
        found: Resolved::default(),
        sources: Vec::new(),
        budget: BUDGET,
        depth: 0,
        indirect: 0,
        wide,
    };
    walk.expr(expr, env, &picks, if wide { Certainty::Loose } else { Certainty::Sure });
    walk.found
}

struct Walk<'c, 'p> {
    catalog: &'c Catalog<'p>,
    found: Resolved,
    sources: Vec<Arc<Source>>,
    budget: usize,
    depth: usize,
    /// How many variables, locals and outputs lie between here and the argument.
    indirect: usize,
    wide: bool,
}

fn before(first: Pick, rest: &[Pick]) -> Vec<Pick> {
    std::iter::once(first).chain(rest.iter().cloned()).collect()
}

fn take_name(picks: &[Pick]) -> Option<(&str, &[Pick])> {
    match picks.split_first()? {
        (Pick::Is(Step::Key(name)), rest) => Some((name, rest)),
        _ => None,
    }
}

/// The certainty left after `pick` was applied by taking every element.
fn taking_all(pick: Option<&Pick>, certainty: Certainty) -> Certainty {
    if matches!(pick, None | Some(Pick::All | Pick::Element)) {
        certainty
    } else {
        Certainty::Loose
    }
}

impl<'p> Walk<'_, 'p> {
    fn value(&self, expr: &'p Expr, env: &Env<'p>) -> Option<Value<'static>> {
        Evaluator::new(self.catalog.plan).value(expr, env)
    }

    fn pick(&mut self, key: &'p Expr, env: &Env<'p>, certainty: Certainty) -> Pick {
        if let Expr::Constant(constant) = key {
            return constant.to_step().map_or(Pick::Any, Pick::Is);
        }
        self.expr(key, env, &[], certainty.max(Certainty::Named));
        self.value(key, env)
            .filter(|_| !self.wide)
            .and_then(|key| key.to_step())
            .map_or(Pick::Any, Pick::Is)
    }

    fn expr(&mut self, expr: &'p Expr, env: &Env<'p>, picks: &[Pick], certainty: Certainty) {
        if self.budget == 0 || self.depth == DEPTH {
            self.found.opaque = true;
            return;
        }
        (self.budget, self.depth) = (self.budget - 1, self.depth + 1);
        let (first, rest) = (picks.first(), picks.get(1..).unwrap_or_default());
        match expr {
            Expr::Constant(_) => {}
            Expr::Located(source, inner) => {
                self.sources.push(source.clone());
                self.expr(inner, env, picks, certainty);
                self.sources.pop();
            }
            Expr::References(paths) => {
                // Behind a variable or an output, a reference may sit in a part that the reader does not select.
                let selected_from = self.indirect > 0 && (paths.len() > 1 || !picks.is_empty());
                for path in paths {
                    let picks: Vec<_> = path.iter().cloned().map(Pick::Is).collect();
                    if let Some((root, rest)) = take_name(&picks) {
                        self.name(
                            root,
                            env,
                            rest,
                            certainty.max(if selected_from {
                                Certainty::Loose
                            } else {
                                Certainty::Named
                            }),
                        );
                    }
                }
            }
            Expr::Name(root) => self.name(root, env, picks, certainty),
            Expr::Traversal(base, operators) => {
                let mut later = picks.iter().cloned();
                let own = operators.iter().map(|operator| match operator {
                    Operator::Index(key) => self.pick(key, env, certainty),
                    Operator::Splat => later.next().unwrap_or(Pick::All),
                });
                let mut all: Vec<_> = own.collect();
                all.extend(later);
                self.expr(base, env, &all, certainty);
            }
            // In `.tf.json` a single nested block is written as an object.
            Expr::Object(_) if first == Some(&Pick::Element) => self.expr(expr, env, rest, certainty),
            Expr::Object(members) => {
                for (key, value) in members {
                    match (first, take_name(picks).and_then(|_| self.value(key, env))) {
                        (Some(Pick::Is(Step::Key(wanted))), Some(key)) if key.text() != Some(wanted) => {}
                        (Some(Pick::Is(Step::Key(_))), Some(_)) => self.expr(value, env, rest, certainty),
                        _ => self.expr(value, env, rest, taking_all(first, certainty)),
                    }
                }
            }
            Expr::List(elements) => match first {
                Some(&Pick::Is(Step::Index(at))) if !self.wide => elements
                    .get(at)
                    .into_iter()
                    .for_each(|one| self.expr(one, env, rest, certainty)),
                Some(&Pick::Wrapping(at)) if !elements.is_empty() => {
                    self.expr(&elements[at % elements.len()], env, rest, certainty)
                }
                _ => elements
                    .iter()
                    .for_each(|each| self.expr(each, env, rest, taking_all(first, certainty))),
            },
            Expr::Call(name, arguments) => self.call(name, arguments, env, picks, certainty),
            Expr::For(each) => {
                let keeps_keys = match &each.key {
                    Some(key) => matches!(key, Expr::Name(name) if Some(name) == each.key_name.as_ref()),
                    None => each.condition.is_none(),
                };
                let pick = match first {
                    _ if each.condition.is_some() && !keeps_keys => Pick::Any,
                    None | Some(Pick::All | Pick::Element) if each.condition.is_none() => Pick::All,
                    Some(pick @ (Pick::Is(_) | Pick::Wrapping(_))) if keeps_keys => pick.clone(),
                    _ => Pick::Any,
                };
                let binding = Some(Rc::new(Binding {
                    each,
                    outer: env.clone(),
                    pick,
                }));
                self.expr(&each.value, &Env { binding, ..env.clone() }, rest, certainty);
                // The collection also decides which elements there are.
                self.expr(&each.collection, env, &[], Certainty::Loose);
            }
        }
        self.depth -= 1;
    }

    fn call(&mut self, name: &str, arguments: &'p [Expr], env: &Env<'p>, picks: &[Pick], certainty: Certainty) {
        let maybe = certainty.max(Certainty::Named);
        let mut each = |arguments: &'p [Expr], picks: &[Pick], certainty| {
            arguments
                .iter()
                .for_each(|argument| self.expr(argument, env, picks, certainty));
        };
        match (name, arguments) {
            ("merge" | "tomap" | "tolist" | "sensitive" | "nonsensitive" | "heredoc", _) => {
                each(arguments, picks, certainty)
            }
            ("try" | "coalesce" | "coalescelist", [_, ..]) => {
                each(&arguments[..1], picks, certainty);
                each(&arguments[1..], picks, maybe);
            }
            ("one", _) => each(arguments, &before(Pick::All, picks), certainty),
            ("concat" | "compact" | "distinct" | "sort" | "reverse" | "values" | "toset" | "setunion", _) => {
                let picks = match picks.split_first() {
                    // A nested block of which there can be only one is planned as an object, not a list.
                    Some((Pick::Is(Step::Key(_)), _)) if name == "concat" => before(Pick::All, picks),
                    Some((Pick::Is(_) | Pick::Wrapping(_), rest)) => before(Pick::Any, rest),
                    Some((Pick::Element, rest)) => before(Pick::All, rest),
                    _ => picks.to_vec(),
                };
                each(arguments, &picks, certainty);
            }
            ("length" | "keys" | "can" | "slice" | "chunklist", _) => each(arguments, &[], Certainty::Loose),
            ("lookup" | "element", [collection, key, default @ ..]) => {
                each(default, picks, maybe);
                let pick = match self.pick(key, env, certainty) {
                    _ if self.wide => Pick::Any,
                    Pick::Is(Step::Index(at)) if name == "element" => Pick::Wrapping(at),
                    pick => pick,
                };
                self.expr(collection, env, &before(pick, picks), certainty);
            }
            ("?", [condition, yes, no]) => {
                self.expr(condition, env, &[], maybe);
                match self.value(condition, env) {
                    Some(Value::Bool(taken)) => self.expr(if taken { yes } else { no }, env, picks, certainty),
                    _ => [yes, no]
                        .into_iter()
                        .for_each(|branch| self.expr(branch, env, picks, maybe)),
                }
            }
            _ => each(
                arguments,
                &[],
                if picks.iter().all(|pick| *pick == Pick::Element) {
                    certainty
                } else {
                    Certainty::Loose
                },
            ),
        }
    }

    fn behind(&mut self, expr: &'p Expr, env: &Env<'p>, picks: &[Pick], certainty: Certainty) {
        self.indirect += 1;
        self.expr(expr, env, picks, certainty);
        self.indirect -= 1;
    }

    fn name(&mut self, root: &str, env: &Env<'p>, picks: &[Pick], certainty: Certainty) {
        self.found.has_references = true;
        if let Some(Binding { each, outer, pick }) = env.bound(root) {
            let (field, rest) = if each.dynamic {
                take_name(picks).unwrap_or(("value", picks))
            } else {
                ("value", picks)
            };
            if each.value_name == root && field == "value" {
                self.expr(&each.collection, outer, &before(pick.clone(), rest), certainty);
            }
            return;
        }
        let Some((name, rest)) = take_name(picks) else { return };
        let scope = &env.scope;
        match (root, &scope.caller) {
            ("count" | "each", _) => {
                self.found.indexed = true;
                if let Some(for_each) = env
                    .block
                    .and_then(|block| block.for_each.as_ref())
                    .filter(|_| name == "value")
                {
                    self.behind(
                        for_each,
                        &Env::module(scope),
                        &before(env.key.clone().map_or(Pick::Any, Pick::Is), rest),
                        certainty,
                    );
                }
            }
            ("var", None) if self.found.variables.iter().any(|(known, _)| known == name) => {}
            ("var", None) => self.found.variables.push((name.into(), self.sources.clone())),
            ("var", Some(caller)) => {
                let argument = caller.call.and_then(|call| call.block.arguments.get(name));
                argument
                    .into_iter()
                    .for_each(|argument| self.behind(argument, &Env::of_caller(caller), rest, certainty));
            }
            ("local", _) => match scope.module.and_then(|module| module.locals.get(name)) {
                Some(local) => self.behind(local, &Env::module(scope), rest, certainty),
                None => {
                    self.found.opaque = true;
                    self.found.hidden_locals.push(name.into());
                }
            },
            ("module", _) => self.outputs(scope, name, rest, certainty),
            ("data", _) => take_name(rest)
                .into_iter()
                .for_each(|(own, rest)| self.resource(scope, &format!("data.{name}.{own}"), rest, certainty)),
            _ => self.resource(scope, &format!("{root}.{name}"), rest, certainty),
        }
    }

    fn outputs(&mut self, scope: &Rc<Scope<'p>>, name: &str, picks: &[Pick], certainty: Certainty) {
        let Some((name, call)) = scope.module.and_then(|module| module.calls.get_key_value(name)) else {
            return;
        };
        let (changing, outputs) = (self.catalog.scopes.children(scope, name), &call.module.outputs);
        let repeated = call.block.repeated
            || changing.iter().any(|child| child.address.ends_with(']'))
            || (!picks.is_empty() && take_name(picks).is_none_or(|(first, _)| !outputs.contains_key(first)));
        let (key, picks) = if repeated {
            (picks.first(), picks.get(1..).unwrap_or_default())
        } else {
            (None, picks)
        };
        // A module with no change of its own can still pass one from an input to an output.
        let instance = |key: Option<&Step>| {
            let caller = Some(Caller {
                scope: scope.clone(),
                name,
                call: Some(call),
                key: key.cloned(),
            });
            let unchanged = || {
                Rc::new(Scope {
                    id: None,
                    address: "",
                    module: Some(&call.module),
                    caller,
                })
            };
            self.catalog.scopes.child(scope, name, key).unwrap_or_else(unchanged)
        };
        let is_counted = call.block.for_each.is_none() && changing.iter().all(|child| !child.address.ends_with("\"]"));
        let (instances, certainty) = match key {
            _ if !repeated => (vec![instance(None)], certainty),
            Some(Pick::Is(key)) if !self.wide && (key.name().is_some() || is_counted) => {
                (vec![instance(Some(key))], certainty)
            }
            Some(Pick::Wrapping(at)) if let Some(size) = self.catalog.scopes.call_size(scope, name) => {
                (vec![instance(Some(&Step::Index(at % size)))], certainty)
            }
            None if certainty != Certainty::Sure => (
                changing.iter().cloned().chain([instance(None)]).collect(),
                Certainty::Loose,
            ),
            _ => (
                changing.iter().cloned().chain([instance(None)]).collect(),
                taking_all(key, certainty),
            ),
        };
        let wanted = take_name(picks).map(|(output, _)| output);
        let certainty = if wanted.is_some() || (picks.is_empty() && certainty == Certainty::Sure) {
            certainty
        } else {
            Certainty::Loose
        };
        for instance in instances {
            let env = Env::module(&instance);
            let read = outputs
                .iter()
                .filter(|(output, _)| wanted.is_none_or(|wanted| wanted == *output));
            for value in read.filter_map(|(_, output)| output.value.as_ref()) {
                self.behind(value, &env, picks.get(1..).unwrap_or_default(), certainty);
            }
        }
    }

    fn resource(&mut self, scope: &Scope<'p>, resource: &str, picks: &[Pick], mut certainty: Certainty) {
        let steps = |picks: &[Pick]| -> Path {
            picks
                .iter()
                .map_while(|pick| {
                    if let Pick::Is(step) = pick {
                        Some(step.clone())
                    } else {
                        None
                    }
                })
                .collect()
        };
        let Some(id) = self.catalog.scopes.group(scope, resource) else {
            if resource.starts_with("data.") {
                self.found
                    .data
                    .push((tfcause_model::address::join(scope.address, resource), steps(picks)));
            }
            return;
        };
        let group = &self.catalog.groups[id];
        let is_counted = group
            .members
            .last()
            .is_some_and(|&last| matches!(self.catalog.instances[last].key, Some(Step::Index(_))));
        let (mut key, mut picks) = (None, picks);
        if group.keyed || (!picks.is_empty() && take_name(picks).is_none()) {
            key = match picks.first() {
                _ if !group.keyed || self.wide => None,
                Some(Pick::Is(Step::Key(name))) if is_counted => {
                    Some(name.parse().map_or(Step::from(&**name), Step::Index))
                }
                Some(Pick::Is(step)) if is_counted || step.name().is_some() => Some(step.clone()),
                Some(Pick::Wrapping(at)) if is_counted => at.checked_rem(group.size).map(Step::Index),
                _ => None,
            };
            certainty = if key.is_some() || !group.keyed {
                certainty
            } else {
                taking_all(picks.first(), certainty)
            };
            picks = picks.get(1..).unwrap_or_default();
        }
        let attribute = steps(picks);
        // Plan JSON cuts `a.b[count.index].id` down to `a.b`, so there a whole object means a lost key or attribute.
        certainty = match attribute.is_empty() && certainty != Certainty::Sure {
            true => Certainty::Loose,
            false => taking_all(picks.get(attribute.len()), certainty),
        };
        self.found.targets.push(Target {
            group: id,
            key,
            attribute,
            certainty,
            sources: self.sources.clone(),
        });
    }
}

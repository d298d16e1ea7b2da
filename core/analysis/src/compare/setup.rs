//! Differences that no planned value shows, because the apply takes them from the configuration.

use std::collections::BTreeMap;

use tfcause_model::action::{Action, Verb};
use tfcause_model::address::Address;
use tfcause_model::change::Planned;
use tfcause_model::config::{Basis, Block, Expr, Provisioner, Repetition};
use tfcause_model::estate::Workspace;
use tfcause_model::plan::Entry;

use super::digests::{Digest, Digests, Omitted, Place, Scope};
use super::recipe::Recipe;

#[derive(Clone, Copy, PartialEq)]
pub enum Unplanned {
    Provider,
    Provisioners,
    /// A provisioner runs, and a root variable differs.
    Variables,
    WriteOnly,
    /// What a value is made from that is unknown until apply.
    Unknown,
}

/// What an item applies, where that is a part of the configuration.
#[derive(Clone, Copy)]
pub(super) enum Applied<'e> {
    Object(&'e Entry<'e>),
    Action(&'e str),
    Output(&'e str),
}

/// A plan's own configuration, and its sources if they came with it.
#[derive(Default)]
pub(super) struct Configurations<'e> {
    /// The plan's own, for when nothing shows what it omits.
    planned: Option<Digests<'e>>,
    /// The sources, and the plan's own as far as it goes. A checkout may be of another commit than the plan.
    written: Option<[Digests<'e>; 2]>,
}

/// The configurations of two plans, in the same form.
#[derive(Clone, Copy)]
pub(super) struct Both<'s, 'e>([&'s Digests<'e>; 2]);

impl<'e> Configurations<'e> {
    pub fn of(workspace: &'e Workspace<'e>) -> Self {
        let Some(plan) = workspace.plan.as_ref().filter(|plan| plan.tells.setups) else {
            return Self::default();
        };
        let written = workspace.sources.as_ref().zip(plan.config.as_ref());
        Self {
            planned: plan.config.as_ref().map(|it| Digests::new(plan, it, Omitted::MayRead)),
            written: written.map(|(sources, own)| {
                [
                    Digests::new(plan, &sources.root, Omitted::MayRead),
                    Digests::new(plan, own, Omitted::SeenElsewhere),
                ]
            }),
        }
    }

    /// Each form that both have. Sources say more, but can only be held against sources.
    pub fn with<'s>(&'s self, other: &'s Self) -> Vec<Both<'s, 'e>> {
        if let (Some(own), Some(others)) = (&self.written, &other.written)
            && own[0].modules_without_sources() == others[0].modules_without_sources()
        {
            return own.iter().zip(others).map(|pair| Both(pair.into())).collect();
        }
        let planned = self.planned.iter().zip(&other.planned);
        planned.map(|pair| Both(pair.into())).collect()
    }
}

impl<'s, 'e> Both<'s, 'e> {
    /// The two plans have the same action and the same `planned` values for it.
    pub fn difference(self, applied: Applied<'_>, planned: Planned<'_>) -> Option<Unplanned> {
        match applied {
            Applied::Object(entry) if matches!(entry.action(), Action::NoOp | Action::Forget) => None,
            // A delete reads none of the arguments.
            Applied::Object(entry) if entry.action() == Action::Delete => {
                self.in_provider(entry.parts()).or_else(|| self.in_provisioners(entry))
            }
            Applied::Object(entry) => self
                .in_provider(entry.parts())
                .or_else(|| self.in_provisioners(entry))
                .or_else(|| self.in_arguments(entry.parts(), planned)),
            Applied::Action(address) => self.in_action(Address::split(address), planned),
            Applied::Output(name) => {
                (planned.has_unknown() && self.differ(|side| output(side, name))).then_some(Unplanned::Unknown)
            }
        }
    }

    fn differ<T: PartialEq>(self, in_one: impl Fn(&'s Digests<'e>) -> T) -> bool {
        let [old, new] = self.0.map(in_one);
        old != new
    }

    /// Whether the variables differ in the module of an address.
    fn variables_differ(self, address: Address<'_>) -> bool {
        self.differ(|side| Some(side.of_variables(scope_of(side, address)?)))
    }

    /// Of an object whose block is gone, a plan does not say which provider deletes it. So all of them count.
    fn in_provider(self, address: Address<'_>) -> Option<Unplanned> {
        let block = address.block();
        let used = |side: &Digests<'_>| -> Vec<_> {
            match side.plan.setups.users.get(&block) {
                Some(key) => vec![provider(side, key)],
                None => side
                    .plan
                    .setups
                    .providers
                    .keys()
                    .map(|key| provider(side, key))
                    .collect(),
            }
        };
        self.differ(used).then_some(Unplanned::Provider)
    }

    /// Plan JSON omits `connection` blocks, and a script may read a file that any variable went into.
    fn in_provisioners(self, entry: &Entry<'_>) -> Option<Unplanned> {
        let [old, new] = self.0.map(|side| provisioners(side, entry));
        if old != new {
            return Some(Unplanned::Provisioners);
        }
        let variables_differ = || self.variables_differ(Address::split("")) || self.variables_differ(entry.parts());
        (old.is_some() && variables_differ()).then_some(Unplanned::Variables)
    }

    fn in_arguments(self, address: Address<'_>, planned: Planned<'_>) -> Option<Unplanned> {
        let [old, new] = self.0.map(|side| {
            let (scope, block) = block_of(side, address)?;
            let recipe = Recipe::of(side, places(scope, Some(block), &block.arguments), Digest::default());
            Some((scope.module.basis, recipe))
        });
        let ((basis, old), (_, new)) = old.zip(new)?;
        let planned = planned.load();
        let may_omit = basis == Basis::Plan && self.0[0].omitted == Omitted::MayRead;
        let is_hidden = may_omit && new.omits_an_unknown(&planned) && self.variables_differ(address);
        old.difference(&new, &planned)
            .or(is_hidden.then_some(Unplanned::Unknown))
    }

    /// Plan JSON omits the arguments of an action.
    fn in_action(self, address: Address<'_>, planned: Planned<'_>) -> Option<Unplanned> {
        let is_hidden = planned.has_unknown() && self.variables_differ(address);
        self.in_provider(address).or(is_hidden.then_some(Unplanned::Unknown))
    }
}

fn scope_of<'s>(side: &'s Digests<'_>, address: Address<'_>) -> Option<&'s Scope<'s>> {
    let calls: Vec<_> = address.calls().map(|call| format!("module.{}", call.name)).collect();
    side.scope(&calls.join("."))
}

fn block_of<'s>(side: &'s Digests<'_>, address: Address<'_>) -> Option<(&'s Scope<'s>, &'s Block)> {
    let scope = scope_of(side, address)?;
    Some((scope, scope.module.resources.get(address.resource)?))
}

fn places<'s>(
    scope: &'s Scope<'s>,
    block: Option<&'s Block>,
    arguments: &'s BTreeMap<String, Expr>,
) -> impl Iterator<Item = (&'s str, Place<'s>)> {
    let place = move |expr| Place { scope, block, expr };
    arguments.iter().map(move |(name, expr)| (name.as_str(), place(expr)))
}

fn sum<'s>(side: &Digests<'_>, arguments: impl Iterator<Item = (&'s str, Place<'s>)>) -> Digest {
    Digest::joined(arguments.flat_map(|(name, place)| [Digest::of(name), side.of(place)]))
}

fn output(side: &Digests<'_>, name: &str) -> Option<Digest> {
    let root = side.scope("")?;
    Some(side.of(root.place(root.module.outputs.get(name)?.value.as_ref()?)))
}

/// An alias is left out, since the same settings under another name do the same. So is what it reads from data
/// sources, which is often a token that is new in every run.
fn provider(side: &Digests<'_>, key: &str) -> Option<u64> {
    let setup = side.plan.setups.providers.get(key)?;
    let scope = side.scope(&setup.module)?;
    let written = scope.module.providers.get(key.rsplit(':').next()?);
    let block = written.unwrap_or(&setup.block);
    let settings = sum(side, places(scope, Some(block), &block.arguments));
    Some(Digest::of((&setup.source, &setup.version_constraint, settings.configured)).configured)
}

/// Nothing if none runs.
fn provisioners(side: &Digests<'_>, entry: &Entry<'_>) -> Option<Digest> {
    let root = side.scope("")?;
    let runs = |provisioner: &&Provisioner| {
        entry.verbs().iter().any(|verb| match verb {
            Verb::Create => provisioner.on_destroy != Some(true),
            Verb::Delete => provisioner.on_destroy != Some(false),
            _ => false,
        })
    };
    let all = root.module.provisioners(entry.parts());
    let running: Vec<_> = all.iter().filter(runs).collect();
    if running.is_empty() {
        return None;
    }
    // Those of a `removed` block read nothing but the object.
    let (scope, block) = block_of(side, entry.parts()).unzip();
    let scope = scope.unwrap_or(root);
    let mut parts = Vec::new();
    for provisioner in running {
        parts.push(Digest::of(&provisioner.kind));
        parts.push(sum(side, places(scope, block, &provisioner.arguments)));
    }
    // A connection that cannot be seen may read `each.value`.
    let shared = block
        .iter()
        .flat_map(|it| [it.connection.as_ref(), it.repetition.as_ref().map(Repetition::expr)]);
    parts.extend(shared.flatten().map(|expr| side.of(Place { scope, block, expr })));
    Some(Digest::joined(parts))
}

//! A plan, as `show -json` writes it.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::config::Module;
use super::state::{Object, State};
use crate::address::{self, Address, Cuts};
use crate::json::{Raw, Str};
use crate::order::Order;
use crate::path::Path;
use crate::report::Action;
use crate::value::Value;

/// An address repeats when it has deposed objects, so objects are known by both.
pub(crate) type ObjectKey<'k> = (&'k str, Option<&'k str>);

#[derive(Default)]
pub(crate) struct Plan<'a> {
    pub format_version: String,
    pub tool_version: Option<String>,
    pub changes: Vec<Entry<'a>>,
    pub drift: Vec<Entry<'a>>,
    /// Each deferred change, with the reason for it.
    pub deferred: Vec<(String, Entry<'a>)>,
    pub outputs: Vec<(String, Values<'a>)>,
    /// The state after upgrades, moves, refresh and imports.
    pub prior: Option<State<'a>>,
    pub config: Option<Module>,
    pub variables: Raw<'a>,
    pub relevant_attributes: Option<Raw<'a>>,
    pub checks: Raw<'a>,
    pub invocations: Raw<'a>,
    pub deferred_invocations: Raw<'a>,
    pub errored: bool,
    pub complete: Option<bool>,
    pub drift_by_address: OnceCell<FxHashMap<String, usize>>,
}

/// One member of `resource_changes` or `resource_drift`.
#[derive(Deserialize)]
#[serde(try_from = "WrittenEntry<'a>", bound(deserialize = "'de: 'a"))]
pub(crate) struct Entry<'a> {
    pub address: Str<'a>,
    pub previous_address: Option<Str<'a>>,
    pub deposed: Option<Str<'a>>,
    pub change: Values<'a>,
    action_reason: Option<Str<'a>>,
    /// Asked for many times of every entry, so worked out once.
    action: Action,
    cuts: Cuts,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct WrittenEntry<'a> {
    address: Option<Str<'a>>,
    module_address: Option<Str<'a>>,
    mode: Option<Str<'a>>,
    #[serde(rename = "type")]
    kind: Option<Str<'a>>,
    name: Option<Str<'a>>,
    index: Raw<'a>,
    previous_address: Option<Str<'a>>,
    deposed: Option<Str<'a>>,
    change: Option<Values<'a>>,
    action_reason: Option<Str<'a>>,
}

impl<'a> TryFrom<WrittenEntry<'a>> for Entry<'a> {
    type Error = &'static str;

    /// The first releases to report drift gave only the parts of its address.
    fn try_from(written: WrittenEntry<'a>) -> Result<Self, Self::Error> {
        let WrittenEntry {
            address,
            module_address,
            mode,
            kind,
            name,
            index,
            previous_address,
            deposed,
            change,
            action_reason,
        } = written;
        let from_parts = || {
            let block = address::block(
                &module_address.unwrap_or_default(),
                &mode.unwrap_or_default(),
                &kind?,
                &name?,
            );
            Some(Str((block + &address::key(index)).into()))
        };
        let address = address.or_else(from_parts).ok_or("a change has no address")?;
        let (cuts, change) = (Cuts::of(&address), change.unwrap_or_default());
        Ok(Self {
            address,
            previous_address,
            deposed,
            action: change.action(),
            change,
            action_reason,
            cuts,
        })
    }
}

/// The `change` of a resource or an output.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(crate) struct Values<'a> {
    pub actions: Raw<'a>,
    pub before: Raw<'a>,
    pub after: Raw<'a>,
    pub after_unknown: Raw<'a>,
    pub before_sensitive: Raw<'a>,
    pub after_sensitive: Raw<'a>,
    replace_paths: Raw<'a>,
    pub importing: Raw<'a>,
    pub generated_config: Raw<'a>,
}

impl<'a> Plan<'a> {
    pub fn prior_objects(&self) -> &[Object<'a>] {
        self.prior.as_ref().map_or(&[], |state| &state.objects)
    }

    pub fn drift_of(&self, address: &str) -> Option<&Entry<'a>> {
        let index = || {
            self.drift
                .iter()
                .enumerate()
                .map(|(at, entry)| (entry.address.to_string(), at))
                .collect()
        };
        self.drift_by_address
            .get_or_init(index)
            .get(address)
            .map(|&at| &self.drift[at])
    }

    /// The changes to list: all but the no-ops that neither move nor import.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &Entry<'a>)> {
        self.changes.iter().enumerate().filter(|(_, entry)| {
            entry.action() != Action::NoOp || entry.previous_address.is_some() || entry.is_imported()
        })
    }

    /// Format 0.1 has no drift, reasons, replace paths or masks, though its last releases added some.
    pub fn is_first_format(&self) -> bool {
        self.format_version == "0.1"
    }

    /// Nothing in the JSON names the mode. A refresh-only plan has drift but lists no resource, not even as a no-op.
    pub fn is_refresh_only(&self) -> bool {
        let holds_objects = self.prior_objects().iter().any(|object| object.parts().is_managed());
        self.changes.is_empty()
            && !self.errored
            && self.complete != Some(false)
            && (!self.drift.is_empty() || (holds_objects && !self.is_first_format()))
    }
}

impl<'a> Entry<'a> {
    pub fn parts(&self) -> Address<'_> {
        self.cuts.apply(&self.address)
    }

    pub fn key(&self) -> ObjectKey<'_> {
        (&self.address, self.deposed.as_deref())
    }

    pub fn action(&self) -> Action {
        self.action
    }

    /// Empty when the plan gives none.
    pub fn reason(&self) -> &str {
        self.action_reason.as_deref().unwrap_or_default()
    }

    pub fn is_imported(&self) -> bool {
        !self.change.importing.is_null()
    }

    /// Whether the plan deletes the real object, rather than leaving it in place unmanaged.
    pub fn destroys(&self) -> bool {
        self.action <= Action::Other && self.parts().is_managed() && self.change.verbs().any(|verb| verb == "delete")
    }

    pub fn creates_first(&self) -> bool {
        self.action() == Action::Replace && self.change.verbs().next().is_some_and(|verb| verb == "create")
    }
}

impl<'a> Values<'a> {
    pub fn verbs(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.actions
            .elements()
            .map(|verb| verb.scalar().unwrap_or(verb.text().into()))
    }

    pub fn action(&self) -> Action {
        let mut verbs = self.verbs();
        match (verbs.next().as_deref(), verbs.next().as_deref(), verbs.next()) {
            (Some("no-op"), None, _) => Action::NoOp,
            (Some("create"), None, _) => Action::Create,
            (Some("update"), None, _) => Action::Update,
            (Some("delete"), None, _) => Action::Delete,
            (Some("read"), None, _) => Action::Read,
            (Some("forget"), None, _) => Action::Forget,
            (Some("create"), Some("delete" | "forget"), None) | (Some("delete" | "forget"), Some("create"), None) => {
                Action::Replace
            }
            _ => Action::Other,
        }
    }

    pub fn sides(&self) -> [Raw<'a>; 2] {
        [self.before, self.after]
    }

    /// `after`, with its unknowns in place.
    pub fn planned(&self) -> Value<'a> {
        planned(self.after, self.after_unknown)
    }

    pub fn replace_paths(&self) -> Vec<Path> {
        self.replace_paths
            .elements()
            .map(|path| path.parse().to_path())
            .collect()
    }

    /// The attributes that differ or are unknown, found without parsing those that do not.
    pub fn deltas(&self) -> Vec<Delta<'a>> {
        deltas(self.before, self.after, self.after_unknown)
    }
}

/// One top-level attribute that changes.
#[derive(Clone)]
pub(crate) struct Delta<'a> {
    pub name: Cow<'a, str>,
    pub before: Raw<'a>,
    pub after: Raw<'a>,
    unknown: Raw<'a>,
}

impl<'a> Delta<'a> {
    pub fn planned(&self) -> Value<'a> {
        planned(self.after, self.unknown)
    }

    pub fn has_unknown(&self) -> bool {
        self.unknown.may_mark()
    }
}

fn planned<'a>(after: Raw<'a>, unknown: Raw<'a>) -> Value<'a> {
    if unknown.may_mark() {
        after.parse().with_unknowns(&unknown.parse())
    } else {
        after.parse()
    }
}

pub(crate) fn deltas<'a>(before: Raw<'a>, after: Raw<'a>, unknown: Raw<'a>) -> Vec<Delta<'a>> {
    let mut deltas: Vec<_> = before
        .members()
        .map(|(name, before)| Delta {
            name,
            before,
            after: Raw::default(),
            unknown: Raw::default(),
        })
        .collect();
    deltas.order_by(|a, b| a.name.cmp(&b.name));
    for (members, is_mask) in [(after, false), (unknown, true)] {
        let (held, mut next) = (deltas.len(), 0);
        for (name, value) in members.members().filter(|(_, value)| !is_mask || value.may_mark()) {
            // Terraform writes both sides in the same order, so the next attribute is nearly always the one wanted.
            let found = match deltas[..held].get(next) {
                Some(expected) if expected.name == name => Ok(next),
                _ => deltas[..held].binary_search_by(|delta| delta.name.cmp(&name)),
            };
            next = found.map_or(next, |at| at + 1);
            let at = found.unwrap_or(deltas.len());
            deltas.extend(found.is_err().then(|| Delta {
                name,
                before: Raw::default(),
                after: Raw::default(),
                unknown: Raw::default(),
            }));
            *if is_mask {
                &mut deltas[at].unknown
            } else {
                &mut deltas[at].after
            } = value;
        }
        if deltas.len() > held {
            deltas.order_by(|a, b| a.name.cmp(&b.name));
        }
    }
    deltas.retain(|delta| {
        delta.has_unknown() || (delta.before != delta.after && delta.before.parse() != delta.after.parse())
    });
    deltas.shrink_to_fit();
    deltas
}

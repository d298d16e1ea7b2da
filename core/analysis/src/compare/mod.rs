//! Compares plans, or states, with earlier ones. True values are compared, so a secret that differs is a difference.
//!
//! - `pairing` finds the earlier plan of each, and `items` lists what is compared in one.
//! - `setup` compares what no planned value shows, by the `digests` of expressions and the `recipe` of each block.

mod digests;
mod items;
mod pairing;
mod recipe;
mod setup;

use tfcause_model::action::Action;
use tfcause_model::estate::Estate;
use tfcause_model::order::Order;
use tfcause_model::value::Value;

pub use self::items::{Item, Subject};
use self::pairing::{Pair, Side};
use self::setup::Both;
pub use self::setup::Unplanned;

pub struct Comparison<'e> {
    pub old: Vec<&'e str>,
    pub new: Vec<&'e str>,
    pub of_states: bool,
    /// New destruction first.
    pub differences: Vec<Difference<'e>>,
}

/// The two sides are not of one kind. It names the side to blame.
pub struct Incomparable<'e>(pub Vec<&'e str>);

pub struct Difference<'e> {
    /// The name of its plan, where there are several.
    pub plan: Option<&'e str>,
    pub subject: Subject<'e>,
    pub old: Option<Item<'e>>,
    pub new: Option<Item<'e>>,
    pub how: How,
    pub action: Action,
    /// Whether something is destroyed that was not before.
    pub newly_destructive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum How {
    New,
    Gone,
    Action,
    NewValues,
    OldValues,
    Manner,
    Unplanned(Unplanned),
}

pub(crate) fn run<'e>(estate: &'e Estate<'e>) -> Result<Comparison<'e>, Incomparable<'e>> {
    let (old, new) = (Side::of(&estate.baseline.raw), Side::of(&estate.workspaces.raw));
    let of_states = old.holds_states;
    let is_single = old.members.len() == 1 && new.members.len() == 1;
    if of_states != new.holds_states || (of_states && !is_single) {
        return Err(Incomparable(if old.members.is_empty() {
            new.names()
        } else {
            old.names()
        }));
    }
    let mut differences = Vec::new();
    for pair in pairing::pairs(&old, &new) {
        let plan = (!is_single).then_some(pair.name);
        differences.extend(differences_in(&pair, of_states).map(|found| Difference { plan, ..found }));
    }
    differences.order_by_key(|found| found.rank(of_states));
    Ok(Comparison {
        old: old.names(),
        new: new.names(),
        of_states,
        differences,
    })
}

fn differences_in<'e>(pair: &Pair<'_, 'e>, of_states: bool) -> impl Iterator<Item = Difference<'e>> {
    pair.items().filter_map(move |(subject, old, new)| {
        let how = how(old, new, &pair.configurations)?;
        let action = match how {
            How::New if of_states => Action::Create,
            How::Gone if of_states => Action::Delete,
            _ if of_states => Action::Update,
            _ => new.or(old)?.action,
        };
        let newly_destructive = if of_states {
            how == How::Gone && !matches!(subject, Subject::Output(_))
        } else {
            is_more_destructive(old, new)
        };
        Some(Difference {
            plan: None,
            subject,
            old: old.copied(),
            new: new.copied(),
            how,
            action,
            newly_destructive,
        })
    })
}

fn how(old: Option<&Item<'_>>, new: Option<&Item<'_>>, configurations: &[Both<'_, '_>]) -> Option<How> {
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => (old, new),
        (None, _) => return Some(How::New),
        (_, None) => return Some(How::Gone),
    };
    if old.action != new.action {
        Some(How::Action)
    } else if old.after != new.after && old.new_values() != new.new_values() {
        Some(How::NewValues)
    } else if old.before != new.before && old.before.load() != new.before.load() {
        Some(How::OldValues)
    } else if !old.manner.is_same_as(&new.manner) {
        Some(How::Manner)
    } else {
        let applied = new.applied?;
        let mut forms = configurations.iter();
        forms
            .find_map(|both| both.difference(applied, new.after))
            .map(How::Unplanned)
    }
}

fn is_more_destructive(old: Option<&Item<'_>>, new: Option<&Item<'_>>) -> bool {
    let Some(new) = new.filter(|new| new.destroys) else {
        return false;
    };
    old.is_none_or(|old| !old.destroys || new.action < old.action)
}

impl<'e> Difference<'e> {
    fn rank(&self, of_states: bool) -> impl Ord + use<'e> {
        let kind = match self.how {
            _ if of_states => 0,
            How::New => 0,
            How::Gone => 2,
            _ => 1,
        };
        (
            !self.newly_destructive,
            kind,
            self.action,
            self.plan,
            self.subject.sorting_name(),
            self.subject,
        )
    }

    /// The two values to show. A new change has its own; one on both sides has what differs between the two.
    pub fn contrast(&self) -> Option<[Value<'e>; 2]> {
        let new = self.new.filter(|_| !matches!(self.how, How::Unplanned(_)))?;
        Some(match self.old {
            None => [new.before.load(), new.new_values()],
            Some(old) if self.how != How::NewValues && old.new_values() == new.new_values() => {
                [old.before.load(), new.before.load()]
            }
            Some(old) => [old.new_values(), new.new_values()],
        })
    }
}

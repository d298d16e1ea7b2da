//! How the arguments of a block are made, held against what a plan cannot show of them.

use std::collections::BTreeMap;

use tfcause_model::config::{Expr, Kind};
use tfcause_model::value::Value;

use super::Unplanned;
use super::digests::{Digest, Digests, Place};

/// The arguments of a block, by name.
#[derive(Default, PartialEq)]
pub(super) struct Recipe<'s>(BTreeMap<&'s str, Part<'s>>);

#[derive(PartialEq)]
enum Part<'s> {
    Value(Digest),
    Blocks(Vec<Recipe<'s>>),
}

impl<'s> Recipe<'s> {
    /// `around` sums up the `for_each` of each dynamic block that the arguments stand in.
    pub fn of(digests: &Digests<'_>, arguments: impl Iterator<Item = (&'s str, Place<'s>)>, around: Digest) -> Self {
        let parts = arguments.map(|(name, place)| (name, Part::of(digests, place, around)));
        Self(parts.collect())
    }

    /// `planned` is the object that both recipes gave.
    pub fn difference(&self, other: &Self, planned: &Value<'_>) -> Option<Unplanned> {
        let mut names = self.0.keys().chain(other.0.keys());
        names.find_map(|name| {
            let value = planned.member(name).unwrap_or(&Value::Null);
            match (self.0.get(name), other.0.get(name)) {
                (own, others) if own == others => None,
                _ if *planned == Value::Unknown => Some(Unplanned::Unknown),
                // A write-only argument is set in the configuration, and null in the plan.
                _ if *value == Value::Null => Some(Unplanned::WriteOnly),
                (Some(Part::Blocks(own)), Some(Part::Blocks(others)))
                    if value.is_collection() && own.len() == others.len() =>
                {
                    difference_in_blocks(own, others, value)
                }
                _ => value.has_unknown().then_some(Unplanned::Unknown),
            }
        })
    }

    /// Whether nested blocks that are not written here hold an unknown. Plan JSON omits dynamic blocks.
    pub fn omits_an_unknown(&self, planned: &Value<'_>) -> bool {
        planned.members().iter().any(|(name, value)| {
            let written = match self.0.get(&**name) {
                Some(Part::Value(_)) => return false,
                Some(Part::Blocks(blocks)) => blocks.len(),
                None => 0,
            };
            let blocks = value.elements().iter().filter(|block| !block.members().is_empty());
            blocks.count() > written && value.has_unknown()
        })
    }
}

/// The blocks of a set are planned in another order than they are written, so every planned one is tried.
fn difference_in_blocks(own: &[Recipe<'_>], others: &[Recipe<'_>], planned: &Value<'_>) -> Option<Unplanned> {
    let planned = match planned {
        Value::Array(blocks) => blocks,
        single => std::slice::from_ref(single),
    };
    let mut edited = own.iter().zip(others).filter(|(own, other)| own != other);
    edited.find_map(|(own, other)| planned.iter().find_map(|block| own.difference(other, block)))
}

impl<'s> Part<'s> {
    fn of(digests: &Digests<'_>, place: Place<'s>, around: Digest) -> Self {
        let at = |expr| Place { expr, ..place };
        if let Kind::Blocks(blocks) = place.expr.kind() {
            let recipes = blocks.iter().map(|block| {
                let for_each = block.dynamic.iter().map(|dynamic| digests.of(at(&dynamic.for_each)));
                let arguments = block.arguments.iter().map(|(name, expr)| (name.as_str(), at(expr)));
                Recipe::of(digests, arguments, Digest::joined(for_each.chain([around])))
            });
            return Part::Blocks(recipes.collect());
        }
        match blocks_in_plan(place.expr) {
            Some(blocks) => {
                let recipe = |block| Recipe::of(digests, members(block).map(|(name, it)| (name, at(it))), around);
                Part::Blocks(blocks.iter().map(recipe).collect())
            }
            None => Part::Value(Digest::joined([digests.of(place), around])),
        }
    }
}

/// In plan JSON only nested blocks have a structure. In sources, every argument is a `Kind::Argument`.
fn blocks_in_plan(expr: &Expr) -> Option<&[Expr]> {
    match expr.kind() {
        Kind::Tuple(blocks) => Some(blocks),
        Kind::Object(_) => Some(std::slice::from_ref(expr)),
        _ => None,
    }
}

fn members(block: &Expr) -> impl Iterator<Item = (&str, &Expr)> {
    let members = match block.kind() {
        Kind::Object(members) => members.as_slice(),
        _ => &[],
    };
    members
        .iter()
        .filter_map(|(name, expr)| Some((name.constant()?.text()?, expr)))
}

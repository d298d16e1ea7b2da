//! Functions of sets.

use std::collections::BTreeSet;

use super::{Call, Function, MANY, tracing};
use crate::value::convert::unify;
use crate::value::{Failure, Form, Outcome, Value};

/// Combinations that `setproduct` may give.
const LARGEST_PRODUCT: usize = 200_000;

pub(super) const FUNCTIONS: &[Function] = &[
    tracing("setunion", 1..=MANY, union),
    tracing("setintersection", 1..=MANY, |call| keep_of_first(call, true)),
    tracing("setsubtract", 2..=2, |call| keep_of_first(call, false)),
    tracing("setproduct", 2..=MANY, product),
];

/// The members of each argument, all of one type.
fn members(call: &mut Call<'_>) -> Outcome<Vec<Vec<Value>>> {
    let mut all = Vec::new();
    for position in 0..call.arguments.len() {
        let own = call.elements(position)?;
        all.extend(unify(&own, call.traces)?);
    }
    let mut all = unify(&all, call.traces)?.into_iter();
    let lengths = call.arguments.iter().map(Value::length);
    Ok(lengths.map(|length| all.by_ref().take(length).collect()).collect())
}

fn union(call: &mut Call<'_>) -> Outcome {
    let all = members(call)?.concat();
    call.sifted(Value::set(all))
}

/// The members of the first set that each of the others has, or that each lacks.
fn keep_of_first(call: &mut Call<'_>, if_shared: bool) -> Outcome {
    let mut sets = members(call)?;
    let mut kept = Value::set(sets.remove(0))?.elements().to_vec();
    for other in sets {
        let other: BTreeSet<_> = other.iter().map(Value::identity).collect::<Outcome<_>>()?;
        kept.retain(|member| member.identity().is_ok_and(|own| other.contains(&own) == if_shared));
    }
    call.sifted(Value::set(kept))
}

fn product(call: &mut Call<'_>) -> Outcome {
    let mut combinations = vec![Vec::new()];
    for position in 0..call.arguments.len() {
        let members = call.elements(position)?;
        let members = unify(&members, call.traces)?;
        let size = combinations.len().saturating_mul(members.len());
        if size.saturating_mul(position + 1) > LARGEST_PRODUCT {
            return Err(Failure::Undecided);
        }
        let mut longer = Vec::with_capacity(size);
        for start in &combinations {
            for member in &members {
                longer.push([start, std::slice::from_ref(member)].concat());
            }
        }
        combinations = longer;
    }
    let tuples = combinations.into_iter().map(|each| call.gathered(Value::tuple(each)));
    let tuples: Vec<_> = tuples.collect::<Outcome<_>>()?;
    let has_set = call.arguments.iter().any(|each| each.form() == Some(Form::Set));
    call.gathered(if has_set {
        Value::set(tuples)
    } else {
        Value::list(tuples)
    })
}

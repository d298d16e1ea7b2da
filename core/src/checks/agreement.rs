//! Ways in which two values can differ and still mean the same.

use crate::diff::{self, Leaf, embedded};
use crate::json::Raw;
use crate::model::state::unwrap_dynamic;
use crate::order::Order;
use crate::value::Value;

/// How a leaf's two sides differ, if only on the surface.
pub(super) fn cosmetic(Leaf { before, after, .. }: &Leaf<'_>) -> Option<&'static str> {
    fn sorted<'v>(value: &'v Value<'v>) -> Vec<&'v Value<'v>> {
        let mut elements: Vec<_> = value.elements().iter().collect();
        elements.order();
        elements
    }
    match (before, after) {
        _ if before.is_empty() && after.is_empty() => Some("null against empty"),
        (Value::Array(_), Value::Array(_)) => (sorted(before) == sorted(after)).then_some("order"),
        (Value::String(old), Value::String(new)) => match embedded::json(old).zip(embedded::json(new)) {
            Some((old, new)) => (old == new).then_some("JSON layout"),
            None if old.trim() == new.trim() => Some("surrounding whitespace"),
            None => (old.len() == new.len() && old.to_lowercase() == new.to_lowercase()).then_some("case"),
        },
        _ => None,
    }
}

/// Whether two scalars are one value written in two ways: `1`, `1.0` and `"1"`.
pub(super) fn same_scalar(a: &Value<'_>, b: &Value<'_>) -> bool {
    let text = |value: &Value<'_>| {
        value
            .text()
            .map(String::from)
            .or(matches!(value, Value::Bool(_)).then(|| value.to_string()))
    };
    let Some((a, b)) = text(a).zip(text(b)) else {
        return false;
    };
    let inexact = |text: &str| text.contains(['.', 'e', 'E']);
    a == b || ((inexact(&a) || inexact(&b)) && a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a)))
}

/// Whether two records of one object agree. A provider upgrade adds and drops attributes, turns null into a zero value
/// and re-sorts sets, all without a trace in the plan, so none of those counts.
pub(super) fn same_object(a: Raw<'_>, b: Raw<'_>) -> bool {
    if a == b {
        return true;
    }
    let (a, b) = (unwrap_dynamic(a.parse()), unwrap_dynamic(b.parse()));
    let in_both = |leaf: &Leaf<'_>| {
        leaf.path[0]
            .name()
            .is_some_and(|name| a.member(name).and(b.member(name)).is_some())
    };
    let is_default = |leaf: &Leaf<'_>| {
        [leaf.before, leaf.after].contains(&&Value::Null) && leaf.before.is_zero() && leaf.after.is_zero()
    };
    let differs = |leaf: &Leaf<'_>| {
        !leaf.path.is_empty()
            && in_both(leaf)
            && !is_default(leaf)
            && !same_scalar(leaf.before, leaf.after)
            && !matches!(cosmetic(leaf), Some("order" | "null against empty" | "JSON layout"))
    };
    !diff::leaves(&[], &a, &b).iter().any(differs)
}

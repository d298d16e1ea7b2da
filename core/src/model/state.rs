//! A state, from any of its three encodings.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::plan::ObjectKey;
use crate::address::Address;
use crate::json::{Raw, Str};
use crate::path::Path;
use crate::value::Value;

#[derive(Default)]
pub(crate) struct State<'a> {
    pub tool_version: Option<String>,
    pub lineage: Option<String>,
    pub serial: Option<u64>,
    pub objects: Vec<Object<'a>>,
    pub outputs: Raw<'a>,
}

/// One object in a state: a current or deposed instance, or a data source's result.
#[derive(Default)]
pub(crate) struct Object<'a> {
    pub address: Cow<'a, str>,
    pub deposed: Option<Str<'a>>,
    pub tainted: bool,
    pub schema_version: Option<u64>,
    pub encoding: Encoding,
    pub attributes: Raw<'a>,
    /// A mask, or in a raw state a list of paths.
    pub sensitive: Raw<'a>,
    pub dependencies: Raw<'a>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Encoding {
    /// As in a plan.
    #[default]
    Shown,
    /// Dynamically typed values are wrapped with their type.
    Raw,
    /// Dotted keys and string values, from Terraform 0.11 and earlier.
    Flat,
}

impl<'a> State<'a> {
    pub fn managed(&self) -> impl Iterator<Item = &Object<'a>> {
        self.objects.iter().filter(|object| object.parts().is_managed())
    }

    pub fn by_key(&self) -> FxHashMap<ObjectKey<'_>, &Object<'a>> {
        self.objects.iter().map(|object| (object.key(), object)).collect()
    }
}

impl<'a> Object<'a> {
    pub fn parts(&self) -> Address<'_> {
        Address::split(&self.address)
    }

    pub fn key(&self) -> ObjectKey<'_> {
        (&self.address, self.deposed.as_deref())
    }

    pub fn values(&self) -> Value<'a> {
        let values = self.attributes.parse();
        if self.encoding == Encoding::Raw {
            unwrap_dynamic(values)
        } else {
            values
        }
    }

    pub fn sensitive_paths(&self) -> Vec<Path> {
        if self.encoding == Encoding::Shown {
            return if self.sensitive.may_mark() {
                self.sensitive.parse().marked_paths()
            } else {
                Vec::new()
            };
        }
        let step = |step: Raw<'_>| match step.get("value") {
            typed if typed.is_collection() => typed.get("value").parse().to_step(),
            name => name.parse().to_step(),
        };
        self.sensitive
            .elements()
            .map(|path| path.elements().map_while(step).collect())
            .collect()
    }
}

/// Removes the `{"value": …, "type": …}` wrappers below a resource's top level. An ordinary object can look the same,
/// so a comparison unwraps both of its sides.
pub(crate) fn unwrap_dynamic(value: Value<'_>) -> Value<'_> {
    let inner = |mut child| {
        while is_wrapper(&child) {
            child = child.child_mut(&"value".into()).map(std::mem::take).unwrap_or_default();
        }
        unwrap_dynamic(child)
    };
    match value {
        Value::Object(members) => Value::Object(members.into_iter().map(|(key, child)| (key, inner(child))).collect()),
        Value::Array(elements) => Value::Array(elements.into_iter().map(inner).collect()),
        scalar => scalar,
    }
}

fn is_wrapper(value: &Value<'_>) -> bool {
    let [(first, kind), (second, _)] = value.members() else {
        return false;
    };
    let name = kind.elements().first().unwrap_or(kind).text();
    (&**first, &**second) == ("type", "value")
        && matches!(
            name,
            Some("string" | "number" | "bool" | "dynamic" | "list" | "set" | "map" | "object" | "tuple")
        )
}

//! Resource instance addresses. Keys may hold dots and brackets, so nothing here splits on either.

use crate::path::{self, Step, take_key, take_name};

/// The parts of an address, as slices of its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Address<'a> {
    /// `module.a[0].module.b`, or empty in the root module.
    pub module: &'a str,
    /// `aws_vpc.main` or `data.aws_ami.base`.
    pub resource: &'a str,
    /// `[0]`, `["k"]` or empty.
    pub key: &'a str,
}

/// Where an address divides, for those that are split again and again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cuts {
    resource: u32,
    key: u32,
}

impl Cuts {
    pub fn of(text: &str) -> Self {
        let Address { resource, key, .. } = Address::split(text);
        Self {
            resource: (text.len() - key.len() - resource.len()) as u32,
            key: (text.len() - key.len()) as u32,
        }
    }

    pub fn apply(self, text: &str) -> Address<'_> {
        let (resource, key) = (self.resource as usize, self.key as usize);
        Address {
            module: &text[..resource.saturating_sub(1)],
            resource: &text[resource..key],
            key: &text[key..],
        }
    }
}

impl<'a> Address<'a> {
    /// Text that is no address ends up whole in `resource`, so it can still be shown.
    pub fn split(text: &'a str) -> Self {
        let mut rest = text;
        while let Some((_, _, tail)) = take_call(rest) {
            let Some(tail) = tail.strip_prefix('.') else { break };
            rest = tail;
        }
        let module = &text[..(text.len() - rest.len()).saturating_sub(1)];
        let (resource, key) = rest.split_at(rest.find('[').unwrap_or(rest.len()));
        Self { module, resource, key }
    }

    pub fn is_managed(&self) -> bool {
        !self.resource.starts_with("data.") && !self.resource.starts_with("ephemeral.")
    }

    pub fn resource_type(&self) -> &'a str {
        self.resource.rsplit('.').nth(1).unwrap_or(self.resource)
    }

    pub fn instance_key(&self) -> Option<Step> {
        path::parse_key(self.key)
    }

    /// The address with no keys, as state dependencies write it.
    pub fn block(&self) -> String {
        calls(self.module)
            .flat_map(|(name, _)| ["module.", name, "."])
            .chain([self.resource])
            .collect()
    }
}

/// The name and bracketed key (or nothing) of each call in a module address.
pub(crate) fn calls(module: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = module;
    std::iter::from_fn(move || {
        let (name, key, tail) = take_call(rest)?;
        rest = tail.strip_prefix('.').unwrap_or(tail);
        Some((name, key))
    })
}

fn take_call(text: &str) -> Option<(&str, &str, &str)> {
    let (name, tail) = take_name(text.strip_prefix("module.")?);
    let (key, tail) = take_key(tail).unwrap_or(("", tail));
    Some((name, key, tail))
}

pub(crate) fn join(module: &str, rest: &str) -> String {
    if module.is_empty() {
        rest.into()
    } else {
        format!("{module}.{rest}")
    }
}

pub(crate) fn block(module: &str, mode: &str, kind: &str, name: &str) -> String {
    join(
        module,
        &[if mode == "data" { "data." } else { "" }, kind, ".", name].concat(),
    )
}

/// The bracketed key for an `index` in JSON, or nothing for null.
pub(crate) fn key(index: crate::json::Raw<'_>) -> String {
    index.parse().to_step().map(|key| key.to_string()).unwrap_or_default()
}

/// The address written afresh from its parts, so that it is safe to put in HCL; or nothing if it is no address.
pub(crate) fn canonical(text: &str) -> Option<String> {
    let address = take(text)
        .filter(|(_, rest)| rest.is_empty())
        .map(|_| Address::split(text))?;
    let key = |key: &str| path::parse_key(key).map(|key| key.to_string()).unwrap_or_default();
    let module: String = calls(address.module)
        .map(|(name, own)| format!("module.{name}{}.", key(own)))
        .collect();
    Some(format!("{module}{}{}", address.resource, key(address.key)))
}

/// Splits off the address that a message begins with. Messages run an attribute path straight on from it.
pub(crate) fn take(text: &str) -> Option<(&str, &str)> {
    let module = Address::split(text).module;
    let rest = &text[module.len() + usize::from(!module.is_empty())..];
    let rest = rest
        .strip_prefix("data.")
        .or(rest.strip_prefix("ephemeral."))
        .unwrap_or(rest);
    let (kind, rest) = take_name(rest);
    let (name, rest) = take_name(rest.strip_prefix('.')?);
    let rest = take_key(rest).map_or(rest, |(_, tail)| tail);
    (!kind.is_empty() && !name.is_empty()).then(|| text.split_at(text.len() - rest.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn key() -> impl Strategy<Value = Option<Step>> {
        let name = r#"[a-z."\\\]\[{}\n é\u{202e}]{0,6}(\$\{|%\{)?"#.prop_map(Step::Key);
        proptest::option::of(prop_oneof![(0..99usize).prop_map(Step::Index), name])
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn addresses_round_trip(keys in prop::collection::vec(key(), 0..3), own in key(), data: bool) {
            let shown = |key: &Option<Step>| key.as_ref().map(Step::to_string).unwrap_or_default();
            let module: Vec<_> = keys.iter().map(|key| format!("module.m{}", shown(key))).collect();
            let resource = if data { "data.a_b.module" } else { "a_b.module" };
            let text = join(&module.join("."), &format!("{resource}{}", shown(&own)));

            let address = Address::split(&text);
            prop_assert_eq!((address.resource, address.resource_type()), (resource, "a_b"));
            prop_assert_eq!(address.instance_key(), own);
            prop_assert_eq!(calls(address.module).map(|(_, key)| path::parse_key(key)).collect::<Vec<_>>(), keys);
            let message = format!("{text}.name: was null");
            prop_assert_eq!(take(&message), Some((text.as_str(), ".name: was null")));
        }
    }
}

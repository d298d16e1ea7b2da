//! Resource instance addresses. Keys may hold dots and brackets, so nothing here splits on either.

use crate::path::{self, Step, take_key, take_name};

/// The parts of an address, as slices of its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address<'a> {
    /// `module.a[0].module.b`, or empty in the root module.
    pub module: &'a str,
    /// `aws_vpc.main` or `data.aws_ami.base`.
    pub resource: &'a str,
    /// `[0]`, `["k"]` or empty.
    pub key: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceMode {
    Managed,
    Data,
    Ephemeral,
}

/// One module call within an address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModuleStep<'a> {
    pub name: &'a str,
    /// `[0]`, `["k"]` or empty.
    pub key: &'a str,
    /// The module address up to and including this call.
    pub instance: &'a str,
}

impl<'a> Address<'a> {
    /// Splits an address into its parts. Text that is not an address ends up whole in `resource`, so it can still be
    /// shown.
    pub fn split(text: &'a str) -> Self {
        let mut rest = text;
        while let Some(tail) = take_call(rest).and_then(|(_, _, tail)| tail.strip_prefix('.')) {
            rest = tail;
        }
        let module = &text[..(text.len() - rest.len()).saturating_sub(1)];
        let (resource, key) = rest.split_at(rest.find('[').unwrap_or(rest.len()));
        Self { module, resource, key }
    }

    pub fn mode(&self) -> ResourceMode {
        if self.resource.starts_with("data.") {
            ResourceMode::Data
        } else if self.resource.starts_with("ephemeral.") {
            ResourceMode::Ephemeral
        } else {
            ResourceMode::Managed
        }
    }

    pub fn is_managed(&self) -> bool {
        self.mode() == ResourceMode::Managed
    }

    pub fn resource_type(&self) -> &'a str {
        // This is called many times for every object, and names are too short for `str::rsplit` to pay off.
        let last_dot = |text: &str| text.bytes().rposition(|byte| byte == b'.');
        let typed = &self.resource[..last_dot(self.resource).unwrap_or(self.resource.len())];
        &typed[last_dot(typed).map_or(0, |dot| dot + 1)..]
    }

    pub fn instance_key(&self) -> Option<Step> {
        path::parse_key(self.key)
    }

    /// The module calls that lead to the resource, outermost first.
    pub fn calls(&self) -> impl Iterator<Item = ModuleStep<'a>> + use<'a> {
        calls(self.module)
    }

    /// The address with no keys, as state dependencies write it.
    pub fn block(&self) -> String {
        let mut block = String::new();
        for call in self.calls() {
            block.extend(["module.", call.name, "."]);
        }
        block + self.resource
    }
}

impl<'a> ModuleStep<'a> {
    /// The address of the call, without its own instance key.
    pub fn without_key(&self) -> &'a str {
        &self.instance[..self.instance.len() - self.key.len()]
    }
}

/// The byte offsets of an address's parts, cached for addresses that are split many times.
#[derive(Clone, Copy, Default)]
pub(crate) struct AddressOffsets {
    resource: u32,
    key: u32,
}

impl AddressOffsets {
    pub fn of(text: &str) -> Self {
        let parts = Address::split(text);
        let key = text.len() - parts.key.len();
        Self {
            resource: (key - parts.resource.len()) as u32,
            key: key as u32,
        }
    }

    #[inline]
    pub fn apply(self, text: &str) -> Address<'_> {
        let (resource, key) = (self.resource as usize, self.key as usize);
        Address {
            module: &text[..resource.saturating_sub(1)],
            resource: &text[resource..key],
            key: &text[key..],
        }
    }
}

/// The calls in a module address, outermost first.
pub fn calls(module: &str) -> impl Iterator<Item = ModuleStep<'_>> {
    let mut rest = module;
    std::iter::from_fn(move || {
        let (name, key, tail) = take_call(rest)?;
        let instance = &module[..module.len() - tail.len()];
        rest = tail.strip_prefix('.').unwrap_or(tail);
        Some(ModuleStep { name, key, instance })
    })
}

/// Parses a leading `module.NAME[KEY]`. Returns the name, the key and the remaining text.
fn take_call(text: &str) -> Option<(&str, &str, &str)> {
    let (name, tail) = take_name(text.strip_prefix("module.")?);
    let (key, tail) = take_key(tail).unwrap_or(("", tail));
    Some((name, key, tail))
}

pub fn join(module: &str, rest: &str) -> String {
    if module.is_empty() {
        rest.into()
    } else {
        format!("{module}.{rest}")
    }
}

/// Rebuilds an address from its parts, so that it is safe to put in HCL. Returns `None` if the text is not an address.
pub fn canonical(text: &str) -> Option<String> {
    let (_, "") = take(text)? else { return None };
    let address = Address::split(text);
    let rewritten = |key: &str| path::parse_key(key).map(|step| step.to_string()).unwrap_or_default();
    let mut written = String::new();
    for call in address.calls() {
        written.extend(["module.", call.name, &rewritten(call.key), "."]);
    }
    Some(written + address.resource + &rewritten(address.key))
}

/// Splits off the address that a message begins with. In Terraform's messages, an attribute path may follow the address
/// with no space between.
pub fn take(text: &str) -> Option<(&str, &str)> {
    let module = Address::split(text).module;
    let rest = &text[module.len() + usize::from(!module.is_empty())..];
    let rest = rest
        .strip_prefix("data.")
        .or(rest.strip_prefix("ephemeral."))
        .unwrap_or(rest);
    let (kind, rest) = take_name(rest);
    let (name, rest) = take_name(rest.strip_prefix('.')?);
    if kind.is_empty() || name.is_empty() {
        return None;
    }
    let rest = take_key(rest).map_or(rest, |(_, tail)| tail);
    Some(text.split_at(text.len() - rest.len()))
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
        #![proptest_config(crate::seeded())]
        #[test]
        fn addresses_round_trip(keys in prop::collection::vec(key(), 0..3), own in key(), data: bool) {
            let shown = |key: &Option<Step>| key.as_ref().map(Step::to_string).unwrap_or_default();
            let module: Vec<_> = keys.iter().map(|key| format!("module.m{}", shown(key))).collect();
            let resource = if data { "data.a_b.module" } else { "a_b.module" };
            let text = join(&module.join("."), &format!("{resource}{}", shown(&own)));

            let address = Address::split(&text);
            prop_assert_eq!((address.resource, address.resource_type()), (resource, "a_b"));
            prop_assert_eq!(address.instance_key(), own);
            prop_assert_eq!(address.calls().map(|call| path::parse_key(call.key)).collect::<Vec<_>>(), keys);
            prop_assert_eq!(address.calls().last().map_or("", |call| call.instance), address.module);
            let message = format!("{text}.name: was null");
            prop_assert_eq!(take(&message), Some((text.as_str(), ".name: was null")));
        }
    }
}

//! Provider schemas, from `providers schema -json`.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::address::Address;
use crate::json::Raw;
use crate::path::{Path, Step};
use crate::value::Value;

/// By resource type, with `data.` before a data source's. A full AWS schema has thousands, so each is parsed on use.
#[derive(Default)]
pub(crate) struct Schemas<'a>(FxHashMap<String, (Raw<'a>, OnceCell<Value<'static>>)>);

/// The schema of a resource or of something nested in it.
#[derive(Clone, Copy)]
pub(crate) struct Block<'s>(&'s Value<'s>);

impl<'a> Schemas<'a> {
    pub fn add(&mut self, provider_schemas: Raw<'a>) {
        for (_, provider) in provider_schemas.members() {
            for (section, prefix) in [("resource_schemas", ""), ("data_source_schemas", "data.")] {
                let types = provider.get(section).members();
                self.0
                    .extend(types.map(|(name, schema)| (format!("{prefix}{name}"), (schema, OnceCell::new()))));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn of(&self, address: Address<'_>) -> Option<&Value<'static>> {
        let (raw, parsed) = self.0.get(address.resource.rsplit_once('.')?.0)?;
        Some(parsed.get_or_init(|| raw.parse().into_owned()))
    }

    pub fn version(&self, address: Address<'_>) -> Option<u64> {
        self.of(address)?.member("version")?.text()?.parse().ok()
    }

    pub fn block(&self, address: Address<'_>) -> Option<Block<'_>> {
        self.of(address)?.member("block").map(Block)
    }
}

impl<'s> Block<'s> {
    fn section(self, name: &str) -> &'s Value<'s> {
        self.0.member(name).unwrap_or(&Value::Null)
    }

    pub fn names(self) -> impl Iterator<Item = &'s str> {
        let members = self
            .section("attributes")
            .members()
            .iter()
            .chain(self.section("block_types").members());
        members.map(|(name, _)| &**name)
    }

    /// Whether an attribute is `computed`, `sensitive`, `write_only` and so on.
    pub fn flag(self, attribute: &str, flag: &str) -> bool {
        self.section("attributes")
            .member(attribute)
            .and_then(|schema| schema.member(flag))
            == Some(&Value::Bool(true))
    }

    /// The schema and nesting mode of a nested block or nested attribute.
    pub fn nested(self, name: &str) -> Option<(Block<'s>, &'s str)> {
        let (nesting, block) = match self.section("block_types").member(name) {
            Some(nesting) => (nesting, nesting.member("block")?),
            None => self
                .section("attributes")
                .member(name)?
                .member("nested_type")
                .map(|nested| (nested, nested))?,
        };
        Some((Block(block), nesting.member("nesting_mode")?.text()?))
    }

    /// Whether the array at `path` is a set, whose order means nothing.
    pub fn is_set(self, path: &[Step]) -> bool {
        let mut names = path.iter().filter_map(Step::name);
        let Some(last) = names.next_back() else { return false };
        let Some(block) = names.try_fold(self, |block, name| Some(block.nested(name)?.0)) else {
            return false;
        };
        let kind = block
            .section("attributes")
            .at(&[last.into(), "type".into(), Step::Index(0)])
            .text();
        kind.or(block.nested(last).map(|(_, mode)| mode)) == Some("set")
    }

    /// Where `value` holds something that the schema calls sensitive.
    pub fn sensitive_paths(self, value: &Value<'_>) -> Vec<Path> {
        let mut paths = Vec::new();
        for (name, member) in value.members() {
            if self.flag(name, "sensitive") {
                paths.push(vec![Step::from(&**name)]);
            } else if let Some((nested, mode)) = self.nested(name) {
                let objects = match mode {
                    "single" | "group" => vec![(None, member)],
                    _ => member.steps().map(|(step, object)| (Some(step), object)).collect(),
                };
                for (step, object) in objects {
                    let head: Path = [Step::from(&**name)].into_iter().chain(step).collect();
                    paths.extend(
                        nested
                            .sensitive_paths(object)
                            .into_iter()
                            .map(|tail| [head.clone(), tail].concat()),
                    );
                }
            }
        }
        paths
    }
}

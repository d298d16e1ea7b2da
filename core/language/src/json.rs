//! Reads a `.tf.json` or `.tofu.json` file into a module.

use std::borrow::Cow;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use tfcause_model::config::{Block, Declared, Expr, FileFault, Module, Provisioner, Source};
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

use crate::native::{META, dynamic, template_text};

pub(crate) fn read(module: &mut Module, name: &str, text: &str) -> Result<(), FileFault> {
    let whole: &RawValue = serde_json::from_str(text).map_err(|_| FileFault::NotJson)?;
    let newlines = text.match_indices('\n').map(|(at, _)| at).collect();
    let file = File { name, text, newlines };
    for (section, content) in members(whole) {
        for (label, body) in members(content) {
            file.declare(module, &section, label, body);
        }
    }
    Ok(())
}

/// The members of an object as they are written: in order, and with any repeated keys.
struct Members<'t>(Vec<(String, &'t RawValue)>);

impl<'t> Deserialize<'t> for Members<'t> {
    fn deserialize<D: Deserializer<'t>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Members(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Members<'t> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// Wherever the syntax takes an object it also takes an array of them, and `//` is a comment.
fn members(raw: &RawValue) -> impl Iterator<Item = (String, &RawValue)> {
    let objects: Vec<&RawValue> = serde_json::from_str(raw.get()).unwrap_or(vec![raw]);
    let read = objects
        .into_iter()
        .filter_map(|object| serde_json::from_str::<Members<'_>>(object.get()).ok());
    read.flat_map(|members| members.0).filter(|(name, _)| name != "//")
}

fn member<'t>(raw: &'t RawValue, wanted: &str) -> Option<&'t RawValue> {
    members(raw).find(|(name, _)| name == wanted).map(|(_, value)| value)
}

fn load(raw: &RawValue) -> Value<'_> {
    Stored::from_json(raw.get()).unwrap_or_default().load()
}

/// References that are written as strings with no `${…}` around them.
fn bare_references(list: &RawValue) -> Vec<Expr> {
    let reference = |text| template_text(&format!("${{{text}}}"));
    load(list).texts().into_iter().map(reference).collect()
}

struct File<'t> {
    name: &'t str,
    text: &'t str,
    newlines: Vec<usize>,
}

impl File<'_> {
    fn declare(&self, module: &mut Module, section: &str, label: String, body: &RawValue) {
        match section {
            "resource" | "data" => {
                let mode = if section == "data" { "data." } else { "" };
                for (name, body) in members(body) {
                    self.fill(
                        module.resources.entry(format!("{mode}{label}.{name}")).or_default(),
                        body,
                    );
                }
            }
            "module" => {
                let call = module.calls.entry(label).or_default();
                if let Some(Value::String(source)) = member(body, "source").map(load) {
                    call.source = source.into();
                }
                self.fill(&mut call.block, body);
            }
            "output" => {
                module.outputs.insert(label, self.declared(body, "value"));
            }
            "variable" => {
                module.variables.insert(label, self.declared(body, "default"));
            }
            "locals" => {
                let value = self.located(&label, body);
                module.locals.insert(label, value);
            }
            _ => {}
        }
    }

    fn declared(&self, body: &RawValue, key: &str) -> Declared {
        Declared {
            value: member(body, key).map(|raw| self.located(key, raw)),
            sensitive: member(body, "sensitive").map(load) == Some(Value::Bool(true)),
        }
    }

    fn fill(&self, block: &mut Block, body: &RawValue) {
        for (name, raw) in members(body) {
            block.repeated |= name == "count" || name == "for_each";
            match name.as_str() {
                "for_each" => block.for_each = Some(self.located(&name, raw)),
                "depends_on" => block.depends_on = bare_references(raw).iter().flat_map(Expr::references).collect(),
                "lifecycle" => block.replace_triggered_by = self.triggers(raw),
                "provisioner" => block.provisioners.extend(members(raw).map(provisioner)),
                "dynamic" => block.arguments.extend(dynamic_blocks(&load(raw))),
                name if META.contains(&name) => {}
                name => {
                    block.arguments.insert(name.into(), self.located(name, raw));
                }
            }
        }
    }

    fn triggers(&self, lifecycle: &RawValue) -> Vec<Expr> {
        let Some(list) = member(lifecycle, "replace_triggered_by") else {
            return Vec::new();
        };
        let source = self.source("replace_triggered_by", list);
        let located = |reference: Expr| Expr::Located(source.clone(), reference.into());
        bare_references(list).into_iter().map(located).collect()
    }

    fn source(&self, name: &str, raw: &RawValue) -> Arc<Source> {
        let offset = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        Arc::new(Source {
            file: self.name.into(),
            line: self.newlines.partition_point(|&newline| newline < offset) + 1,
            expression: format!("{name} = {}", raw.get()),
        })
    }

    fn located(&self, name: &str, raw: &RawValue) -> Expr {
        Expr::Located(self.source(name, raw), expression(&load(raw)).into())
    }
}

fn provisioner((kind, body): (String, &RawValue)) -> Provisioner {
    let when = member(body, "when").map(load).unwrap_or_default();
    Provisioner {
        kind,
        on_destroy: Some(when.text() == Some("destroy")),
    }
}

fn dynamic_blocks(blocks: &Value<'_>) -> Vec<(String, Expr)> {
    let read = |(name, block): &(Cow<'_, str>, Value<'_>)| {
        let block = block.elements().first().unwrap_or(block);
        let iterator = block.member("iterator").and_then(Value::text).unwrap_or(name);
        let (collection, content) = (block.member("for_each")?, block.member("content")?);
        Some((
            name.to_string(),
            dynamic(iterator, expression(collection), expression(content)),
        ))
    };
    blocks.members().iter().filter_map(read).collect()
}

fn expression(value: &Value<'_>) -> Expr {
    match value {
        Value::String(text) => template_text(text),
        Value::Array(elements) => Expr::List(elements.iter().map(expression).collect()),
        Value::Object(members) => {
            let written = members
                .iter()
                .map(|(key, value)| (template_text(key), expression(value)));
            let generated = value.member("dynamic").into_iter().flat_map(dynamic_blocks);
            let generated = generated.map(|(name, blocks)| (Expr::text(&name), blocks));
            Expr::Object(written.chain(generated).collect())
        }
        scalar => Expr::Constant(scalar.owned()),
    }
}

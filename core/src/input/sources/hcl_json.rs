//! Reads a `.tf.json` or `.tofu.json` file into a module.

use std::borrow::Cow;
use std::sync::Arc;

use super::hcl::{META, dynamic, template_text};
use crate::json::Raw;
use crate::model::config::{Block, Declared, Expr, Module, Provisioner};
use crate::report::Source;
use crate::value::Value;

pub(super) fn read(module: &mut Module, name: &str, text: &str) -> Result<(), String> {
    let whole = Raw::validate(text).ok_or("is not valid JSON")?;
    let file = File {
        name,
        text,
        newlines: text.match_indices('\n').map(|(at, _)| at).collect(),
    };
    for (section, content) in members(whole) {
        for (label, body) in members(content) {
            let declare = |declared: &mut Declared, key: &str| {
                declared.value = members(body)
                    .find(|(name, _)| name == key)
                    .map(|(name, raw)| file.located(&name, raw));
                declared.sensitive = members(body).any(|(name, flag)| name == "sensitive" && flag.text() == "true");
            };
            match &*section {
                "resource" | "data" => {
                    let mode = if section == "data" { "data." } else { "" };
                    for (name, body) in members(body) {
                        file.fill(
                            module.resources.entry(format!("{mode}{label}.{name}")).or_default(),
                            body,
                        );
                    }
                }
                "module" => {
                    let call = module.calls.entry(label.into()).or_default();
                    call.source.extend(
                        members(body)
                            .filter(|(name, _)| name == "source")
                            .filter_map(|(_, raw)| raw.scalar()),
                    );
                    file.fill(&mut call.block, body);
                }
                "output" => declare(module.outputs.entry(label.into()).or_default(), "value"),
                "variable" => declare(module.variables.entry(label.into()).or_default(), "default"),
                "locals" => drop(module.locals.insert(label.to_string(), file.located(&label, body))),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Wherever the syntax takes an object it also takes an array of them, and `//` is a comment.
fn members(raw: Raw<'_>) -> impl Iterator<Item = (Cow<'_, str>, Raw<'_>)> {
    raw.members()
        .chain(raw.elements().flat_map(Raw::members))
        .filter(|(name, _)| name != "//")
}

struct File<'t> {
    name: &'t str,
    text: &'t str,
    newlines: Vec<usize>,
}

impl File<'_> {
    fn fill(&self, block: &mut Block, body: Raw<'_>) {
        let bare = |list: Raw<'_>| {
            list.elements()
                .filter_map(Raw::scalar)
                .map(|text| template_text(&format!("${{{text}}}")))
                .collect::<Vec<_>>()
        };
        for (name, raw) in members(body) {
            block.repeated |= name == "count" || name == "for_each";
            match &*name {
                "for_each" => block.for_each = Some(self.located(&name, raw)),
                "depends_on" => block.depends_on = bare(raw).iter().flat_map(Expr::references).collect(),
                "lifecycle" => {
                    for (name, list) in members(raw).filter(|(name, _)| name == "replace_triggered_by") {
                        let located = bare(list)
                            .into_iter()
                            .map(|each| Expr::Located(self.source(&name, list), each.into()));
                        block.replace_triggered_by = located.collect();
                    }
                }
                "provisioner" => block.provisioners.extend(members(raw).map(|(kind, body)| Provisioner {
                    kind: kind.into(),
                    on_destroy: Some(body.get("when").scalar().as_deref() == Some("destroy")),
                })),
                "dynamic" => block.arguments.extend(dynamic_blocks(&raw.parse())),
                name if META.contains(&name) => {}
                name => drop(block.arguments.insert(name.into(), self.located(name, raw))),
            }
        }
    }

    fn source(&self, name: &str, raw: Raw<'_>) -> Arc<Source> {
        let offset = raw.text().as_ptr().addr() - self.text.as_ptr().addr();
        let line = self.newlines.partition_point(|&newline| newline < offset) + 1;
        Arc::new(Source {
            file: self.name.into(),
            line,
            expression: format!("{name} = {}", raw.text()),
        })
    }

    fn located(&self, name: &str, raw: Raw<'_>) -> Expr {
        Expr::Located(self.source(name, raw), expression(&raw.parse()).into())
    }
}

fn dynamic_blocks(blocks: &Value<'_>) -> Vec<(String, Expr)> {
    let read = |(name, block): &(Cow<'_, str>, Value<'_>)| {
        let block = block.elements().first().unwrap_or(block);
        let iterator = block.member("iterator").and_then(Value::text).unwrap_or(name);
        Some((
            name.to_string(),
            dynamic(
                iterator,
                expression(block.member("for_each")?),
                expression(block.member("content")?),
            ),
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
            Expr::Object(
                written
                    .chain(generated.map(|(name, blocks)| (Expr::text(&name), blocks)))
                    .collect(),
            )
        }
        scalar => Expr::Constant(scalar.clone().into_owned()),
    }
}

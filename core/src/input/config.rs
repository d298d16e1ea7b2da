//! Reads the `configuration` of plan JSON.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::json::Raw;
use crate::limits;
use crate::model::config::{Block, Call, Declared, Expr, Module, Provisioner};
use crate::path::{self, Path};
use crate::value::Value;

pub(super) fn read(root_module: Raw<'_>) -> Option<Module> {
    root_module.is_collection().then(|| module(root_module, 0))
}

fn module(raw: Raw<'_>, depth: usize) -> Module {
    let mut read = Module::default();
    for (section, content) in raw.members() {
        match &*section {
            "resources" => {
                let resources = content.elements().map(Raw::parse);
                let named =
                    resources.filter_map(|each| Some((each.member("address")?.text()?.to_owned(), block(&each))));
                read.resources.extend(named);
            }
            "outputs" => read.outputs = declared(content, |each| each.member("expression").map(expression)),
            "variables" => {
                let default = |each: &Value<'_>| Some(Expr::Constant(each.member("default")?.clone().into_owned()));
                read.variables = declared(content, default);
            }
            "module_calls" if depth < limits::NESTING => {
                read.calls
                    .extend(content.members().map(|(name, raw)| (name.into(), call(raw, depth))));
            }
            _ => {}
        }
    }
    read
}

fn call(raw: Raw<'_>, depth: usize) -> Call {
    let (inner, own): (Vec<_>, Vec<_>) = raw.members().partition(|(name, _)| name == "module");
    let own = Value::object(own.into_iter().map(|(name, raw)| (name, raw.parse())));
    Call {
        source: own.member("source").and_then(Value::text).unwrap_or_default().into(),
        block: block(&own),
        module: Rc::new(
            inner
                .first()
                .map(|(_, raw)| module(*raw, depth + 1))
                .unwrap_or_default(),
        ),
    }
}

fn declared(raw: Raw<'_>, value: impl Fn(&Value<'_>) -> Option<Expr>) -> BTreeMap<String, Declared> {
    let read = |each: Value<'_>| Declared {
        value: value(&each),
        sensitive: each.member("sensitive") == Some(&Value::Bool(true)),
    };
    let mut all = BTreeMap::new();
    all.extend(raw.members().map(|(name, each)| (name.into(), read(each.parse()))));
    all
}

fn block(value: &Value<'_>) -> Block {
    let part = |name: &str| value.member(name).unwrap_or(&Value::Null);
    let kinds = part("provisioners")
        .children()
        .filter_map(|each| each.member("type")?.text());
    let mut arguments = BTreeMap::new();
    arguments.extend(
        part("expressions")
            .members()
            .iter()
            .map(|(name, each)| (name.to_string(), expression(each))),
    );
    Block {
        arguments,
        for_each: value.member("for_each_expression").map(expression),
        repeated: value
            .member("for_each_expression")
            .or(value.member("count_expression"))
            .is_some(),
        depends_on: part("depends_on")
            .texts()
            .into_iter()
            .map(|text| path::parse(text).0)
            .collect(),
        replace_triggered_by: Vec::new(),
        provisioners: kinds
            .map(|kind| Provisioner {
                kind: kind.into(),
                on_destroy: None,
            })
            .collect(),
    }
}

fn expression(value: &Value<'_>) -> Expr {
    let references = value
        .member("references")
        .filter(|list| list.children().all(|each| each.text().is_some()));
    match (references, value.member("constant_value"), value) {
        (Some(references), _, _) => Expr::References(longest(references)),
        (_, Some(constant), _) => Expr::Constant(constant.clone().into_owned()),
        (_, _, Value::Array(blocks)) => Expr::List(blocks.iter().map(expression).collect()),
        _ if value.members().is_empty() => Expr::References(Vec::new()),
        _ => Expr::Object(
            value
                .members()
                .iter()
                .map(|(name, each)| (Expr::text(name), expression(each)))
                .collect(),
        ),
    }
}

/// Terraform follows each reference with its prefixes. Kept, they would all pass for references to a whole object.
fn longest(references: &Value<'_>) -> Vec<Path> {
    let (mut kept, mut previous) = (Vec::new(), Path::new());
    for text in references.texts() {
        let path = path::parse(text).0;
        let is_prefix = path.len() < previous.len() && previous.starts_with(&path);
        if !is_prefix && !kept.contains(&path) {
            kept.push(path.clone());
        }
        previous = path;
    }
    kept
}

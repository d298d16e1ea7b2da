//! Arguments and blocks in JSON syntax.
//!
//! Only a schema tells a block from an argument there. Terraform's own blocks are known. A provider's are read as
//! arguments that hold objects, unless there is a `dynamic` block inside.

use std::ops::Range;
use std::sync::Arc;

use tfcause_model::config::{Expr, FileFault, Kind, SourceFile, Span};
use tfcause_model::value::Value;

use super::json::{self, Data, Fault, Json, Member};
use super::parser::Parser;
use super::{Block, Body, Parsed};

const COMMENT: &str = "//";

/// What a string stands for.
#[derive(Clone, Copy)]
enum Strings {
    Literal,
    Template,
    Expression,
}

pub(super) fn configuration(file: &Arc<SourceFile>) -> Parsed<Body> {
    Document { file }.body("", &parse(file)?)
}

pub(super) fn variables(file: &Arc<SourceFile>) -> Parsed<Body> {
    let (document, whole) = (Document { file }, parse(file)?);
    let mut body = Body::default();
    for member in document.members(&whole)? {
        body.attributes.push(document.attribute(member, Strings::Literal)?);
    }
    Ok(body)
}

fn parse(file: &SourceFile) -> Parsed<Json> {
    json::parse(&file.text).map_err(|fault| match fault {
        Fault::Syntax(at) => FileFault::Syntax { line: file.line_at(at) },
        Fault::TooDeep(at) => FileFault::TooDeep { line: file.line_at(at) },
    })
}

/// The number of labels, if a member of a block of type `parent` is itself a block.
fn labels_of(parent: &str, member: &Member) -> Option<usize> {
    match (parent, member.key.as_str()) {
        ("" | "check", "resource" | "data" | "ephemeral") => Some(2),
        ("", "module" | "variable" | "output" | "provider" | "check") => Some(1),
        ("", "locals" | "moved" | "removed" | "import") => Some(0),
        ("resource" | "data" | "ephemeral" | "removed" | "module", "lifecycle") => Some(0),
        ("resource" | "removed", "provisioner") => Some(1),
        ("dynamic", "content") => Some(0),
        ("" | "locals" | "module" | "variable" | "output" | "dynamic", _) => None,
        _ if is_dynamic(member) => Some(1),
        _ => holds_dynamic(&member.value).then_some(0),
    }
}

fn strings_of(parent: &str, name: &str) -> Strings {
    match (parent, name) {
        ("locals", _) => Strings::Template,
        ("variable", "type")
        | ("moved" | "removed" | "import", "from" | "to")
        | ("lifecycle", "ignore_changes" | "replace_triggered_by")
        | ("resource" | "data" | "ephemeral", "provider" | "depends_on")
        | ("module", "providers" | "depends_on")
        | ("provisioner", "when")
        | ("dynamic", "iterator") => Strings::Expression,
        ("" | "variable", _) | ("output", "description") | ("module", "source") => Strings::Literal,
        _ => Strings::Template,
    }
}

fn is_dynamic(member: &Member) -> bool {
    fn has_content(json: &Json) -> bool {
        match &json.data {
            Data::Object(members) => members.iter().any(|it| it.key == "content" || has_content(&it.value)),
            Data::Array(elements) => elements.iter().any(has_content),
            _ => false,
        }
    }
    member.key == "dynamic" && has_content(&member.value)
}

fn holds_dynamic(json: &Json) -> bool {
    match &json.data {
        Data::Object(members) => members.iter().any(|it| is_dynamic(it) || holds_dynamic(&it.value)),
        Data::Array(elements) => elements.iter().any(holds_dynamic),
        _ => false,
    }
}

struct Document<'f> {
    file: &'f Arc<SourceFile>,
}

impl Document<'_> {
    fn span(&self, range: &Range<usize>) -> Span {
        Span::new(self.file, range.clone())
    }

    /// The members of an object, or of each object in an array.
    fn members<'j>(&self, json: &'j Json) -> Parsed<Vec<&'j Member>> {
        let mut members = Vec::new();
        for object in one_or_many(json) {
            let Data::Object(own) = &object.data else {
                let line = self.file.line_at(object.range.start);
                return Err(FileFault::Syntax { line });
            };
            members.extend(own.iter().filter(|member| member.key != COMMENT));
        }
        Ok(members)
    }

    fn body(&self, kind: &str, json: &Json) -> Parsed<Body> {
        let mut body = Body::default();
        for member in self.members(json)? {
            match labels_of(kind, member) {
                Some(labels) => self.blocks(&member.key, &[], labels, member, &mut body.blocks)?,
                None => body
                    .attributes
                    .push(self.attribute(member, strings_of(kind, &member.key))?),
            }
        }
        Ok(body)
    }

    /// Each label is one more level of objects.
    fn blocks(
        &self,
        kind: &str,
        labels: &[String],
        wanted: usize,
        member: &Member,
        all: &mut Vec<Block>,
    ) -> Parsed<()> {
        if labels.len() < wanted {
            for inner in self.members(&member.value)? {
                let labels = [labels, std::slice::from_ref(&inner.key)].concat();
                self.blocks(kind, &labels, wanted, inner, all)?;
            }
            return Ok(());
        }
        for json in one_or_many(&member.value) {
            all.push(Block {
                kind: kind.into(),
                labels: labels.to_vec(),
                header: self.span(&member.key_range),
                whole: self.span(&member.key_range),
                body: self.body(kind, json)?,
            });
        }
        Ok(())
    }

    fn attribute(&self, member: &Member, strings: Strings) -> Parsed<(String, Expr)> {
        let value = self.expression(&member.value, strings)?;
        let whole = self.span(&(member.key_range.start..member.value.range.end));
        Ok((member.key.clone(), Expr::new(Kind::Argument(value), whole)))
    }

    fn expression(&self, json: &Json, strings: Strings) -> Parsed<Expr> {
        let kind = match &json.data {
            Data::Null => Kind::Constant(Value::Null),
            Data::Bool(value) => Kind::Constant(Value::Bool(*value)),
            Data::Number(text) => Kind::Constant(Value::Number(text.clone().into())),
            Data::String(text) => return self.string(text, &json.range, strings),
            Data::Array(elements) => {
                let elements = elements.iter().map(|element| self.expression(element, strings));
                Kind::Tuple(elements.collect::<Parsed<_>>()?)
            }
            Data::Object(members) => {
                let mut entries = Vec::new();
                for member in members {
                    let key = self.string(&member.key, &member.key_range, strings)?;
                    entries.push((key, self.expression(&member.value, strings)?));
                }
                Kind::Object(entries)
            }
        };
        Ok(Expr::new(kind, self.span(&json.range)))
    }

    fn string(&self, text: &str, range: &Range<usize>, strings: Strings) -> Parsed<Expr> {
        let span = self.span(range);
        let literal = || Expr::new(Kind::Constant(Value::String(text.to_owned().into())), span.clone());
        match strings {
            Strings::Literal => Ok(literal()),
            Strings::Template => super::embedded_template(text, &span),
            // Terraform 0.11 wrote `*` and such here, and later versions only warn of it.
            Strings::Expression => Parser::embedded(text, &span).lone_expression().or(Ok(literal())),
        }
    }
}

fn one_or_many(json: &Json) -> &[Json] {
    match &json.data {
        Data::Null => &[],
        Data::Array(elements) => elements,
        _ => std::slice::from_ref(json),
    }
}

//! Lists the text in an HCL file that a person chose freely: strings, numbers, map keys and comments.
//!
//! Any of these may be a secret. The rest of a file is names, references and punctuation.

use std::ops::Range;
use std::sync::Arc;

use tfcause_model::config::{Accessor, Expr, ExprKind, SourceFile};
use tfcause_model::order::Order;
use tfcause_model::value::Value;

use crate::syntax::{self, Body, SyntaxBlock};

pub struct SourceLiteral {
    /// The literal's bytes in the file, with any quotes.
    pub range: Range<usize>,
    /// The literal's value, with escapes decoded.
    pub text: String,
    pub kind: LiteralKind,
    /// The names of the variable, arguments and map keys that enclose the literal, outermost first.
    pub names: Arc<[String]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LiteralKind {
    Value,
    /// A key of a map, where it is defined or where it is looked up.
    Key,
    /// A line of a heredoc, or the part of one between two interpolations.
    HeredocLine,
    /// Part of the path that a function such as `file` is given.
    FilePath,
    /// The source or the version of a module, a provider or Terraform itself.
    Dependency,
    /// A literal inside a call of `sensitive`.
    Sensitive,
    Comment,
}

/// The literals of a file in order. Returns `None` unless the file is valid HCL in native syntax.
pub fn source_literals(file: &Arc<SourceFile>) -> Option<Vec<SourceLiteral>> {
    let is_native = [".tf", ".tofu", ".tfvars", ".hcl"]
        .iter()
        .any(|ending| file.name.ends_with(ending));
    if !is_native {
        return None;
    }
    let mut collector = LiteralCollector::default();
    collector.body(&syntax::variables(file).ok()?, &[], "");
    let mut literals = collector.literals;
    literals.order_by_key(|literal| literal.range.start);
    literals.extend(comments(&file.text, &literals));
    literals.order_by_key(|literal| literal.range.start);
    Some(literals)
}

#[derive(Default)]
struct LiteralCollector {
    literals: Vec<SourceLiteral>,
}

impl LiteralCollector {
    /// `block_kind` is empty for the top of the file.
    fn body(&mut self, body: &Body, names: &[String], block_kind: &str) {
        let entry_name = body.attributes.iter().find_map(|(key, value)| entry_name(key, value));
        for (name, value) in &body.attributes {
            let is_dependency = matches!(
                (block_kind, name.as_str()),
                ("module", "source" | "version")
                    | ("terraform", "required_version" | "source")
                    | ("provider", "version")
                    | ("required_providers", _)
            );
            let kind = if is_dependency {
                LiteralKind::Dependency
            } else {
                LiteralKind::Value
            };
            self.expr(value, &names_below(names, name, entry_name), kind);
        }
        for block in &body.blocks {
            let names: Vec<_> = names.iter().chain(value_name(block, block_kind)).cloned().collect();
            self.body(&block.body, &names, &block.kind);
        }
    }

    fn expr(&mut self, expr: &Expr, names: &Arc<[String]>, kind: LiteralKind) {
        match expr.kind() {
            ExprKind::Constant(Value::String(text) | Value::Number(text)) => self.add(expr, text, names, kind),
            ExprKind::Object(entries) => self.object(entries, names, kind),
            ExprKind::Traversal(base, accessors) => {
                self.expr(base, names, kind);
                for accessor in accessors {
                    if let Accessor::Index(key) = accessor {
                        self.expr(key, names, kind.or_if_plain(LiteralKind::Key));
                    }
                }
            }
            ExprKind::Template(parts) => {
                let is_heredoc = expr.span().is_some_and(|span| span.line() < span.last_line());
                for part in parts {
                    if is_heredoc && part.constant().is_some() {
                        self.expr(part, names, kind.or_if_plain(LiteralKind::HeredocLine));
                    } else {
                        self.expr(part, names, kind);
                    }
                }
            }
            ExprKind::Call { name, arguments, .. } => {
                for (position, argument) in arguments.iter().enumerate() {
                    self.expr(argument, names, kind_of_argument(name, position, kind));
                }
            }
            _ => {
                for part in expr.parts() {
                    self.expr(part, names, kind);
                }
            }
        }
    }

    fn object(&mut self, entries: &[(Expr, Expr)], names: &Arc<[String]>, kind: LiteralKind) {
        let entry_name = entries
            .iter()
            .find_map(|(key, value)| entry_name(constant_text(key)?, value));
        for (key, value) in entries {
            self.expr(key, names, kind.or_if_plain(LiteralKind::Key));
            let key = constant_text(key).unwrap_or_default();
            self.expr(value, &names_below(names, key, entry_name), kind);
        }
    }

    fn add(&mut self, expr: &Expr, text: &str, names: &Arc<[String]>, kind: LiteralKind) {
        self.literals.extend(expr.span().map(|span| SourceLiteral {
            range: span.range(),
            text: text.into(),
            kind,
            names: names.clone(),
        }));
    }
}

impl LiteralKind {
    /// Replaces `Value` with a narrower kind. Any other kind was set by an outer expression, and is kept.
    fn or_if_plain(self, narrower: Self) -> Self {
        if self == LiteralKind::Value { narrower } else { self }
    }
}

fn kind_of_argument(function: &str, position: usize, outer: LiteralKind) -> LiteralKind {
    let function = function.trim_start_matches("core::");
    let takes_a_path =
        function == "fileset" || (position == 0 && (function.starts_with("file") || function == "templatefile"));
    if function == "sensitive" {
        LiteralKind::Sensitive
    } else if takes_a_path {
        outer.or_if_plain(LiteralKind::FilePath)
    } else if function == "lookup" && position == 1 {
        outer.or_if_plain(LiteralKind::Key)
    } else {
        outer
    }
}

fn constant_text(expr: &Expr) -> Option<&str> {
    expr.constant()?.text()
}

/// In an entry such as `{ name = "DB_PASSWORD", value = "…" }`, the text that names the value.
fn entry_name<'e>(key: &str, value: &'e Expr) -> Option<&'e str> {
    if key.eq_ignore_ascii_case("name") || key.eq_ignore_ascii_case("key") {
        constant_text(value)
    } else {
        None
    }
}

fn names_below(names: &[String], key: &str, entry_name: Option<&str>) -> Arc<[String]> {
    let own = match entry_name {
        Some(name) if key.eq_ignore_ascii_case("value") => name,
        _ => key,
    };
    names.iter().cloned().chain([own.to_owned()]).collect()
}

/// The name that a block gives the values in it. The name of a resource or a module call says nothing of one value.
fn value_name<'b>(block: &'b SyntaxBlock, outer_kind: &str) -> Option<&'b String> {
    match block.kind.as_str() {
        "variable" | "output" | "dynamic" => block.labels.first(),
        _ if outer_kind.is_empty() => None,
        _ => Some(&block.kind),
    }
}

/// The comments between the literals, which must be in order.
fn comments(text: &str, literals: &[SourceLiteral]) -> Vec<SourceLiteral> {
    let mut comments = Vec::new();
    let mut at = 0;
    let ranges = literals.iter().map(|literal| literal.range.clone());
    for next in ranges.chain(Some(text.len()..text.len())) {
        while let Some(comment) = first_comment(text.get(at..next.start).unwrap_or_default()) {
            let range = at + comment.start..at + comment.end;
            at = range.end;
            comments.push(SourceLiteral {
                text: text[range.clone()].into(),
                range,
                kind: LiteralKind::Comment,
                names: Arc::default(),
            });
        }
        at = at.max(next.end);
    }
    comments
}

fn first_comment(code: &str) -> Option<Range<usize>> {
    let (start, _) = code
        .match_indices(['#', '/'])
        .find(|(at, sign)| *sign == "#" || code[at + 1..].starts_with(['/', '*']))?;
    let comment = &code[start..];
    let length = match comment.strip_prefix("/*") {
        Some(inside) => inside.find("*/").map(|end| end + "/**/".len()),
        None => comment.find(['\r', '\n']),
    };
    Some(start..start + length.unwrap_or(comment.len()))
}

#[test]
fn each_literal_has_its_kind_and_its_names() {
    let text = r#"
module "db" { # old: x
  source = "./db"
  env    = [{ name = "PIN", value = 12 / 2 }]
  seed   = sensitive("a") /* b */
  script = file("${path.module}/run.sh")
}"#;
    let literals = source_literals(&SourceFile::new("main.tf".into(), text.into())).unwrap();
    let described: Vec<_> = literals
        .iter()
        .map(|literal| format!("{:?} {} {}", literal.kind, literal.text, literal.names.join(".")))
        .collect();
    let expected = [
        "Comment # old: x ",
        "Dependency ./db source",
        "Key name env",
        "Value PIN env.name",
        "Key value env",
        "Value 12 env.PIN",
        "Value 2 env.PIN",
        "Sensitive a seed",
        "Comment /* b */ ",
        "FilePath /run.sh script",
    ];
    assert_eq!(described, expected);
}

//! Parsers for HCL's native and JSON syntaxes, written from their specifications. Both give a `Body`, which knows
//! nothing of Terraform's blocks.

mod body;
mod expression;
pub(crate) mod json;
mod json_body;
mod parser;
mod template;

use std::sync::Arc;

pub(crate) use tfcause_model::config::{Body, SyntaxBlock};
use tfcause_model::config::{Expr, FileFault, ParseCache, SourceFile, Span};

use self::parser::Parser;

/// The deepest nesting of brackets, blocks, templates and conditionals. Operators in a row do not count.
pub const MAX_NESTING: usize = 100;

pub(crate) type Parsed<T> = Result<T, FileFault>;

/// Parses a `.tf` or `.tofu` file, or its JSON form.
pub(crate) fn configuration(file: &Arc<SourceFile>, cache: &ParseCache) -> Parsed<Arc<Body>> {
    if file.name.ends_with(".json") {
        json_body::configuration(file).map(Arc::new)
    } else {
        cached_body(file, cache)
    }
}

/// Parses a `.tfvars` file, or its JSON form.
pub(crate) fn variables(file: &Arc<SourceFile>) -> Parsed<Body> {
    if file.name.ends_with(".json") {
        json_body::variables(file)
    } else {
        Parser::new(file).file()
    }
}

/// Parses any file in native syntax, or a variable file in JSON, unless a plan or a revision has had the same text.
pub(crate) fn cached_body(file: &Arc<SourceFile>, cache: &ParseCache) -> Parsed<Arc<Body>> {
    let parse = || variables(file).map(Arc::new);
    cache.bodies.get_or_make_weighing(file, file.text.len(), parse)
}

/// Parses a whole file as one template.
pub(crate) fn template(file: &Arc<SourceFile>) -> Parsed<Expr> {
    Parser::new(file).bare_template()
}

/// Parses a template held in a string. All its parts get `span` as their position.
pub(crate) fn embedded_template(text: &str, span: &Span) -> Parsed<Expr> {
    Parser::embedded(text, span).bare_template()
}

/// Parses a template that was computed, and so has no position in any file.
pub(crate) fn template_without_spans(text: &str) -> Parsed<Expr> {
    template(&SourceFile::new(String::new(), text.into()))
}

/// Parses a text as one expression.
pub fn expression(text: &str) -> Result<Expr, FileFault> {
    let file = SourceFile::new("expression".into(), text.into());
    Parser::new(&file).lone_expression()
}

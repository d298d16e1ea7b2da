//! Reads a `.tf` or `.tofu` file into a module.

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl_edit::Span;
use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::structure::{Attribute, Body, Structure};
use hcl_edit::template::{Directive, Element, Template};

use tfcause_model::config::{Block, Declared, Expr, FileFault, For, Module, Operator, Provisioner, Source};
use tfcause_model::value::Value;

use crate::nesting;

/// Arguments and blocks that belong to Terraform, not to the provider or the called module.
pub(super) const META: [&str; 8] = [
    "count",
    "for_each",
    "depends_on",
    "provider",
    "providers",
    "lifecycle",
    "provisioner",
    "connection",
];

pub(super) fn read(module: &mut Module, name: &str, text: &str) -> Result<(), FileFault> {
    if nesting::too_deep(text) {
        return Err(FileFault::TooDeep);
    }
    let text = &text.replace("\r\n", "\n");
    let body = hcl_edit::parser::parse_body(text).map_err(|error| FileFault::Syntax {
        line: error.location().line(),
    })?;
    let line_starts = text.match_indices('\n').map(|(at, _)| at).collect();
    File {
        name,
        text,
        line_starts,
    }
    .declare(module, &body);
    Ok(())
}

/// A string from `.tf.json`, where every string is a template.
pub(super) fn template_text(text: &str) -> Expr {
    let parsed = (!nesting::too_deep(&format!("<<\0\n{text}"))).then(|| hcl_edit::parser::parse_template(text).ok());
    parsed
        .flatten()
        .map_or_else(|| Expr::text(text), |parsed| template(parsed.iter()))
}

struct File<'t> {
    name: &'t str,
    text: &'t str,
    line_starts: Vec<usize>,
}

impl File<'_> {
    fn declare(&self, module: &mut Module, body: &Body) {
        for block in body.blocks() {
            let labels: Vec<_> = block.labels.iter().map(|label| label.as_str()).collect();
            let attribute = |name: &str| block.body.get_attribute(name);
            let declare = |declared: &mut Declared, name: &str| {
                declared.value = attribute(name)
                    .map(|value| self.located(value))
                    .or(declared.value.take());
                declared.sensitive |= attribute("sensitive").is_some_and(|flag| flag.value.as_bool() == Some(true));
            };
            match (block.ident.as_str(), labels.as_slice()) {
                ("resource", [kind, name]) => self.fill(
                    module.resources.entry(format!("{kind}.{name}")).or_default(),
                    &block.body,
                ),
                ("data", [kind, name]) => self.fill(
                    module.resources.entry(format!("data.{kind}.{name}")).or_default(),
                    &block.body,
                ),
                ("module", [name]) => {
                    let call = module.calls.entry(name.to_string()).or_default();
                    self.fill(&mut call.block, &block.body);
                    if let Some(source) = attribute("source").and_then(|source| source.value.as_str()) {
                        call.source = source.into();
                    }
                }
                ("output", [name]) => declare(module.outputs.entry(name.to_string()).or_default(), "value"),
                ("variable", [name]) => declare(module.variables.entry(name.to_string()).or_default(), "default"),
                ("locals", []) => module.locals.extend(self.arguments(&block.body, &[])),
                ("check", [_]) => self.declare(module, &block.body),
                _ => {}
            }
        }
    }

    fn fill(&self, block: &mut Block, body: &Body) {
        let list = |attribute: &Attribute| {
            attribute
                .value
                .as_array()
                .into_iter()
                .flatten()
                .map(expression)
                .collect::<Vec<_>>()
        };
        block.arguments.extend(self.arguments(body, &META));
        block.repeated |= body.has_attribute("count") || body.has_attribute("for_each");
        block.for_each = body
            .get_attribute("for_each")
            .map(|each| self.located(each))
            .or(block.for_each.take());
        block.depends_on.extend(
            body.get_attribute("depends_on")
                .into_iter()
                .flat_map(list)
                .flat_map(|each| each.references()),
        );
        for triggers in body
            .get_blocks("lifecycle")
            .filter_map(|lifecycle| lifecycle.body.get_attribute("replace_triggered_by"))
        {
            let source = self.source(triggers);
            block.replace_triggered_by = list(triggers)
                .into_iter()
                .map(|each| Expr::Located(source.clone(), each.into()))
                .collect();
        }
        block
            .provisioners
            .extend(body.get_blocks("provisioner").map(|provisioner| {
                let when = provisioner
                    .body
                    .get_attribute("when")
                    .map(|when| self.source(when).expression.contains("destroy"));
                let kind = provisioner.labels.first().map_or("", |label| label.as_str()).into();
                Provisioner {
                    kind,
                    on_destroy: Some(when == Some(true)),
                }
            }));
    }

    /// Attributes, and nested blocks as lists of objects. A dynamic block is a `for` within that list.
    fn arguments(&self, body: &Body, except: &[&str]) -> BTreeMap<String, Expr> {
        let object = |body: &Body| {
            Expr::Object(
                self.arguments(body, &[])
                    .into_iter()
                    .map(|(name, value)| (Expr::text(&name), value))
                    .collect(),
            )
        };
        let mut arguments = BTreeMap::new();
        let mut blocks = BTreeMap::<&str, Vec<Expr>>::new();
        for structure in body {
            match structure {
                Structure::Attribute(attribute) => {
                    drop(arguments.insert(attribute.key.to_string(), self.located(attribute)))
                }
                Structure::Block(block) if block.ident.as_str() == "dynamic" => {
                    let name = block.labels.first().map_or("", |label| label.as_str());
                    let iterator = block
                        .body
                        .get_attribute("iterator")
                        .and_then(|iterator| iterator.value.as_variable());
                    let Some(collection) = block.body.get_attribute("for_each") else {
                        continue;
                    };
                    let Some(content) = block.body.get_blocks("content").next() else {
                        continue;
                    };
                    let iterator = iterator.map_or(name, |iterator| iterator.as_str());
                    blocks.entry(name).or_default().push(dynamic(
                        iterator,
                        self.located(collection),
                        object(&content.body),
                    ));
                }
                Structure::Block(block) => blocks
                    .entry(block.ident.as_str())
                    .or_default()
                    .push(Expr::List(vec![object(&block.body)])),
            }
        }
        arguments.extend(
            blocks
                .into_iter()
                .map(|(name, lists)| (name.to_owned(), Expr::Call("concat".into(), lists))),
        );
        arguments.retain(|name, _| !except.contains(&name.as_str()));
        arguments
    }

    fn source(&self, attribute: &Attribute) -> Arc<Source> {
        let span = attribute.span().unwrap_or_default();
        let line = self.line_starts.partition_point(|&newline| newline < span.start) + 1;
        Arc::new(Source {
            file: self.name.into(),
            line,
            expression: self.text.get(span).unwrap_or_default().trim().into(),
        })
    }

    fn located(&self, attribute: &Attribute) -> Expr {
        Expr::Located(self.source(attribute), expression(&attribute.value).into())
    }
}

pub(super) fn dynamic(iterator: &str, collection: Expr, value: Expr) -> Expr {
    let value_name = iterator.into();
    Expr::For(
        For {
            key_name: None,
            value_name,
            collection,
            key: None,
            value,
            condition: None,
            dynamic: true,
        }
        .into(),
    )
}

fn expression(parsed: &Expression) -> Expr {
    let call =
        |name: &str, parts: &[&Expression]| Expr::Call(name.into(), parts.iter().copied().map(expression).collect());
    let number = |text: String| Expr::Constant(Value::Number(text.into()));
    match parsed {
        Expression::Null(_) => Expr::Constant(Value::Null),
        Expression::Bool(value) => Expr::Constant(Value::Bool(*value.value())),
        Expression::Number(value) => number(value.value().to_string()),
        Expression::String(text) => Expr::text(text),
        Expression::Array(elements) => Expr::List(elements.iter().map(expression).collect()),
        Expression::Object(members) => {
            let key = |key: &ObjectKey| match key {
                ObjectKey::Ident(name) => Expr::text(name.as_str()),
                ObjectKey::Expression(key) => expression(key),
            };
            Expr::Object(
                members
                    .iter()
                    .map(|(name, value)| (key(name), expression(value.expr())))
                    .collect(),
            )
        }
        Expression::StringTemplate(parts) => template(parts.iter()),
        // Indentation is stripped from a heredoc, so its text here may differ from the constant in the plan.
        Expression::HeredocTemplate(heredoc) => Expr::Call("heredoc".into(), vec![template(heredoc.template.iter())]),
        Expression::Parenthesis(inner) => expression(inner.inner()),
        Expression::Variable(name) => Expr::Name(name.as_str().into()),
        Expression::Conditional(choice) => call("?", &[&choice.cond_expr, &choice.true_expr, &choice.false_expr]),
        Expression::FuncCall(function) => call(function.name.name.as_str(), &function.args.iter().collect::<Vec<_>>()),
        Expression::Traversal(traversal) => {
            let operators = traversal.operators.iter().map(|operator| match operator.value() {
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Operator::Splat,
                TraversalOperator::GetAttr(name) => Operator::Index(Expr::text(name.as_str())),
                TraversalOperator::Index(key) => Operator::Index(expression(key)),
                TraversalOperator::LegacyIndex(index) => Operator::Index(number(index.value().to_string())),
            });
            // In `a.*.id[0]` the index applies to the resulting list; in `a[*].id[0]`, to each id.
            let written = || traversal.operators.iter().map(|operator| operator.value()).enumerate();
            let mut after_old_splat =
                written().skip_while(|(_, operator)| !matches!(operator, TraversalOperator::AttrSplat(_)));
            let end = after_old_splat
                .find(|(_, operator)| matches!(operator, TraversalOperator::Index(_)))
                .map(|(at, _)| at);
            let mut operators: Vec<_> = operators.collect();
            let outer = end.map(|end| operators.split_off(end));
            let inner = Expr::Traversal(expression(&traversal.expr).into(), operators);
            outer
                .into_iter()
                .fold(inner, |inner, outer| Expr::Traversal(inner.into(), outer))
        }
        Expression::UnaryOp(unary) => call(
            if *unary.operator.value() == UnaryOperator::Not {
                "!"
            } else {
                "negate"
            },
            &[&unary.expr],
        ),
        Expression::BinaryOp(binary) => call(
            BinaryOperator::as_str(binary.operator.value()),
            &[&binary.lhs_expr, &binary.rhs_expr],
        ),
        Expression::ForExpr(each) => Expr::For(Box::new(For {
            key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
            value_name: each.intro.value_var.as_str().into(),
            collection: expression(&each.intro.collection_expr),
            key: each.key_expr.as_ref().map(expression),
            value: expression(&each.value_expr),
            condition: each.cond.as_ref().map(|condition| expression(&condition.expr)),
            dynamic: false,
        })),
    }
}

fn template<'e>(elements: impl Iterator<Item = &'e Element>) -> Expr {
    let inner = |parsed: &Template| template(parsed.iter());
    let part = |element: &Element| match element {
        Element::Literal(text) => Expr::text(text),
        Element::Interpolation(interpolation) => expression(&interpolation.expr),
        Element::Directive(directive) => match &**directive {
            Directive::If(choice) => {
                let otherwise = choice
                    .else_expr
                    .as_ref()
                    .map_or(Expr::text(""), |other| inner(&other.template));
                Expr::Call(
                    "?".into(),
                    vec![
                        expression(&choice.if_expr.cond_expr),
                        inner(&choice.if_expr.template),
                        otherwise,
                    ],
                )
            }
            Directive::For(each) => {
                let each = For {
                    key_name: each.for_expr.key_var.as_ref().map(|name| name.as_str().into()),
                    value_name: each.for_expr.value_var.as_str().into(),
                    collection: expression(&each.for_expr.collection_expr),
                    key: None,
                    value: inner(&each.for_expr.template),
                    condition: None,
                    dynamic: false,
                };
                Expr::Call("join".into(), vec![Expr::For(each.into())])
            }
        },
    };
    let mut parts: Vec<_> = elements.map(part).collect();
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Expr::Call("template".into(), parts)
    }
}

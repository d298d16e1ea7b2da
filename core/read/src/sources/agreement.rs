//! Whether source files are the ones a plan was made from. Sources from another commit would give confident, wrong causes.

use tfcause_model::config::{Block, Expr, Mismatch, Module};
use tfcause_model::path;

/// The first thing on which one module's sources and the plan's `configuration` disagree.
pub(super) fn first_difference(sources: &Module, planned: &Module) -> Option<Mismatch> {
    if let Some((name, _)) = blocks(sources).find(|(name, _)| block(planned, name).is_none()) {
        return Some(Mismatch::NotInPlan(name));
    }
    for (name, planned) in blocks(planned) {
        let Some(written) = block(sources, &name) else {
            return Some(Mismatch::NotInSources(name));
        };
        for (argument, expr) in &planned.arguments {
            if !written
                .arguments
                .get(argument)
                .is_some_and(|written| agree(written, expr))
            {
                return Some(Mismatch::Argument {
                    block: name,
                    name: argument.clone(),
                });
            }
        }
    }
    None
}

/// Each resource and module call, by its address within the module.
fn blocks(module: &Module) -> impl Iterator<Item = (String, &Block)> {
    let resources = module
        .resources
        .iter()
        .filter(|(name, _)| !name.starts_with("ephemeral."));
    let calls = module
        .calls
        .iter()
        .map(|(name, call)| (format!("module.{name}"), &call.block));
    resources.map(|(name, block)| (name.clone(), block)).chain(calls)
}

fn block<'m>(module: &'m Module, name: &str) -> Option<&'m Block> {
    match name.strip_prefix("module.") {
        Some(call) => Some(&module.calls.get(call)?.block),
        None => module.resources.get(name),
    }
}

fn agree(written: &Expr, planned: &Expr) -> bool {
    match (written.bare(), planned) {
        (Expr::Constant(written), Expr::Constant(planned)) => {
            written == planned
                || written
                    .text()
                    .zip(planned.text())
                    .is_some_and(|(a, b)| may_be_same(a, b))
        }
        (written, Expr::References(planned)) => {
            let named = written.references();
            planned
                .iter()
                .all(|reference| path::overlaps_any(&named, &reference[..reference.len().min(2)]))
        }
        _ => true,
    }
}

/// A number can be written in many ways, and Terraform normalises Unicode.
fn may_be_same(a: &str, b: &str) -> bool {
    match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => a == b,
        _ => !a.is_ascii() && !b.is_ascii(),
    }
}

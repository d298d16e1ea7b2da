//! Whether source files are the ones a plan was made from. Sources from another commit would give confident, wrong causes.

use crate::model::config::{Block, Expr, Module};
use crate::path::{self, Step};

/// The first thing on which one module's sources and the plan's `configuration` disagree.
pub(super) fn first_difference(sources: &Module, planned: &Module) -> Option<String> {
    let named = |name: &String, is_call: bool| {
        if is_call {
            format!("module.{name}")
        } else {
            name.clone()
        }
    };
    if let Some((name, is_call, _)) =
        blocks(sources).find(|(name, is_call, _)| block(planned, name, *is_call).is_none())
    {
        return Some(format!("the plan has no {}", named(name, is_call)));
    }
    blocks(planned).find_map(|(name, is_call, planned)| {
        let Some(written) = block(sources, name, is_call) else {
            return Some(format!("they have no {}", named(name, is_call)));
        };
        let differs = |(argument, expr): &(&String, &Expr)| !agree(written.arguments.get(*argument), expr);
        planned
            .arguments
            .iter()
            .find(differs)
            .map(|(argument, _)| format!("{argument} of {} differs", named(name, is_call)))
    })
}

/// Each resource and module call: its name, whether it is a call, and its block.
fn blocks(module: &Module) -> impl Iterator<Item = (&String, bool, &Block)> {
    let resources = module
        .resources
        .iter()
        .filter(|(name, _)| !name.starts_with("ephemeral."));
    resources
        .map(|(name, block)| (name, false, block))
        .chain(module.calls.iter().map(|(name, call)| (name, true, &call.block)))
}

fn block<'m>(module: &'m Module, name: &str, is_call: bool) -> Option<&'m Block> {
    if is_call {
        module.calls.get(name).map(|call| &call.block)
    } else {
        module.resources.get(name)
    }
}

fn agree(written: Option<&Expr>, planned: &Expr) -> bool {
    match (written.map(Expr::bare), planned) {
        (None, _) => false,
        // A number can be written in many ways, and Terraform normalises Unicode.
        (Some(Expr::Constant(written)), Expr::Constant(planned)) => {
            written == planned || (written.text().zip(planned.text())).is_some_and(|(a, b)| same_text(a, b))
        }
        (Some(written), Expr::References(planned)) => {
            let named = written.references();
            let is_named = |reference: &[Step]| {
                named
                    .iter()
                    .any(|each| path::overlap(each, &reference[..2.min(reference.len())]))
            };
            planned.iter().all(|reference| is_named(reference))
        }
        _ => true,
    }
}

fn same_text(a: &str, b: &str) -> bool {
    match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => a == b,
        _ => !a.is_ascii() && !b.is_ascii(),
    }
}

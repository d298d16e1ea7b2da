//! Whether source files are the ones a plan was made from. Sources from another commit would give confident, wrong causes.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::config::{Block, Expr, Module};
use crate::path::{self, Step};

/// The first thing on which one module's sources and the plan's `configuration` disagree.
pub(super) fn first_difference(sources: &Module, planned: &Module) -> Option<String> {
    let resources = |module| blocks(module).into_keys().collect::<BTreeSet<_>>();
    if let Some(name) = resources(sources).symmetric_difference(&resources(planned)).next() {
        return Some(format!("only one of them has {name}"));
    }
    let written = blocks(sources);
    blocks(planned).into_iter().find_map(|(name, planned)| {
        let differs = |(argument, expr): &(&String, &Expr)| !agree(written[&name].arguments.get(*argument), expr);
        planned.arguments.iter().find(differs).map(|(argument, _)| format!("{argument} of {name} differs"))
    })
}

fn blocks(module: &Module) -> BTreeMap<String, &Block> {
    let resources = module.resources.iter().filter(|(name, _)| !name.starts_with("ephemeral."));
    let calls = module.calls.iter().map(|(name, call)| (format!("module.{name}"), &call.block));
    resources.map(|(name, block)| (name.clone(), block)).chain(calls).collect()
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
            let is_named =
                |reference: &[Step]| named.iter().any(|each| path::overlap(each, &reference[..2.min(reference.len())]));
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

//! Checks for changes whose old and new values differ only in form, such as case or JSON layout.

use tfcause_model::action::Action;
use tfcause_model::change::AttributeChange;
use tfcause_model::path;
use tfcause_model::plan::ResourceChange;

use super::statement::statement;
use super::{
    BlindSpot, Check, CheckContext, Concern, Fact, Finding, ProviderAdvice, RequiredInput, Severity, blind_spot,
};
use crate::diff::equivalence::{Cosmetic, cosmetic};
use crate::diff::{self, Leaf};

pub(super) const CHECK: Check = Check {
    title: "A change may be only cosmetic",
    meaning: "The old and new values differ only in case, the layout of JSON or XML, the spelling of a policy, order, surrounding whitespace, or null against empty. Often the API normalises the value and the change never settles; but case and order can matter.",
    advice: "If the two mean the same, write the value in the form that comes back. Use jsonencode for JSON.",
    provider_advice: Some(ProviderAdvice {
        sdk: "Add a DiffSuppressFunc, or a StateFunc that normalises. Use TypeSet where order means nothing.",
        framework: "Use a custom type with semantic equality, such as jsontypes.Normalized. Use a set where order means nothing, and have Read keep null and empty as they were configured.",
    }),
    concern: Concern::Other,
    needs: RequiredInput::Plan,
    runs_on_previews: false,
    run,
    plan_text_blind_spots,
};

fn run<'e>(cx: &CheckContext<'_, 'e>, findings: &mut Vec<Finding<'e>>) {
    let next = cx.root_module.replan.iter().flat_map(|replan| &replan.changes);
    let next = next.filter(|resource_change| resource_change.action().is_update_or_replace());
    let next = next.map(|resource_change| (resource_change, resource_change.change.deltas().into()));
    for (resource_change, deltas) in cx.edited().chain(next) {
        inspect(resource_change, &deltas, findings);
    }
}

/// Plan text trims strings and lays documents out anew, so a difference in white space or layout may not show.
fn plan_text_blind_spots<'e>(cx: &CheckContext<'_, 'e>) -> Vec<BlindSpot<'e>> {
    let mut hidden = blind_spot::changes_where(cx, Severity::Note, |resource_change| {
        resource_change.action() == Action::Update
    });
    hidden.extend(blind_spot::changes_where(cx, Severity::Warning, |resource_change| {
        let (before, after) = (
            resource_change.change.before.load(),
            resource_change.change.after.load(),
        );
        let is_unclear = |path: &path::Path| before.at(path) == after.at(path) || after.at(path).has_withheld();
        resource_change.change.replace_paths.iter().any(is_unclear)
    }));
    hidden
}

fn inspect<'e>(
    resource_change: &'e ResourceChange<'e>,
    deltas: &[AttributeChange<'e>],
    findings: &mut Vec<Finding<'e>>,
) {
    let change = &resource_change.change;
    let is_replaced = resource_change.action() == Action::Replace;
    // An unknown is never cosmetic, and of a replacement only what forces it counts.
    let forces = |name: &str| {
        change
            .replace_paths
            .iter()
            .any(|path| path::attribute(path) == Some(name))
    };
    let known = deltas
        .iter()
        .filter(|delta| !delta.has_unknown() && (!is_replaced || forces(&delta.name)));
    let loaded: Vec<_> = known
        .map(|delta| (delta.path(), delta.before.load(), delta.after.load()))
        .collect();
    let mut leaves: Vec<_> = loaded
        .iter()
        .flat_map(|(path, before, after)| diff::leaves(path, before, after))
        .collect();
    if is_replaced {
        leaves.retain(|leaf| path::overlaps_any(&change.replace_paths, &leaf.path));
    }
    // A change between null and empty often accompanies real edits, so it is reported only if nothing real changes.
    if leaves.iter().any(|leaf| cosmetic(leaf).is_none()) {
        leaves.retain(|leaf| !leaf.is_noise());
    }
    findings.extend(leaves.iter().filter_map(|leaf| finding(resource_change, leaf)));
}

fn finding<'e>(resource_change: &'e ResourceChange<'e>, leaf: &Leaf<'_>) -> Option<Finding<'e>> {
    let how = match cosmetic(leaf)? {
        Cosmetic::NullAgainstEmpty => "between null and an empty value",
        Cosmetic::Order => "order",
        Cosmetic::JsonLayout => "JSON layout",
        Cosmetic::PolicySpelling => "the spelling of an equivalent policy",
        Cosmetic::XmlLayout => "whitespace between XML tags",
        Cosmetic::SurroundingWhitespace => "surrounding whitespace",
        Cosmetic::Case => "case",
    };
    let (severity, effect) = match resource_change.action() {
        Action::Replace => (Severity::Warning, ", yet it forces a replacement"),
        _ => (Severity::Note, ""),
    };
    let statement = statement!(
        "The change from {old} to {new} may be only cosmetic: the difference is {how}{effect}.",
        old = Fact::value(leaf.before),
        new = Fact::value(leaf.after),
        how = Fact::Words(how),
        effect = Fact::Words(effect),
    );
    Some(
        Finding::new(severity, statement)
            .on(resource_change.key())
            .quoting(leaf, &resource_change.change.sides()),
    )
}

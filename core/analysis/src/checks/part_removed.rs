//! Checks for named blocks that an update removes, and for settings that an import strips from the real object.

use rustc_hash::FxHashMap;
use tfcause_model::action::Action;
use tfcause_model::change::AttributeChange;
use tfcause_model::order::distinct;
use tfcause_model::plan::ResourceChange;
use tfcause_model::value::Value;

use super::statement::statement;
use super::{BlindSpot, Check, CheckContext, Concern, Fact, Finding, RequiredInput, Severity, Statement, blind_spot};
use crate::diff::{self, Leaf};
use crate::providers::{self, RemovedParts};

pub(super) const CHECK: Check = Check {
    title: "An update will remove a part",
    meaning: "An update in place removes a nested block that has a name, which in many providers deletes something real. That is a note. It is a warning if the resource is being imported, and the same apply removes settings that the real object has and the configuration lacks.",
    advice: "Confirm that nothing still uses the part. For an import, add the missing settings to the configuration until the plan shows an import with no update.",
    provider_advice: None,
    concern: Concern::Risk,
    needs: RequiredInput::Plan,
    runs_on_previews: false,
    run,
    plan_text_blind_spots,
};

/// The most parts that a finding names.
const MAX_NAMED: usize = 5;

fn run<'e>(cx: &CheckContext<'_, 'e>, findings: &mut Vec<Finding<'e>>) {
    for (resource_change, deltas) in cx.edited().filter(|(it, _)| it.action() == Action::Update) {
        if resource_change.change.import.is_some() {
            findings.extend(stripped_by_import(resource_change, &deltas));
        } else {
            findings.extend(removed_blocks(resource_change, &deltas));
        }
    }
}

/// Plan text leaves out the unchanged name of a block, and the elements of a list that stay.
fn plan_text_blind_spots<'e>(cx: &CheckContext<'_, 'e>) -> Vec<BlindSpot<'e>> {
    let is_update = |it: &ResourceChange<'_>| it.action() == Action::Update;
    let mut spots = blind_spot::changes_where(cx, Severity::Warning, |it| is_update(it) && it.change.import.is_some());
    spots.extend(blind_spot::changes_where(cx, Severity::Note, |it| {
        is_update(it)
            && it
                .change
                .deltas()
                .iter()
                .any(|delta| delta.before.elements().next().is_some())
    }));
    spots
}

/// Builds the warning for parts whose loss a provider fact describes. `consequence` ends the sentence.
pub(super) fn warning<'e>(
    resource_change: &'e ResourceChange<'e>,
    parts: &RemovedParts<'static>,
    consequence: &'static str,
) -> Finding<'e> {
    let with_noun = parts.names.iter().map(|name| format!("the {} {name}", parts.noun));
    let statement = statement!(
        "This update will delete {parts}{consequence}.",
        parts = Fact::IfNotSecret(
            vec![(resource_change.address(), parts.attribute)],
            list(with_noun),
            "a part of the resource"
        ),
        consequence = Fact::Words(consequence),
    );
    Finding::warning(statement)
        .on(resource_change.key())
        .at(vec![parts.attribute.into()])
        .within(&resource_change.change.sides())
}

fn list<'e>(names: impl Iterator<Item = String>) -> Statement<'e> {
    let names = names.map(|name| statement!("{name}", name = Fact::Text(name)));
    statement!("{names}", names = Fact::Clauses(names.collect(), MAX_NAMED))
}

/// Labels for people do nothing, and other checks judge the rules of access.
fn is_judged_elsewhere(resource_type: &str, attribute: &str) -> bool {
    let facts = providers::facts();
    facts.is_tags(attribute)
        || ["tag", "description"].contains(&attribute)
        || facts
            .risks
            .access_of(resource_type)
            .iter()
            .any(|it| it.attributes().contains(&attribute))
}

fn stripped_by_import<'e>(
    resource_change: &'e ResourceChange<'e>,
    deltas: &[AttributeChange<'e>],
) -> Option<Finding<'e>> {
    let is_stripped = |leaf: &Leaf<'_>| !leaf.before.is_zero() && leaf.after.is_empty();
    let mut stripped = Vec::new();
    for delta in deltas {
        let (before, after) = (delta.before.load(), delta.after.load());
        let is_label = providers::facts().is_tags(&delta.name) || delta.name == "description";
        if !is_label && diff::leaves(&delta.path(), &before, &after).iter().any(is_stripped) {
            stripped.push(delta.name.to_string());
        }
    }
    let first = stripped.first()?.as_str().into();
    let names = stripped
        .iter()
        .map(|name| statement!("{name}", name = Fact::name(name.clone())));
    let statement = statement!(
        "The apply that imports this resource will also remove settings in {names}, which the real object has and the configuration lacks.",
        names = Fact::Clauses(names.collect(), MAX_NAMED),
    );
    Some(Finding::warning(statement).on(resource_change.key()).at(vec![first]))
}

fn removed_blocks<'e>(resource_change: &'e ResourceChange<'e>, deltas: &[AttributeChange<'e>]) -> Vec<Finding<'e>> {
    let resource_type = resource_change.parts().resource_type();
    let mut findings = Vec::new();
    for delta in deltas {
        let holds_blocks = delta
            .before
            .elements()
            .next()
            .is_some_and(|first| first.members().next().is_some());
        if !holds_blocks || is_judged_elsewhere(resource_type, &delta.name) {
            continue;
        }
        let mut removed = Vec::new();
        find_removed(&delta.name, &delta.before.load(), &delta.after.load(), &mut removed);
        removed.retain(|(path, _)| !providers::facts().risks.lists_parts(resource_type, path));
        if removed.is_empty() {
            continue;
        }
        let blocks = removed
            .iter()
            .map(|(path, name)| format!("{} \"{name}\"", path.rsplit('.').next().unwrap_or(path)));
        let attribute = delta.path().to_vec();
        let statement = statement!(
            "This update will remove {blocks}.",
            blocks = Fact::IfPathNotSecret(list(distinct(blocks).into_iter()), "a nested block"),
        );
        let finding = Finding::note(statement).on(resource_change.key()).at(attribute);
        findings.push(finding.within(&resource_change.change.sides()));
    }
    findings
}

/// Adds the dotted path and the name of each named block in `before` that `after` lacks.
fn find_removed(path: &str, before: &Value<'_>, after: &Value<'_>, removed: &mut Vec<(String, String)>) {
    let (old, new) = (before.elements(), after.elements());
    if !matches!(after, Value::Array(_) | Value::Null) {
        return;
    }
    // A lone block with another name is a setting that changes, such as the name of a SKU.
    if let ([old], [new]) = (old, new) {
        return find_removed_inside(path, old, new, removed);
    }
    let Some(key) = ["name", "Name", "key", "id"].into_iter().find(|key| {
        let is_named = |block: &Value<'_>| block.member(key).and_then(Value::text).is_some_and(|it| !it.is_empty());
        !old.is_empty() && old.iter().chain(new).all(is_named)
    }) else {
        return;
    };
    let name_of = |block: &Value<'_>| block.member(key).and_then(Value::text).unwrap_or_default().to_owned();
    let kept: FxHashMap<_, _> = new.iter().map(|block| (name_of(block), block)).collect();
    for block in old {
        match kept.get(&name_of(block)) {
            Some(new) => find_removed_inside(path, block, new, removed),
            None => removed.push((path.into(), name_of(block))),
        }
    }
}

fn find_removed_inside(path: &str, old: &Value<'_>, new: &Value<'_>, removed: &mut Vec<(String, String)>) {
    for (name, value) in old.members() {
        if let Some(planned) = new.member(name).filter(|planned| *planned != value) {
            find_removed(&format!("{path}.{name}"), value, planned, removed);
        }
    }
}

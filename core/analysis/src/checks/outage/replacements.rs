//! Finds replacements that interrupt a service, or whose delete undoes their create.

use rustc_hash::FxHashMap;
use tfcause_model::action::Action;
use tfcause_model::order::distinct;
use tfcause_model::parallel;
use tfcause_model::path;
use tfcause_model::plan::{ResourceChange, ResourceChangeId};
use tfcause_model::sides::Sides;
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

use crate::checks::statement::statement;
use crate::checks::{Fact, Finding, Statement};
use crate::plan::{ListedChange, PlanAnalysis};
use crate::providers::{self, values_at};
use crate::risk::parents::Parents;

/// The most dependents that a finding names.
const MAX_NAMED: usize = 2;

pub(super) fn findings<'e>(analysis: &PlanAnalysis<'e>) -> Vec<Finding<'e>> {
    let mut findings = Vec::from_iter(
        analysis
            .changes
            .iter()
            .filter_map(|change| undone_create(analysis, change)),
    );
    findings.extend(interruptions(analysis));
    findings
}

/// The text of a replacement leaves out the unchanged name that makes the old and the new object the same one.
pub(super) fn may_be_unseen(resource_change: &ResourceChange<'_>) -> bool {
    let resource_type = resource_change.parts().resource_type();
    resource_change.creates_first() && providers::facts().risks.upsert_identity(resource_type).is_some()
}

fn interruptions<'e>(analysis: &PlanAnalysis<'e>) -> Vec<Finding<'e>> {
    let successors: FxHashMap<_, _> = analysis.renames.iter().map(|rename| (rename.from, rename.to)).collect();
    let mut carriers = Vec::new();
    for (id, resource_change) in analysis
        .resource_changes()
        .filter(|(_, resource_change)| resource_change.destroys() && !resource_change.creates_first())
    {
        if resource_change.action() == Action::Replace || successors.contains_key(&id) {
            carriers.extend(
                providers::facts()
                    .risks
                    .carrier(resource_change.parts().resource_type())
                    .map(|carrier| (id, carrier)),
            );
        }
    }
    let mut dependents = dependents(analysis, carriers.iter().map(|(id, _)| *id));
    let mut findings = Vec::new();
    for (id, (carrier, exclusive)) in carriers {
        let resource_change = analysis.resource_change(id);
        let (order, remedy) = if successors.contains_key(&id) {
            (
                "Will be destroyed without waiting for the one that takes its place",
                statement!("a moved block would avoid this"),
            )
        } else {
            (
                "Will be destroyed before its replacement exists",
                create_before_destroy_advice(resource_change, exclusive),
            )
        };
        let users = distinct(dependents.remove(&id).unwrap_or_default());
        let users: Vec<_> = users
            .into_iter()
            .map(|user| statement!("{user}", user = Fact::Address(analysis.resource_change(user).address())))
            .collect();
        let used =
            (!users.is_empty()).then(|| statement!(" (used by {users})", users = Fact::Clauses(users, MAX_NAMED)));
        let statement = statement!(
            "{order}, which will interrupt {carries}{used}; {remedy}.",
            order = Fact::Words(order),
            carries = Fact::Words(&carrier.carries),
            used = Fact::optional(used),
            remedy = Fact::Clause(remedy),
        );
        findings.push(Finding::warning_unless(carrier.brief, statement).on(resource_change.key()));
    }
    findings
}

/// Returns, for each carrier, the objects that are neither created nor deleted and that hold its id or ARN or read a
/// value from it.
fn dependents(
    analysis: &PlanAnalysis<'_>,
    carriers: impl Iterator<Item = ResourceChangeId>,
) -> FxHashMap<ResourceChangeId, Vec<ResourceChangeId>> {
    let mut found: FxHashMap<_, _> = carriers.map(|id| (id, Vec::new())).collect();
    if found.is_empty() {
        return found;
    }
    let mut by_name = FxHashMap::default();
    for &id in found.keys() {
        let names =
            ["id", "arn", "self_link"].map(|name| analysis.resource_change(id).change.before.get(name).string());
        // A bare word could be anything's name.
        by_name.extend(
            names
                .into_iter()
                .flatten()
                .filter(|name| name.contains(['-', '/', ':']))
                .map(|name| (name, id)),
        );
    }
    let stays = |resource_change: &ResourceChange<'_>| {
        resource_change.parts().is_managed() && !matches!(resource_change.action(), Action::Create | Action::Delete)
    };
    let may_use = analysis.plan.changes.iter_enumerated().filter(|(_, it)| stays(it));
    let uses = parallel::map_owned(may_use.collect(), |(user, resource_change)| {
        let members = resource_change.change.before.members();
        let values = members.filter(|(name, _)| name != "id").map(|(_, value)| value);
        let texts = values
            .flat_map(|value| value.elements().chain([value]))
            .filter_map(Stored::string);
        let used = texts
            .filter_map(|text| by_name.get(&text).copied())
            .filter(|id| *id != user);
        (user, Vec::from_iter(used))
    });
    for (user, used) in uses {
        for id in used {
            found.entry(id).or_default().push(user);
        }
    }
    for change in analysis
        .changes
        .iter()
        .filter(|change| stays(analysis.resource_change(change.resource_change)))
    {
        for hop in &change.dependency_path.hops {
            if let Some(users) = found.get_mut(&hop.from)
                && hop.from != change.resource_change
            {
                users.push(change.resource_change);
            }
        }
    }
    found
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    Different,
    Unknown,
    Same,
}

fn name_match(objects: &Sides<Value<'_>>, path: &str) -> NameMatch {
    let (old, new) = (values_at(&objects.before, path), values_at(&objects.after, path));
    match (new.iter().any(|value| value.has_unknown()), old == new) {
        // A value that was not set, and is now left to the provider, does not distinguish the two objects.
        (true, _) if old.is_empty() => NameMatch::Same,
        (true, _) => NameMatch::Unknown,
        (false, true) => NameMatch::Same,
        (false, false) => NameMatch::Different,
    }
}

/// Says whether `create_before_destroy` would help. Two objects cannot have the same values in all of `exclusive`.
fn create_before_destroy_advice<'e>(
    resource_change: &ResourceChange<'_>,
    exclusive: &'static [String],
) -> Statement<'e> {
    let objects = Sides::new(
        resource_change.change.before.load(),
        resource_change.change.after.load(),
    );
    let set = exclusive
        .iter()
        .filter(|path| !values_at(&objects.before, path).is_empty());
    match set
        .map(|path| (name_match(&objects, path), path))
        .min_by_key(|(name_match, _)| *name_match)
    {
        None | Some((NameMatch::Different, _)) => statement!("create_before_destroy would let the new one come first"),
        Some((NameMatch::Unknown, path)) => {
            statement!(
                "create_before_destroy would fail if {path}, which is known only after apply, stays the same",
                path = Fact::Words(path)
            )
        }
        Some((NameMatch::Same, path)) => {
            statement!(
                "create_before_destroy would not help, since both need the same {path}",
                path = Fact::Words(path)
            )
        }
    }
}

fn undone_create<'e>(analysis: &PlanAnalysis<'e>, change: &ListedChange) -> Option<Finding<'e>> {
    let resource_change = analysis.resource_change(change.resource_change);
    if !resource_change.creates_first() || !resource_change.destroys() {
        return None;
    }
    let mut identity = providers::facts()
        .risks
        .upsert_identity(resource_change.parts().resource_type())?
        .to_vec();
    identity.extend(Parents::naming_attributes(resource_change));
    let objects = Sides::new(
        resource_change.change.before.load(),
        resource_change.change.after.load(),
    );
    let is_forcing = |name: &str| {
        resource_change
            .change
            .replace_paths
            .iter()
            .any(|forcing| path::attribute(forcing) == Some(name))
    };
    let comes_from_a_new_object = |name: &str| {
        let mut hops = change
            .dependency_path
            .hops
            .iter()
            .filter(|hop| path::attribute(&hop.attribute) == Some(name));
        hops.any(|hop| {
            matches!(
                analysis.resource_change(hop.from).action(),
                Action::Create | Action::Replace
            )
        })
    };
    let judged = identity.into_iter().map(|name| match name_match(&objects, &name) {
        // An unknown that forces nothing is one that the provider or a random suffix fills in.
        NameMatch::Unknown if !is_forcing(&name) && providers::facts().is_name_scope(&name) => (NameMatch::Same, name),
        NameMatch::Unknown if !is_forcing(&name) || comes_from_a_new_object(&name) => (NameMatch::Different, name),
        name_match => (name_match, name),
    });
    let statement = match judged.min()? {
        (NameMatch::Different, _) => return None,
        (NameMatch::Same, _) => statement!(
            "The new object will be created first, but it is the same one as the old, so the delete that follows will remove it. Take create_before_destroy off it and off what depends on it, or apply a second time at once."
        ),
        (NameMatch::Unknown, name) => statement!(
            "The new object will be created first. If {name} turns out unchanged, it is the same one as the old, so the delete that follows will remove it. Take create_before_destroy off it and off what depends on it, or apply a second time at once.",
            name = Fact::name(name),
        ),
    };
    Some(Finding::warning(statement).on(resource_change.key()))
}

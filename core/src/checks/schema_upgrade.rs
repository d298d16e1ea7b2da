use rustc_hash::FxHashMap;

use super::{Check, Context, Findings};
use crate::model::state::Object;
use crate::report::Severity;
use crate::text::some_of;

pub(super) const CHECK: Check = Check {
    code: "schema-upgrade",
    title: "The provider will migrate stored objects",
    meaning: "An object is stored under an older schema version than the provider's, and is rewritten when the state is next saved, even by a plan with no changes. An older provider cannot read it afterwards.",
    operator: "Nothing, if the provider upgrade is intended. Keep a copy of the state, and see that everyone who uses it has upgraded.",
    author: Some([
        "Raise SchemaVersion and add one StateUpgrader for each step; they run in a chain.",
        "Raise the schema's Version, and have UpgradeState map every earlier version straight to the current one.",
    ]),
    run,
};

/// Each stored object whose schema version is not the provider's, with both versions and the provider's attributes.
pub(super) fn mismatches<'c>(cx: &Context<'c>) -> Vec<(&'c Object<'c>, u64, u64, Vec<String>)> {
    let prior = cx
        .plan()
        .filter(|_| !cx.workspace.states.is_empty())
        .map_or(&[][..], |plan| plan.prior_objects());
    // All objects of a type are upgraded alike, so one from the prior state speaks for the provider.
    let upgraded: FxHashMap<_, _> = prior
        .iter()
        .filter(|it| it.parts().is_managed() && it.deposed.is_none())
        .map(|it| (it.parts().resource_type(), it))
        .collect();
    let mismatch = |object: &'c Object<'c>| {
        let (address, stored) = (object.parts(), object.schema_version?);
        let example = upgraded.get(address.resource_type());
        let current = cx
            .schemas
            .version(address)
            .or(example.and_then(|example| example.schema_version))
            .filter(|current| *current != stored)?;
        let by_schema = cx
            .schemas
            .block(address)
            .map(|block| block.names().map(String::from).collect());
        let by_example = || {
            example
                .iter()
                .flat_map(|example| example.attributes.members())
                .map(|(name, _)| name.into())
                .collect()
        };
        Some((object, stored, current, by_schema.unwrap_or_else(by_example)))
    };
    cx.workspace
        .states
        .iter()
        .flat_map(|state| state.managed())
        .filter_map(mismatch)
        .collect()
}

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for (object, stored, current, attributes) in mismatches(cx)
        .into_iter()
        .filter(|(_, stored, current, _)| stored < current)
    {
        let held: Vec<String> = object.attributes.members().map(|(name, _)| name.into()).collect();
        let clause = |verb: &str, all: &[String], except: &[String]| {
            let names: Vec<_> = all.iter().filter(|name| !except.contains(name)).collect();
            if names.is_empty() {
                String::new()
            } else {
                format!(" It {verb} {}.", some_of(&names, 8))
            }
        };
        let (gains, loses) = (clause("gains", &attributes, &held), clause("loses", &held, &attributes));
        findings.add(
            Severity::Note,
            Some(&object.address),
            format!("It goes from schema version {stored} to {current}.{gains}{loses}"),
        );
    }
}

use super::{Check, Context, Findings};
use crate::causes::renames::cloud_name;
use crate::json::Raw;
use crate::path::Step;
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "name-collision",
    title: "A replacement is created under a name still in use",
    meaning: "With create_before_destroy the new object is created while the old one exists. Its name does not change, and most clouds want names to be unique, so the create is likely to fail. The setting also spreads to everything that a resource with it depends on.",
    operator: "Give the new object another name, or use name_prefix; or remove create_before_destroy from this resource and from those that depend on it.",
    author: None,
    run,
};

const CLOUDS: [&str; 5] = ["aws_", "google_", "azurerm_", "hcloud_", "kubernetes_"];
/// A name need only be unique within these, so a change to one avoids the clash.
const SCOPES: [&str; 8] = [
    "vpc_id",
    "project",
    "region",
    "location",
    "zone",
    "zone_id",
    "resource_group_name",
    "cluster",
];

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    let name = |values: Raw<'_>| cloud_name(values).or_else(|| cloud_name(values.get("metadata").elements().next()?));
    for entry in cx.changes().filter(|entry| entry.creates_first()) {
        let in_cloud = CLOUDS
            .iter()
            .any(|prefix| entry.parts().resource_type().starts_with(prefix));
        let leaves_scope = entry
            .change
            .replace_paths()
            .iter()
            .flatten()
            .filter_map(Step::name)
            .any(|name| SCOPES.contains(&name) || name == "namespace");
        let kept = name(entry.change.before).filter(|old| name(entry.change.after).as_ref() == Some(old));
        if let Some((attribute, _)) = kept.filter(|_| in_cloud && !leaves_scope) {
            let message = format!("The new object is created first, with the same {attribute} as the old one.");
            findings.add(Severity::Warning, Some(&entry.address), message).path = Some(attribute.into());
        }
    }
}

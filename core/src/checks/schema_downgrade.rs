use super::schema_upgrade::mismatches;
use super::{Check, Context, Findings};
use crate::model::log::Topic;
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "schema-downgrade",
    title: "The state is newer than the provider",
    meaning: "An object was stored by a newer version of the provider. The installed one cannot read it, so planning fails.",
    operator: "Go back to the newer provider: correct the version constraint or the lock file, then run terraform init -upgrade.",
    author: Some([
        "Never lower SchemaVersion; there is no way down.",
        "Never lower the schema's Version; there is no way down.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for (object, stored, current, _) in mismatches(cx)
        .into_iter()
        .filter(|(_, stored, current, _)| stored > current)
    {
        findings.add(
            Severity::Error,
            Some(&object.address),
            format!("It is stored at schema version {stored}, and the provider supports only {current}."),
        );
    }
    for message in cx.messages(Topic::NewerSchema) {
        findings.add(
            Severity::Error,
            message.address.as_deref(),
            "Terraform reported that a newer provider version stored it.",
        );
    }
}

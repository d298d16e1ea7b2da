use super::{Check, Context, Findings};
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "deletion-protection",
    title: "Deletion protection will fail the apply",
    meaning: "The plan destroys an object whose deletion protection is on. The delete runs against the old object, so switching protection off in the same plan does not help, and the apply stops halfway.",
    operator: "If the destroy is intended, switch the protection off and apply that alone first. Otherwise undo the edit that causes it.",
    author: None,
    run,
};

const SETTINGS: [&str; 8] = [
    "deletion_protection",
    "deletion_protection_enabled",
    "enable_deletion_protection",
    "delete_protection",
    "disable_api_termination",
    "termination_protection",
    "enable_termination_protection",
    "deletion_policy",
];

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for entry in cx.changes().filter(|entry| entry.destroys()) {
        let mut members = entry.change.before.members();
        let Some((name, _)) = members.find(|(name, value)| {
            matches!(value.text(), "true" | "\"ACTIVE\"" | "\"PROTECTED\"" | "\"PREVENT\"")
                && SETTINGS.contains(&&**name)
        }) else {
            continue;
        };
        let finding = findings.add(
            Severity::Error,
            Some(&entry.address),
            format!("It is {} while {name} is on.", entry.action().past()),
        );
        finding.path = Some(name.into());
    }
}

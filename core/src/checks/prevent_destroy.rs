use super::{Check, Context, Findings};
use crate::model::log::Topic;
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "prevent-destroy",
    title: "prevent_destroy stopped the plan",
    meaning: "The plan would destroy or replace a resource that has lifecycle.prevent_destroy set, so Terraform refused it.",
    operator: "Find the cause of the destroy and undo it. Remove prevent_destroy only if the destroy is intended.",
    author: None,
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for message in cx.messages(Topic::PreventDestroy) {
        findings.add(
            Severity::Error,
            message.address.as_deref(),
            "It has prevent_destroy set, and the plan would destroy it.",
        );
    }
}

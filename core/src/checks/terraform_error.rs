use super::{Check, Context, Findings};
use crate::model::log::Topic;
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "terraform-error",
    title: "Terraform reported an error",
    meaning: "A log holds an error that no other check explains. Only its first line is kept, since the rest can quote configuration and values.",
    operator: "Read the whole error in the log, fix its cause, and plan again.",
    author: None,
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for message in cx.messages(Topic::Failure) {
        findings.said(Severity::Error, "", message);
    }
}

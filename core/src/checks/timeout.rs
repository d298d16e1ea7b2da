use super::{Check, Context, Findings};
use crate::model::log::Topic;
use crate::report::Severity;
use crate::text::duration;

pub(super) const CHECK: Check = Check {
    code: "timeout",
    title: "An operation ran out of time, or nearly",
    meaning: "An operation passed its timeout, or used 90% of it. The cloud often finishes the work anyway, leaving an object that is tainted or unknown to Terraform.",
    operator: "Raise the limit in the resource's timeouts block. After a timeout, check whether the object exists before applying again.",
    author: Some([
        "Declare Timeouts on the resource, and give d.Timeout to every waiter and retry. The default is 20 minutes.",
        "There are no built-in timeouts: add terraform-plugin-framework-timeouts, and put the deadline on the context.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for message in cx.messages(Topic::Timeout) {
        findings.said(Severity::Error, "It timed out: ", message);
    }
    for operation in cx.timelines.iter().flat_map(|timeline| &timeline.operations) {
        if let Some(timeout) = operation.timeout.filter(|timeout| operation.seconds >= 0.9 * timeout) {
            let message = format!(
                "Its {} took {}, against a timeout of {}.",
                operation.action,
                duration(operation.seconds),
                duration(timeout)
            );
            findings.add(Severity::Warning, Some(&operation.address), message);
        }
    }
}

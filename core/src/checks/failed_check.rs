use super::{Check, Context, Findings};
use crate::json::Raw;
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "failed-check",
    title: "A condition or check block failed",
    meaning: "A check block, precondition, postcondition or validation did not hold. A failed check block only warns; the others stop the plan.",
    operator: "Read its message, and fix the configuration or the infrastructure that it tests.",
    author: None,
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    let failed = |check: &Raw<'_>| matches!(check.get("status").scalar().as_deref(), Some("fail" | "error"));
    for check in cx.plan().iter().flat_map(|plan| plan.checks.elements()).filter(failed) {
        let severity = if check.get("address").get("kind").text() == "\"check\"" {
            Severity::Warning
        } else {
            Severity::Error
        };
        let instances: Vec<_> = check.get("instances").elements().filter(failed).collect();
        for instance in if instances.is_empty() { vec![check] } else { instances } {
            let problems: Vec<_> = instance
                .get("problems")
                .elements()
                .filter_map(|problem| problem.get("message").scalar())
                .collect();
            let message = if problems.is_empty() {
                "It failed; the plan holds no message.".into()
            } else {
                findings.text(&problems.join(" "))
            };
            findings.add(
                severity,
                instance.get("address").get("to_display").scalar().as_deref(),
                message,
            );
        }
    }
}

use super::{Check, Context, Findings};
use crate::model::log::Topic;
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "refresh-drift",
    title: "A refresh found a change made outside Terraform",
    meaning: "The real object differs from the state. Some versions log this as \"produced an unexpected new value during refresh\", which sounds like a fault but is ordinary drift; the same words after apply are a provider bug.",
    operator: "Nothing needs fixing. See whether the plan keeps or reverts the change; to keep it, put it in the configuration or in ignore_changes.",
    author: Some([
        "No fix is needed, unless nothing really changed. Then ReadContext is writing the same value in another form: normalise it there, or set DiffSuppressOnRefresh.",
        "No fix is needed, unless nothing really changed. Then Read is writing the same value in another form: keep the prior one, or use a custom type with semantic equality.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for message in cx.messages(Topic::Refresh) {
        findings.said(
            Severity::Note,
            "Logged as an unexpected new value during refresh, which is only drift: ",
            message,
        );
    }
    for drift in cx.drift {
        if drift.gone {
            findings.add(Severity::Note, Some(&drift.address), "It no longer exists.");
        }
        for value in &drift.values {
            findings.push(
                Severity::Note,
                Some(&drift.address),
                Some(value.path.clone()),
                format!("Outside Terraform it went from {} to {}.", value.applied, value.found),
            );
        }
    }
}

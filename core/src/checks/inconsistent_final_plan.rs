use super::{Check, Context, Findings};
use crate::input::log::cty::{self, Part};
use crate::model::log::{Message, Topic};
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "inconsistent-final-plan",
    title: "A planned value changed during the apply",
    meaning: "Terraform plans each resource again just before applying it, and a value that was known came out differently. The provider may be at fault, or the provider of a resource that this one reads, or a file or function whose result changed after planning.",
    operator: "Plan and apply again; it usually succeeds the second time. If it keeps failing, look for a file that changes between plan and apply, then report it to the provider.",
    author: Some([
        "CustomizeDiff gave a different known value on its second call. Use SetNewComputed for anything that is not stable.",
        "A default, plan modifier or ModifyPlan gave a different known value on its second call. Leave unknown anything that is not stable.",
    ]),
    run,
};

/// Whether a tolerated result on one resource brought in the value that a later error on another trips over.
pub(super) fn explains(warning: &Message, error: &Message) -> bool {
    let last_value = |message: &Message| {
        cty::split(&message.text).into_iter().rev().find_map(|part| {
            if let Part::Value(value) = part {
                Some(value)
            } else {
                None
            }
        })
    };
    let Some((returned, met)) = (warning.tolerated && warning.address != error.address)
        .then(|| last_value(warning).zip(last_value(error)))
        .flatten()
    else {
        return false;
    };
    returned.any_text(&mut |new| {
        met.any_text(&mut |text| (!returned.is_zero() && text == new) || (new.len() >= 4 && text.contains(new)))
    })
}

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for message in cx.messages(Topic::InconsistentFinalPlan) {
        let origin = cx
            .messages(Topic::InconsistentResult)
            .find(|warning| explains(warning, message))
            .and_then(|warning| warning.address.as_deref());
        let origin = origin.map(|address| findings.address(address));
        let finding = findings.said(Severity::Error, "Planned again during the apply: ", message);
        finding.message.extend(
            origin
                .as_ref()
                .map(|origin| format!(" The new value likely comes from {origin}, whose provider broke its own plan.")),
        );
        finding.related = origin;
    }
}

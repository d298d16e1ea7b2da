use super::agreement::{cosmetic, same_scalar};
use super::inconsistent_final_plan::explains;
use super::not_applied::Outcomes;
use super::{Check, Context, Findings};
use crate::diff::{self, Leaf};
use crate::model::log::Topic;
use crate::model::state::{Encoding, unwrap_dynamic};
use crate::report::{Action, Severity};

pub(super) const CHECK: Check = Check {
    code: "inconsistent-result",
    title: "The apply returned something other than the plan",
    meaning: "A value that was known in the plan came out differently, or the object was gone straight after it was made. This is a provider bug. Terraform fails the apply, and taints a new object, but only logs a warning for SDKv2 providers, where null turning into an empty value is routine.",
    operator: "Check the real object, since it may exist although the apply failed. Writing the value that came back in the configuration usually settles it; import the object if it is missing from the state. Report the bug to the provider.",
    author: Some([
        "CreateContext or UpdateContext stored a value other than the planned one. If the API normalises it, add a DiffSuppressFunc; if the API chooses it, call SetNewComputed in CustomizeDiff. If the object was absent, retry the first read instead of calling SetId with an empty id.",
        "Create or Update must store exactly the known planned values. Keep the planned form when the API's is equivalent, or use a custom type with semantic equality. Use UseStateForUnknown only for values that never change, and never call RemoveResource while creating.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for message in cx.messages(Topic::InconsistentResult) {
        let victim = cx
            .messages(Topic::InconsistentFinalPlan)
            .find(|error| explains(message, error))
            .and_then(|error| error.address.as_deref());
        let victim = victim.map(|address| findings.address(address));
        let (severity, lead) = match &victim {
            _ if !message.tolerated => (
                Severity::Error,
                "The apply failed on what the provider returned: ".into(),
            ),
            Some(victim) => (
                Severity::Warning,
                format!("Tolerated here, but it likely explains the error on {victim}: "),
            ),
            None => (Severity::Note, "Tolerated from a legacy provider: ".into()),
        };
        findings.said(severity, &lead, message).related = victim;
    }
    let outcomes = Outcomes::new(cx);
    for entry in cx
        .changes()
        .filter(|entry| matches!(entry.action(), Action::Create | Action::Update | Action::Replace))
    {
        let Some(object) = outcomes
            .object(entry)
            .filter(|object| object.encoding != Encoding::Flat && outcomes.failure(entry).is_none())
        else {
            continue;
        };
        let (actual, planned) = (
            unwrap_dynamic(object.attributes.parse()),
            unwrap_dynamic(entry.change.planned()),
        );
        // The planned value goes second because only that side may hold unknowns.
        for Leaf {
            path,
            before: got,
            after: wanted,
        } in diff::leaves(&[], &actual, &planned)
        {
            let leaf = Leaf {
                path,
                before: wanted,
                after: got,
            };
            let list = leaf
                .path
                .split_last()
                .filter(|(last, _)| last.name().is_none())
                .map(|(_, list)| planned.at(list));
            let is_open = wanted.has_unknown() || list.is_some_and(|list| list.has_unknown());
            let is_set = cosmetic(&leaf) == Some("order")
                && cx
                    .schemas
                    .block(entry.parts())
                    .is_none_or(|block| block.is_set(&leaf.path));
            if is_open || is_set || (wanted.is_zero() && got.is_zero()) || same_scalar(wanted, got) {
                continue;
            }
            // SDKv2 providers routinely fill in what was left unset, and normalise what was not.
            let severity = if wanted.is_zero() || cosmetic(&leaf).is_some() {
                Severity::Note
            } else {
                Severity::Warning
            };
            findings.about(
                severity,
                &entry.address,
                &leaf,
                &[object.attributes, entry.change.after],
                |wanted, got| format!("It was planned as {wanted} but came out as {got}."),
            );
        }
    }
}

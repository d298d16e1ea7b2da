use super::agreement::{cosmetic, same_scalar};
use super::{Check, Context, Findings};
use crate::diff::Leaf;
use crate::model::config::Expr;
use crate::model::log::Topic;
use crate::model::plan::Entry;
use crate::report::{Action, Severity};
use crate::value::Value;

pub(super) const CHECK: Check = Check {
    code: "invalid-plan",
    title: "The provider planned a value that contradicts the configuration",
    meaning: "A provider must plan what is configured, and leave unset what is not computed. Terraform fails the plan if it does not, but only logs a warning for SDKv2 providers, where every default value breaks the rule. Such tolerated warnings are routine.",
    operator: "For an error, upgrade the provider or report it; writing the planned value in the configuration usually gets past it. A tolerated warning needs nothing unless the planned value is not what you want.",
    author: Some([
        "Routine for Default and StateFunc. Otherwise look at CustomizeDiff: SetNew may be used only on Computed attributes that are not configured.",
        "A plan modifier or ModifyPlan overwrote a configured value, or set an attribute that is not Computed. Mark an attribute with a default as Optional and Computed.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for message in cx.messages(Topic::InvalidPlan) {
        let (severity, lead) = if message.tolerated {
            (Severity::Note, "Tolerated from a legacy provider: ")
        } else {
            (Severity::Error, "Terraform rejected the plan: ")
        };
        findings.said(severity, lead, message);
    }
    for entry in cx.changes().filter(|entry| {
        !cx.schemas.is_empty() && matches!(entry.action(), Action::Create | Action::Update | Action::Replace)
    }) {
        against_constants(cx, entry, findings);
    }
}

/// Only constants can be checked, and an unset attribute with a value is far likelier a default than a fault.
fn against_constants(cx: &Context<'_>, entry: &Entry<'_>, findings: &mut Findings<'_>) -> Option<()> {
    let (schema, block) = (
        cx.schemas.block(entry.parts())?,
        cx.plan()?.config.as_ref()?.block(entry.parts())?,
    );
    let (prior, planned) = (entry.change.before.parse(), entry.change.planned());
    for (name, expr) in &block.arguments {
        let (Expr::Constant(written), Some(value)) = (expr, planned.member(name)) else {
            continue;
        };
        let leaf = Leaf {
            path: vec![name.as_str().into()],
            before: written,
            after: value,
        };
        // SDKv2 stores some long values as their hash.
        let is_hash = value
            .text()
            .is_some_and(|text| text.len() >= 40 && text.chars().all(|c| c.is_ascii_hexdigit()));
        let is_comparable = !written.is_collection()
            && !written.is_zero()
            && *value != Value::Unknown
            && !schema.flag(name, "write_only");
        let is_document = written
            .text()
            .is_some_and(|text| crate::diff::embedded::label(text).is_some());
        if is_comparable
            && !is_hash
            && !is_document
            && !same_scalar(written, value)
            && prior.member(name) != Some(value)
            && cosmetic(&leaf).is_none()
        {
            let say = |written: &str, planned: &str| format!("It is configured as {written} but planned as {planned}.");
            findings.about(Severity::Warning, &entry.address, &leaf, &entry.change.sides(), say);
        }
    }
    Some(())
}

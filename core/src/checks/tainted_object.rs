use super::{Check, Context, Findings};
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "tainted-object",
    title: "An object is tainted",
    meaning: "Its creation or a provisioner failed partway, or someone ran terraform taint. Terraform replaces a tainted object whatever the configuration says.",
    operator: "If the object is sound and must be kept, run terraform untaint on it. Otherwise let the plan replace it.",
    author: Some([
        "CreateContext returned an error after SetId. That is right if the object exists; check that the error was not a passing one that deserved a retry.",
        "Create returned an error after saving state. That is right if the object exists; check that the error was not a passing one that deserved a retry.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for object in cx.objects().filter(|object| object.tainted && object.deposed.is_none()) {
        findings.add(
            Severity::Warning,
            Some(&object.address),
            "It is marked as tainted in the state.",
        );
    }
}

use super::statement::statement;
use super::{Check, Context, Finding};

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

fn run<'e>(cx: &Context<'_, 'e>, findings: &mut Vec<Finding<'e>>) {
    for object in cx.objects().into_iter().filter(|object| object.tainted && object.is_current()) {
        findings.push(Finding::warning(statement!("It is marked as tainted in the state.")).on(object.key()));
    }
}

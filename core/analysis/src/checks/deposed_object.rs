use super::statement::statement;
use super::{Check, Context, Fact, Finding};

pub(super) const CHECK: Check = Check {
    code: "deposed-object",
    title: "An old object is left from a replacement",
    meaning: "A create-before-destroy replacement stopped before the old object was destroyed, so it probably still exists. The next apply destroys it.",
    operator: "Confirm that nothing still uses the old object before applying.",
    author: None,
    run,
};

fn run<'e>(cx: &Context<'_, 'e>, findings: &mut Vec<Finding<'e>>) {
    for object in cx.objects() {
        let Some(key) = object.deposed.as_deref() else { continue };
        let statement = statement!("The state holds an old object for it, with deposed key {key}.", key = Fact::name(key));
        findings.push(Finding::warning(statement).on(object.key()));
    }
}

use super::{Check, Context, Findings};
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "deposed-object",
    title: "An old object is left from a replacement",
    meaning: "A create-before-destroy replacement stopped before the old object was destroyed, so it probably still exists. The next apply destroys it.",
    operator: "Confirm that nothing still uses the old object before applying.",
    author: None,
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for (object, key) in cx
        .objects()
        .filter_map(|object| Some((object, object.deposed.as_deref()?)))
    {
        findings.add(
            Severity::Warning,
            Some(&object.address),
            format!("The state holds an old object for it, with deposed key {key}."),
        );
    }
}

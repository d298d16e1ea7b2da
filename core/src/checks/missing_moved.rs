use super::{Check, Context, Findings};
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "missing-moved",
    title: "A rename will destroy and recreate",
    meaning: "One object is destroyed and another of the same type is created with the same values. That is how Terraform plans a rename, a move into a module, or a change from count to for_each, unless a moved block says that they are one object.",
    operator: "If they are the same object, add the moved block to the root module and plan again.",
    author: None,
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    let Some(analysis) = cx.analysis.filter(|analysis| !analysis.renames.is_empty()) else {
        return;
    };
    let changes: Vec<_> = cx.changes().collect();
    for rename in &analysis.renames {
        let [from, to] = [rename.from, rename.to].map(|at| findings.address(&changes[at].address));
        let likeness = if rename.identical {
            "nothing known to differ"
        } else {
            "the same name and mostly the same values"
        };
        let message = format!("It is destroyed, and {to} is created with {likeness}.");
        let finding = findings.add(Severity::Warning, Some(&changes[rename.from].address), message);
        finding.fix = crate::address::canonical(&from)
            .zip(crate::address::canonical(&to))
            .map(|(from, to)| format!("moved {{\n  from = {from}\n  to   = {to}\n}}"));
        finding.related = Some(to);
    }
}

use super::{Check, Context, Findings};
use crate::report::Severity;
use crate::text::count;

pub(super) const CHECK: Check = Check {
    code: "needless-deferral",
    title: "A module's depends_on causes replacements",
    meaning: "depends_on on a module makes every data source in it wait whenever the dependency has any change. Their results are then unknown while planning, and an unknown value in a forcing attribute replaces the resource even if it turns out the same.",
    operator: "Remove depends_on from the module call and pass in the value that it really needs, or move the data source out of the module. For this one change, apply the dependency first with -target.",
    author: None,
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for deferral in cx.analysis.iter().flat_map(|analysis| &analysis.deferrals) {
        let (module, waits_for) = (
            findings.address(&deferral.module),
            findings.address(&deferral.waits_for),
        );
        let replacements = count(deferral.replacements, "replacement");
        let message = format!(
            "Its read waits for {waits_for} only because {module} has depends_on, which leads to {replacements}."
        );
        findings
            .add(Severity::Warning, Some(&deferral.address), message)
            .related = Some(waits_for);
    }
}

use super::statement::statement;
use super::{Check, Context, Fact, Finding};

pub(super) const CHECK: Check = Check {
    code: "needless-deferral",
    title: "A module's depends_on causes replacements",
    meaning: "depends_on on a module makes every data source in it wait whenever the dependency has any change. Their results are then unknown while planning, and an unknown value in a forcing attribute replaces the resource even if it turns out the same.",
    operator: "Remove depends_on from the module call and pass in the value that it really needs, or move the data source out of the module. For this one change, apply the dependency first with -target.",
    author: None,
    run,
};

fn run<'e>(cx: &Context<'_, 'e>, findings: &mut Vec<Finding<'e>>) {
    let Some(analysis) = cx.analysis else { return };
    for deferral in &analysis.deferrals {
        let awaited = analysis.entry(deferral.waits_for).address();
        let statement = statement!(
            "Its read waits for {awaited} only because {module} has depends_on, which leads to {replacements}.",
            awaited = Fact::Address(awaited),
            module = Fact::Address(deferral.module),
            replacements = Fact::Count(deferral.replacements, "replacement"),
        );
        findings.push(Finding::warning(statement).on(analysis.entry(deferral.read).key()).related_to(Some(awaited)));
    }
}

//! The steps Terraform takes for a change, with the provider code behind each.

use tfcause_analysis::lifecycle::{self, Step};
use tfcause_model::action::Verb;
use tfcause_model::config::Provisioner;
use tfcause_model::plan::Entry;
use tfcause_report::{LifecycleStep, Shown, say};

use crate::Secrets;

pub(crate) fn present(entry: &Entry<'_>, provisioners: &[Provisioner], secrets: &Secrets) -> Vec<LifecycleStep> {
    let present = |step: Step<'_>| {
        let [sdk, framework] = provider_code(&step).map(Shown::from);
        let timeout = match &step {
            Step::Refresh => entry.timeout(&Verb::Read),
            Step::Apply(verb) if **verb != Verb::Forget => entry.timeout(verb),
            _ => None,
        };
        LifecycleStep {
            name: name(&step, secrets),
            at_apply: matches!(step, Step::Apply(_) | Step::Provision(_)),
            sdk,
            framework,
            timeout: timeout.map(|timeout| secrets.name(&timeout.written)),
        }
    };
    lifecycle::steps(entry, provisioners).into_iter().map(present).collect()
}

fn name(step: &Step<'_>, secrets: &Secrets) -> Shown {
    match step {
        Step::Import => say!("import"),
        Step::UpgradeState => say!("upgrade state"),
        Step::Refresh => say!("read"),
        Step::Plan => say!("plan"),
        Step::Apply(verb) => secrets.name(verb.name()),
        Step::Provision(provisioner) => say!(
            "provisioner {kind}{doubt}",
            kind = secrets.name(&provisioner.kind),
            doubt = if provisioner.on_destroy.is_none() {
                ", unless when = destroy"
            } else {
                ""
            },
        ),
    }
}

/// In SDKv2, and in the Plugin Framework.
fn provider_code(step: &Step<'_>) -> [&'static str; 2] {
    match step {
        Step::Import => ["Importer.StateContext", "ImportState"],
        Step::UpgradeState => ["StateUpgraders", "UpgradeState"],
        Step::Refresh | Step::Apply(Verb::Read) => ["ReadContext", "Read"],
        Step::Plan => [
            "DiffSuppressFunc, ForceNew, CustomizeDiff",
            "plan modifiers, ModifyPlan",
        ],
        Step::Apply(Verb::Create) => ["CreateContext", "Create"],
        Step::Apply(Verb::Update) => ["UpdateContext", "Update"],
        Step::Apply(Verb::Delete) => ["DeleteContext", "Delete"],
        Step::Apply(_) | Step::Provision(_) => ["", ""],
    }
}

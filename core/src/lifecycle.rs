//! Why each change happens, in a sentence, and the steps Terraform takes for it.

use std::borrow::Cow;

use crate::model::config::Block;
use crate::model::plan::{Entry, Plan};
use crate::order::Order;
use crate::path::Step;
use crate::report::{Action, LifecycleStep};
use crate::text::some_of;

pub(crate) fn why_removed(entry: &Entry<'_>) -> &'static str {
    match entry.reason() {
        "delete_because_no_resource_config" => "no longer in the configuration",
        "delete_because_no_module" => "its module is no longer in the configuration",
        "delete_because_count_index" => "its index is out of range for count",
        "delete_because_each_key" => "its key is no longer in for_each",
        "delete_because_wrong_repetition" => "its kind of key no longer fits the block's count or for_each",
        "delete_because_no_move_target" => "moved to an address that is not in the configuration",
        "delete_because_enabled_false" => "switched off with enabled = false",
        _ => "in the state but not wanted; the plan gives no reason, as when everything is destroyed",
    }
}

pub(crate) fn why(entry: &Entry<'_>, plan: &Plan<'_>) -> Cow<'static, str> {
    let (action, reason) = (entry.action(), entry.reason());
    let sentence: Cow<'static, str> = match action {
        Action::Create
            if plan
                .drift_of(&entry.address)
                .is_some_and(|drift| drift.action() == Action::Delete) =>
        {
            "It was deleted outside Terraform, and is still in the configuration.".into()
        }
        Action::Create => "It is in the configuration but not in the state.".into(),
        Action::Update if entry.change.before == entry.change.after && !entry.change.after_unknown.may_mark() => {
            "No value changes, only what is marked sensitive.".into()
        }
        Action::Update => "It is changed in place.".into(),
        Action::Replace => why_replaced(entry).into(),
        Action::Delete if entry.deposed.is_some() => {
            "It is an old object, left over from a replacement that stopped halfway.".into()
        }
        Action::Delete
            if reason.is_empty()
                && plan
                    .config
                    .as_ref()
                    .is_some_and(|config| config.block(entry.parts()).is_none()) =>
        {
            "It is destroyed: no longer in the configuration.".into()
        }
        Action::Delete => format!("It is destroyed: {}.", why_removed(entry)).into(),
        Action::Forget => "It leaves the state but is not destroyed.".into(),
        Action::Read => match reason {
            "read_because_config_unknown" => {
                "It is read during the apply, because an argument is not known yet.".into()
            }
            "read_because_dependency_pending" => {
                "It is read during the apply, because something it depends on has a change.".into()
            }
            "read_because_check_nested" => "It is read again during the apply, for a check block.".into(),
            _ => "It is read during the apply.".into(),
        },
        Action::NoOp => "The object itself does not change.".into(),
        Action::Other => {
            let verbs: Vec<_> = entry
                .change
                .verbs()
                .map(|verb| crate::text::clip(&verb, 30).into_owned())
                .collect();
            format!(
                "Its actions are [{}], which tfcause does not know. Read it in Terraform's own output.",
                some_of(&verbs, 4)
            )
            .into()
        }
    };
    match (entry.is_imported(), entry.previous_address.is_some()) {
        (true, _) => format!("It is imported into the state. {sentence}").into(),
        (_, true) => format!("It moves to a new address. {sentence}").into(),
        _ => sentence,
    }
}

fn why_replaced(entry: &Entry<'_>) -> String {
    let mut forcing: Vec<_> = entry
        .change
        .replace_paths()
        .into_iter()
        .filter_map(|path| Some(path.first().and_then(Step::name)?.to_owned()))
        .collect();
    forcing.order();
    forcing.dedup();
    let cause = match entry.reason() {
        "replace_because_tainted" => "It is tainted".into(),
        "replace_by_request" => "Its replacement was asked for with -replace".into(),
        "replace_by_triggers" => "Something in its replace_triggered_by changes".into(),
        _ if !forcing.is_empty() => format!("The provider cannot update {} in place", some_of(&forcing, 4)),
        _ => {
            let deltas = entry.change.deltas();
            let known: Vec<_> = deltas
                .iter()
                .filter(|delta| !delta.has_unknown())
                .map(|delta| &*delta.name)
                .collect();
            match known.is_empty() {
                true => "The plan does not say why, and no known value differs".into(),
                false => format!(
                    "The plan does not say what forces it; it differs in {}",
                    some_of(&known, 4)
                ),
            }
        }
    };
    let order = match (entry.destroys(), entry.creates_first()) {
        (false, _) => "A new object is created, and the old one is left unmanaged",
        (_, true) => "The new object is created first, then the old one destroyed",
        (_, false) => "The old object is destroyed first, then the new one created",
    };
    format!("{cause}. {order}.")
}

pub(crate) fn why_deferred(reason: &str) -> &'static str {
    match reason {
        "instance_count_unknown" => "Deferred to a later plan: its count or for_each is not known yet.",
        "resource_config_unknown" => "Deferred to a later plan: its configuration is not known yet.",
        "provider_config_unknown" => "Deferred to a later plan: its provider's configuration is not known yet.",
        "absent_prereq" | "deferred_prereq" => "Deferred to a later plan: something it needs does not exist yet.",
        _ => "Deferred to a later plan.",
    }
}

/// The `timeouts` setting for `create`, `read`, `update` or `delete`. A delete runs with the old object's.
pub(crate) fn timeout(entry: &Entry<'_>, operation: &str) -> Option<String> {
    let timeouts = if operation == "delete" {
        entry.change.before
    } else {
        entry.change.after
    }
    .get("timeouts");
    let timeouts = timeouts.elements().next().unwrap_or(timeouts);
    let setting = timeouts.get(operation).scalar().or(timeouts.get("default").scalar())?;
    crate::input::log::go_duration(&setting).map(|_| setting.into())
}

pub(crate) fn steps(entry: &Entry<'_>, block: Option<&Block>) -> Vec<LifecycleStep> {
    let step = |name: &str, at_apply, sdk: &str, framework: &str| LifecycleStep {
        name: name.into(),
        at_apply,
        sdk: sdk.into(),
        framework: framework.into(),
        timeout: timeout(entry, name),
    };
    let provisioners = |on_destroy: bool| {
        let written = block.into_iter().flat_map(|block| &block.provisioners);
        written
            .filter(move |each| each.on_destroy.unwrap_or_default() == on_destroy)
            .map(|each| {
                let doubt = if each.on_destroy.is_none() {
                    ", unless when = destroy"
                } else {
                    ""
                };
                step(&format!("provisioner {}{doubt}", each.kind), true, "", "")
            })
    };
    let action = entry.action();
    if matches!(action, Action::Read | Action::Other) {
        return Vec::from_iter((action == Action::Read).then(|| step("read", true, "ReadContext", "Read")));
    }
    let mut steps = Vec::new();
    if entry.is_imported() {
        steps.push(step("import", false, "Importer.StateContext", "ImportState"));
    } else if action != Action::Create {
        steps.push(step("upgrade state", false, "StateUpgraders", "UpgradeState"));
    }
    if !matches!(action, Action::Create | Action::Forget) {
        steps.push(step("read", false, "ReadContext", "Read"));
    }
    if !matches!(action, Action::Delete | Action::Forget) {
        steps.push(step(
            "plan",
            false,
            "DiffSuppressFunc, ForceNew, CustomizeDiff",
            "plan modifiers, ModifyPlan",
        ));
    }
    for verb in entry.change.verbs() {
        match &*verb {
            "create" => steps.extend(
                [step("create", true, "CreateContext", "Create")]
                    .into_iter()
                    .chain(provisioners(false)),
            ),
            "update" => steps.push(step("update", true, "UpdateContext", "Update")),
            "forget" => steps.push(step("forget", true, "", "")),
            // Destroy-time provisioners do not run for a tainted or a deposed object.
            "delete" => {
                let skipped =
                    entry.deposed.is_some() || entry.creates_first() || entry.reason() == "replace_because_tainted";
                steps.extend(provisioners(true).filter(|_| !skipped).chain([step(
                    "delete",
                    true,
                    "DeleteContext",
                    "Delete",
                )]));
            }
            _ => {}
        }
    }
    steps
}

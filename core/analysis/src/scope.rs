//! What a plan was asked to cover. A saved plan says; from JSON alone it is worked out, as far as it can be.

use tfcause_model::action::{Action, Reason};
use tfcause_model::options::{Mode, Options};
use tfcause_model::plan::{Entry, Plan};

/// A plan that is not an ordinary one for the whole configuration.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope<'e> {
    Targets(&'e [String]),
    Excludes(&'e [String]),
    /// It was made with one of those two.
    Partial,
    RefreshOnly,
    /// It lists no resource, and its format does not say why.
    RefreshOnlyOrPartial,
    Destroy,
    InvokeOnly,
}

/// Its mode and then its extent, where either is unusual.
pub(crate) fn of<'e>(plan: &'e Plan<'_>) -> Vec<Scope<'e>> {
    let is_invoked = plan.invocations.iter().any(|invocation| invocation.trigger.is_none());
    match &plan.options {
        _ if is_invoked => vec![Scope::InvokeOnly],
        Some(options) => stated(options),
        None if plan.errored => Vec::new(),
        None => [inferred_mode(plan), is_partial(plan).then_some(Scope::Partial)]
            .into_iter()
            .flatten()
            .collect(),
    }
}

fn stated(options: &Options) -> Vec<Scope<'_>> {
    let mode = match options.mode {
        Mode::Normal => None,
        Mode::Destroy => Some(Scope::Destroy),
        Mode::RefreshOnly => Some(Scope::RefreshOnly),
    };
    let targets = (!options.targets.is_empty()).then_some(Scope::Targets(&options.targets));
    let excludes = (!options.excludes.is_empty()).then_some(Scope::Excludes(&options.excludes));
    let partial = options.is_limited.then_some(Scope::Partial);
    [mode, targets, excludes, partial].into_iter().flatten().collect()
}

/// A refresh-only plan lists no resource, not even as a no-op. Nor does one whose every resource was left out.
fn inferred_mode(plan: &Plan<'_>) -> Option<Scope<'static>> {
    if !plan.changes.is_empty() || !plan.deferred.is_empty() {
        return is_destroy(plan).then_some(Scope::Destroy);
    }
    let holds_objects = plan.prior_objects().iter().any(|object| object.parts().is_managed());
    match plan.complete {
        _ if !plan.drift.is_empty() => Some(Scope::RefreshOnly),
        _ if !holds_objects => None,
        Some(true) => Some(Scope::RefreshOnly),
        _ => Some(Scope::RefreshOnlyOrPartial),
    }
}

/// Only `-destroy` deletes, for no reason, what is still in the configuration. Old plans give no reasons, so in them a
/// key may just have gone.
fn is_destroy(plan: &Plan<'_>) -> bool {
    let managed = || plan.changes.iter().filter(|entry| entry.parts().is_managed());
    let is_wanted = |entry: &Entry<'_>| {
        let has_no_reason =
            entry.reason == Reason::Unstated && (plan.timestamp.is_some() || !entry.address().contains('['));
        let is_configured = plan
            .config
            .as_ref()
            .is_some_and(|config| config.block(entry.parts()).is_some());
        entry.is_current() && has_no_reason && is_configured
    };
    let only_removes = managed().all(|entry| {
        matches!(entry.action(), Action::Delete | Action::Forget)
            || entry.change.before.is_null() && entry.action() == Action::NoOp
    });
    only_removes && managed().any(|entry| entry.action() == Action::Delete && is_wanted(entry))
}

/// OpenTofu and older Terraform do not flag `-target`. A full plan lists every object of its prior state.
fn is_partial(plan: &Plan<'_>) -> bool {
    if !plan.deferred.is_empty() || inferred_mode(plan) == Some(Scope::RefreshOnlyOrPartial) {
        return false;
    }
    if let Some(complete) = plan.complete {
        return !complete;
    }
    let existed = |entry: &&Entry<'_>| entry.parts().is_managed() && !entry.change.before.is_null();
    let held = plan.prior.as_ref().map_or(0, |state| state.managed().count());
    !plan.changes.is_empty() && held > plan.changes.iter().filter(existed).count()
}

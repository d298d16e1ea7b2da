//! The timeline of an apply: what the logs saw run, against what was planned.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::log::go_duration;
use crate::lifecycle;
use crate::model::Workspace;
use crate::model::log::{Log, Topic};
use crate::report::{Operation, Status, Timeline};
use crate::secrets::Secrets;

/// One for each log that saw an apply. Addresses are not masked yet.
pub(super) fn build(workspace: &Workspace<'_>) -> Vec<Timeline> {
    let applies = || workspace.logs.iter().filter(|log| log.shows_apply());
    let entries = workspace
        .plan
        .iter()
        .filter(|_| applies().next().is_some())
        .flat_map(|plan| plan.listed());
    let entries: FxHashMap<&str, _> = entries.map(|(_, entry)| (&*entry.address, entry)).collect();
    let retried = applies()
        .flat_map(|log| &log.operations)
        .filter(|each| each.waits + each.retries > 0);
    let retried: FxHashMap<_, _> = retried.map(|each| ((&each.address, &each.action), each)).collect();
    let timeline = |log: &crate::model::Named<Log>| {
        let errors = log
            .messages
            .iter()
            .filter(|message| !message.tolerated && !matches!(message.topic, Topic::Refresh | Topic::Trigger));
        let failed: FxHashSet<_> = errors.filter_map(|message| message.address.as_deref()).collect();
        let mut operations = log.operations.clone();
        for operation in &mut operations {
            if operation.status == Status::Unfinished && failed.contains(&*operation.address) {
                operation.status = Status::Failed;
            }
            let entry = entries.get(&*operation.address);
            operation.timeout = entry.and_then(|entry| go_duration(&lifecycle::timeout(entry, &operation.action)?));
            if let Some(logged) = retried.get(&(&operation.address, &operation.action)) {
                (operation.waits, operation.retries) = (logged.waits, logged.retries);
            }
        }
        if log.failed || !(log.completed || log.planned.is_empty()) {
            operations.extend(never_started(log, workspace));
        }
        let seconds = operations
            .iter()
            .map(|each| each.start + each.seconds)
            .fold(0.0, f64::max);
        Timeline {
            name: log.name.clone(),
            seconds,
            operations,
        }
    };
    applies().map(timeline).collect()
}

fn never_started(log: &Log, workspace: &Workspace<'_>) -> Vec<Operation> {
    let mut wanted: Vec<(&str, String)> = Vec::new();
    for (address, action) in &log.planned {
        let verbs = if action == "replace" {
            vec!["delete", "create"]
        } else {
            vec![action.as_str()]
        };
        wanted.extend(verbs.into_iter().map(|verb| (address.as_str(), verb.into())));
    }
    for (_, entry) in workspace
        .plan
        .iter()
        .filter(|_| log.planned.is_empty())
        .flat_map(|plan| plan.listed())
    {
        wanted.extend(entry.change.verbs().map(|verb| (&*entry.address, verb.into())));
    }
    let started: FxHashSet<_> = log
        .operations
        .iter()
        .map(|each| (&*each.address, &*each.action))
        .collect();
    wanted.retain(|(address, verb)| {
        matches!(&**verb, "create" | "update" | "delete") && !started.contains(&(*address, &**verb))
    });
    let operation = |(address, action): (&str, String)| Operation {
        address: address.into(),
        action,
        status: Status::NeverStarted,
        ..Operation::default()
    };
    wanted.into_iter().map(operation).collect()
}

/// Masked; or nothing if the log records no ends, as `TF_LOG` does below `TRACE`.
pub(super) fn shown(mut timeline: Timeline, secrets: &Secrets) -> Option<Timeline> {
    timeline
        .operations
        .iter_mut()
        .for_each(|each| each.address = secrets.address(&each.address).to_string());
    let with = |status| timeline.operations.iter().any(|each| each.status == status);
    (with(Status::Complete) || !with(Status::Unfinished)).then_some(timeline)
}

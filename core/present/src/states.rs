//! A state, with its objects if it goes with no plan.

use tfcause_model::estate::{Named, Workspace, WorkspaceId};
use tfcause_model::state::{Object, State};
use tfcause_report::{self as report, Change};

use crate::Secrets;
use crate::ids::Ids;

pub(crate) fn present<'e>(
    id: WorkspaceId,
    workspace: &Workspace<'_>,
    state: &'e Named<State<'e>>,
    secrets: &Secrets,
    ids: &mut Ids<'e>,
) -> report::State {
    let listed = if workspace.plan.is_none() {
        &state.objects[..]
    } else {
        &[]
    };
    let objects = listed.iter().map(|object| {
        let address = secrets.address(&object.address);
        Change {
            id: Some(ids.give(id, object.key(), &address)),
            address,
            deposed: object.deposed.as_deref().map(|key| secrets.name(key)),
            why: standing(object).into(),
            ..Change::default()
        }
    });
    report::State {
        name: secrets.name(&state.name),
        instances: state.objects.len(),
        serial: state.serial,
        terraform_version: state.tool_version.as_deref().map(|version| secrets.name(version)),
        objects: objects.collect(),
    }
}

fn standing(object: &Object<'_>) -> &'static str {
    if object.tainted {
        "It is tainted, so the next plan replaces it."
    } else if object.is_current() {
        "As recorded in the state."
    } else {
        "It is deposed, so the next plan destroys it."
    }
}

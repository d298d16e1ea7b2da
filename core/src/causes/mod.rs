//! Follows every change back to where it starts, and groups the starts into causes.
//!
//! - `catalog` indexes the changing instances by module and resource.
//! - `resolve` turns an expression into the attributes it may read, helped by `evaluate`.
//! - `candidates` keeps those that really change, and checks them against the values in the plan.
//! - `explain` decides, for one change or one value, what leads to it or that it starts there.
//! - `chains` repeats that to the ends and carries the starts back down.
//! - `groups` joins starts into causes, and `describe` words them.
//!
//! A wrong cause is worse than none: what the evidence does not settle is left untraced.

mod candidates;
mod catalog;
mod chains;
mod describe;
mod evaluate;
mod explain;
mod groups;
pub(crate) mod renames;
mod resolve;

use std::sync::Arc;

use self::catalog::{Catalog, InstanceId};
use self::renames::Rename;
use crate::model::Workspace;
use crate::model::plan::Plan;
use crate::path::Path;
use crate::report::{self, CauseKind, Evidence, Source};
use crate::secrets::Secrets;
use crate::value::Value;

/// What is asked about an instance.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    /// Why it has its action.
    Action,
    /// Why one of its values changes. For a replaced instance the answer can differ from why it is replaced.
    Value(Path),
    /// The same, of a value that changed outside Terraform.
    Drift(Path),
}

/// A step upstream: the answer lies in a question about another instance.
struct Link {
    attribute: Path,
    from: InstanceId,
    from_attribute: Path,
    question: Question,
    evidence: Evidence,
    sources: Vec<Arc<Source>>,
    /// The module call whose `depends_on` makes this link.
    through_call: Option<String>,
}

/// A place where a chain starts.
struct Origin {
    instance: InstanceId,
    kind: CauseKind,
    evidence: Evidence,
    /// What happened, where the kind and the edit do not say it all.
    note: &'static str,
    edit: Option<Box<Edit>>,
}

struct Edit {
    path: Path,
    before: Value<'static>,
    after: Value<'static>,
    fed_by: Vec<String>,
    sources: Vec<Arc<Source>>,
}

/// A data source read late only because its module has `depends_on`.
pub(crate) struct Deferral {
    pub address: String,
    pub module: String,
    pub waits_for: String,
    pub replacements: usize,
}

/// Fills in the causes of `report`, and the roots and hops of its changes. `positions` has the place in the plan of
/// each of those changes.
pub(crate) fn trace(
    plan: &Plan<'_>,
    workspace: &Workspace<'_>,
    renames: &[Rename],
    secrets: &Secrets,
    positions: &[usize],
    report: &mut report::Plan,
) -> Vec<Deferral> {
    let mut catalog = Catalog::new(plan, workspace, positions);
    let chains = chains::follow(&mut catalog, renames);
    let groups = groups::join(&catalog, &chains, renames);
    describe::fill(&catalog, &chains, &groups, renames, secrets, report);
    chains.deferrals(&catalog)
}

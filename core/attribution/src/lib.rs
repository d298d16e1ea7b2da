//! Finds the cause of every change in a plan. Each stage returns a type of its own:
//!
//! 1. `index` arranges the changing instances by module and resource.
//! 2. `flow` follows each change back through references, to the *roots* where changes start.
//! 3. `blame` gives each root its [`Source`], if there is a base. It evaluates `revision`s of the sources to do so.
//! 4. `history` gives a [`Reason`] to each root that comes from no edit.
//! 5. `chains` carries the roots back down to the changes that follow from them.
//! 6. `group` joins roots into causes. `summary`, `effects`, `places` and `dependency_paths` describe them.
//!
//! A wrong cause is worse than none. What the evidence does not settle is left unknown.

mod blame;
mod cause;
mod chains;
mod deferrals;
mod dependency_paths;
mod effects;
#[cfg(test)]
mod fixture;
mod flow;
mod group;
mod history;
mod index;
mod invoked;
mod outputs;
mod places;
mod reason;
mod revision;
mod start;
mod summary;

use index_vec::IndexVec;
use tfcause_changes::drift::OutsideChanges;
use tfcause_changes::renames::Rename;
use tfcause_model::deltas::PlanDeltas;
use tfcause_model::inputs::RootModule;
use tfcause_model::plan::Plan;

use self::chains::Chains;
use self::flow::tracer::{TracedPlan, Tracer};
use self::index::ChangeIndex;

pub use tfcause_language::edits::{EditKey, EditKind, Excerpt, SourceEdit};

pub use self::blame::PullRequest;
pub use self::blame::idle::{IdleEdit, NoEffect};
pub use self::cause::{
    Cause, CauseId, Consequence, DependencyPath, Effect, Evidence, Feed, Hop, ModuleEditId, Source, Substitution,
    Usage, ValueChange,
};
pub use self::deferrals::Deferral;
pub use self::reason::{BlamedCommit, Reason, Searched, UpstreamOutput};
pub use self::start::{CauseKind, Start, TraceGap};

pub struct Attribution<'p> {
    /// An id is fixed once it is given. The order in which causes are shown is up to the caller.
    pub causes: IndexVec<CauseId, Cause<'p>>,
    /// One for each listed change, in the order of the plan.
    pub dependency_paths: Vec<DependencyPath>,
    /// The cause of each provider action. One that is deferred has none.
    pub invocation_causes: Vec<Option<CauseId>>,
    /// The causes of each of the plan's outputs. They are known only with sources.
    pub output_causes: Vec<Vec<CauseId>>,
    pub deferrals: Vec<Deferral<'p>>,
    /// Whether the evaluator gave up on a value for its cost.
    pub ran_out: bool,
    /// `None` if there is no base.
    pub pull_request: Option<PullRequest>,
}

/// `loses_data` says of each listed change whether it loses data.
pub fn attribute<'p>(
    plan: &'p Plan<'p>,
    root_module: &'p RootModule<'p>,
    renames: &[Rename],
    drift: &OutsideChanges<'p>,
    deltas: &PlanDeltas<'p>,
    loses_data: &[bool],
) -> Attribution<'p> {
    let tracer = Tracer::new(TracedPlan::new(ChangeIndex::new(
        plan,
        root_module,
        renames,
        drift,
        deltas,
    )));
    let flow = flow::graph::follow(&tracer);
    let ran_out = flow.ran_out;
    let mut blamed = blame::assign(&tracer, &flow);
    if let Some(blamed) = &mut blamed {
        history::add_reasons(&tracer, blamed);
    }
    let (roots, pull_request) = blamed.map(|it| (it.roots, it.pull_request)).unzip();
    let chains = Chains::new(flow, roots);
    let groups = group::join(&tracer, &chains, pull_request.as_ref().map(|it| &it.edits));
    let mut causes = summary::summarise_all(&tracer, &chains, &groups, loses_data);
    let dependency_paths = dependency_paths::attach_paths(&tracer, &chains, &mut causes);
    let mut causes = causes.causes;
    Attribution {
        output_causes: outputs::add_causes(&tracer, &dependency_paths, pull_request.as_ref(), &mut causes),
        invocation_causes: invoked::add_causes(plan, &mut causes),
        causes,
        dependency_paths,
        deferrals: deferrals::find(&tracer, &chains),
        ran_out: ran_out || tracer.ran_out(),
        pull_request,
    }
}

//! Follows every change back to where it starts, and groups the starts into causes.
//!
//! - `catalog` indexes the changing instances by module and resource.
//! - `reads` asks the evaluator which attributes a part of an argument reads.
//! - `candidates` keeps those that really change, and checks them against the values in the plan.
//! - `explain` asks the `rules`, of one change or one value, what leads to it or that it starts there.
//! - `chains` repeats that to the ends and carries the starts back down.
//! - `groups` joins starts into causes, and `summary` and `trails` say what each cause and each change comes to.
//! - `places` says where the values behind a cause are set.
//!
//! A wrong cause is worse than none: what the evidence does not settle is left untraced.

mod candidates;
mod catalog;
mod cause;
mod chains;
mod deferrals;
mod explain;
mod groups;
mod holders;
mod invoked;
mod places;
mod reads;
mod rules;
mod start;
mod summary;
mod trails;

use index_vec::IndexVec;
use tfcause_model::estate::Workspace;
use tfcause_model::plan::Plan;

use self::catalog::Catalog;
pub use self::cause::{Cause, CauseId, Consequence, Edit, Evidence, Feed, Hop, Trail, Usage};
pub use self::deferrals::Deferral;
pub(crate) use self::invoked::add_invoked;
pub use self::start::{CauseKind, Gap, Start};
use crate::plan::ListedChange;
use crate::renames::Rename;

pub(crate) struct Traced<'p> {
    pub causes: IndexVec<CauseId, Cause<'p>>,
    pub deferrals: Vec<Deferral<'p>>,
}

/// Finds the causes of the listed changes, and gives each change its trail.
pub(crate) fn trace<'p>(
    plan: &'p Plan<'p>,
    workspace: &'p Workspace<'p>,
    renames: &[Rename],
    changes: &mut [ListedChange],
) -> Traced<'p> {
    let mut catalog = Catalog::new(plan, workspace, renames);
    let chains = chains::follow(&mut catalog);
    let groups = groups::join(&catalog, &chains);
    let mut ranked = summary::rank(&catalog, &chains, &groups, changes);
    trails::lay(&catalog, &chains, &mut ranked, changes);
    Traced {
        causes: ranked.causes,
        deferrals: deferrals::find(&catalog, &chains),
    }
}

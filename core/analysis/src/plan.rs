//! The analysis of one plan.

use std::cmp::Reverse;

use index_vec::IndexVec;
use tfcause_model::action::Action;
use tfcause_model::config::BadFile;
use tfcause_model::estate::{Named, UnusedSources, Workspace, WorkspaceId};
use tfcause_model::plan::{Entry, EntryId, Output, Plan};

use crate::causes::{self, Cause, CauseId, Deferral, Trail};
use crate::checks::Severity;
use crate::counts::Counts;
use crate::drift::{self, OutsideChanges};
use crate::providers;
use crate::renames::{self, Rename};

index_vec::define_index_type! {
    /// A position among the analysed plans.
    pub struct PlanId = usize;
}

pub struct PlanAnalysis<'e> {
    pub workspace: WorkspaceId,
    pub plan: &'e Named<Plan<'e>>,
    pub cautions: Vec<Caution<'e>>,
    pub counts: Counts,
    /// In the order of the plan.
    pub changes: Vec<ListedChange>,
    /// The worst first. Every change belongs to at least one.
    pub causes: IndexVec<CauseId, Cause<'e>>,
    pub renames: Vec<Rename>,
    pub deferrals: Vec<Deferral<'e>>,
    pub drift: OutsideChanges<'e>,
}

pub struct ListedChange {
    pub entry: EntryId,
    pub loses_data: bool,
    pub trail: Trail,
}

/// What a reader must know about a plan before anything else.
#[derive(Clone, Copy)]
pub enum Caution<'e> {
    Errored,
    Defers(usize),
    Incomplete,
    RefreshOnly,
    SourcesUnused(&'e UnusedSources),
    BadSourceFile(&'e BadFile),
    NothingMarkedSensitive,
}

impl Caution<'_> {
    pub fn severity(self) -> Severity {
        match self {
            Caution::Errored => Severity::Error,
            Caution::NothingMarkedSensitive => Severity::Note,
            _ => Severity::Warning,
        }
    }
}

pub(crate) fn analyse<'e>(id: WorkspaceId, workspace: &'e Workspace<'e>) -> Option<PlanAnalysis<'e>> {
    let plan = workspace.plan.as_ref()?;
    let mut counts = Counts::default();
    let mut changes = Vec::new();
    for (id, entry) in plan.listed() {
        let loses_data = providers::facts().data_lost_by(entry).is_some();
        counts.add(entry, loses_data);
        changes.push(ListedChange {
            entry: id,
            loses_data,
            trail: Trail::default(),
        });
    }
    let renames = renames::find(plan);
    let traced = causes::trace(plan, workspace, &renames, &mut changes);
    Some(PlanAnalysis {
        workspace: id,
        plan,
        cautions: cautions(plan, workspace),
        counts,
        changes,
        causes: traced.causes,
        renames,
        deferrals: traced.deferrals,
        drift: drift::find(plan),
    })
}

impl<'e> PlanAnalysis<'e> {
    pub fn entry(&self, id: EntryId) -> &'e Entry<'e> {
        &self.plan.changes[id]
    }

    /// The listed changes.
    pub fn entries(&self) -> impl Iterator<Item = (EntryId, &'e Entry<'e>)> {
        self.changes
            .iter()
            .map(|change| (change.entry, self.entry(change.entry)))
    }

    pub fn changed_outputs(&self) -> impl Iterator<Item = &'e Output<'e>> + use<'e> {
        self.plan
            .outputs
            .iter()
            .filter(|output| output.change.action() != Action::NoOp)
    }

    /// Whether there is nothing in it to review.
    fn is_quiet(&self) -> bool {
        self.changes.is_empty()
            && self.changed_outputs().next().is_none()
            && self.plan.invocations.is_empty()
            && self.cautions.iter().all(|caution| caution.severity() == Severity::Note)
    }

    /// Sorts the most dangerous first.
    pub(crate) fn danger(&self) -> impl Ord + use<> {
        (
            !self.plan.errored,
            Reverse(self.counts.data_loss),
            Reverse(self.counts.destructive()),
            self.is_quiet(),
            self.counts.worst(),
            Reverse(self.changes.len()),
        )
    }
}

fn cautions<'e>(plan: &Plan<'_>, workspace: &'e Workspace<'e>) -> Vec<Caution<'e>> {
    let mut cautions = Vec::new();
    if plan.errored {
        cautions.push(Caution::Errored);
    } else if !plan.deferred.is_empty() {
        cautions.push(Caution::Defers(plan.deferred.len()));
    } else if plan.complete == Some(false) || is_targeted(plan) {
        cautions.push(Caution::Incomplete);
    } else if is_refresh_only(plan) {
        cautions.push(Caution::RefreshOnly);
    }
    cautions.extend(workspace.unused_sources.as_ref().map(Caution::SourcesUnused));
    let bad_files = workspace.sources.iter().flat_map(|sources| &sources.bad_files);
    cautions.extend(bad_files.map(Caution::BadSourceFile));
    if !plan.tells.sensitivity {
        cautions.push(Caution::NothingMarkedSensitive);
    }
    cautions
}

/// OpenTofu and older Terraform do not flag `-target`. A full plan lists every object of its prior state.
fn is_targeted(plan: &Plan<'_>) -> bool {
    if plan.complete.is_some() || plan.changes.is_empty() {
        return false;
    }
    let existed = |entry: &&Entry<'_>| entry.parts().is_managed() && !entry.change.before.is_null();
    let held = plan.prior.as_ref().map_or(0, |state| state.managed().count());
    held > plan.changes.iter().filter(existed).count()
}

/// Nothing in the JSON names the mode. A refresh-only plan has drift but lists no resource, not even as a no-op.
pub(crate) fn is_refresh_only(plan: &Plan<'_>) -> bool {
    if !plan.changes.is_empty() || plan.errored || plan.complete == Some(false) {
        return false;
    }
    let holds_objects = plan.prior_objects().iter().any(|object| object.parts().is_managed());
    !plan.drift.is_empty() || (holds_objects && plan.tells.drift)
}

//! The analysis of one plan.

use std::cmp::Reverse;

use index_vec::IndexVec;
use tfcause_model::action::Action;
use tfcause_model::base::ProviderUpgrade;
use tfcause_model::config::BadFile;
use tfcause_model::deltas::PlanDeltas;
use tfcause_model::inputs::{Named, RootModule, RootModuleId, UnusedSources};
use tfcause_model::order::{Order, distinct};
use tfcause_model::parallel;
use tfcause_model::plan::{Output, Plan, ResourceChange, ResourceChangeId, SchemaMarks};
use tfcause_model::policy::TeamFacts;

use crate::attribution::{self, Cause, CauseId, Deferral, DependencyPath, PullRequest};
use crate::checks::{ApplyResult, BlindSpot, FindingCode, Severity};
use crate::counts::Counts;
use crate::drift::{self, OutsideChanges};
use crate::providers;
use crate::renames::{self, Rename};
use crate::risk::Tier;
use crate::scope::{self, PlanScope};
use crate::state_match::StateMatch;

index_vec::define_index_type! {
    /// A position among the analysed plans.
    pub struct PlanId = usize;
}

pub type Plans<'e> = IndexVec<PlanId, PlanAnalysis<'e>>;

/// A change in one of several plans.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChangeRef {
    pub plan: PlanId,
    pub resource_change: ResourceChangeId,
}

impl ChangeRef {
    pub(crate) fn address<'e>(self, plans: &Plans<'e>) -> &'e str {
        plans[self.plan].resource_change(self.resource_change).address()
    }
}

pub struct PlanAnalysis<'e> {
    pub root_module: RootModuleId,
    pub plan: &'e Named<Plan<'e>>,
    pub notices: Vec<PlanNotice<'e>>,
    /// How well each given state matches the plan, by the state's name.
    pub state_matches: Vec<(&'e str, StateMatch)>,
    /// The findings that each check may have missed in this plan.
    pub blind_spots: Vec<(FindingCode, BlindSpot<'e>)>,
    pub applied: Option<ApplyResult>,
    pub counts: Counts,
    /// The listed changes, in the order of the plan.
    pub changes: Vec<ListedChange>,
    pub(crate) deltas: PlanDeltas<'e>,
    /// The causes, the worst first. Every change belongs to at least one.
    pub causes: IndexVec<CauseId, Cause<'e>>,
    /// The risk tier of each cause. Empty until the checks have run.
    pub(crate) risk_tiers: IndexVec<CauseId, Tier>,
    /// The cause of each provider action, or `None` for a deferred one.
    pub invocation_causes: Vec<Option<CauseId>>,
    /// The causes of each of the plan's outputs.
    pub output_causes: Vec<Vec<CauseId>>,
    /// The position of each cause in the review, once the checks have run.
    pub ranks: IndexVec<CauseId, usize>,
    pub renames: Vec<Rename>,
    pub deferrals: Vec<Deferral<'e>>,
    pub drift: OutsideChanges<'e>,
    /// `None` if there is no base.
    pub pull_request: Option<PullRequest>,
    /// The changed files that were not evaluated, and that the review lists.
    pub unevaluated_files: Vec<&'e str>,
    pub repository_folder: Option<&'e str>,
    /// The name of the branch that the base comes from, if its history is at hand.
    pub target: Option<&'e str>,
    pub shown_folder: &'e str,
    pub workspace: Option<&'e str>,
}

pub struct ListedChange {
    pub resource_change: ResourceChangeId,
    pub loses_data: bool,
    pub dependency_path: DependencyPath,
}

/// A fact about a plan that a reader must know before anything else.
#[derive(Clone, Copy)]
pub enum PlanNotice<'e> {
    Errored,
    Defers(usize),
    Scope(PlanScope<'e>),
    SourcesUnused(&'e UnusedSources),
    BadSourceFile(&'e BadFile),
    /// The plan has another value for a variable than its file gives, and `others` counts further such variables.
    VariableOverridden {
        variable: &'e str,
        file: &'e str,
        others: usize,
    },
    /// Some values were too costly to evaluate.
    OutOfBudget,
    NothingMarkedSensitive,
    /// Values of this many objects are withheld, because the plan lacks sensitivity marks.
    Withholds(usize),
    OnlyText,
    /// This many objects differ from the state only by what the new versions of their providers record.
    UpgradeFillsState(&'e [ProviderUpgrade], usize),
    Workspace(&'e str),
    /// The addresses given to `-replace`.
    Replaces(&'e [String]),
}

impl PlanNotice<'_> {
    pub fn severity(self) -> Severity {
        match self {
            PlanNotice::Errored => Severity::Error,
            PlanNotice::VariableOverridden { .. }
            | PlanNotice::OutOfBudget
            | PlanNotice::NothingMarkedSensitive
            | PlanNotice::OnlyText
            | PlanNotice::UpgradeFillsState(..)
            | PlanNotice::Workspace(_)
            | PlanNotice::Replaces(_) => Severity::Note,
            _ => Severity::Warning,
        }
    }
}

pub(crate) fn analyse<'e>(
    id: RootModuleId,
    root_module: &'e RootModule<'e>,
    team: &TeamFacts,
) -> Option<PlanAnalysis<'e>> {
    let plan = root_module.plan.as_ref()?;
    let mut counts = Counts::default();
    let loses_data = parallel::map_owned(plan.listed().collect(), |(_, resource_change)| {
        let loss = providers::facts().data_lost_by(resource_change, team);
        loss.is_some_and(|loss| loss.is_known())
    });
    for ((_, resource_change), is_lost) in plan.listed().zip(&loses_data) {
        counts.add(resource_change, *is_lost);
    }
    counts.invoked = plan.invoked().count();
    let upgrades = root_module.base.as_ref().map_or(&[][..], |base| &base.upgrades);
    let ((renames, deltas), drift) = parallel::join(
        || (renames::find(plan), PlanDeltas::new(plan)),
        || drift::find(plan, upgrades),
    );
    let traced = attribution::attribute(plan, root_module, &renames, &drift, &deltas, &loses_data);
    let listed = plan.listed().zip(loses_data).zip(traced.dependency_paths);
    let changes = listed
        .map(|(((resource_change, _), loses_data), dependency_path)| ListedChange {
            resource_change,
            loses_data,
            dependency_path,
        })
        .collect();
    let mut notices = notices(plan, root_module, traced.ran_out);
    notices.extend((drift.upgraded > 0).then_some(PlanNotice::UpgradeFillsState(upgrades, drift.upgraded)));
    Some(PlanAnalysis {
        root_module: id,
        plan,
        notices,
        state_matches: Vec::new(),
        blind_spots: Vec::new(),
        applied: None,
        counts,
        changes,
        deltas,
        causes: traced.causes,
        risk_tiers: IndexVec::new(),
        invocation_causes: traced.invocation_causes,
        output_causes: traced.output_causes,
        ranks: IndexVec::new(),
        renames,
        deferrals: traced.deferrals,
        drift,
        pull_request: traced.pull_request,
        unevaluated_files: root_module
            .base
            .iter()
            .flat_map(|base| &base.unevaluated)
            .filter(|file| file.is_listed)
            .map(|file| file.name.as_str())
            .collect(),
        repository_folder: root_module.repository_folder.as_deref(),
        target: root_module
            .base
            .as_ref()
            .and_then(|base| Some(base.history.as_ref()?.target_name())),
        shown_folder: &root_module.shown_folder,
        workspace: root_module.workspace(),
    })
}

impl<'e> PlanAnalysis<'e> {
    pub fn resource_change(&self, id: ResourceChangeId) -> &'e ResourceChange<'e> {
        &self.plan.changes[id]
    }

    /// The listed changes.
    pub fn resource_changes(&self) -> impl Iterator<Item = (ResourceChangeId, &'e ResourceChange<'e>)> {
        self.changes
            .iter()
            .map(|change| (change.resource_change, self.resource_change(change.resource_change)))
    }

    /// Whether the plan's own configuration sets an argument of a resource.
    pub(crate) fn is_configured(&self, resource_change: &ResourceChange<'_>, argument: &str) -> bool {
        let config = self.plan.config.as_ref();
        let block = config.and_then(|config| config.block(resource_change.parts()));
        block.is_some_and(|block| block.arguments.contains_key(argument))
    }

    /// The types that the plan changes and on whose risks there are no facts, in the order of the plan.
    pub fn unchecked_types(&self) -> Vec<&'e str> {
        let changed = self.resource_changes().map(|(_, resource_change)| resource_change);
        let written = changed.filter(|it| it.parts().is_managed() && (it.action().writes() || it.destroys()));
        let mut types = distinct(written.map(|it| it.parts().resource_type()));
        types.retain(|name| !providers::facts().knows_risks_of(name));
        types
    }

    /// The causes in the order of the review.
    pub fn ranked_causes(&self) -> Vec<(CauseId, &Cause<'e>)> {
        let mut causes: Vec<_> = self.causes.iter_enumerated().collect();
        causes.order_by_key(|(id, _)| self.ranks[*id]);
        causes
    }

    pub fn changed_outputs(&self) -> impl Iterator<Item = &'e Output<'e>> + use<'e> {
        self.plan
            .outputs
            .iter()
            .filter(|output| output.change.action() != Action::NoOp)
    }

    /// Whether there is nothing in the plan to review.
    fn is_quiet(&self) -> bool {
        self.changes.is_empty()
            && self.changed_outputs().next().is_none()
            && self.plan.invocations.is_empty()
            && self.notices.iter().all(|notice| notice.severity() == Severity::Note)
    }

    /// Returns a sort key that puts the most dangerous plan first.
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

fn notices<'e>(plan: &'e Plan<'_>, root_module: &'e RootModule<'e>, ran_out: bool) -> Vec<PlanNotice<'e>> {
    let mut notices = Vec::new();
    if plan.errored {
        notices.push(PlanNotice::Errored);
    } else if !plan.deferred.is_empty() {
        notices.push(PlanNotice::Defers(plan.deferred.len()));
    }
    notices.extend(scope::of(plan).into_iter().map(PlanNotice::Scope));
    notices.extend(root_module.unused_sources.as_ref().map(PlanNotice::SourcesUnused));
    let bad_files = root_module.sources.iter().flat_map(|sources| &sources.bad_files);
    notices.extend(bad_files.map(PlanNotice::BadSourceFile));
    notices.extend(overridden_variable(plan, root_module));
    if ran_out {
        notices.push(PlanNotice::OutOfBudget);
    }
    let withheld = distinct(root_module.supplied_marks.withheld.iter().map(|(address, _)| address));
    if !withheld.is_empty() {
        notices.push(PlanNotice::Withholds(withheld.len()));
    } else if !plan.capabilities.sensitivity && plan.capabilities.schema_marks == SchemaMarks::Everywhere {
        notices.push(PlanNotice::NothingMarkedSensitive);
    }
    if let Some(options) = &plan.options {
        notices.extend(options.workspace.as_deref().map(PlanNotice::Workspace));
        notices.extend((!options.replaces.is_empty()).then_some(PlanNotice::Replaces(&options.replaces)));
    }
    notices
}

fn overridden_variable<'e>(plan: &'e Plan<'_>, root_module: &'e RootModule<'e>) -> Option<PlanNotice<'e>> {
    let all = tfcause_language::run::overridden_variables(plan, root_module.sources.as_ref()?);
    let (&(variable, file), others) = all.split_first()?;
    Some(PlanNotice::VariableOverridden {
        variable,
        file,
        others: others.len(),
    })
}

/// Adds the `OnlyText` notice to the first text plan only, since a log can hold hundreds of plans.
pub(crate) fn add_text_notice(plans: &mut [PlanAnalysis<'_>]) {
    if let Some(first) = plans
        .iter_mut()
        .find(|analysis| !analysis.plan.capabilities.has_dependencies)
    {
        first.notices.push(PlanNotice::OnlyText);
    }
}

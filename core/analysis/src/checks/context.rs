//! The inputs and analysis results that a check can read.

use tfcause_model::deltas::Deltas;
use tfcause_model::inputs::{RootModule, RootModuleId};
use tfcause_model::log::{Message, MessageTopic};
use tfcause_model::plan::{Plan, ResourceChange};
use tfcause_model::policy::TeamFacts;
use tfcause_model::schema::Schemas;
use tfcause_model::state::Object;

use crate::plan::PlanAnalysis;
use crate::timeline::{TimedOperation, Timeline};

pub(crate) struct CheckContext<'c, 'e> {
    pub root_module_id: RootModuleId,
    pub root_module: &'e RootModule<'e>,
    /// All the root modules of the review, this one included.
    pub root_modules: &'e [RootModule<'e>],
    pub schemas: &'e Schemas<'e>,
    pub team: &'e TeamFacts,
    pub analysis: Option<&'c PlanAnalysis<'e>>,
    pub timelines: &'c [Timeline<'e>],
}

impl<'c, 'e> CheckContext<'c, 'e> {
    pub fn plan(&self) -> Option<&'e Plan<'e>> {
        self.root_module.plan.as_deref()
    }

    /// The plan's listed changes.
    pub fn changes(&self) -> impl Iterator<Item = &'e ResourceChange<'e>> + use<'c, 'e> {
        self.analysis
            .into_iter()
            .flat_map(PlanAnalysis::resource_changes)
            .map(|(_, resource_change)| resource_change)
    }

    /// The plan's updates and replacements, each with the attributes that change.
    pub fn edited(&self) -> impl Iterator<Item = (&'e ResourceChange<'e>, Deltas<'e>)> + use<'c, 'e> {
        self.analysis.into_iter().flat_map(|analysis| {
            let changes = analysis.resource_changes();
            changes.filter_map(|(id, resource_change)| Some((resource_change, analysis.deltas.at_hand(id)?)))
        })
    }

    pub fn messages(&self, topic: MessageTopic) -> impl Iterator<Item = &'e Message> + use<'e> {
        let all = self.root_module.logs.iter().flat_map(|log| &log.messages);
        all.filter(move |message| message.topic == topic)
    }

    pub fn operations(&self) -> impl Iterator<Item = &'c TimedOperation<'e>> + use<'c, 'e> {
        self.timelines.iter().flat_map(|timeline| &timeline.operations)
    }

    /// Returns the objects as they are before the plan, from the given states or else from the plan's own prior state.
    pub fn objects(&self) -> Vec<&'e Object<'e>> {
        match self.plan() {
            Some(plan) if self.root_module.states.is_empty() => plan.prior_objects().iter().collect(),
            _ => self
                .root_module
                .states
                .iter()
                .flat_map(|state| &state.objects)
                .collect(),
        }
    }
}

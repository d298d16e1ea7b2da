//! What a check can look at.

use tfcause_model::estate::{Workspace, WorkspaceId};
use tfcause_model::log::{Message, Topic};
use tfcause_model::plan::{Entry, Plan};
use tfcause_model::policy::TeamFacts;
use tfcause_model::schema::Schemas;
use tfcause_model::state::Object;

use crate::plan::PlanAnalysis;
use crate::timeline::{Timed, Timeline};

pub(crate) struct Context<'c, 'e> {
    pub workspace_id: WorkspaceId,
    pub workspace: &'e Workspace<'e>,
    pub schemas: &'e Schemas<'e>,
    pub team: &'e TeamFacts,
    pub analysis: Option<&'c PlanAnalysis<'e>>,
    pub timelines: &'c [Timeline<'e>],
}

impl<'c, 'e> Context<'c, 'e> {
    pub fn plan(&self) -> Option<&'e Plan<'e>> {
        self.workspace.plan.as_deref()
    }

    /// The plan's listed changes.
    pub fn changes(&self) -> impl Iterator<Item = &'e Entry<'e>> + use<'c, 'e> {
        self.analysis
            .into_iter()
            .flat_map(PlanAnalysis::entries)
            .map(|(_, entry)| entry)
    }

    pub fn messages(&self, topic: Topic) -> impl Iterator<Item = &'e Message> + use<'e> {
        let all = self.workspace.logs.iter().flat_map(|log| &log.messages);
        all.filter(move |message| message.topic == topic)
    }

    pub fn operations(&self) -> impl Iterator<Item = &'c Timed<'e>> + use<'c, 'e> {
        self.timelines.iter().flat_map(|timeline| &timeline.operations)
    }

    /// The objects as they stand before the plan: those of the states given, or else of the plan's own prior state.
    pub fn objects(&self) -> Vec<&'e Object<'e>> {
        match self.plan() {
            Some(plan) if self.workspace.states.is_empty() => plan.prior_objects().iter().collect(),
            _ => self.workspace.states.iter().flat_map(|state| &state.objects).collect(),
        }
    }
}

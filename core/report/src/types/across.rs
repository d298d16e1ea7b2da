//! What shows only when plans are put side by side.

use serde::{Deserialize, Serialize};

use super::{Cause, ChangeId, Counts, Report, is_implied};
use crate::Shown;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Across {
    /// Every cause of every plan, equal ones together, the worst first.
    pub causes: Vec<SharedCause>,
    pub outliers: Vec<Remark>,
    /// Objects destroyed in one plan and created in another.
    pub transfers: Vec<Remark>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedCause {
    pub members: Vec<CauseId>,
    pub counts: Counts,
    pub data_loss: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    /// The position of the plan to look at.
    pub plan: usize,
    pub address: Shown,
    #[serde(default, skip_serializing_if = "is_implied")]
    pub change: Option<ChangeId>,
    pub text: Shown,
}

/// A plan by its position in the report, and one of its causes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(usize, usize)", into = "(usize, usize)")]
pub struct CauseId {
    pub plan: usize,
    pub position: usize,
}

impl From<(usize, usize)> for CauseId {
    fn from((plan, position): (usize, usize)) -> Self {
        Self { plan, position }
    }
}

impl From<CauseId> for (usize, usize) {
    fn from(id: CauseId) -> Self {
        (id.plan, id.position)
    }
}

/// A cause as it is listed: that of one plan, or one that several share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedCause {
    /// In the most dangerous of its plans.
    pub id: CauseId,
    pub cause: Cause,
    /// The names of its plans, when the review has several.
    pub plans: Vec<Shown>,
}

impl Report {
    pub fn cause(&self, id: CauseId) -> Option<&Cause> {
        self.plans.get(id.plan)?.causes.get(id.position)
    }

    /// The causes of one plan or of all, the worst first. Each is copied only when it is reached.
    pub fn causes(&self, only: Option<usize>) -> Box<dyn ExactSizeIterator<Item = ListedCause> + '_> {
        let Some(plan) = only.or((self.plans.len() == 1).then_some(0)) else {
            return Box::new(self.across.causes.iter().map(|shared| self.listed_together(shared)));
        };
        let count = self.plans.get(plan).map_or(0, |plan| plan.causes.len());
        Box::new((0..count).map(move |position| self.listed_alone(CauseId { plan, position })))
    }

    fn listed_alone(&self, id: CauseId) -> ListedCause {
        ListedCause {
            id,
            cause: self.cause(id).cloned().unwrap_or_default(),
            plans: Vec::new(),
        }
    }

    fn listed_together(&self, shared: &SharedCause) -> ListedCause {
        let mut listed = self.listed_alone(shared.members.first().copied().unwrap_or_default());
        listed.cause.counts = shared.counts;
        listed.cause.data_loss = shared.data_loss;
        let plans = shared.members.iter().filter_map(|member| self.plans.get(member.plan));
        listed.plans = plans.map(|plan| plan.name.clone()).collect();
        listed
    }
}

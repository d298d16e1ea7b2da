//! Results that span several plans: shared causes, outliers and transfers.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tfcause_order::Order;

use super::{Cause, ChangeId, Consequence, Counts, Effect, Report, is_default, is_implied};
use crate::text::some_of;
use crate::{Shown, say};

/// Plans, or subjects, named in one line.
const MAX_NAMED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Across {
    /// Every cause of every plan, with equal causes grouped together, the worst first.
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
    /// How many more plans share the cause, in a link that has no room for them. The counts include them.
    #[serde(skip_serializing_if = "is_default")]
    pub more_plans: usize,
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

/// The numbers under which causes are listed, from 1. A cause that several plans share has a single number.
pub(crate) enum CauseNumbers {
    OfOnePlan,
    Shared(FxHashMap<CauseId, usize>),
}

impl CauseNumbers {
    pub fn of(report: &Report) -> Self {
        if report.plans.len() == 1 {
            return Self::OfOnePlan;
        }
        let numbered = report.across.causes.iter().zip(1..);
        Self::Shared(
            numbered
                .flat_map(|(cause, number)| cause.members.iter().map(move |&id| (id, number)))
                .collect(),
        )
    }

    pub fn get(&self, id: CauseId) -> Option<usize> {
        match self {
            Self::OfOnePlan => id.position.checked_add(1),
            Self::Shared(numbers) => numbers.get(&id).copied(),
        }
    }
}

/// A row in the list of causes: a cause of one plan, or a cause that several plans share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedCause {
    /// The cause's id in the most dangerous of its plans.
    pub id: CauseId,
    pub cause: Cause,
    /// The names of the cause's plans, when the review has several.
    pub plans: Vec<Shown>,
    /// The cause's subject and counts in each plan. Empty if they are the same in all.
    pub variants: Vec<Variant>,
}

/// The plans in which a shared cause starts at the same instances and has the same counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub subject: Shown,
    /// The counts in each single plan, not their sum.
    pub counts: Counts,
    pub plans: Vec<Shown>,
}

impl Variant {
    /// "2 resources to update in each of dev, staging"
    pub fn sentence(&self) -> String {
        let each = if self.plans.len() > 1 { "each of " } else { "" };
        let counts = self.counts.sentence().unwrap_or_default();
        format!("{counts} in {each}{}", some_of(&self.plans, MAX_NAMED))
    }
}

impl Report {
    pub fn cause(&self, id: CauseId) -> Option<&Cause> {
        self.plans.get(id.plan)?.causes.get(id.position)
    }

    /// The causes of one plan or of all, the worst first. Each is copied only when it is reached.
    pub fn causes(&self, only: Option<usize>) -> impl ExactSizeIterator<Item = ListedCause> {
        let plan = only.or((self.plans.len() == 1).then_some(0));
        let count = match plan {
            Some(plan) => self.plans.get(plan).map_or(0, |plan| plan.causes.len()),
            None => self.across.causes.len(),
        };
        (0..count).map(move |position| self.listed_cause(plan, position))
    }

    /// With no plan, `position` is among the shared causes.
    pub(crate) fn listed_cause(&self, plan: Option<usize>, position: usize) -> ListedCause {
        match (plan, self.across.causes.get(position)) {
            (None, Some(shared)) => self.listed_together(shared),
            (plan, _) => self.listed_alone((plan.unwrap_or_default(), position).into()),
        }
    }

    fn listed_alone(&self, id: CauseId) -> ListedCause {
        ListedCause {
            id,
            cause: self.cause(id).cloned().unwrap_or_default(),
            plans: Vec::new(),
            variants: Vec::new(),
        }
    }

    fn listed_together(&self, shared: &SharedCause) -> ListedCause {
        let mut listed = self.listed_alone(shared.members.first().copied().unwrap_or_default());
        let members = shared
            .members
            .iter()
            .filter_map(|&id| Some((&self.plans.get(id.plan)?.name, self.cause(id)?)));
        let members: Vec<_> = members.collect();
        for (_, cause) in members.iter().skip(1) {
            listed.cause.merge(cause);
        }
        listed.cause.counts = shared.counts;
        listed.cause.data_loss = shared.data_loss;
        listed.plans = members.iter().map(|(plan, _)| Shown::clone(plan)).collect();
        if shared.more_plans > 0 {
            listed.cause.effects.clear();
            listed.cause.consequences.clear();
            listed.plans.push(Shown::count(shared.more_plans, "more plan"));
            return listed;
        }
        let variants = variants(&members);
        if variants.len() > 1 {
            listed.cause.subject = subject_of(&members);
            listed.variants = variants;
        }
        listed
    }
}

/// Groups a shared cause's plans by subject and counts, the smallest group first.
fn variants(members: &[(&Shown, &Cause)]) -> Vec<Variant> {
    let mut variants = Vec::new();
    let mut positions = FxHashMap::default();
    for &(plan, cause) in members {
        let at = *positions
            .entry((&cause.subject, cause.counts))
            .or_insert(variants.len());
        if at == variants.len() {
            variants.push(Variant {
                subject: cause.subject.clone(),
                counts: cause.counts,
                plans: Vec::new(),
            });
        }
        variants[at].plans.push(plan.clone());
    }
    variants.order_by_key(|variant| variant.plans.len());
    variants
}

fn subject_of(members: &[(&Shown, &Cause)]) -> Shown {
    let mut subjects: Vec<_> = members.iter().map(|(_, cause)| &cause.subject).collect();
    subjects.order();
    subjects.dedup();
    // The variants say which resources it starts at in which plan.
    match subjects[..] {
        [only] => only.clone(),
        _ => say!(
            "Different resources in {plans}",
            plans = Shown::count(members.len(), "plan")
        ),
    }
}

impl Cause {
    /// Merges in the same cause from another plan: effects and consequences are added up, and details that the two do
    /// not share are dropped.
    fn merge(&mut self, other: &Cause) {
        if self.summary != other.summary && !self.edits.is_empty() {
            self.summary = Cause::EDITED.into();
            self.is_plain_edit = true;
        }
        if self.is_from_edits() {
            self.edits.retain(|edit| other.edits.contains(edit));
        }
        self.fed_by.retain(|feed| other.fed_by.contains(feed));
        if self.sources != other.sources {
            self.sources.clear();
        }
        if !self.is_from_edits() {
            self.origins.retain(|origin| other.origins.contains(origin));
        }
        let own_total = self.other_module_edits.saturating_add(self.module_edits.len());
        for more in &other.module_edits {
            match self
                .module_edits
                .iter_mut()
                .find(|own| own.origin.key() == more.origin.key())
            {
                Some(own) => own.counts = own.counts.plus(&more.counts),
                None => self.module_edits.push(more.clone()),
            }
        }
        self.other_module_edits = own_total.saturating_sub(self.module_edits.len());
        for name in &other.outputs {
            if !self.outputs.contains(name) {
                self.outputs.push(name.clone());
            }
        }
        self.lacks_old_module |= other.lacks_old_module;
        for more in &other.effects {
            Effect::merge(&mut self.effects, more);
        }
        self.evidence = self.evidence.max(other.evidence);
        for more in &other.consequences {
            let is_alike = |own: &&mut Consequence| own.attribute == more.attribute && own.action == more.action;
            match self.consequences.iter_mut().find(is_alike) {
                Some(own) => own.types.extend(more.types.iter().cloned()),
                None => self.consequences.push(more.clone()),
            }
        }
        self.consequences.order_by_key(|consequence| consequence.action);
    }
}

//! The checks. Each has a file that holds its explanation and its logic, and is listed in [`CHECKS`].

mod agreement;
mod cosmetic_diff;
mod data_loss;
mod deletion_protection;
mod deposed_object;
mod failed_check;
mod findings;
mod foreign_state;
mod inconsistent_final_plan;
mod inconsistent_result;
mod index_shift;
mod invalid_plan;
mod missing_moved;
mod name_collision;
mod needless_deferral;
mod not_applied;
mod perpetual_diff;
mod prevent_destroy;
mod refresh_drift;
mod schema_downgrade;
mod schema_upgrade;
mod stale_state;
mod tainted_object;
mod terraform_error;
mod timeout;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub(crate) use self::data_loss::loses_data;
use self::findings::Findings;
pub(crate) use self::stale_state::distance;
use crate::model::Workspace;
use crate::model::log::{Message, Topic};
use crate::model::plan::{Entry, Plan};
use crate::model::schema::Schemas;
use crate::model::state::Object;
use crate::report::{Drift, Finding, Timeline};
use crate::review::Analysis;
use crate::secrets::Secrets;

/// In the order in which findings of one severity are listed.
const CHECKS: [Check; 23] = [
    foreign_state::CHECK,
    stale_state::CHECK,
    schema_downgrade::CHECK,
    prevent_destroy::CHECK,
    deletion_protection::CHECK,
    data_loss::CHECK,
    missing_moved::CHECK,
    index_shift::CHECK,
    needless_deferral::CHECK,
    name_collision::CHECK,
    failed_check::CHECK,
    invalid_plan::CHECK,
    inconsistent_result::CHECK,
    inconsistent_final_plan::CHECK,
    timeout::CHECK,
    terraform_error::CHECK,
    not_applied::CHECK,
    perpetual_diff::CHECK,
    cosmetic_diff::CHECK,
    tainted_object::CHECK,
    deposed_object::CHECK,
    schema_upgrade::CHECK,
    refresh_drift::CHECK,
];

struct Check {
    /// Stable: gates name it.
    code: &'static str,
    title: &'static str,
    meaning: &'static str,
    operator: &'static str,
    /// Advice for a provider's author, for SDKv2 and for the Plugin Framework, where the provider has a part in it.
    author: Option<[&'static str; 2]>,
    run: fn(&Context<'_>, &mut Findings<'_>),
}

/// What a finding's code means, and what to do about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub code: Cow<'static, str>,
    pub title: Cow<'static, str>,
    pub meaning: Cow<'static, str>,
    pub operator: Cow<'static, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sdk: Option<Cow<'static, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub framework: Option<Cow<'static, str>>,
}

impl Explanation {
    /// Each piece of advice, with whom it is for.
    pub fn advice(&self) -> Vec<(&'static str, &str)> {
        let all = [
            ("What to do", Some(&self.operator)),
            ("Provider author, SDKv2", self.sdk.as_ref()),
            ("Provider author, Plugin Framework", self.framework.as_ref()),
        ];
        all.into_iter()
            .filter_map(|(reader, advice)| Some((reader, &**advice?)))
            .collect()
    }
}

pub fn explanations() -> Vec<Explanation> {
    let explain = |check: &Check| Explanation {
        code: check.code.into(),
        title: check.title.into(),
        meaning: check.meaning.into(),
        operator: check.operator.into(),
        sdk: check.author.map(|[sdk, _]| sdk.into()),
        framework: check.author.map(|[_, framework]| framework.into()),
    };
    CHECKS.iter().map(explain).collect()
}

pub(crate) struct Context<'c> {
    pub workspace: &'c Workspace<'c>,
    pub schemas: &'c Schemas<'c>,
    pub secrets: &'c Secrets,
    pub analysis: Option<&'c Analysis>,
    pub drift: &'c [Drift],
    pub timelines: &'c [Timeline],
}

pub(crate) fn run(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Findings::new(cx);
    for check in &CHECKS {
        findings.begin(check.code);
        (check.run)(cx, &mut findings);
    }
    findings.finish()
}

impl<'c> Context<'c> {
    fn plan(&self) -> Option<&'c Plan<'c>> {
        self.workspace.plan.as_deref()
    }

    /// The plan's listed changes, in the order of the report.
    fn changes(&self) -> impl Iterator<Item = &'c Entry<'c>> + use<'c> {
        let (plan, positions) = (
            self.plan(),
            self.analysis.map_or(&[][..], |analysis| &analysis.positions),
        );
        positions.iter().filter_map(move |&at| plan?.changes.get(at))
    }

    fn messages(&self, topic: Topic) -> impl Iterator<Item = &'c Message> + use<'c> {
        self.workspace
            .logs
            .iter()
            .flat_map(|log| &log.messages)
            .filter(move |message| message.topic == topic)
    }

    /// The objects as they stand before the plan: those of the states given, or else of the plan's own prior state.
    fn objects(&self) -> impl Iterator<Item = &'c Object<'c>> + use<'c> {
        let prior = self
            .plan()
            .filter(|_| self.workspace.states.is_empty())
            .map_or(&[][..], Plan::prior_objects);
        self.workspace
            .states
            .iter()
            .flat_map(|state| &state.objects)
            .chain(prior)
    }
}

//! Builds a `Plan` from a saved plan that comes without its JSON.

use prost::Message;
use tfcause_language::{Evaluator, NoWorld};
use tfcause_model::action::{Action, DeferralReason};
use tfcause_model::config::{Basis, Module, Sources};
use tfcause_model::options::{PlanMode, PlanOptions};
use tfcause_model::order::Order;
use tfcause_model::path::Step;
use tfcause_model::plan::{
    Capabilities, DriftList, FailedCheck, Invocation, Plan, RelevantAttribute, SchemaMarks, Trigger,
};
use tfcause_model::state::{Encoding, State};
use tfcause_model::stored::{Finder, Store};
use tfcause_model::value::Value;

use super::archive::Archive;
use super::{changes, messages, values};
use crate::Fault;

const CHECK_BLOCK: i32 = 3;
/// The statuses of a check that failed, or could not be evaluated.
const FAILED: [i32; 2] = [2, 3];
/// Action trigger events, in the order of their protobuf enum values, which start at 1.
const EVENTS: [&str; 6] = [
    "BeforeCreate",
    "AfterCreate",
    "BeforeUpdate",
    "AfterUpdate",
    "BeforeDestroy",
    "AfterDestroy",
];

/// Builds the plan without its configuration, which [`add_configuration`] adds from the sources.
pub(super) fn read<'a>(
    written: &messages::ProtoPlan,
    archive: &mut Archive<'_>,
    refreshed: State<'a>,
    store: &'a Store,
) -> Result<Plan<'a>, Fault> {
    let options = written.options();
    let reader = changes::ChangeReader::new(store, &refreshed);
    let mut changes = reader.planned(archive)?;
    // Plan JSON leaves out the data sources that are only dropped, and the drift that is only a move.
    changes.retain(|resource_change| resource_change.parts().is_managed() || resource_change.action() != Action::NoOp);
    let mut drift = reader.drift(&written.drift)?;
    drift.retain(|resource_change| resource_change.action() != Action::NoOp || options.mode == PlanMode::RefreshOnly);

    let mut plan = Plan {
        tool_version: Some(written.tool_version.clone()),
        timestamp: written.timestamp.clone(),
        options: Some(options),
        capabilities: written.capabilities(),
        changes: changes.into(),
        drift: DriftList::new(drift),
        invocations: written.all_invocations(store)?,
        relevant: written.is_at_least(1, 2).then(|| written.all_relevant(store)),
        failed_checks: written.failed_checks()?,
        errored: written.errored,
        // Protobuf omits a false flag, so two false flags look the same as a tool that writes neither.
        complete: (written.applyable || written.complete).then_some(written.complete),
        ..Plan::default()
    };
    for each in &written.deferred {
        plan.deferred
            .push((each.deferral.deferral_reason(), reader.resource_change(&each.change)?));
    }
    for each in &written.outputs {
        plan.outputs.push(reader.output(each)?);
    }
    plan.outputs.order_by(|a, b| a.name.cmp(&b.name));
    for each in &written.variables {
        let value = store.keep(&values::read(&each.value)?).known;
        plan.variables.insert(each.name.clone(), value);
    }
    drop(reader);
    plan.prior = Some(unwrapped(refreshed, store));
    Ok(plan)
}

/// Adds the configuration and the defaults of variables. A saved plan records only the variables that were set, whereas
/// plan JSON also has the defaults of the others.
pub(super) fn add_configuration<'a>(plan: &mut Plan<'a>, sources: &Sources, store: &'a Store) {
    let mut evaluator = Evaluator::new(sources, NoWorld::shared());
    for (name, declared) in &sources.root.variables {
        if let Some(default) = &declared.value
            && !plan.variables.contains_key(name)
        {
            let value = evaluator.in_module(Evaluator::ROOT, default).to_stored();
            plan.variables.insert(name.clone(), store.keep(&value).known);
        }
    }
    plan.config = (sources.root.basis == Basis::Sources).then(|| Module::clone(&sources.root));
}

/// Converts a raw state's values to the encoding of plan JSON, by removing the wrappers of dynamically typed values.
fn unwrapped<'a>(mut state: State<'a>, store: &'a Store) -> State<'a> {
    for object in state
        .objects
        .iter_mut()
        .filter(|object| object.encoding == Encoding::Raw)
    {
        if ["\"value\"", "\"type\""]
            .iter()
            .all(|key| object.attributes.may_mention(&Finder::new(key)))
        {
            object.attributes = store.keep(&object.values()).known;
        }
        object.encoding = Encoding::Shown;
    }
    state
}

impl messages::ProtoPlan {
    pub fn options(&self) -> PlanOptions {
        let workspace = self.backend.as_ref().map(|backend| backend.workspace.clone());
        PlanOptions {
            mode: match self.mode {
                1 => PlanMode::Destroy,
                2 => PlanMode::RefreshOnly,
                _ => PlanMode::Normal,
            },
            targets: self.targets.clone(),
            excludes: self.excludes.clone(),
            is_limited: false,
            replaces: self.replaces.clone(),
            workspace: workspace.filter(|name| !name.is_empty() && name != "default"),
        }
    }

    /// Whether the tool's version is at least `major.minor`. OpenTofu began at 1.6, and its version numbers match
    /// Terraform's for the features that matter here.
    fn is_at_least(&self, major: u64, minor: u64) -> bool {
        let parts = self
            .tool_version
            .split('.')
            .take(2)
            .map(|part| part.parse().unwrap_or(0));
        parts.ge([major, minor])
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            drift: self.is_at_least(1, 1),
            sensitivity: self.is_at_least(0, 15),
            schema_marks: if self.is_at_least(1, 8) {
                SchemaMarks::WhereKept
            } else {
                SchemaMarks::Nowhere
            },
            has_dependencies: true,
            failed_checks: true,
            setups: false,
        }
    }

    fn all_relevant<'a>(&self, store: &'a Store) -> Vec<RelevantAttribute<'a>> {
        let as_value = |step| match step {
            Step::Key(name) => Value::String(name.into()),
            Step::Index(index) => Value::Number(index.to_string().into()),
        };
        let mut all = Vec::new();
        for each in self
            .relevant
            .iter()
            .cloned()
            .flat_map(messages::ProtoRelevantAttribute::decode)
        {
            let steps = values::path(&each.attribute).into_iter().map(as_value);
            all.push(RelevantAttribute {
                resource: each.resource.into(),
                attribute: store.keep(&Value::Array(steps.collect())).known,
            });
        }
        all
    }

    fn failed_checks(&self) -> Result<Vec<FailedCheck>, Fault> {
        if !self.is_at_least(1, 3) {
            return Ok(Vec::new());
        }
        let mut failed = Vec::new();
        for bytes in &self.checks {
            let check = messages::ProtoCheck::decode(bytes.clone()).map_err(|_| Fault::DamagedArchive)?;
            let objects = check
                .objects
                .into_iter()
                .filter(|object| FAILED.contains(&object.status));
            let mut objects: Vec<_> = objects.map(|object| (object.address, object.messages)).collect();
            if objects.is_empty() && FAILED.contains(&check.status) {
                objects.push((check.address, Vec::new()));
            }
            failed.extend(objects.into_iter().map(|(address, messages)| FailedCheck {
                is_check_block: check.kind == CHECK_BLOCK,
                address: Some(address),
                messages,
            }));
        }
        failed.order_by(|a, b| a.address.cmp(&b.address));
        Ok(failed)
    }

    fn all_invocations<'a>(&self, store: &'a Store) -> Result<Vec<Invocation<'a>>, Fault> {
        let now = self.invocations.iter().map(|each| each.read(false, store));
        let deferred = self
            .deferred_invocations
            .iter()
            .map(|each| each.invocation.read(true, store));
        let mut all = now.chain(deferred).collect::<Result<Vec<_>, _>>()?;
        all.order_by(|a, b| (a.deferred, &a.trigger, &a.address).cmp(&(b.deferred, &b.trigger, &b.address)));
        Ok(all)
    }
}

impl messages::ProtoInvocation {
    fn read<'a>(&self, deferred: bool, store: &'a Store) -> Result<Invocation<'a>, Fault> {
        let trigger = self.trigger.as_ref().map(|trigger| Trigger {
            resource: trigger.resource.clone(),
            event: (1..)
                .zip(EVENTS)
                .find(|(number, _)| *number == trigger.event)
                .map(|(_, name)| name.into()),
            block_index: Some(trigger.block),
            action_index: Some(trigger.position),
        });
        Ok(Invocation {
            address: self.address.clone(),
            trigger,
            deferred,
            arguments: store.keep(&self.arguments.as_ref().map_or(Ok(Value::Null), values::read)?),
            sensitive: self.sensitive.iter().map(values::path).collect(),
        })
    }
}

impl messages::ProtoDeferral {
    fn deferral_reason(&self) -> DeferralReason {
        match self.reason {
            1 => DeferralReason::InstanceCountUnknown,
            2 => DeferralReason::ResourceConfigUnknown,
            3 => DeferralReason::ProviderConfigUnknown,
            4 | 5 => DeferralReason::MissingPrerequisite,
            _ => DeferralReason::Other,
        }
    }
}

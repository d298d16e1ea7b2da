//! One JSON document of any kind, read in a single pass. What is not named here, `planned_values` above all, is skipped.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::state::{self, RawResource, Shown, ShownValues};
use super::{SHOW_JSON, config};
use crate::json::Raw;
use crate::model::plan::{Entry, Plan};
use crate::model::state::State;
use crate::{Error, ErrorKind};

pub(crate) enum Document<'a> {
    Plan(Box<Plan<'a>>),
    State(State<'a>),
    Schemas(Raw<'a>),
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Fields<'a> {
    format_version: Raw<'a>,
    terraform_version: Raw<'a>,
    encryption_version: Raw<'a>,
    provider_schemas: Option<Raw<'a>>,

    planned_values: Option<IgnoredAny>,
    resource_changes: Option<Vec<Entry<'a>>>,
    resource_drift: Option<Vec<Entry<'a>>>,
    deferred_changes: Option<Vec<Deferred<'a>>>,
    output_changes: Raw<'a>,
    prior_state: Option<Shown<'a>>,
    configuration: Raw<'a>,
    variables: Raw<'a>,
    relevant_attributes: Option<Raw<'a>>,
    checks: Raw<'a>,
    action_invocations: Raw<'a>,
    deferred_action_invocations: Raw<'a>,
    errored: Option<bool>,
    complete: Option<bool>,

    values: Option<ShownValues<'a>>,
    version: Raw<'a>,
    lineage: Raw<'a>,
    serial: Raw<'a>,
    outputs: Raw<'a>,
    resources: Option<Vec<RawResource<'a>>>,
    modules: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Deferred<'a> {
    reason: Option<String>,
    resource_change: Entry<'a>,
}

/// Refuses a major version we do not know. It is asked also of a document whose shape did not fit.
pub(super) fn check_version(name: &str, format_version: Raw<'_>, state_version: Raw<'_>) -> Result<(), Error> {
    let past = |version: Raw<'_>, known: u64| {
        let version = version.scalar()?;
        (version.split('.').next()?.parse::<u64>().ok()? > known).then(|| version.into_owned())
    };
    let Some(version) = past(format_version, 1).or(past(state_version, 4)) else {
        return Ok(());
    };
    let cause = format!(
        "format version {} is newer than this tfcause reads",
        crate::text::clip(&version, 12)
    );
    Err(Error::new(
        ErrorKind::NewerFormat,
        name,
        cause,
        "Upgrade tfcause, or read it with `terraform show`.",
    ))
}

impl<'a> Fields<'a> {
    /// Nothing if it is some other JSON.
    pub fn classify(self, name: &str) -> Result<Option<Document<'a>>, Error> {
        let text = |raw: Raw<'_>| raw.scalar().map(String::from);
        let damaged = |cause: String| Error::new(ErrorKind::Damaged, name, cause, SHOW_JSON);
        if !self.encryption_version.is_null() {
            let next = "With its key configured, run `tofu show -json FILE > plan.json` and open plan.json.";
            return Err(Error::new(
                ErrorKind::Encrypted,
                name,
                "OpenTofu encrypted this file",
                next,
            ));
        }
        let has_state_keys = !self.lineage.is_null() || !self.serial.is_null() || !self.terraform_version.is_null();
        let state_version = if has_state_keys { self.version } else { Raw::default() };
        check_version(name, self.format_version, state_version)?;
        let tool_version = text(self.terraform_version);

        let is_plan = self.resource_changes.is_some()
            || self.resource_drift.is_some()
            || self.planned_values.is_some()
            || self.prior_state.is_some()
            || self.errored.is_some()
            || !self.output_changes.is_null()
            || (!self.format_version.is_null() && !self.configuration.is_null());
        if is_plan {
            let output = |(name, change): (std::borrow::Cow<'_, str>, Raw<'a>)| {
                let values = serde_json::from_str(change.text());
                Ok((
                    name.to_string(),
                    values.map_err(|_| damaged(format!("the change to output {name} is malformed")))?,
                ))
            };
            let deferred = self.deferred_changes.into_iter().flatten();
            return Ok(Some(Document::Plan(Box::new(Plan {
                format_version: text(self.format_version).unwrap_or_default(),
                tool_version,
                changes: self.resource_changes.unwrap_or_default(),
                drift: self.resource_drift.unwrap_or_default(),
                deferred: deferred
                    .map(|each| (each.reason.unwrap_or_default(), each.resource_change))
                    .collect(),
                outputs: self
                    .output_changes
                    .members()
                    .map(output)
                    .collect::<Result<_, Error>>()?,
                prior: self.prior_state.map(|shown| state::from_shown(shown.values)),
                config: config::read(self.configuration.get("root_module")),
                variables: self.variables,
                relevant_attributes: self.relevant_attributes,
                checks: self.checks,
                invocations: self.action_invocations,
                deferred_invocations: self.deferred_action_invocations,
                errored: self.errored == Some(true),
                complete: self.complete,
                ..Plan::default()
            }))));
        }
        if let Some(schemas) = self.provider_schemas {
            return Ok(Some(Document::Schemas(schemas)));
        }
        let state = match self.version.text() {
            "4" if has_state_keys || self.resources.is_some() => {
                state::from_raw(self.resources.unwrap_or_default(), self.outputs)
            }
            "1" | "2" | "3" if has_state_keys && self.modules.is_collection() => state::from_legacy(self.modules),
            _ if !self.format_version.is_null() => state::from_shown(self.values),
            _ => return Ok(None),
        };
        let (lineage, serial) = (text(self.lineage), self.serial.whole_number());
        Ok(Some(Document::State(State {
            tool_version,
            lineage,
            serial,
            ..state
        })))
    }
}

//! Recognises the wording of Terraform's and OpenTofu's errors and warnings.

use crate::model::log::{Message, Topic};
use crate::text::clip;
use crate::{address, path};

/// Characters kept of one message.
const LONGEST: usize = 20_000;

fn message(topic: Topic, address: Option<&str>, text: &str) -> Message {
    let (address, text) = (address.map(String::from), clip(text, LONGEST).into());
    Message {
        topic,
        tolerated: false,
        address,
        provider: None,
        path: Vec::new(),
        text,
    }
}

fn after<'t>(text: &'t str, phrase: &str) -> Option<&'t str> {
    text.split_once(phrase).map(|(_, rest)| rest)
}

fn address_after<'t>(text: &'t str, phrase: &str) -> Option<(&'t str, &'t str)> {
    address::take(after(text, phrase)?)
}

/// Written either `"host/ns/type"` or `"provider[\"host/ns/type\"]"`.
fn provider(text: &str) -> Option<String> {
    let quoted = after(text, "rovider \"")?;
    let source = after(quoted.split(' ').next()?, "[\\\"").unwrap_or(quoted);
    source.split(['\\', '"']).next().map(String::from)
}

impl Message {
    /// Sets the path and the text from `.path: what is wrong`.
    pub(super) fn with_problem(self, problem: &str) -> Self {
        let (path, text) = match path::parse(problem) {
            (path, rest) if problem.starts_with(['.', '[', ':']) => (path, rest.trim_start_matches([':', ' '])),
            _ => (Vec::new(), problem),
        };
        Self {
            path,
            text: clip(text.trim_end_matches('.'), LONGEST).into(),
            ..self
        }
    }
}

/// A logged warning, without the problems listed under it.
pub(super) fn warning(text: &str) -> Option<Message> {
    text.strip_prefix("Provider \"")?;
    let (topic, address) = match address_after(text, "produced an invalid plan for ") {
        Some((address, _)) => (Topic::InvalidPlan, address),
        None => match address_after(text, "produced an unexpected new value for ")? {
            (address, rest) if rest.contains("during refresh") => (Topic::Refresh, address),
            (address, _) => (Topic::InconsistentResult, address),
        },
    };
    Some(Message {
        tolerated: topic != Topic::Refresh,
        provider: provider(text),
        ..message(topic, Some(address), "")
    })
}

pub(super) fn trigger(text: &str) -> Option<Message> {
    let (address, rest) = address::take(text.strip_prefix("ReplaceTriggeredBy forcing replacement of ")?)?;
    Some(message(
        Topic::Trigger,
        Some(address),
        after(rest, "due to change in ")?,
    ))
}

pub(super) fn error(summary: &str, detail: &str, given_address: Option<&str>) -> Message {
    let has = |phrase: &str| summary.contains(phrase);
    // Finds the paragraph that names the instance; the problem follows one of `leads`, or the address itself.
    let about = |topic: Topic, phrases: &[&str], leads: &[&str]| {
        let named = |paragraph| {
            phrases
                .iter()
                .find_map(|phrase| address_after(paragraph, phrase))
                .map(|found| (paragraph, found))
        };
        let Some((paragraph, (address, rest))) = detail.split("\n\n").find_map(named) else {
            return message(topic, given_address, summary);
        };
        let led = leads.iter().find_map(|lead| after(rest, lead));
        let found = Message {
            provider: provider(paragraph),
            ..message(topic, Some(address), paragraph)
        };
        match led.or(Some(rest).filter(|rest| rest.starts_with(['.', '[', ':']) && rest.contains(": "))) {
            Some(problem) => found.with_problem(problem),
            None => found,
        }
    };
    let waited = ["timeout while waiting for", "context deadline exceeded", "timed out"];
    if has("inconsistent result after apply") {
        about(
            Topic::InconsistentResult,
            &["applying changes to "],
            &["unexpected new value: "],
        )
    } else if has("invalid result object after apply") {
        about(
            Topic::InconsistentResult,
            &["unknown value for ", "null object for "],
            &[],
        )
    } else if has("inconsistent final plan") {
        about(
            Topic::InconsistentFinalPlan,
            &["expanding the plan for "],
            &["invalid new value for "],
        )
    } else if [
        "Provider produced invalid",
        "Provider produced null object",
        "Invalid resource state upgrade",
    ]
    .into_iter()
    .any(has)
    {
        about(
            Topic::InvalidPlan,
            &["invalid value for ", "replacement\" on ", "value for "],
            &[],
        )
    } else if has("managed by newer provider version") {
        about(Topic::NewerSchema, &["current state of "], &[])
    } else if has("nstance cannot be destroyed") {
        about(Topic::PreventDestroy, &["Resource instance ", "Resource "], &[])
    } else if has("Saved plan is stale") {
        message(Topic::StalePlan, None, summary)
    } else if has("Saved plan does not match the given state") {
        message(Topic::OtherLineage, None, summary)
    } else if waited.iter().any(|phrase| has(phrase) || detail.contains(phrase)) {
        let explained = detail
            .split("\n\n")
            .find(|paragraph| waited.iter().any(|phrase| paragraph.contains(phrase)));
        message(
            Topic::Timeout,
            given_address,
            &explained.map_or(summary.into(), |why| format!("{summary}: {why}")),
        )
    } else {
        message(Topic::Failure, given_address, summary)
    }
}

//! Decides whether a review may pass.

use crate::report::{Action, Change, Finding, Severity};
use crate::text::some_of;
use crate::{Error, ErrorKind, Review, checks};

const ACTIONS: [&str; 10] = [
    "destroy", "delete", "replace", "update", "create", "forget", "read", "move", "import", "other",
];
const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

/// Conditions under which a review fails.
pub struct Gate {
    fail_on: Vec<String>,
    allow: Vec<String>,
}

impl Gate {
    /// `fail_on` takes actions (`destroy` is `delete` and `replace`), severities (each includes those above it) and
    /// finding codes. `allow` takes addresses to exempt, with `*` for any text; an address covers all that lies in it.
    pub fn new(fail_on: Vec<String>, allow: Vec<String>) -> Result<Self, Error> {
        let codes = checks::explanations();
        let is_known = |name: &str| {
            ACTIONS.contains(&name)
                || SEVERITIES.iter().any(|it| it.name() == name)
                || codes.iter().any(|it| it.code == name)
        };
        match fail_on.iter().find(|name| !is_known(name)) {
            Some(name) => {
                let next = format!(
                    "Use an action ({}), a severity (error, warning, note), or a code from `tfcause explain`.",
                    ACTIONS.join(", ")
                );
                Err(Error::new(
                    ErrorKind::Usage,
                    "--fail-on",
                    format!("`{name}` is not a condition"),
                    next,
                ))
            }
            None => Ok(Self { fail_on, allow }),
        }
    }

    /// One line for each condition that the review trips; none if it passes. An errored plan trips any gate.
    pub fn trips(&self, review: &Review<'_>) -> Vec<String> {
        let report = &review.report;
        let errored = report
            .plans
            .iter()
            .filter(|plan| plan.errored && !self.fail_on.is_empty());
        let mut trips: Vec<_> = errored.map(|plan| format!("planning failed: {}", plan.name)).collect();
        // Without a plan, a condition on actions would pass for want of anything to test.
        if report.plans.is_empty()
            && self
                .fail_on
                .iter()
                .any(|condition| ACTIONS.contains(&condition.as_str()))
        {
            trips.push("a missing plan: give the output of `terraform show -json tfplan`".into());
        }
        let in_plan = |text: String, plan: Option<&str>| match plan.filter(|_| report.plans.len() > 1) {
            Some(plan) => format!("{text} in {plan}"),
            None => text,
        };
        for condition in &self.fail_on {
            let changes = report
                .plans
                .iter()
                .flat_map(|plan| plan.changes.iter().map(move |change| (plan, change)));
            let changes =
                changes.filter(|(_, change)| change_meets(change, condition) && !self.allows(&change.address));
            let findings = report
                .findings
                .iter()
                .filter(|it| finding_meets(it, condition) && !it.address.as_ref().is_some_and(|at| self.allows(at)));
            let named = findings.map(|it| {
                in_plan(
                    it.address
                        .as_ref()
                        .map_or(it.code.to_string(), |at| format!("{} on {at}", it.code)),
                    it.plan.as_deref(),
                )
            });
            let hits: Vec<_> = changes
                .map(|(plan, change)| in_plan(change.title(), Some(&plan.name)))
                .chain(named)
                .collect();
            trips.extend((!hits.is_empty()).then(|| format!("{condition}: {}", some_of(&hits, 5))));
        }
        trips
    }

    fn allows(&self, address: &str) -> bool {
        let (mut ends, mut rest) = (vec![address.len()], address);
        // Each place where a name or a key ends. Dots inside a key end nothing.
        while let Some(c) = rest.chars().next() {
            ends.extend(matches!(c, '.' | '[').then_some(address.len() - rest.len()));
            rest = crate::path::take_key(rest).map_or(&rest[c.len_utf8()..], |(_, tail)| tail);
        }
        self.allow
            .iter()
            .any(|pattern| ends.iter().any(|&end| matches(pattern, &address[..end])))
    }
}

/// An unknown action could be destructive, so it trips a gate on destruction.
fn change_meets(change: &Change, condition: &str) -> bool {
    let guards_destruction = matches!(condition, "destroy" | "delete" | "replace");
    change.is(condition)
        || (condition == "destroy" && change.action.is_destructive())
        || (guards_destruction && change.action == Action::Other)
}

fn finding_meets(finding: &Finding, condition: &str) -> bool {
    *finding.code == *condition
        || SEVERITIES
            .iter()
            .any(|level| level.name() == condition && finding.severity <= *level)
}

/// Brackets are literal here, as they are in addresses, which rules out the usual glob libraries.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let after = |rest, piece| str::split_once(rest, piece).map(|(_, after)| after);
    text.strip_prefix(head)
        .and_then(|rest| middle.split('*').try_fold(rest, after))
        .is_some_and(|rest| rest.ends_with(last))
}

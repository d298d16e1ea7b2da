//! Collects findings, masking their evidence and keeping one for each code, address and path.

use rustc_hash::FxHashMap;

use super::Context;
use crate::diff::{self, Leaf, Options};
use crate::input::log::cty::{self, Part};
use crate::json::Raw;
use crate::model::log::Message;
use crate::path::Step;
use crate::report::{Finding, Line, Severity, Shared};
use crate::secrets::{Mask, Secrets, spell};
use crate::text::clip;
use crate::value::Value;

/// Findings of one code that carry a diff, and the lines in each.
const MOST_DIFFS: usize = 500;
const MOST_LINES: usize = 60;

pub(super) struct Findings<'f> {
    secrets: &'f Secrets,
    plan: Option<Shared>,
    code: Shared,
    all: Vec<Finding>,
    known: FxHashMap<(Option<Shared>, Option<String>), usize>,
    /// Where a finding that repeats a known one is written and forgotten.
    spare: Finding,
}

impl<'f> Findings<'f> {
    pub fn new(cx: &Context<'f>) -> Self {
        let plan = cx.workspace.plan.as_ref().map(|plan| plan.name.as_str().into());
        Self {
            secrets: cx.secrets,
            plan,
            code: "".into(),
            all: Vec::new(),
            known: FxHashMap::default(),
            spare: Finding::default(),
        }
    }

    pub fn begin(&mut self, code: &str) {
        self.code = code.into();
        self.known.clear();
    }

    pub fn finish(self) -> Vec<Finding> {
        self.all
    }

    /// `path` and `message` must be masked already.
    pub fn push(
        &mut self,
        severity: Severity,
        address: Option<&str>,
        path: Option<String>,
        message: String,
    ) -> &mut Finding {
        let address = address.map(|address| self.secrets.address(address));
        let finding = Finding {
            code: self.code.clone(),
            severity,
            plan: self.plan.clone(),
            address,
            path,
            message,
            ..Finding::default()
        };
        let next = self.all.len();
        let key = (
            finding.address.clone(),
            finding
                .path
                .clone()
                .or_else(|| finding.address.is_none().then(|| finding.message.clone())),
        );
        match *self.known.entry(key).or_insert(next) {
            at if at == next => self.all.push(finding),
            at if severity < self.all[at].severity => {
                self.all[at] = finding;
                return &mut self.all[at];
            }
            _ => return &mut self.spare,
        }
        &mut self.all[next]
    }

    /// `message` must hold no value from the input, only words and what [`Self::address`] or [`Self::text`] gave.
    pub fn add(&mut self, severity: Severity, address: Option<&str>, message: impl Into<String>) -> &mut Finding {
        self.push(severity, address, None, message.into())
    }

    pub fn address(&self, address: &str) -> Shared {
        self.secrets.address(address)
    }

    /// Free text from the input, masked.
    pub fn text(&self, text: &str) -> String {
        clip(&self.secrets.text(text), 600).into()
    }

    /// A finding about one value. `say` is given its two sides, masked. `whole` holds the objects it is part of.
    pub fn about(
        &mut self,
        severity: Severity,
        address: &str,
        leaf: &Leaf<'_>,
        whole: &[Raw<'_>],
        say: impl Fn(&str, &str) -> String,
    ) -> &mut Finding {
        let mut mask = self.secrets.mask(address);
        mask.learn(whole, &leaf.path);
        let (before, after) = (mask.at(&leaf.path, leaf.before), mask.at(&leaf.path, leaf.after));
        let is_cut = before == after
            || [&before, &after]
                .iter()
                .any(|brief| brief.ends_with('…') || brief.starts_with("(JSON") || brief.starts_with("(several"));
        let diff = if is_cut {
            self.diff(&mut mask, &leaf.path, leaf.before, leaf.after)
        } else {
            Vec::new()
        };
        let finding = self.push(
            severity,
            Some(address),
            Some(mask.path(&leaf.path)),
            say(&before, &after),
        );
        finding.diff = diff;
        finding
    }

    /// A finding with the diff of two whole objects.
    pub fn with_diff(
        &mut self,
        severity: Severity,
        address: &str,
        message: String,
        before: &Value<'_>,
        after: &Value<'_>,
    ) {
        let diff = self.diff(&mut self.secrets.mask(address), &[], before, after);
        self.add(severity, Some(address), message).diff = diff;
    }

    fn diff(&self, mask: &mut Mask<'_>, path: &[Step], before: &Value<'_>, after: &Value<'_>) -> Vec<Line> {
        if self.known.len() >= MOST_DIFFS {
            return Vec::new();
        }
        let (before, after) = (mask.below(path, before.clone()), mask.below(path, after.clone()));
        let mut lines = diff::lines(
            &before,
            &after,
            mask,
            Options {
                changes_only: true,
                ..Options::default()
            },
        );
        if let Some(first) = lines.first_mut().filter(|first| first.key.is_empty()) {
            first.key = mask.path(path);
        }
        if lines.len() > MOST_LINES {
            lines[MOST_LINES] = Line {
                note: Some(crate::text::count(lines.len() - MOST_LINES, "more line")),
                ..Line::default()
            };
            lines.truncate(MOST_LINES + 1);
        }
        lines
    }

    /// A finding from something Terraform said, with the values in it turned from Go into a diff.
    pub fn said(&mut self, severity: Severity, lead: &str, message: &Message) -> &mut Finding {
        let mut mask = self.secrets.mask(message.address.as_deref().unwrap_or_default());
        let (mut text, mut values) = (String::new(), Vec::new());
        for part in cty::split(&message.text) {
            match part {
                Part::Words(words) => text.push_str(&spell(&mask.string(words))),
                Part::Unreadable => text.push_str("(a value that cannot be read)"),
                Part::Value(value) => {
                    text.push_str(&mask.at(&message.path, &value));
                    values.push(value);
                }
            }
        }
        let diff = match &values[..] {
            // "planned value A does not match config value B" names the new value first.
            [new, old, ..] if message.text.starts_with("planned value") => {
                self.diff(&mut mask, &message.path, old, new)
            }
            [old, new] => self.diff(&mut mask, &message.path, old, new),
            _ => Vec::new(),
        };
        let path = (!message.path.is_empty()).then(|| mask.path(&message.path));
        let finding = self.push(
            severity,
            message.address.as_deref(),
            path,
            format!("{lead}{}.", clip(text.trim_end_matches('.'), 600)),
        );
        finding.diff = diff;
        if message.tolerated && severity == Severity::Note {
            finding.tolerated_from = Some(message.provider.clone().unwrap_or("a provider".into()));
        }
        finding
    }
}

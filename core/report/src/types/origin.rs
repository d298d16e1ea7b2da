//! Places in the sources, the edits made there, and what they do.

use serde::{Deserialize, Serialize};
use tfcause_order::Order;

use super::{Action, Edit, is_default};
use crate::Shown;

/// Lines of a source, variable, template or data file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Origin {
    /// Relative to the root module.
    pub file: Shown,
    /// The file from the top of the repository, where that is not the same.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Shown,
    /// The file is one of a downloaded module, and so is not in the repository.
    #[serde(default, skip_serializing_if = "is_default")]
    pub downloaded: bool,
    pub line: usize,
    pub last_line: usize,
    /// A base shows that these lines were edited.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edited: bool,
    /// The lines are the base's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted: bool,
    /// What was done to them. A side is empty if it is long, or may be secret.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(skip))]
    pub edit: Option<Edit>,
    /// The lines before and after. There are none if they may hold a secret.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(skip))]
    pub code: [Option<Code>; 2],
    /// Some or all of what is written there is left out, because it may be secret.
    #[serde(default, skip_serializing_if = "is_default")]
    pub withheld: bool,
}

/// Consecutive lines of a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Code {
    pub first_line: usize,
    pub lines: Vec<Shown>,
    /// How many further lines are left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub more: usize,
}

impl Code {
    /// The lines shown above an edit, and below it.
    pub const CONTEXT_LINES: usize = 2;

    /// Returns the part of it that has these line numbers, if there is any.
    pub(crate) fn within(mut self, numbers: std::ops::Range<usize>) -> Option<Self> {
        self.lines.truncate(numbers.end.saturating_sub(self.first_line));
        let skipped = numbers.start.saturating_sub(self.first_line).min(self.lines.len());
        self.lines.drain(..skipped);
        self.first_line += skipped;
        (!self.lines.is_empty()).then_some(self)
    }
}

impl Origin {
    /// The note that is shown where `withheld` is set.
    pub const WITHHELD_NOTE: &str =
        "source text is withheld in case it holds a secret; the diff has the values that are not sensitive";

    /// The file as people read it.
    pub fn shown_file(&self) -> &str {
        if self.path.is_empty() { &self.file } else { &self.path }
    }

    pub(crate) fn key(&self) -> EditKey<'_> {
        EditKey {
            file: self.shown_file(),
            line: self.line,
            still_exists: !self.deleted,
            edited_path: self.edit.as_ref().map(|edit| &*edit.path),
        }
    }

    /// Such as `envs/prod/terraform.tfvars:11` or `locals.tf:4-9`.
    pub fn place(&self) -> String {
        let path = self.shown_file();
        if self.last_line > self.line {
            format!("{path}:{}-{}", self.line, self.last_line)
        } else {
            format!("{path}:{}", self.line)
        }
    }
}

/// What tells edits apart in all the plans of a report. Two edits can share a line.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct EditKey<'r> {
    pub file: &'r str,
    line: usize,
    still_exists: bool,
    edited_path: Option<&'r str>,
}

/// An edit that is no cause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct IdleEdit {
    pub origin: Origin,
    /// It shapes what another edit changes or creates, so it does have an effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supports: bool,
    /// It may be behind a change that is untraced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_doubt: bool,
    /// Why it changes no resource, if that is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub why: Option<Shown>,
}

impl IdleEdit {
    pub fn sentence(&self) -> String {
        if self.supports {
            return "Has an effect only together with another edit.".into();
        }
        match &self.why {
            Some(why) if self.in_doubt => format!("Its effect is not known: {why}."),
            None if self.in_doubt => "May be behind a change whose cause is unknown.".into(),
            Some(why) => format!("Changes no resource: {why}."),
            None => "Changes no resource.".into(),
        }
    }
}

/// A cause's changes that have one action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    pub action: Action,
    pub types: Vec<(Shown, usize)>,
    /// The top-level attributes that the cause acts on, the commonest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Vec<Shown>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_retags: bool,
}

impl Effect {
    pub fn total(&self) -> usize {
        self.types
            .iter()
            .map(|(_, count)| *count)
            .fold(0, usize::saturating_add)
    }

    /// Merges an effect of the same cause in another plan into `effects`.
    pub(super) fn merge(effects: &mut Vec<Effect>, more: &Effect) {
        let Some(own) = effects.iter_mut().find(|own| own.action == more.action) else {
            effects.push(more.clone());
            return effects.order_by_key(|effect| effect.action);
        };
        own.types.extend(more.types.iter().cloned());
        own.only_retags &= more.only_retags;
        for name in &more.attributes {
            if !own.attributes.contains(name) {
                own.attributes.push(name.clone());
            }
        }
    }
}

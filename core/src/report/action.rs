//! Actions, and counts of them.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::text::number;

/// In order of danger. An action we do not know could be anything, so it ranks just below the destructive ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Delete,
    Replace,
    Other,
    Forget,
    Update,
    Create,
    Read,
    #[default]
    NoOp,
}

impl Action {
    pub fn is_destructive(self) -> bool {
        self <= Action::Replace
    }

    /// The name in JSON, the sign, and the word after a count.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Action::Delete => ("delete", "-", "destroyed"),
            Action::Replace => ("replace", "±", "replaced"),
            Action::Other => ("other", "?", "with an unknown action"),
            Action::Forget => ("forget", "/", "forgotten"),
            Action::Update => ("update", "~", "updated"),
            Action::Create => ("create", "+", "created"),
            Action::Read => ("read", "«", "read at apply"),
            Action::NoOp => ("no-op", "=", "unchanged"),
        }
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn sign(self) -> &'static str {
        self.words().1
    }

    pub fn past(self) -> &'static str {
        self.words().2
    }

    /// The word on a badge.
    pub fn label(self) -> &'static str {
        match self {
            Action::Delete => "destroy",
            Action::Other => "unknown",
            Action::NoOp => "keep",
            other => other.name(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    #[serde(skip_serializing_if = "is_default")]
    pub delete: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub replace: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub other: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub forget: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub update: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub create: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub read: u32,
    /// Moves and imports are counted beside whatever else happens to the object.
    #[serde(skip_serializing_if = "is_default")]
    pub moved: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub imported: u32,
}

/// One non-zero count.
#[derive(Clone, Copy)]
pub struct Tally {
    pub action: Action,
    /// What gates and filters call it: an action's name, `move` or `import`.
    pub name: &'static str,
    pub word: &'static str,
    pub count: usize,
}

impl Counts {
    fn fields(&mut self) -> [(Action, &mut u32); 9] {
        [
            (Action::Delete, &mut self.delete),
            (Action::Replace, &mut self.replace),
            (Action::Other, &mut self.other),
            (Action::Forget, &mut self.forget),
            (Action::Update, &mut self.update),
            (Action::Create, &mut self.create),
            (Action::Read, &mut self.read),
            (Action::NoOp, &mut self.moved),
            (Action::NoOp, &mut self.imported),
        ]
    }

    pub(crate) fn add(&mut self, change: &super::Change) {
        if change.action != Action::NoOp {
            self.fields()
                .into_iter()
                .filter(|(action, _)| *action == change.action)
                .for_each(|(_, count)| *count += 1);
        }
        self.moved += u32::from(change.previous_address.is_some());
        self.imported += u32::from(change.imported);
    }

    pub fn plus(mut self, other: &Counts) -> Self {
        for ((_, sum), (_, more)) in self.fields().into_iter().zip({ *other }.fields()) {
            *sum = sum.saturating_add(*more);
        }
        self
    }

    /// The non-zero counts, destructive ones first.
    pub fn tallies(&self) -> Vec<Tally> {
        let mut copy = *self;
        let tallies = copy.fields().into_iter().enumerate().map(|(at, (action, count))| {
            let (name, word) = match at {
                7 => ("move", "moved"),
                8 => ("import", "imported"),
                _ => (action.name(), action.past()),
            };
            Tally {
                action,
                name,
                word,
                count: *count as usize,
            }
        });
        tallies.filter(|tally| tally.count > 0).collect()
    }

    pub fn destructive(&self) -> usize {
        self.delete.saturating_add(self.replace) as usize
    }

    pub fn worst(&self) -> Action {
        self.tallies().first().map_or(Action::NoOp, |tally| tally.action)
    }

    /// "36 replaced, 16 updated", or nothing if all are zero.
    pub fn sentence(&self) -> Option<String> {
        let parts: Vec<_> = self
            .tallies()
            .iter()
            .map(|tally| format!("{} {}", number(tally.count), tally.word))
            .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

//! Questions about an instance, and their answers.

use tfcause_model::config::Span;
use tfcause_model::path::Path;

use super::FoundEdit;
use crate::causes::catalog::InstanceId;
use crate::causes::{Blame, Evidence, Start};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// Why it has its action.
    Action,
    /// Why one of its values changes. For a replaced instance the answer can differ from why it is replaced.
    Value(Path),
    /// The same, of a value that changed outside Terraform.
    Drift(Path),
    /// What else is done to it, which its action would hide: the other edits to an instance that is replaced.
    Rest,
}

pub(crate) struct Answer<'p> {
    about: InstanceId,
    pub links: Vec<Link<'p>>,
    pub origins: Vec<Origin>,
    /// An unknown value that nothing accounts for.
    pub unexplained: Option<Unexplained>,
}

/// A step upstream: the answer lies in a question about another instance.
pub(crate) struct Link<'p> {
    pub attribute: Path,
    pub from: InstanceId,
    pub from_attribute: Path,
    pub question: Question,
    pub evidence: Evidence,
    pub sources: Vec<Span>,
    /// The module instance whose `depends_on` makes this link.
    pub through_call: Option<&'p str>,
}

/// A place where a chain starts.
#[derive(Clone)]
pub(crate) struct Origin {
    pub instance: InstanceId,
    pub start: Start,
    pub evidence: Evidence,
    pub edit: Option<Box<FoundEdit>>,
    pub blame: Blame,
}

pub(crate) struct Unexplained {
    pub edit: Box<FoundEdit>,
    /// Whether all of its expression could be seen, and none of it reads a change.
    pub was_seen_whole: bool,
}

impl Answer<'_> {
    pub(super) fn new(about: InstanceId) -> Self {
        Self {
            about,
            links: Vec::new(),
            origins: Vec::new(),
            unexplained: None,
        }
    }

    pub fn is_given(&self) -> bool {
        !self.links.is_empty() || !self.origins.is_empty()
    }

    pub fn starts(&mut self, start: Start, evidence: Evidence) {
        self.origins.push(Origin::new(self.about, start, evidence));
    }

    pub fn starts_with_edit(&mut self, start: Start, evidence: Evidence, edit: Box<FoundEdit>) {
        self.origins.push(Origin {
            edit: Some(edit),
            ..Origin::new(self.about, start, evidence)
        });
    }
}

impl Link<'_> {
    /// A link to another instance's action.
    pub fn to_action(attribute: Path, from: InstanceId, evidence: Evidence) -> Self {
        Self {
            attribute,
            from,
            from_attribute: Path::new(),
            question: Question::Action,
            evidence,
            sources: Vec::new(),
            through_call: None,
        }
    }
}

impl Origin {
    pub fn new(instance: InstanceId, start: Start, evidence: Evidence) -> Self {
        Self {
            instance,
            start,
            evidence,
            edit: None,
            blame: Blame::NoBase,
        }
    }
}

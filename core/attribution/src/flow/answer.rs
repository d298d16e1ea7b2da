//! Questions about an instance, and their answers.

use tfcause_model::config::Span;
use tfcause_model::path::{self, Path};

use crate::cause::{Evidence, Feed, ValueChange};
use crate::index::ChangeIndex;
use crate::index::instance::InstanceId;
use crate::start::{CauseKind, Start};

/// The most roots listed for one change. Without a limit, a splat of n instances read by n others lists n² roots.
pub(crate) const MAX_ROOTS: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// Why the instance has its action.
    Action,
    /// Why one of its values changes. For a replaced instance the answer can differ from why it is replaced.
    Value(Path),
    /// Why one of its values changed outside Terraform.
    Drift(Path),
    /// What else changes that the action would hide, such as the other edits to a replaced instance.
    Rest,
}

pub(crate) struct Answer<'p> {
    about: InstanceId,
    pub links: Vec<Link<'p>>,
    pub roots: Vec<Root>,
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
pub(crate) struct Root {
    pub instance: InstanceId,
    pub start: Start,
    pub evidence: Evidence,
    pub edit: Option<Box<FoundChange>>,
}

/// A value that differs, with what feeds it and where it is used.
#[derive(Clone)]
pub(crate) struct FoundChange {
    pub edit: ValueChange,
    pub fed_by: Vec<Feed>,
    pub sources: Vec<Span>,
    /// How many further values of the same attribute differ, and are only counted.
    pub unrecorded: usize,
}

impl FoundChange {
    pub(crate) fn bare(edit: ValueChange) -> Box<Self> {
        Box::new(Self {
            edit,
            fed_by: Vec::new(),
            sources: Vec::new(),
            unrecorded: 0,
        })
    }
}

pub(crate) struct Unexplained {
    pub edit: Box<FoundChange>,
    /// Whether the value's whole expression could be seen, and reads nothing that changes.
    pub was_seen_whole: bool,
}

impl Answer<'_> {
    pub(crate) fn new(about: InstanceId) -> Self {
        Self {
            about,
            links: Vec::new(),
            roots: Vec::new(),
            unexplained: None,
        }
    }

    pub fn is_given(&self) -> bool {
        !self.links.is_empty() || !self.roots.is_empty()
    }

    pub fn starts(&mut self, start: Start, evidence: Evidence) {
        self.roots.push(Root::new(self.about, start, evidence));
    }

    pub fn starts_with_edit(&mut self, start: Start, evidence: Evidence, edit: Box<FoundChange>) {
        self.roots.push(Root {
            edit: Some(edit),
            ..Root::new(self.about, start, evidence)
        });
    }
}

impl Link<'_> {
    /// `listed` is the number of listed changes.
    pub fn asks_for_a_listed_action(&self, listed: usize) -> bool {
        self.question == Question::Action && self.from < listed
    }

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

impl Root {
    /// Whether no argument gives the value, so that the provider must have.
    pub fn is_up_to_the_provider(&self, index: &ChangeIndex<'_>) -> bool {
        let attribute = self.edit.as_ref().and_then(|found| path::attribute(&found.edit.path));
        let is_unset = attribute.is_some_and(|name| !index.group_of(self.instance).configures(name));
        self.start.kind() == CauseKind::Provider || (self.start == Start::Edited && is_unset)
    }

    pub fn new(instance: InstanceId, start: Start, evidence: Evidence) -> Self {
        Self {
            instance,
            start,
            evidence,
            edit: None,
        }
    }
}

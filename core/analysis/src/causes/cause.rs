//! What tracing finds: causes, and the trail from each change back to them.

use tfcause_model::action::Action;
use tfcause_model::config::Span;
use tfcause_model::path::Path;
use tfcause_model::plan::{EntryId, Invocation};
use tfcause_model::value::Value;

use super::Start;
use crate::counts::Counts;

index_vec::define_index_type! {
    /// A position among a plan's causes.
    pub struct CauseId = usize;
}

/// How we know, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The plan says so.
    Stated,
    /// A reference in the configuration says so, and the values bear it out.
    Referenced,
    /// The values or the state's dependencies suggest it.
    Inferred,
}

pub struct Cause<'p> {
    pub start: Start,
    /// Where it starts.
    pub instances: Vec<EntryId>,
    /// The new addresses, if it is a rename.
    pub renamed_to: Vec<EntryId>,
    /// Each run of it, if it is a provider action.
    pub invocations: Vec<&'p Invocation<'p>>,
    /// The first few distinct edits.
    pub edits: Vec<Edit>,
    pub distinct_edits: usize,
    pub fed_by: Vec<Feed>,
    pub usage: Option<Usage>,
    /// Where the values behind it are set, the best first.
    pub set_at: Vec<Span>,
    /// The weakest evidence for its start or for any hop.
    pub evidence: Evidence,
    /// All its changes, those where it starts included.
    pub counts: Counts,
    /// What follows from it, by action and then nearest first.
    pub consequences: Vec<Consequence<'p>>,
}

impl Cause<'_> {
    /// One with nothing in it yet.
    pub(super) fn starting(start: Start) -> Self {
        Self {
            start,
            instances: Vec::new(),
            renamed_to: Vec::new(),
            invocations: Vec::new(),
            edits: Vec::new(),
            distinct_edits: 0,
            fed_by: Vec::new(),
            usage: None,
            set_at: Vec::new(),
            evidence: Evidence::Stated,
            counts: Counts::default(),
            consequences: Vec::new(),
        }
    }
}

/// One value that differs where a chain starts.
#[derive(Clone)]
pub struct Edit {
    pub instance: EntryId,
    pub path: Path,
    pub before: Value<'static>,
    pub after: Value<'static>,
}

/// A variable, a local or a data source that an edited value reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Feed {
    /// As the configuration would refer to it.
    pub reference: String,
    /// Known only of a data source, and only with a state.
    pub has_changed: bool,
}

/// The expressions that lead into one attribute of one instance.
pub struct Usage {
    pub instance: EntryId,
    pub path: Path,
    pub sources: Vec<Span>,
}

/// The changes that are reached through one attribute.
pub struct Consequence<'p> {
    pub attribute: String,
    pub action: Action,
    /// How many there are of each resource type, the commonest first.
    pub types: Vec<(&'p str, usize)>,
}

#[derive(Default)]
pub struct Trail {
    pub causes: Vec<CauseId>,
    /// The instances where its chains start; none if untraced.
    pub roots: Vec<EntryId>,
    /// The changes that lead directly to this one.
    pub hops: Vec<Hop>,
}

/// One link of a chain: `attribute` of a change takes its value from `from_attribute` of `from`.
pub struct Hop {
    pub attribute: Path,
    pub from: EntryId,
    pub from_attribute: Path,
    pub evidence: Evidence,
    /// The causes that act through it.
    pub causes: Vec<CauseId>,
    pub sources: Vec<Span>,
}

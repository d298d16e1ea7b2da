//! What the input files hold, borrowed from their text and not yet masked. Nothing here is ever shown as it is.

pub(crate) mod config;
pub(crate) mod log;
pub(crate) mod plan;
pub(crate) mod schema;
pub(crate) mod state;

use config::Module;
use log::Log;
use plan::Plan;
use schema::Schemas;
use state::State;

/// A document with the name of the file it came from.
pub(crate) struct Named<T> {
    pub name: String,
    pub document: T,
}

impl<T> std::ops::Deref for Named<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.document
    }
}

/// One plan and the files that go with it, or files that go with no plan.
#[derive(Default)]
pub(crate) struct Workspace<'a> {
    pub plan: Option<Named<Plan<'a>>>,
    /// Where the plan came from: its file, then its unit or its number there if the file holds several.
    pub origin: String,
    /// States said to be the one the plan was made from.
    pub states: Vec<Named<State<'a>>>,
    /// The state inside the saved plan, from before its refresh.
    pub saved_state: Option<State<'a>>,
    pub applied: Option<Named<State<'a>>>,
    pub replan: Option<Named<Plan<'a>>>,
    pub logs: Vec<Named<Log>>,
    /// The configuration read from source files, once it is known to match the plan.
    pub sources: Option<Module>,
    /// Why sources that were given are not used.
    pub source_warning: Option<String>,
}

impl<'a> Workspace<'a> {
    pub fn plans(&self) -> impl Iterator<Item = &Plan<'a>> {
        self.plan.iter().chain(&self.replan).map(|plan| &plan.document)
    }

    pub fn all_states(&self) -> impl Iterator<Item = &State<'a>> {
        self.states
            .iter()
            .chain(&self.applied)
            .map(|state| &state.document)
            .chain(&self.saved_state)
    }
}

/// Everything that was read.
#[derive(Default)]
pub(crate) struct Estate<'a> {
    pub workspaces: Vec<Workspace<'a>>,
    /// Earlier plans or states to compare the others with.
    pub baseline: Vec<Workspace<'a>>,
    pub schemas: Schemas<'a>,
}

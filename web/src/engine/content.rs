//! What a worker is given to review. The page keeps it, to give it to another.

use super::spawn::Program;
use crate::intake::Chosen;
use crate::report::Open;

pub enum Content {
    /// The reader's own files.
    Files(Vec<Chosen>),
    /// Nothing of the reader's ever joins these.
    Example(Vec<Chosen>),
    /// A link that holds the review itself.
    Link(String),
    /// A link that names a report file, and that file.
    LinkedFile(String, Chosen),
}

impl Content {
    /// What the URL's fragment says is open. It is empty for the reader's own files.
    pub fn link(&self) -> &str {
        match self {
            Content::Files(_) | Content::Example(_) => "",
            Content::Link(link) | Content::LinkedFile(link, _) => link,
        }
    }

    pub fn files(&self) -> &[Chosen] {
        match self {
            Content::Files(files) | Content::Example(files) => files,
            Content::Link(_) => &[],
            Content::LinkedFile(_, file) => std::slice::from_ref(file),
        }
    }

    /// A link may also name a plan, which only the engine can read.
    pub fn program(&self) -> Program {
        match self {
            Content::Link(_) => Program::Viewer,
            Content::LinkedFile(_, file) if file.is_report => Program::Viewer,
            _ => Program::Engine,
        }
    }

    /// What the worker is told. The files themselves go beside it.
    pub fn description(&self) -> Open {
        match self {
            Content::Link(link) => Open::Link(link.clone()),
            _ => Open::Files(self.files().iter().map(|file| file.info.clone()).collect()),
        }
    }
}

//! One file as it is handed over.

use std::borrow::Cow;
use std::cell::OnceCell;

/// A position among the inputs, by which the caller knows a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(pub usize);

/// The part a file plays in a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plan,
    State,
    Applied,
    Replan,
    Baseline,
    Schemas,
    Log,
    SavedPlan,
}

pub struct File {
    /// A path with `/` between its parts.
    pub name: String,
    pub bytes: Vec<u8>,
    /// A part that its content cannot show.
    pub role: Option<Role>,
    /// Whether it was found in a folder rather than chosen.
    pub in_folder: bool,
    /// Whether only its name is known.
    pub is_unread: bool,
    /// Text that had to be decoded or unpacked, kept here so that the model can borrow it.
    derived: OnceCell<String>,
}

impl File {
    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        Self {
            name,
            bytes,
            role: None,
            in_folder: false,
            is_unread: false,
            derived: OnceCell::new(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        match encoding_rs::UTF_8.decode(&self.bytes).0 {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.keep(text),
        }
    }

    /// As UTF-8, though an editor may have saved it as UTF-16.
    pub(crate) fn source_bytes(&self) -> &[u8] {
        self.text().as_bytes()
    }

    /// A file has at most one derived text.
    pub(crate) fn keep(&self, text: String) -> &str {
        self.derived.get_or_init(|| text)
    }
}

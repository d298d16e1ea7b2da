//! The lists that were lifted out of a file.

use serde::Deserialize;
use tfcause_model::stored::{Kept, Pool, Stored};

/// What the text has in place of a list's rows. Lists with the same rows have the same id, so a document that is
/// printed twice still reads the same twice.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct ListId(pub(super) usize);

#[derive(Default, PartialEq)]
pub(crate) struct Rows {
    /// Nothing for a file that is held whole.
    pub(super) values: Option<Pool>,
    /// The cells of each list, row after row.
    pub(super) lists: Vec<Box<[Kept]>>,
}

impl Rows {
    pub const NONE: &Self = &Self {
        values: None,
        lists: Vec::new(),
    };

    /// The rows of a list, each with a value for every column of its layout.
    pub fn of<const WIDTH: usize>(&self, list: Option<ListId>) -> impl ExactSizeIterator<Item = [Stored<'_>; WIDTH]> {
        let cells = list.and_then(|ListId(at)| self.lists.get(at));
        let (rows, _) = cells.map_or(&[][..], |cells| cells).as_chunks::<WIDTH>();
        let value = |kept| self.values.as_ref().map(|pool| pool.get(kept)).unwrap_or_default();
        rows.iter().map(move |row| row.map(value))
    }
}

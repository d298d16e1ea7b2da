//! Reads the objects of a long list into rows.
//!
//! Most values in a plan repeat one that came before. Where it can be foreseen which, the text is only compared with
//! that one, which is many times quicker than checking it and looking it up.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use tfcause_model::stored::scan::{self, Stop};
use tfcause_model::stored::{Filling, Kept, Stored};

use super::rows::{List, ListId, Rows};

/// No layout has more columns.
const WIDEST: usize = 16;

/// The members that are kept of each object in a list. A row has a cell for each, in this order.
pub(crate) struct Layout {
    pub columns: &'static [Column],
    /// A member that is an object, and those that are kept of its own.
    pub inner: Option<(&'static str, &'static [Column])>,
}

pub(crate) struct Column(pub &'static str, pub Kind);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// A string that must be there. It is the first column, if there is one.
    Address,
    /// A string or null.
    Text,
    /// A boolean or null.
    Flag,
    /// The object's values, likely to be those that its address had before.
    Values,
    /// Likely to be the same as the last mask.
    Mask,
    /// Likely to be the same as in the row above.
    Any,
}

/// Why an object is not made a row.
pub(super) enum Refusal {
    Stopped(Stop),
    /// It may be sound JSON, but is not as Terraform writes it.
    Unusual,
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Refusal::Stopped(stop)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    cells: [Kept; WIDEST],
    /// A bit for each column whose key has been met, and the next for the inner object.
    met: u32,
}

#[derive(Default)]
pub(super) struct Table {
    values: Filling,
    lists: Vec<List>,
    lists_by_hash: FxHashMap<u64, usize>,
    /// The list that is being read.
    list: List,
    above: Row,
    last_mask: Kept,
    /// By the number of an address, the first values that it had.
    values_at: Vec<Kept>,
}

impl Layout {
    fn width(&self) -> usize {
        self.columns.len() + self.inner.map_or(0, |(_, columns)| columns.len())
    }
}

impl Kind {
    fn admits(self, value: Stored<'_>) -> bool {
        match self {
            Kind::Address => value.is_string(),
            Kind::Text => value.is_string() || value.is_null(),
            Kind::Flag => value.is_boolean() || value.is_null(),
            Kind::Values | Kind::Mask | Kind::Any => true,
        }
    }
}

impl Row {
    /// A key that comes twice is left to the reader of the text, which refuses it.
    fn meet(&mut self, column: usize) -> Result<(), Refusal> {
        let is_new = self.met & (1 << column) == 0;
        self.met |= 1 << column;
        is_new.then_some(()).ok_or(Refusal::Unusual)
    }
}

impl Table {
    /// The row for the object that opens at `at`, and the position after that object.
    pub fn read(&mut self, layout: &Layout, text: &str, at: usize) -> Result<(Row, usize), Refusal> {
        let mut row = Row::default();
        let end = each_member(text, at, |key, at| match layout.inner {
            Some((name, columns)) if name.as_bytes() == key => {
                row.meet(layout.width())?;
                each_member(text, at, |key, at| {
                    self.read_member(&mut row, (layout.columns.len(), columns), key, text, at)
                })
            }
            _ => self.read_member(&mut row, (0, layout.columns), key, text, at),
        })?;
        let lacks_address = layout.columns[0].1 == Kind::Address && row.cells[0] == Kept::default();
        if lacks_address {
            Err(Refusal::Unusual)
        } else {
            Ok((row, end))
        }
    }

    /// `first` is the cell of the first of the columns.
    fn read_member(
        &mut self,
        row: &mut Row,
        (first, columns): (usize, &[Column]),
        key: &[u8],
        text: &str,
        at: usize,
    ) -> Result<usize, Refusal> {
        let Some(found) = columns.iter().position(|column| column.0.as_bytes() == key) else {
            // With an escape, it could be another spelling of a column.
            if key.contains(&b'\\') {
                return Err(Refusal::Unusual);
            }
            return Ok(at + Stored::at_start_of(&text[at..])?.bytes());
        };
        let (cell, kind) = (first + found, columns[found].1);
        row.meet(cell)?;
        let (kept, bytes) = self.read_value(&text[at..], self.foresee(row, cell, kind), kind)?;
        row.cells[cell] = kept;
        self.remember(row, kept, kind);
        Ok(at + bytes)
    }

    fn read_value(&mut self, text: &str, foreseen: Kept, kind: Kind) -> Result<(Kept, usize), Refusal> {
        let likely = self.values.pool().get(foreseen);
        if likely.is_collection_at_start_of(text) {
            return Ok((foreseen, likely.bytes()));
        }
        let value = Stored::at_start_of(text)?;
        if !kind.admits(value) {
            return Err(Refusal::Unusual);
        }
        Ok((self.values.keep(value), value.bytes()))
    }

    fn foresee(&self, row: &Row, cell: usize, kind: Kind) -> Kept {
        match kind {
            Kind::Values => self.values_at.get(row.cells[0].number()).copied().unwrap_or_default(),
            Kind::Mask => self.last_mask,
            Kind::Any => self.above.cells[cell],
            Kind::Address | Kind::Text | Kind::Flag => Kept::default(),
        }
    }

    fn remember(&mut self, row: &Row, kept: Kept, kind: Kind) {
        let address = row.cells[0].number();
        if kind == Kind::Mask {
            self.last_mask = kept;
        } else if kind == Kind::Values && address >= self.values_at.len() {
            self.values_at.resize(address, Kept::default());
            self.values_at.push(kept);
        }
    }

    /// Adds a row to the list that is being read.
    pub fn add(&mut self, layout: &Layout, row: Row) {
        self.list.push(&row.cells[..layout.width()]);
        self.above = row;
    }

    /// Nothing if it has no rows.
    pub fn end_list(&mut self) -> Option<ListId> {
        let list = std::mem::take(&mut self.list).finish()?;
        let hash = FxBuildHasher.hash_one(&list);
        let earlier = self.lists_by_hash.get(&hash).filter(|&&at| self.lists[at] == list);
        let at = earlier.copied().unwrap_or(self.lists.len());
        if at == self.lists.len() {
            self.lists_by_hash.insert(hash, at);
            self.lists.push(list);
        }
        Some(ListId(at))
    }

    pub fn held(&self) -> u64 {
        self.values.pool().bytes()
    }

    pub fn finish(self) -> Rows {
        Rows {
            values: Some(self.values.finish()),
            lists: self.lists,
        }
    }
}

/// Calls `read` with each key of the object at `at` and the position of its value, and is told where that value ends.
#[inline(always)]
fn each_member(
    text: &str,
    at: usize,
    mut read: impl FnMut(&[u8], usize) -> Result<usize, Refusal>,
) -> Result<usize, Refusal> {
    let bytes = text.as_bytes();
    let (b'{', mut at) = scan::token(bytes, at)? else {
        return Err(Refusal::Unusual);
    };
    if let (b'}', end) = scan::token(bytes, at + 1)? {
        return Ok(end + 1);
    }
    loop {
        let (key, value) = scan::key(bytes, at + 1)?;
        match scan::token(bytes, read(key, value)?)? {
            (b',', comma) => at = comma,
            (b'}', end) => return Ok(end + 1),
            _ => return Err(Stop::Broken.into()),
        }
    }
}

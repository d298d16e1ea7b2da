//! Reads a file in chunks, and keeps only the parts of a large plan or state that a review needs.
//!
//! The long lists of a document are *lifted* out of its text as rows of interned values. The remaining text is small,
//! and is read like any other file. Only valid rows are lifted, so damage, wrappers and anything unusual stay in the
//! text, and give the same result as in a file that is held whole.

mod interner;
mod outline;
mod positions;
mod rows;
mod table;

pub(crate) use self::interner::Interner;
pub(crate) use self::positions::PositionMap;
pub(crate) use self::rows::{InternedRows, ListId};
pub(crate) use self::table::{Column, ColumnKind, TableLayout};
use crate::InputFile;

/// What is kept of a file that was streamed.
#[derive(PartialEq)]
pub(crate) struct Interned {
    pub text: String,
    pub rows: InternedRows,
    pub positions: PositionMap,
}

/// Receives a file in chunks.
pub struct StreamReader {
    name: String,
    expected_bytes: u64,
    /// A file of up to this many bytes is held whole.
    max_whole_bytes: usize,
    stage: Stage,
}

enum Stage {
    /// The first bytes of a file that may still turn out to be small.
    Opening(Vec<u8>),
    /// A large file that is not JSON that can be interned.
    Whole(Vec<u8>),
    Interning(Box<Interner>),
}

/// The error for a file that needs this many bytes of memory, which is more than is allowed.
pub struct NoRoom(pub u64);

impl StreamReader {
    /// `expected_bytes` is 0 if the size is not known.
    pub fn new(name: String, expected_bytes: u64) -> Self {
        // A configuration may read any file up to this size as data, so such a file must be kept unchanged.
        Self::interning_past(tfcause_file_kinds::MAX_SOURCE_BYTES, name, expected_bytes)
    }

    pub fn interning_past(max_whole_bytes: usize, name: String, expected_bytes: u64) -> Self {
        let opening = Vec::with_capacity(expected_bytes.min(max_whole_bytes as u64) as usize);
        Self {
            name,
            expected_bytes,
            max_whole_bytes,
            stage: Stage::Opening(opening),
        }
    }

    /// Adds the next chunk. Fails if the reader would then hold more than `room` bytes.
    pub fn push(&mut self, mut piece: &[u8], room: u64) -> Result<(), NoRoom> {
        if let Stage::Opening(opening) = &mut self.stage {
            let (head, rest) = piece.split_at(piece.len().min(self.max_whole_bytes - opening.len()));
            opening.extend(head);
            if !rest.is_empty() {
                let opening = std::mem::take(opening);
                self.stage = self.stage_after(opening, room)?;
            }
            piece = rest;
        }
        match &mut self.stage {
            Stage::Opening(_) => {}
            Stage::Whole(bytes) => bytes.extend(piece),
            Stage::Interning(interner) => interner.push(piece),
        }
        match self.held() {
            held if held > room => Err(NoRoom(held)),
            _ => Ok(()),
        }
    }

    fn stage_after(&self, mut opening: Vec<u8>, room: u64) -> Result<Stage, NoRoom> {
        if !tfcause_file_kinds::is_source(&self.name) && !InputFile::is_packed(&opening) {
            let mut interner = Box::<Interner>::default();
            interner.push(&opening);
            if interner.has_found_document() {
                return Ok(Stage::Interning(interner));
            }
        }
        let to_come = self.expected_bytes.saturating_sub(opening.len() as u64);
        if self.expected_bytes > room || opening.try_reserve_exact(to_come as usize).is_err() {
            return Err(NoRoom(self.expected_bytes));
        }
        Ok(Stage::Whole(opening))
    }

    /// The approximate number of bytes of memory in use.
    pub fn held(&self) -> u64 {
        match &self.stage {
            Stage::Opening(bytes) | Stage::Whole(bytes) => bytes.len() as u64,
            Stage::Interning(interner) => interner.held(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn finish(self) -> InputFile {
        match self.stage {
            Stage::Opening(bytes) | Stage::Whole(bytes) => InputFile::new(self.name, bytes),
            Stage::Interning(interner) => InputFile::of_interned(self.name, interner.finish()),
        }
    }
}

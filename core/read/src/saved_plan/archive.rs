//! Unpacks the members of a saved plan.

use std::io::{self, Cursor, Read, Write};

use prost::bytes::Bytes;
use tfcause_model::limits;
use zip::ZipArchive;

use super::fields::FieldSplitter;
use crate::Fault;
use crate::stream::{InternedRows, Interner};

const PLAN: &str = "tfplan";
const REFRESHED_STATE: &str = "tfstate";
const EARLIER_STATE: &str = "tfstate-prev";
const SOURCES: &str = "tfconfig/";

/// The most bytes that are unpacked at a time.
const PIECE_BYTES: u64 = 1 << 19;

#[derive(Clone)]
pub(super) struct Archive<'b>(ZipArchive<Cursor<&'b [u8]>>);

/// The state before and after the refresh. The two are most of a saved plan and are nearly the same, so their values are
/// interned together. A text is empty if there is no such member.
pub(crate) struct SavedStates {
    pub earlier: String,
    pub refreshed: String,
    pub rows: InternedRows,
}

impl<'b> Archive<'b> {
    /// Fails unless this is a saved plan whose members are within the limit.
    pub fn open(bytes: &'b [u8]) -> Result<Self, Fault> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Fault::DamagedArchive)?;
        if zip.index_for_name(PLAN).is_none() {
            return Err(Fault::ArchiveIsNotAPlan);
        }
        let mut room = limits::MAX_ARCHIVE_BYTES;
        for index in 0..zip.len() {
            let member = zip.by_index_raw(index).map_err(|_| Fault::DamagedArchive)?;
            let name = String::from_utf8_lossy(member.name_raw());
            if [PLAN, REFRESHED_STATE, EARLIER_STATE].contains(&&*name) || name.starts_with(SOURCES) {
                room = room.checked_sub(member.size()).ok_or(Fault::ArchiveTooLarge)?;
            }
        }
        Ok(Self(zip))
    }

    /// Hands the plan's encoded resource changes to `on_changes`, and returns the rest of the plan.
    pub fn plan(&mut self, on_changes: &mut dyn FnMut(Vec<Bytes>)) -> Result<Bytes, Fault> {
        let mut splitter = FieldSplitter::new(on_changes);
        self.copy_named(PLAN, &mut splitter)?;
        splitter.finish().ok_or(Fault::DamagedArchive)
    }

    pub fn states(&mut self) -> Result<SavedStates, Fault> {
        let mut interner = Interner::default();
        self.copy_named(EARLIER_STATE, &mut interner)?;
        let (earlier, _) = interner.end_file();
        self.copy_named(REFRESHED_STATE, &mut interner)?;
        let refreshed = interner.finish();
        Ok(SavedStates {
            earlier,
            refreshed: refreshed.text,
            rows: refreshed.rows,
        })
    }

    /// Returns the path and the text of each source file. A comment in one may be in any encoding.
    pub fn sources(&mut self) -> Result<Vec<(String, String)>, Fault> {
        let mut sources = Vec::new();
        for index in 0..self.0.len() {
            let member = self.0.by_index_raw(index).map_err(|_| Fault::DamagedArchive)?;
            let name = String::from_utf8_lossy(member.name_raw()).into_owned();
            drop(member);
            if let Some(path) = name.strip_prefix(SOURCES) {
                let mut bytes = Vec::new();
                self.copy(index, &mut bytes)?;
                sources.push((path.into(), String::from_utf8_lossy(&bytes).into()));
            }
        }
        Ok(sources)
    }

    fn copy_named(&mut self, name: &str, to: &mut dyn Write) -> Result<(), Fault> {
        self.0.index_for_name(name).map_or(Ok(()), |index| self.copy(index, to))
    }

    fn copy(&mut self, index: usize, to: &mut dyn Write) -> Result<(), Fault> {
        let member = self.0.by_index(index).map_err(|_| Fault::DamagedArchive)?;
        let size = member.size();
        // The zip reader verifies the checksum only on a read past the member's end.
        let mut content = io::BufReader::with_capacity(size.min(PIECE_BYTES) as usize + 1, member.take(size + 1));
        match io::copy(&mut content, to) {
            Ok(length) if length == size => Ok(()),
            _ => Err(Fault::DamagedArchive),
        }
    }
}

impl Write for Interner {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.push(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

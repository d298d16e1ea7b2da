//! An input file: its name, its bytes and its role in the review.

use std::borrow::Cow;
use std::io::Read;
use std::sync::{Arc, OnceLock};

use flate2::read::MultiGzDecoder;
use tfcause_model::history::{History, Snapshot};
use tfcause_model::limits;
use tfcause_model::revision::Revision;
use tfcause_model::stored::Store;

use crate::Fault;
use crate::saved_plan::SavedStates;
use crate::stream::{Interned, InternedRows, PositionMap};

const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";
pub(crate) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// An index into the inputs, by which the caller identifies a file.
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
    /// The sources before a pull request, or its diff.
    Base,
    /// The file was read only because a configuration may read it, so it is not treated as a plan, state or log.
    Sources,
}

#[derive(PartialEq)]
enum FileData {
    Whole(Vec<u8>),
    Interned(Box<Interned>),
}

/// A folder in a revision.
#[derive(Clone)]
pub struct Location {
    pub revision: Arc<dyn Revision>,
    pub folder: String,
    /// Whether the revision's paths start at the top of a repository.
    pub is_in_repository: bool,
}

/// An earlier commit of the repository that holds the sources.
#[derive(Clone)]
pub struct Commit {
    pub snapshot: Arc<Snapshot>,
    pub history: Arc<dyn History>,
}

pub struct InputFile {
    /// A path with `/` between its parts.
    pub name: String,
    data: FileData,
    /// An explicit role, for cases where the content cannot show it.
    pub role: Option<Role>,
    /// Whether the file was found in a folder rather than chosen.
    pub in_folder: bool,
    /// Where the file's folder lies on a disk, from which the rest of a configuration can be read.
    pub location: Option<Location>,
    /// The revision that this input stands for, if it is a base that is no file.
    pub commit: Option<Commit>,
    /// Whether only the file's name is known.
    pub is_unread: bool,
    /// Whether the file is a base that the user did not name. Any other base takes precedence over it.
    pub is_implied: bool,
    /// Text that had to be decoded, kept here so that the model can borrow it.
    decoded: OnceLock<String>,
    inflated: OnceLock<Vec<u8>>,
    pub(crate) saved_states: OnceLock<SavedStates>,
    /// Owns the file's values that are not JSON in the file, so that the model can borrow them.
    pub(crate) store: Store,
}

impl InputFile {
    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        Self::with_data(name, FileData::Whole(bytes))
    }

    pub(crate) fn of_interned(name: String, interned: Interned) -> Self {
        Self::with_data(name, FileData::Interned(interned.into()))
    }

    fn with_data(name: String, data: FileData) -> Self {
        Self {
            name,
            data,
            role: None,
            in_folder: false,
            location: None,
            commit: None,
            is_unread: false,
            is_implied: false,
            decoded: OnceLock::new(),
            inflated: OnceLock::new(),
            saved_states: OnceLock::new(),
            store: Store::default(),
        }
    }

    /// Returns `None` for a large plan or state that was streamed.
    pub fn bytes(&self) -> Option<&[u8]> {
        match &self.data {
            FileData::Whole(bytes) => Some(bytes),
            FileData::Interned(_) => None,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bytes().is_some_and(<[u8]>::is_empty)
    }

    pub(crate) fn is_copy_of(&self, other: &InputFile) -> bool {
        self.data == other.data
    }

    pub(crate) fn is_packed(opening: &[u8]) -> bool {
        opening.starts_with(GZIP_SIGNATURE) || opening.starts_with(ZIP_SIGNATURE)
    }

    /// Returns the rows that streaming lifted out of [`Self::text`], and the map back to positions in the original
    /// file.
    pub(crate) fn lifted(&self) -> (&InternedRows, &PositionMap) {
        match &self.data {
            FileData::Whole(_) => (InternedRows::NONE, PositionMap::NONE),
            FileData::Interned(interned) => (&interned.rows, &interned.positions),
        }
    }

    /// Decompresses the file if it is gzipped, so that [`Self::content`] returns the decompressed bytes.
    pub(crate) fn inflate(&self) -> Result<(), Fault> {
        let bytes = self.bytes().unwrap_or_default();
        if !bytes.starts_with(GZIP_SIGNATURE) || self.inflated.get().is_some() {
            return Ok(());
        }
        // Measure the size first, so that a file over the limit takes no memory.
        let packed = || MultiGzDecoder::new(bytes).take(limits::MAX_ARCHIVE_BYTES + 1);
        let size = std::io::copy(&mut packed(), &mut std::io::sink()).map_err(|_| Fault::DamagedGzip)?;
        let mut content = Vec::new();
        if size > limits::MAX_ARCHIVE_BYTES || content.try_reserve_exact(size as usize).is_err() {
            return Err(Fault::ArchiveTooLarge);
        }
        packed().read_to_end(&mut content).map_err(|_| Fault::DamagedGzip)?;
        self.inflated.get_or_init(|| content);
        Ok(())
    }

    pub(crate) fn content(&self) -> &[u8] {
        match &self.data {
            FileData::Whole(bytes) => self.inflated.get().unwrap_or(bytes),
            FileData::Interned(interned) => interned.text.as_bytes(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        if let FileData::Interned(interned) = &self.data {
            return &interned.text;
        }
        match encoding_rs::UTF_8.decode(self.content()).0 {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.decoded.get_or_init(|| text),
        }
    }
}

//! One file as it is handed over.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use tfcause_model::limits;
use tfcause_model::stored::Store;

use crate::Fault;

const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";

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
    /// The sources before a pull request, or its diff.
    Base,
    /// It was read only because a configuration may read it, so it is no plan, state or log.
    Sources,
}

pub struct File {
    /// A path with `/` between its parts.
    pub name: String,
    pub bytes: Vec<u8>,
    /// A part that its content cannot show.
    pub role: Option<Role>,
    /// Whether it was found in a folder rather than chosen.
    pub in_folder: bool,
    /// Where its folder lies in its repository.
    pub repository_folder: Option<String>,
    /// Whether only its name is known.
    pub is_unread: bool,
    /// Text that had to be decoded or unpacked, kept here so that the model can borrow it.
    derived: OnceCell<String>,
    inflated: OnceCell<Vec<u8>>,
    /// The same for values that it does not hold as JSON.
    pub(crate) store: Store,
}

impl File {
    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        Self {
            name,
            bytes,
            role: None,
            in_folder: false,
            repository_folder: None,
            is_unread: false,
            derived: OnceCell::new(),
            inflated: OnceCell::new(),
            store: Store::default(),
        }
    }

    /// Unpacks it if it is gzipped, so that [`Self::content`] is what was packed.
    pub(crate) fn inflate(&self) -> Result<(), Fault> {
        if !self.bytes.starts_with(GZIP_SIGNATURE) || self.inflated.get().is_some() {
            return Ok(());
        }
        // Measured first, so that a file past the limit takes no memory.
        let packed = || MultiGzDecoder::new(&self.bytes[..]).take(limits::ARCHIVE_BYTES + 1);
        let size = std::io::copy(&mut packed(), &mut std::io::sink()).map_err(|_| Fault::DamagedGzip)?;
        let mut content = Vec::new();
        if size > limits::ARCHIVE_BYTES || content.try_reserve_exact(size as usize).is_err() {
            return Err(Fault::ArchiveTooLarge);
        }
        packed().read_to_end(&mut content).map_err(|_| Fault::DamagedGzip)?;
        self.inflated.get_or_init(|| content);
        Ok(())
    }

    pub(crate) fn content(&self) -> &[u8] {
        self.inflated.get().unwrap_or(&self.bytes)
    }

    pub(crate) fn text(&self) -> &str {
        match encoding_rs::UTF_8.decode(self.content()).0 {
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

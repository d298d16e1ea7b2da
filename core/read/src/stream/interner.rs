//! Copies text as it arrives, except for the long lists of each document, which it lifts out into a table of rows.
//!
//! `"resources": [ROW, ROW]` becomes `"lifted resources":7,"resources":[]`. The copied text is validated later, so only
//! the lifted rows are validated strictly here.

use encoding_rs::{Decoder, UTF_8};
use tfcause_model::stored::Stored;
use tfcause_model::stored::scan::{self, ScanError};

use super::outline::{DocumentPart, Inside};
use super::positions::{PositionMap, TextPosition};
use super::table::{RowError, Table};
use super::{Interned, TableLayout};
use crate::json::OPENING;

/// The number of bytes decoded at a time. It is small enough that they are still in the processor's cache when they are
/// scanned.
const SLICE_BYTES: usize = 1 << 17;

pub(crate) struct Interner {
    decoder: Decoder,
    /// The buffered input. Everything before `at` has been processed.
    window: String,
    at: usize,
    /// The window length at which to retry a step that ran out of text. Waiting avoids scanning a long value many
    /// times.
    retry_at_length: usize,
    /// The position in the file that corresponds to `position_at` in the window.
    position: TextPosition,
    position_at: usize,
    /// The open objects, arrays and lines, outermost first. Empty between documents.
    frames: Vec<Frame>,
    text: String,
    positions: PositionMap,
    table: Table,
}

#[derive(Clone)]
enum Frame {
    Object(DocumentPart),
    /// An array, with the part of the document that its objects are, if they lead to a long list.
    Array(Option<DocumentPart>),
    /// A long list, whose key has not been copied yet.
    Rows(String, Option<&'static TableLayout>),
    /// A line that contains no document, such as a log record.
    OtherLine,
    /// The line on which a document turned out to be invalid. The rest of the line is dropped.
    BrokenLine,
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            decoder: UTF_8.new_decoder(),
            window: String::new(),
            at: 0,
            retry_at_length: 0,
            position: TextPosition::default(),
            position_at: 0,
            frames: Vec::new(),
            text: String::new(),
            positions: PositionMap::default(),
            table: Table::default(),
        }
    }
}

impl Interner {
    pub fn push(&mut self, piece: &[u8]) {
        for slice in piece.chunks(SLICE_BYTES) {
            self.decode(slice, false);
            if self.window.len() >= self.retry_at_length {
                self.walk();
            }
        }
    }

    pub fn finish(mut self) -> Interned {
        let (text, positions) = self.end_file();
        Interned {
            text,
            rows: self.table.finish(),
            positions,
        }
    }

    /// Returns what was not lifted out of the file. Another file may follow, and shares the rows and their values.
    pub fn end_file(&mut self) -> (String, PositionMap) {
        self.decode(&[], true);
        self.walk();
        self.end_list();
        self.copy_to(self.window.len());
        self.text.shrink_to_fit();
        let next = Self {
            table: std::mem::take(&mut self.table),
            ..Self::default()
        };
        let ended = std::mem::replace(self, next);
        (ended.text, ended.positions)
    }

    pub fn has_found_document(&self) -> bool {
        !self.positions.is_empty() || matches!(self.frames.first(), Some(Frame::Object(_)))
    }

    pub fn held(&self) -> u64 {
        self.table.held() + self.text.len() as u64 + self.window.len() as u64
    }

    fn decode(&mut self, slice: &[u8], is_last: bool) {
        let max_length = self.decoder.max_utf8_buffer_length(slice.len());
        self.window.reserve(max_length.unwrap_or_default());
        let _ = self.decoder.decode_to_string(slice, &mut self.window, is_last);
    }

    /// Processes as much of the window as possible, and drops the processed text from it.
    fn walk(&mut self) {
        loop {
            match self.step() {
                Ok(()) => {}
                Err(ScanError::Short) => break,
                Err(ScanError::Broken) => self.abandon_document(),
            }
        }
        self.update_position();
        self.window.drain(..self.at);
        (self.at, self.position_at) = (0, 0);
        self.retry_at_length = 2 * self.window.len();
    }

    /// Processes the next token or value. A step that fails leaves the state unchanged.
    fn step(&mut self) -> Result<(), ScanError> {
        match self.frames.last() {
            None => self.seek_document(),
            Some(&Frame::Object(part)) => self.step_in_object(part),
            Some(&Frame::Array(part)) => self.step_in_array(part),
            Some(&Frame::Rows(_, layout)) => self.step_in_list(layout),
            Some(Frame::OtherLine) => self.finish_line(Self::copy_to),
            Some(Frame::BrokenLine) => self.finish_line(Self::cut_to),
        }
    }

    /// A document opens at the start of a line, or anywhere with the key that Terraform writes first.
    fn seek_document(&mut self) -> Result<(), ScanError> {
        let rest = &self.window[self.at..];
        let brace = rest.find('{').unwrap_or(rest.len());
        self.copy_to(self.at + brace);
        let rest = &self.window[self.at..];
        if rest.len() < OPENING.len() {
            return Err(ScanError::Short);
        }
        let starts_line = self.text.is_empty() || self.text.ends_with('\n');
        if rest.starts_with("{\"@") {
            self.frames.push(Frame::OtherLine);
        } else if rest.starts_with(OPENING) || (starts_line && opens_with_a_key(rest)?) {
            self.frames.push(Frame::Object(DocumentPart::Document));
        }
        self.copy_to(self.at + 1);
        Ok(())
    }

    fn step_in_object(&mut self, part: DocumentPart) -> Result<(), ScanError> {
        let bytes = self.window.as_bytes();
        let start = match scan::token(bytes, self.at)? {
            (b',', comma) => comma + 1,
            (b'}', end) => {
                self.close(end);
                return Ok(());
            }
            (_, start) => start,
        };
        let (key, value) = scan::key(bytes, start)?;
        match part.member(key).filter(|inside| inside.opener() == bytes[value]) {
            None => self.copy_value(value)?,
            Some(Inside::Object(part)) => self.open(Frame::Object(part), value),
            Some(Inside::Objects(part)) => self.open(Frame::Array(Some(part)), value),
            Some(Inside::Rows(layout)) => {
                let frame = Frame::Rows(String::from_utf8_lossy(key).into(), layout);
                self.frames.push(frame);
                self.copy_to(start);
                self.at = value + 1;
            }
        }
        Ok(())
    }

    fn step_in_array(&mut self, part: Option<DocumentPart>) -> Result<(), ScanError> {
        match (scan::token(self.window.as_bytes(), self.at)?, part) {
            ((b',', comma), _) => self.copy_to(comma + 1),
            ((b']', end), _) => self.close(end),
            ((b'{', start), Some(part)) => self.open(Frame::Object(part), start),
            ((_, start), _) => self.copy_value(start)?,
        }
        Ok(())
    }

    /// Lifts one row. From the first object that cannot be lifted, the rest of the list is copied as an ordinary array.
    fn step_in_list(&mut self, layout: Option<&'static TableLayout>) -> Result<(), ScanError> {
        match self.lift(layout) {
            Ok(()) => {}
            Err(RowError::Stopped(ScanError::Short)) => return Err(ScanError::Short),
            Err(RowError::Stopped(ScanError::Broken) | RowError::Unusual) => self.end_list(),
        }
        Ok(())
    }

    fn lift(&mut self, layout: Option<&'static TableLayout>) -> Result<(), RowError> {
        let bytes = self.window.as_bytes();
        let (b'{', start) = scan::token(bytes, self.at)? else {
            return Err(RowError::Unusual);
        };
        let Some(layout) = layout else {
            self.at = next_row(bytes, start + Stored::at_start_of(&self.window[start..])?.bytes())?;
            return Ok(());
        };
        let (row, end) = self.table.read(layout, &self.window, start)?;
        self.at = next_row(bytes, end)?;
        self.table.add(layout, row);
        Ok(())
    }

    /// Writes the opening of the long list that is being read, if one is.
    fn end_list(&mut self) {
        let Some(Frame::Rows(key, _)) = self.frames.pop_if(|frame| matches!(frame, Frame::Rows(..))) else {
            return;
        };
        if let Some(list) = self.table.end_list() {
            self.text.extend(["\"lifted ", &key, "\":", &list.0.to_string(), ","]);
        }
        self.text.extend(["\"", &key, "\":["]);
        self.cut_to(self.at);
        self.frames.push(Frame::Array(None));
    }

    /// Gives up on a document that has a syntax error somewhere in the window. The rest of its line may be gigabytes
    /// long and is never read, so it may be dropped.
    fn abandon_document(&mut self) {
        self.frames.clear();
        if !self.positions.is_empty() && !self.window[self.at..].contains('\n') {
            self.frames.push(Frame::BrokenLine);
        }
        self.copy_to(self.window.len());
    }

    fn finish_line(&mut self, pass_to: fn(&mut Self, usize)) -> Result<(), ScanError> {
        let Some(length) = self.window[self.at..].find('\n') else {
            pass_to(self, self.window.len());
            return Err(ScanError::Short);
        };
        pass_to(self, self.at + length);
        self.frames.pop();
        Ok(())
    }

    fn open(&mut self, frame: Frame, bracket: usize) {
        self.frames.push(frame);
        self.copy_to(bracket + 1);
    }

    fn close(&mut self, bracket: usize) {
        self.frames.pop();
        self.copy_to(bracket + 1);
    }

    fn copy_value(&mut self, start: usize) -> Result<(), ScanError> {
        let value = Stored::at_start_of(&self.window[start..])?;
        self.copy_to(start + value.bytes());
        Ok(())
    }

    fn copy_to(&mut self, end: usize) {
        self.text.push_str(&self.window[self.at..end]);
        self.at = end;
    }

    fn cut_to(&mut self, end: usize) {
        self.at = end;
        self.update_position();
        self.positions.resume(self.text.len(), self.position);
    }

    fn update_position(&mut self) {
        self.position
            .advance(&self.window.as_bytes()[self.position_at..self.at]);
        self.position_at = self.at;
    }
}

fn opens_with_a_key(object: &str) -> Result<bool, ScanError> {
    match scan::key(object.as_bytes(), 1) {
        Err(ScanError::Short) => Err(ScanError::Short),
        key => Ok(key.is_ok()),
    }
}

/// Returns the position of the next object, or of the list's end. A row that is followed by anything else must stay in
/// the text, or a missing or trailing comma would go unnoticed.
fn next_row(bytes: &[u8], end: usize) -> Result<usize, RowError> {
    let (wanted, at) = match scan::token(bytes, end)? {
        (b',', comma) => (b'{', comma + 1),
        _ => (b']', end),
    };
    match scan::token(bytes, at)? {
        (byte, next) if byte == wanted => Ok(next),
        _ => Err(RowError::Unusual),
    }
}

//! Splits the `tfplan` member as it is unpacked, so that its resource changes are never all in memory at once.

use std::io::{self, ErrorKind, Write};

use prost::bytes::{Buf, Bytes, BytesMut};
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

/// The number of the field that holds the plan's resource changes.
const CHANGES: u32 = 3;

pub(super) struct FieldSplitter<'v> {
    /// Receives the encoded resource changes, some at a time.
    on_changes: &'v mut dyn FnMut(Vec<Bytes>),
    /// The start of a field whose end is still to come.
    pending: BytesMut,
    other_fields: Vec<u8>,
}

impl<'v> FieldSplitter<'v> {
    pub fn new(on_changes: &'v mut dyn FnMut(Vec<Bytes>)) -> Self {
        Self {
            on_changes,
            pending: BytesMut::new(),
            other_fields: Vec::new(),
        }
    }

    /// Returns the plan without its resource changes, or `None` if its last field is cut short or is no field.
    pub fn finish(self) -> Option<Bytes> {
        self.pending.is_empty().then(|| self.other_fields.into())
    }
}

impl Write for FieldSplitter<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(piece);
        let mut changes = Vec::new();
        loop {
            let mut rest = &self.pending[..];
            let Ok((number, wire_type)) = decode_key(&mut rest) else {
                break;
            };
            let key_length = self.pending.len() - rest.len();
            // No saved plan has groups, and looking for the end of one after each piece would be quadratic.
            if wire_type == WireType::StartGroup || (number == CHANGES && wire_type != WireType::LengthDelimited) {
                return Err(ErrorKind::InvalidData.into());
            }
            if skip_field(wire_type, number, &mut rest, DecodeContext::default()).is_err() {
                break;
            }
            let mut field = self.pending.split_to(self.pending.len() - rest.len()).freeze();
            if number == CHANGES {
                field.advance(key_length);
                decode_varint(&mut field)?;
                changes.push(field);
            } else {
                self.other_fields.extend_from_slice(&field);
            }
        }
        (self.on_changes)(changes);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn fields_are_the_same_wherever_the_pieces_end() {
    let member = b"\x08\x03\x1a\x02ab\x72\x031.9\x1a\x00";
    for size in 1..=member.len() {
        let mut changes = Vec::new();
        let mut on_changes = |some| changes.extend(some);
        let mut splitter = FieldSplitter::new(&mut on_changes);
        member.chunks(size).for_each(|piece| splitter.write_all(piece).unwrap());
        assert_eq!(splitter.finish().unwrap(), &b"\x08\x03\x72\x031.9"[..]);
        assert_eq!(changes, [&b"ab"[..], b""]);
    }
}

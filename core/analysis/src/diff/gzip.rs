//! Unpacks gzip, as `base64gzip` and cloud-init write it. RFC 1952 describes the header.

use miniz_oxide::inflate::decompress_to_vec_with_limit;

/// The two bytes that name the format, and the one that names deflate.
const MAGIC: [u8; 3] = [0x1f, 0x8b, 8];
const FIXED_HEADER: usize = 10;
const HAS_CHECKSUM: u8 = 2;
const HAS_EXTRA: u8 = 4;
const HAS_NAME: u8 = 8;
const HAS_COMMENT: u8 = 16;

pub(super) fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// Nothing if it is broken, would be longer than `most` bytes, or may hold more than one member.
pub(super) fn unpack(bytes: &[u8], most: usize) -> Option<Vec<u8>> {
    let unpacked = decompress_to_vec_with_limit(after_header(bytes)?, most).ok()?;
    let stated_length = u32::from_le_bytes(*bytes.last_chunk()?);
    (unpacked.len() == stated_length as usize).then_some(unpacked)
}

fn after_header(bytes: &[u8]) -> Option<&[u8]> {
    let flags = *bytes.get(MAGIC.len())?;
    let mut rest = bytes.get(FIXED_HEADER..)?;
    if flags & HAS_EXTRA != 0 {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for field in [HAS_NAME, HAS_COMMENT] {
        if flags & field != 0 {
            rest = &rest[rest.iter().position(|byte| *byte == 0)? + 1..];
        }
    }
    if flags & HAS_CHECKSUM != 0 {
        rest.get(2..)
    } else {
        Some(rest)
    }
}

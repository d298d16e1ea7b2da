//! Double-quoted strings with backslash escapes, which JSON, HCL and Go write alike.

use wide::u8x16;

const LAST_CONTROL: u8 = 0x1f;

/// The length of the quoted string that `text` begins with, quotes included.
pub fn length(text: &str) -> Option<usize> {
    end(text.as_bytes(), 0)
}

/// The position after the closing quote of the string that opens at `start`.
#[inline(always)]
pub(crate) fn end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = next_special(bytes, start + 1)?;
    while bytes[at] != b'"' {
        at = next_special(bytes, at + 1 + usize::from(bytes[at] == b'\\'))?;
    }
    Some(at + 1)
}

/// The position of the next quote, backslash or control character. Most strings in a plan are too short for a call to
/// `memchr` to pay off, so this tests sixteen bytes at a time in place.
#[inline(always)]
pub(crate) fn next_special(bytes: &[u8], mut at: usize) -> Option<usize> {
    while let Some(chunk) = bytes.get(at..)?.first_chunk() {
        let chunk = u8x16::from_array(*chunk);
        let is = |byte| chunk.simd_eq(u8x16::splat(byte));
        let is_control = chunk.simd_eq(chunk.min(u8x16::splat(LAST_CONTROL)));
        let found = (is(b'"') | is(b'\\') | is_control).to_bitmask();
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
        at += 16;
    }
    let is_special = |byte: &u8| matches!(*byte, b'"' | b'\\' | ..=LAST_CONTROL);
    Some(at + bytes[at..].iter().position(is_special)?)
}

/// Undoes the backslash escapes of HCL and Go in the text between two quotes.
pub fn unescape(inner: &str) -> String {
    let mut text = String::with_capacity(inner.len());
    let mut chars = inner.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            text.push(c);
            continue;
        }
        text.extend(match chars.next() {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('x') => code_point(&mut chars, 2),
            Some('u') => code_point(&mut chars, 4),
            Some('U') => code_point(&mut chars, 8),
            other => other,
        });
    }
    text
}

fn code_point(chars: &mut std::str::Chars<'_>, digits: usize) -> Option<char> {
    let hex: String = chars.take(digits).collect();
    char::from_u32(u32::from_str_radix(&hex, 16).ok()?)
}

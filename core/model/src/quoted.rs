//! Double-quoted strings with backslash escapes, which JSON, HCL and Go write alike.

/// The length of the quoted string that `text` begins with, quotes included.
pub fn length(text: &str) -> Option<usize> {
    end(text.as_bytes(), 0)
}

/// The position after the closing quote of the string that opens at `start`.
#[inline(always)]
pub(crate) fn end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = next_special(bytes, start + 1)?;
    while bytes[at] != b'"' {
        at = next_special(bytes, at + 2)?;
    }
    Some(at + 1)
}

/// The position of the next quote or backslash. Most strings in a plan are too short for `memchr` to pay off, so this
/// tests eight bytes at a time in a register.
#[inline(always)]
pub(crate) fn next_special(bytes: &[u8], mut at: usize) -> Option<usize> {
    while let Some(chunk) = bytes.get(at..)?.first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let found = bytes_equal_to(word, b'"') | bytes_equal_to(word, b'\\');
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    let offset = bytes[at..].iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
    Some(at + offset)
}

/// Sets the top bit of the first byte of `word` that equals `byte`, and of none before it.
#[inline(always)]
fn bytes_equal_to(word: u64, byte: u8) -> u64 {
    const EACH: u64 = u64::MAX / 255;
    let zero_where_equal = word ^ (EACH * u64::from(byte));
    zero_where_equal.wrapping_sub(EACH) & !zero_where_equal & (EACH << 7)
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

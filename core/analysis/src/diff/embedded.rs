//! Documents inside strings.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfcause_model::limits;
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

/// A longer string is compared as text. Decoding copies it several times over.
const LONGEST: usize = 2_000_000;
/// Shorter text is too often valid base64 by chance.
const SHORTEST_BASE64: usize = 12;

/// A string that is no use cut to one line.
#[derive(Clone, Copy)]
pub enum Kind {
    Json,
    SeveralLines,
    Base64,
}

pub fn kind(text: &str) -> Option<Kind> {
    if json(text).is_some_and(|document| !document.is_empty()) {
        Some(Kind::Json)
    } else if has_several_lines(text) {
        Some(Kind::SeveralLines)
    } else {
        base64(text).map(|_| Kind::Base64)
    }
}

pub fn has_several_lines(text: &str) -> bool {
    text.trim_end().contains('\n')
}

pub fn json(text: &str) -> Option<Value<'_>> {
    if text.len() > LONGEST || !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let document = Stored::from_json(text)?.load();
    // Past the nesting limit a part stays as text, and would be taken for a document again.
    (depth(&document) < limits::NESTING).then_some(document)
}

fn depth(value: &Value<'_>) -> usize {
    value.children().map(|child| 1 + depth(child)).max().unwrap_or_default()
}

pub fn yaml(text: &str) -> Option<Value<'static>> {
    if text.len() > LONGEST || !has_several_lines(text) || text.starts_with("#!") {
        return None;
    }
    super::yaml::parse(text)
}

/// The text that a base64 string encodes. Ids and hashes are often valid base64 too, but not of printable text.
pub fn base64(text: &str) -> Option<String> {
    if !(SHORTEST_BASE64..=LONGEST).contains(&text.len()) {
        return None;
    }
    let decoded = String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?;
    decoded
        .chars()
        .all(|c| !c.is_control() || c.is_ascii_whitespace())
        .then_some(decoded)
}

//! Documents inside strings.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::yaml;
use crate::json::Raw;
use crate::value::Value;

/// A longer string is compared as text. Decoding copies it several times over.
const LONGEST: usize = 2_000_000;

pub(crate) fn json(text: &str) -> Option<Value<'_>> {
    let candidate = Some(text).filter(|text| text.len() <= LONGEST && text.trim_start().starts_with(['{', '[']))?;
    // Past the nesting limit a part stays as text, and would be taken for a document again.
    Raw::validate(candidate)
        .map(Raw::parse)
        .filter(|value| depth(value) < crate::limits::NESTING)
}

fn depth(value: &Value<'_>) -> usize {
    value.children().map(|child| 1 + depth(child)).max().unwrap_or_default()
}

pub(super) fn yaml(text: &str) -> Option<Value<'static>> {
    (text.len() <= LONGEST && text.trim_end().contains('\n') && !text.starts_with("#!")).then(|| yaml::parse(text))?
}

/// The text that a base64 string encodes. Ids and hashes are often valid base64 too, but not of printable text.
pub(super) fn base64(text: &str) -> Option<String> {
    let bytes = (12..=LONGEST)
        .contains(&text.len())
        .then(|| BASE64_STANDARD.decode(text).ok())??;
    let decoded = String::from_utf8(bytes).ok()?;
    decoded
        .chars()
        .all(|c| !c.is_control() || c.is_ascii_whitespace())
        .then_some(decoded)
}

/// What to call a string that is no use cut to one line.
pub(crate) fn label(text: &str) -> Option<&'static str> {
    if json(text).is_some_and(|document| !document.is_empty()) {
        Some("JSON document")
    } else if text.trim_end().contains('\n') {
        Some("several lines")
    } else {
        base64(text).map(|_| "base64 text")
    }
}

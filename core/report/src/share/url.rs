//! Escapes for URLs. Nothing is left in one that could end a Markdown link or an HTML attribute.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const fn keeping(mut set: AsciiSet, kept: &[u8]) -> AsciiSet {
    let mut at = 0;
    while at < kept.len() {
        set = set.remove(kept[at]);
        at += 1;
    }
    set
}

static IN_VALUE: AsciiSet = keeping(NON_ALPHANUMERIC.remove(b'/'), b"-._~");
static IN_URL: AsciiSet = keeping(NON_ALPHANUMERIC.remove(b'/'), b"-._~:?#@!$&*+,;=%[]");

pub(crate) fn safe_url(url: &str) -> String {
    utf8_percent_encode(url, &IN_URL).to_string()
}

/// The site's address, without any fragment.
pub(super) fn base(site: &str) -> String {
    safe_url(site.split('#').next().unwrap_or_default())
}

/// `name=value`, for a fragment.
pub(super) fn parameter(name: &str, value: &str) -> String {
    format!("{name}={}", utf8_percent_encode(value, &IN_VALUE))
}

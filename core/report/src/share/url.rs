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

/// The path from the top of a repository to `file`, which is relative to `folder`. Nothing if it lies outside.
pub(crate) fn repository_path(folder: &str, file: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(file.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

pub fn path_in_url(path: &str) -> String {
    utf8_percent_encode(path, &IN_VALUE).to_string()
}

/// The address of a line, where `repository` is the address of the top.
pub(crate) fn source_line(repository: &str, folder: &str, file: &str, line: usize) -> Option<String> {
    let path = path_in_url(&repository_path(folder, file)?);
    Some(format!("{}/{path}#L{line}", base(repository).trim_end_matches('/')))
}

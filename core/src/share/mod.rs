//! Links and report files: the masked report, compressed and versioned.
//!
//! A link is `SITE#r=1.DATA`, where DATA is deflated JSON in URL-safe base64. A report file is `TFCAUSE`, a version
//! byte, a byte that says whether it is encrypted, and the same deflated JSON; encrypted, that is a 12-byte nonce and
//! ChaCha20-Poly1305 over it, with the header as associated data. Both must open in every later release.

mod trim;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

pub(crate) use self::trim::whole;
use crate::report::Report;
use crate::{Error, ErrorKind, Review, limits};

/// Characters in a link that goes in a comment. GitHub's own limit is unknown; one of 11,352 did not render.
pub const COMMENT_LINK: usize = 4_000;
/// Characters in a full link. Firefox stops near a million.
pub const FULL_LINK: usize = 900_000;
const VERSION: u8 = 1;
const MAGIC: &[u8] = b"TFCAUSE";
const NONCE_BYTES: usize = 12;
const UPGRADE: &str = "Upgrade tfcause, or the hosted dashboard, and open it again.";

/// The random bytes that encrypt one report. The caller supplies them, since this crate has no source of randomness.
pub struct Seal {
    pub key: [u8; 32],
    pub nonce: [u8; NONCE_BYTES],
}

fn deflate(json: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(json, if json.len() > 1_000_000 { 4 } else { 9 })
}

fn inflate(name: &str, deflated: &[u8], most: usize, next: &str) -> Result<Report, Error> {
    let damaged = || Error::new(ErrorKind::Damaged, name, "it is damaged or cut short", next);
    let json = decompress_to_vec_with_limit(deflated, most).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Error::new(
            ErrorKind::TooLarge,
            name,
            format!("it inflates past the limit of {} MB", most / 1_000_000),
            "Ask its sender for the plan itself.",
        ),
        _ => damaged(),
    })?;
    serde_json::from_slice(&json)
        .ok()
        .filter(|report: &Report| !report.format_version.is_empty())
        .ok_or_else(damaged)
}

/// The site's address, with nothing in it that could end a Markdown link or an HTML attribute.
fn base(site: &str) -> String {
    escape(site.split('#').next().unwrap_or_default(), "-._~:/?@!$&*+,;=%[]")
}

fn escape(text: &str, allowed: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() || allowed.as_bytes().contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(byte).collect()
}

pub(crate) fn safe_url(url: &str) -> String {
    escape(url, "-._~:/?#@!$&*+,;=%[]")
}

/// Adds `name=value` to a link's fragment.
pub fn with_parameter(link: &str, name: &str, value: &str) -> String {
    format!(
        "{link}{}{name}={}",
        if link.contains('#') { '&' } else { '#' },
        escape(value, "-._~/")
    )
}

/// A link that makes the dashboard at `site` fetch a report file from `url`.
pub fn file_link(site: &str, url: &str, seal: Option<&Seal>) -> String {
    let link = with_parameter(&base(site), "file", url);
    seal.into_iter().fold(link, |link, seal| {
        with_parameter(&link, "key", &BASE64.encode(seal.key))
    })
}

/// The fullest link within `most` characters, or else the barest; and what it leaves out.
pub(crate) fn link(review: &Review<'_>, site: &str, most: usize) -> (String, Vec<String>) {
    let mut last = Default::default();
    for report in trim::steps(review, most) {
        let json = serde_json::to_vec(&report).unwrap_or_default();
        last = (
            format!("{}#r={VERSION}.{}", base(site), BASE64.encode(deflate(&json))),
            report.omitted,
        );
        if last.0.len() <= most && json.len() <= limits::LINK_BYTES {
            break;
        }
    }
    last
}

pub(crate) fn read_link(link: &str) -> Result<Report, Error> {
    let (name, next) = (
        "This link",
        "Copy the whole link again: chat and mail programs often cut long ones.",
    );
    let damaged = || Error::new(ErrorKind::Damaged, name, "it is damaged or cut short", next);
    let payload = link
        .split(['#', '&'])
        .find_map(|part| part.strip_prefix("r="))
        .and_then(|payload| payload.split_once('.'));
    match payload.map(|(version, data)| (version.parse::<u64>(), data)) {
        Some((Ok(version), _)) if version > VERSION.into() => Err(Error::new(
            ErrorKind::NewerFormat,
            name,
            "a newer tfcause made it",
            UPGRADE,
        )),
        Some((Ok(1), data)) => inflate(
            name,
            &BASE64.decode(data.trim()).map_err(|_| damaged())?,
            limits::LINK_BYTES,
            next,
        ),
        _ => Err(damaged()),
    }
}

pub(crate) fn is_report_file(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub(crate) fn report_file(review: &Review<'_>, seal: Option<&Seal>) -> Vec<u8> {
    let json = trim::steps(review, usize::MAX)
        .filter_map(|report| serde_json::to_vec(&report).ok())
        .find(|json| json.len() <= limits::REPORT_BYTES);
    let deflated = deflate(&json.unwrap_or_default());
    let header = [MAGIC, &[VERSION, u8::from(seal.is_some())]].concat();
    let Some(seal) = seal else {
        return [header, deflated].concat();
    };
    let sealed = ChaCha20Poly1305::new(&seal.key.into()).encrypt(
        &seal.nonce.into(),
        Payload {
            msg: &deflated,
            aad: &header,
        },
    );
    [header, seal.nonce.to_vec(), sealed.unwrap_or_default()].concat()
}

pub(crate) fn read_report(name: &str, bytes: &[u8], key: Option<&str>) -> Result<Report, Error> {
    let next = "Fetch it again, or write it again with `tfcause review --format report`.";
    let (header, body) = bytes.split_at_checked(MAGIC.len() + 2).unwrap_or_default();
    match (header.get(MAGIC.len()..), key) {
        (Some([VERSION, 0]), _) => inflate(name, body, limits::REPORT_BYTES, next),
        (Some([VERSION, 1]), None) => Err(Error::new(
            ErrorKind::Encrypted,
            name,
            "this report is encrypted",
            "Open it through its link, which carries the key; for the CLI, set TFCAUSE_KEY.",
        )),
        (Some([VERSION, 1]), Some(key)) => {
            let cipher = BASE64
                .decode(key)
                .ok()
                .and_then(|key| ChaCha20Poly1305::new_from_slice(&key).ok());
            let opened = cipher
                .zip(body.split_at_checked(NONCE_BYTES))
                .and_then(|(cipher, (nonce, msg))| {
                    cipher
                        .decrypt(Nonce::from_slice(nonce), Payload { msg, aad: header })
                        .ok()
                });
            let wrong = || {
                Error::new(
                    ErrorKind::WrongKey,
                    name,
                    "the key does not open this report, or the file was altered",
                    "Copy the whole link again. A report that was written anew has a new key.",
                )
            };
            inflate(name, &opened.ok_or_else(wrong)?, limits::REPORT_BYTES, next)
        }
        (Some([version, _]), _) if *version > VERSION => Err(Error::new(
            ErrorKind::NewerFormat,
            name,
            "a newer tfcause wrote this report",
            UPGRADE,
        )),
        _ => Err(Error::new(
            ErrorKind::Damaged,
            name,
            "this report is damaged or cut short",
            next,
        )),
    }
}

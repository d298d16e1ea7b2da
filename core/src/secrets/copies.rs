//! Finds known secrets inside other text, as they are or as Terraform's functions encode them.
//!
//! The shorter a secret, the likelier that the same text elsewhere is chance, and masking every `1` or `admin` would
//! blank out the plan. So length decides how far a secret is followed.

use std::ops::Range;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use rustc_hash::FxHashSet;

use super::lookalike;
use crate::json::Raw;
use crate::order::Order;

/// From this length, a value equal to a secret is masked in any resource. Below it, only in the secret's own.
const AS_VALUE: usize = 4;
/// From this length, it is masked where it stands as a word in longer text.
const AS_WORD: usize = 6;
/// From this length, it is masked anywhere, and so are its encodings.
const ANYWHERE: usize = 8;
/// A longer secret is known by this much of its start, and masks all the text after it.
const PREFIX: usize = 2048;
/// Even at their longest, this many forms stay far below the 2³¹ states past which building an automaton fails.
const FORMS_PER_AUTOMATON: usize = 100_000;

#[derive(Default)]
pub(super) struct Copies {
    values: FxHashSet<String>,
    /// One automaton holds only so many states, so a great many secrets take several.
    patterns: Vec<NFA>,
}

impl Copies {
    pub fn new(mut values: FxHashSet<String>) -> Self {
        values.extend(values.iter().flat_map(|secret| parts(secret)).collect::<Vec<_>>());
        values.retain(|secret| secret.len() >= AS_VALUE && !matches!(secret.as_str(), "true" | "false" | "null"));
        let long = values.iter().filter(|secret| secret.trim().len() >= AS_WORD);
        let whole_and_trimmed = long
            .flat_map(|secret| {
                [
                    Some(&**secret),
                    Some(secret.trim()).filter(|it| it.len() < secret.len()),
                ]
            })
            .flatten();
        let forms = whole_and_trimmed.flat_map(|secret| forms(&secret[..secret.ceil_char_boundary(PREFIX)]));
        let forms: Vec<_> = forms.collect::<FxHashSet<_>>().into_iter().collect();
        let patterns = forms
            .chunks(FORMS_PER_AUTOMATON)
            .flat_map(|forms| NFA::builder().dense_depth(1).build(forms))
            .collect();
        Self { values, patterns }
    }

    /// Where `text` holds secrets, in order and without overlaps.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        if self.values.contains(text) {
            return std::iter::once(0..text.len()).collect();
        }
        let matches = self
            .patterns
            .iter()
            .flat_map(|patterns| patterns.try_find_overlapping_iter(text.into()))
            .flatten();
        let joined = |span: &Range<usize>| {
            text[..span.start].ends_with(char::is_alphanumeric) || text[span.end..].starts_with(char::is_alphanumeric)
        };
        let spans = matches
            .map(|found| found.range())
            .filter(|span| span.len() >= ANYWHERE || !joined(span));
        let mut spans: Vec<_> = spans
            .map(|span| {
                if span.len() >= PREFIX {
                    span.start..text.len()
                } else {
                    span
                }
            })
            .collect();
        spans.order_by_key(|span| span.start);
        spans.dedup_by(|next, kept| {
            kept.end = if next.start <= kept.end {
                kept.end.max(next.end)
            } else {
                kept.end
            };
            next.start <= kept.end
        });
        spans
    }
}

/// Pieces of a secret that travel alone: the lines of a key, the password in a JSON document or a URL.
fn parts(secret: &str) -> Vec<String> {
    let lines = secret
        .lines()
        .map(str::trim)
        .filter(|line| line.len() >= 20 && !line.contains(' '));
    let mut parts: Vec<_> = lines
        .filter(|line| line.len() < secret.len())
        .map(String::from)
        .collect();
    parts.extend(
        lookalike::find(secret)
            .into_iter()
            .filter(|span| span.len() < secret.len())
            .map(|span| secret[span].to_owned()),
    );
    if let Some(document) = Raw::validate(secret).filter(|document| document.is_collection()) {
        let mut document = document.parse();
        lookalike::visit(&mut document, &mut |value| {
            parts.extend(value.texts().into_iter().map(String::from))
        });
    }
    parts
}

fn forms(secret: &str) -> Vec<String> {
    let escaped = |text: &str| {
        serde_json::to_string(text)
            .map(|quoted| quoted[1..quoted.len() - 1].to_owned())
            .unwrap_or_default()
    };
    let json = escaped(secret);
    let go_json = json
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026");
    let mut forms = vec![secret.to_owned(), escaped(&json), escaped(&go_json), json, go_json];
    // What `indent` and YAML make of several lines.
    forms.extend(
        (1..=6)
            .filter(|_| secret.contains('\n'))
            .map(|levels| secret.replace('\n', &format!("\n{}", "  ".repeat(levels)))),
    );
    let url_byte = |byte: u8| match byte {
        b' ' => "+".into(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    forms.extend([secret.bytes().map(url_byte).collect(), secret.replace('\'', "''")]);
    if secret.len() >= ANYWHERE {
        // Base64 spells the same bytes in three ways, depending on where they start.
        let whole_groups = |skip: usize| &secret.as_bytes()[skip..][..(secret.len() - skip) / 3 * 3];
        forms.extend((0..3).map(|skip| BASE64_STANDARD_NO_PAD.encode(whole_groups(skip))));
        forms.push(BASE64_STANDARD_NO_PAD.encode(secret));
    }
    forms.retain(|form| form.len() >= AS_WORD);
    forms
}

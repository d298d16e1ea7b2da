//! The lines of an edit, with nothing else that is written on them: a neighbour may be a secret.

use std::ops::Range;

use tfcause_model::config::Span;

pub struct Excerpt {
    pub first_line: usize,
    pub text: String,
    /// The lines around it that say what it is. They are not to be shown.
    pub naming_lines: String,
}

impl Excerpt {
    pub(super) fn of(span: &Span) -> Option<Self> {
        let (whole, range) = (&span.file.text, span.range());
        let own = span.text().trim_end();
        if own.trim().is_empty() {
            return None;
        }
        let before = whole.get(..range.start)?.rsplit('\n').next()?;
        let after = whole.get(range.start + own.len()..)?.lines().next().unwrap_or_default();
        Some(Self {
            first_line: span.line(),
            text: [&lead(before), own, tail(after)].concat(),
            naming_lines: naming_lines(whole, range),
        })
    }
}

/// The keys that it is indented under; and beside a `value`, the lines that may hold its `name`.
fn naming_lines(whole: &str, range: Range<usize>) -> String {
    let line_start = whole[..range.start].rfind('\n').map_or(0, |at| at + 1);
    let (above, own) = whole.split_at(line_start);
    let mut lines = Vec::new();
    // A YAML list may stand as far left as its key.
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let mut least = depth(own);
    for line in above.lines().rev().filter(|line| !line.trim().is_empty()) {
        if depth(line) < least {
            least = depth(line);
            lines.push(
                line.split([':', '='])
                    .next()
                    .filter(|key| key.len() < line.len())
                    .unwrap_or_default(),
            );
        }
        if least == 0 {
            break;
        }
    }
    let key = own.trim_start_matches([' ', '\t', '-', '"']);
    if key
        .get(.."value".len())
        .is_some_and(|start| start.eq_ignore_ascii_case("value"))
    {
        let beside = above.lines().next_back().into_iter().chain(own.lines().nth(1));
        lines.extend(beside.filter(|line| line.to_lowercase().contains("name") || line.to_lowercase().contains("key")));
    }
    lines.join("\n")
}

/// The indent, and the name of the argument or entry that the edit is the value of.
fn lead(before: &str) -> String {
    let code = before.trim();
    let name = code.strip_suffix(['=', ':']).unwrap_or(code).trim_end();
    let is_one_name = code != name && !name.contains([' ', '=', ':', ',', '{', '[', '(']);
    if code.is_empty() || is_one_name {
        return before.into();
    }
    format!("{}… ", &before[..before.len() - before.trim_start().len()])
}

/// Punctuation stays, a comment goes, and anything else is only hinted at.
fn tail(after: &str) -> &str {
    let code = after.split(['#', '/']).next().unwrap_or_default().trim_end();
    if code.chars().all(|c| " ,{}[]()".contains(c)) {
        code
    } else {
        " …"
    }
}

//! Prints blocks as Markdown. Text from the input goes in code spans and fences that it cannot close, or is escaped.

use super::blocks::{Block, Span, Text, indent, line_parts};
use super::html;
use crate::text::visible;
use crate::{Action, Line, Mark};

pub(super) fn print(blocks: &[Block]) -> String {
    let is_bullet = |block: &Block| matches!(block, Block::Item(None, ..));
    let mut out = String::new();
    for (at, each) in blocks.iter().enumerate() {
        if at > 0 && !(is_bullet(&blocks[at - 1]) && is_bullet(each)) {
            out.push('\n');
        }
        out.push_str(&block(each));
        out.push('\n');
    }
    out
}

fn block(block: &Block) -> String {
    match block {
        Block::Title(title) => format!("### {}", escape(title)),
        Block::Heading(heading) => format!("#### {}", escape(heading)),
        Block::Paragraph(spans) => text(spans),
        Block::Alert(severity, message) => format!("> **{}:** {}", severity.name(), escape(message)),
        Block::Item(number, title, lines) => item(*number, title, lines),
        Block::Snippet(language, snippet) => fenced(language, snippet.lines().map(|line| visible(line).into())),
        Block::Diff(title, lines) => diff(title, lines),
        Block::Link(url) => format!("**[Open the full review]({url})**"),
    }
}

fn item(number: Option<usize>, title: &[Span], lines: &[Text]) -> String {
    let marker = number.map_or("- ".into(), |number| format!("{number}. "));
    let indent = " ".repeat(marker.len());
    let lines: String = lines.iter().map(|line| format!("\n{indent}- {}", text(line))).collect();
    format!("{marker}{}{lines}", text(title))
}

fn diff(title: &[Span], lines: &[Line]) -> String {
    let diff = fenced("diff", lines.iter().map(diff_line));
    if title.is_empty() {
        return diff;
    }
    format!("<details><summary>{}</summary>\n\n{diff}\n\n</details>", summary(title))
}

/// Hosts look for mentions, issue numbers and URLs after they have parsed Markdown, so a backslash does not stop
/// them. A zero-width space does.
fn defuse(text: &str) -> String {
    text.replace('@', "@\u{200b}")
        .replace("://", ":\u{200b}//")
        .replace("www.", "www\u{200b}.")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in defuse(&visible(text)).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '#' => escaped.push_str("\\#\u{200b}"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '$' | '!' => escaped.extend(['\\', c]),
            // At the start of a line GitLab would run it as a command.
            '/' if escaped.is_empty() => escaped.push_str("\\/"),
            c => escaped.push(c),
        }
    }
    escaped
}

/// A run of backticks longer than any in `text`.
fn ticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

fn text(spans: &[Span]) -> String {
    spans.iter().map(span).collect()
}

fn span(span: &Span) -> String {
    // Emphasis does not close beside punctuation.
    let can_be_bold = |text: &str| text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric);
    match span {
        Span::Code(text) => code(text),
        Span::Strong(text) => bold(text),
        Span::Action(Action::Delete | Action::Replace, text) if can_be_bold(text) => bold(text),
        // The sign before an action would start a list of its own.
        Span::Action(_, text) => escape(
            text.strip_prefix(['-', '+', '~', '±', '/', '«', '=', '?'])
                .map_or(text, str::trim_start),
        ),
        Span::Plain(text) | Span::Faint(text) => escape(text),
        Span::Severity(severity) => format!("{}:", severity.name().to_uppercase()),
    }
}

fn code(text: &str) -> String {
    let text = visible(text);
    let fence = ticks(&text, 1);
    let pad = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

fn bold(text: &str) -> String {
    let gap = if text.starts_with(' ') { " " } else { "" };
    format!("{gap}**{}**", escape(text.trim()))
}

/// Inside `<summary>` the text is HTML, not Markdown.
fn summary(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        Span::Code(code) => format!("<code>{}</code>", html::escape(code)),
        Span::Plain(text) | Span::Strong(text) | Span::Faint(text) | Span::Action(_, text) => {
            defuse(&html::escape(text))
        }
        Span::Severity(severity) => severity.name().into(),
    };
    spans.iter().map(span).collect()
}

fn fenced(language: &str, lines: impl Iterator<Item = String>) -> String {
    let body = lines.collect::<Vec<_>>().join("\n");
    format!("{0}{language}\n{body}\n{0}", ticks(&body, 3))
}

fn diff_line(line: &Line) -> String {
    let (body, remark) = line_parts(line, |_, text| visible(text).into());
    // `!` is the sign that hosts colour as a change.
    let sign = if line.mark == Mark::Change {
        '!'
    } else {
        line.mark.sign()
    };
    format!("{sign} {}{body}{}", indent(line), visible(&remark.unwrap_or_default()))
}

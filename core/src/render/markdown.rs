//! Prints blocks as Markdown. Text from the input goes in code spans and fences that it cannot close, or is escaped.

use super::{Block, Span, html, line_parts};
use crate::report::{Action, Line, Mark};
use crate::text::visible;

pub(super) fn print(blocks: &[Block]) -> String {
    let mut out = String::new();
    for (at, block) in blocks.iter().enumerate() {
        let in_list = at > 0 && matches!((&blocks[at - 1], block), (Block::Item(None, ..), Block::Item(None, ..)));
        out.push_str(if at == 0 || in_list { "" } else { "\n" });
        out.push_str(&match block {
            Block::Title(title) => format!("### {}", escape(title)),
            Block::Heading(heading) => format!("#### {}", escape(heading)),
            Block::Paragraph(spans) => text(spans),
            Block::Alert(severity, message) => format!("> **{}:** {}", severity.name(), escape(message)),
            Block::Item(number, title, lines) => {
                let marker = number.map_or("- ".into(), |number| format!("{number}. "));
                let lines: String = lines
                    .iter()
                    .map(|line| format!("\n{}- {}", " ".repeat(marker.len()), text(line)))
                    .collect();
                format!("{marker}{}{lines}", text(title))
            }
            Block::Snippet(language, snippet) => fenced(language, snippet.lines().map(|line| visible(line).into())),
            Block::Diff(title, lines) => {
                let diff = fenced("diff", lines.iter().map(diff_line));
                if title.is_empty() {
                    diff
                } else {
                    format!("<details><summary>{}</summary>\n\n{diff}\n\n</details>", summary(title))
                }
            }
            Block::Link(url) => format!("**[Open the full review]({url})**"),
        });
        out.push('\n');
    }
    out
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
    "`".repeat(
        text.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .max()
            .unwrap_or_default()
            .max(least),
    )
}

fn text(spans: &[Span]) -> String {
    let bold = |text: &str| {
        format!(
            "{}**{}**",
            if text.starts_with(' ') { " " } else { "" },
            escape(text.trim())
        )
    };
    let span = |span: &Span| match span {
        Span::Code(code) => {
            let (code, pad) = (
                visible(code),
                if code.contains('`') || code.is_empty() { " " } else { "" },
            );
            format!("{0}{pad}{code}{pad}{0}", ticks(&code, 1))
        }
        Span::Strong(text) => bold(text),
        Span::Action(Action::Delete | Action::Replace, text)
            if text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric) =>
        {
            bold(text)
        }
        // The sign before an action would start a list of its own.
        Span::Action(_, text) => escape(
            text.strip_prefix(['-', '+', '~', '±', '/', '«', '=', '?'])
                .map_or(text, str::trim_start),
        ),
        Span::Plain(text) | Span::Faint(text) => escape(text),
        Span::Severity(severity) => format!("{}:", severity.name().to_uppercase()),
    };
    spans.iter().map(span).collect()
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
    format!(
        "{sign} {}{body}{}",
        "  ".repeat(line.depth.into()),
        visible(&remark.unwrap_or_default())
    )
}

//! Prints blocks for a terminal. Every control character from the input is spelled out, so the only escape codes are ours.

use super::{Block, Span, line_parts};
use crate::report::{Action, Line, Mark, Severity};
use crate::text::visible;

const BOLD: &str = "1";
const FAINT: &str = "2";
const RED: &str = "31";
const GREEN: &str = "32";
const YELLOW: &str = "33";
const MAGENTA: &str = "35";
const CYAN: &str = "36";

struct Terminal {
    colour: bool,
    out: String,
}

pub(super) fn print(blocks: &[Block], colour: bool) -> String {
    let mut terminal = Terminal {
        colour,
        out: String::new(),
    };
    for (at, block) in blocks.iter().enumerate() {
        let is_faint =
            |block: &Block| matches!(block, Block::Paragraph(text) if matches!(text.first(), Some(Span::Faint(_))));
        let runs_on = match (at.checked_sub(1).map(|at| &blocks[at]), block) {
            (None | Some(Block::Heading(_)), _)
            | (Some(Block::Alert(..)), Block::Alert(..))
            | (_, Block::Item(None, ..)) => true,
            (_, Block::Diff(title, _)) => title.is_empty(),
            (Some(before), _) => is_faint(block) && is_faint(before),
        };
        terminal.out.push_str(if runs_on { "" } else { "\n" });
        terminal.block(block);
    }
    terminal.out
}

impl Terminal {
    fn paint(&self, style: &str, text: &str) -> String {
        let text = visible(text);
        if self.colour && !style.is_empty() && !text.is_empty() {
            format!("\u{1b}[{style}m{text}\u{1b}[0m")
        } else {
            text.into()
        }
    }

    fn severity(&self, severity: Severity) -> String {
        let style = [(Severity::Error, "1;31"), (Severity::Warning, "1;33")]
            .iter()
            .find(|(it, _)| *it == severity)
            .map_or(CYAN, |(_, style)| style);
        self.paint(style, &format!("{}:", severity.name()))
    }

    fn text(&self, text: &[Span], code_style: &str) -> String {
        let span = |span: &Span| match span {
            Span::Plain(text) => self.paint("", text),
            Span::Code(text) => self.paint(code_style, text),
            Span::Strong(text) => self.paint(BOLD, text),
            Span::Faint(text) => self.paint(FAINT, text),
            Span::Severity(severity) => self.severity(*severity),
            Span::Action(Action::Delete, text) => self.paint(RED, text),
            Span::Action(Action::Replace | Action::Other, text) => self.paint(MAGENTA, text),
            Span::Action(Action::Update, text) => self.paint(YELLOW, text),
            Span::Action(Action::Create, text) => self.paint(GREEN, text),
            Span::Action(_, text) => self.paint(CYAN, text),
        };
        text.iter().map(span).collect()
    }

    fn diff_line(&self, line: &Line) -> String {
        let style = |mark| {
            [(Mark::Add, GREEN), (Mark::Remove, RED), (Mark::Change, YELLOW)]
                .iter()
                .find(|(it, _)| *it == mark)
                .map_or("", |(_, style)| style)
        };
        let (body, remark) = line_parts(line, |mark, text| self.paint(style(mark), text));
        let remark = self.paint(if line.forces { RED } else { FAINT }, &remark.unwrap_or_default());
        format!(
            "    {} {}{body}{remark}",
            self.paint(style(line.mark), &line.mark.sign().to_string()),
            "  ".repeat(line.depth.into())
        )
    }

    fn block(&mut self, block: &Block) {
        let lines = match block {
            Block::Title(text) | Block::Heading(text) => vec![self.paint(BOLD, text)],
            Block::Paragraph(text) => vec![self.text(text, "")],
            Block::Alert(severity, text) => vec![format!("{} {}", self.severity(*severity), visible(text))],
            Block::Item(number, title, lines) => {
                let first = match number {
                    Some(number) => format!("{number:<2} {}", self.text(title, BOLD)),
                    None => format!("  {}", self.text(title, "")),
                };
                let indent = if number.is_some() { "   " } else { "    " };
                [first]
                    .into_iter()
                    .chain(lines.iter().map(|line| format!("{indent}{}", self.text(line, ""))))
                    .collect()
            }
            Block::Snippet(_, text) => text
                .lines()
                .map(|line| format!("    {}", visible(line)).trim_end().into())
                .collect(),
            Block::Diff(title, lines) => {
                let title = (!title.is_empty()).then(|| self.text(title, BOLD));
                title
                    .into_iter()
                    .chain(lines.iter().map(|line| self.diff_line(line)))
                    .collect()
            }
            Block::Link(url) => vec![format!("Full review: {url}")],
        };
        self.out.extend(lines.iter().flat_map(|line| [line, "\n"]));
    }
}

//! Prints a review. `outline` and `comparison` decide what is said, as a list of blocks; each format only prints them,
//! and is the one place where text from a plan is made safe for that format.

mod budget;
mod comparison;
mod html;
mod markdown;
mod outline;
mod terminal;

use self::budget::Budget;
use crate::Review;
use crate::report::{Action, Line, Severity};

/// A way to print a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal.
    Text,
    /// For programs.
    Json,
    /// For a pull-request comment.
    Markdown,
    /// One styled page with no script.
    Html,
}

/// Settings for [`Review::render`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderOptions {
    /// Text: list every change and finding. Text and JSON: add every diff.
    pub diffs: bool,
    /// Text: use ANSI colours.
    pub colour: bool,
    /// Markdown: the most bytes, and so characters, to write. Below 1,000 the counts may not fit.
    pub limit: usize,
    /// Text, Markdown and HTML: a link to the full review.
    pub link: Option<String>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            diffs: false,
            colour: false,
            limit: 65_536,
            link: None,
        }
    }
}

enum Span {
    Plain(String),
    Code(String),
    Strong(String),
    Faint(String),
    Action(Action, String),
    Severity(Severity),
}

type Text = Vec<Span>;

enum Block {
    Title(String),
    Heading(String),
    Paragraph(Text),
    Alert(Severity, String),
    /// A numbered or bulleted item, and the lines under it.
    Item(Option<usize>, Text, Vec<Text>),
    /// Text to copy, and its language.
    Snippet(&'static str, String),
    /// A diff under a title; folded where the format can.
    Diff(Text, Vec<Line>),
    Link(String),
}

pub(crate) fn render(review: &Review<'_>, format: Format, options: &RenderOptions) -> String {
    let blocks = |budget: &Budget, link: Option<&str>| match &review.report.comparison {
        Some(found) => comparison::blocks(found, &review.report.problems, budget),
        None => outline::blocks(review, budget, link),
    };
    let link = options.link.as_deref();
    match format {
        Format::Json => serde_json::to_string(&review.data(options.diffs)).unwrap_or_default() + "\n",
        Format::Text => terminal::print(
            &blocks(if options.diffs { &Budget::ALL } else { &Budget::SUMMARY }, link),
            options.colour,
        ),
        Format::Html => html::print(&blocks(&Budget::ALL, link)),
        Format::Markdown => {
            let link = link.filter(|link| link.len() < options.limit / 2);
            let mut attempts = Budget::shrinking(options.limit).map(|budget| markdown::print(&blocks(&budget, link)));
            attempts.find(|text| text.len() <= options.limit).unwrap_or_else(|| {
                let verdict = review
                    .report
                    .comparison
                    .as_ref()
                    .map_or_else(|| review.report.verdict(), |found| found.verdict());
                let barest = format!("{verdict}. All else is left out.\n");
                barest[..barest.floor_char_boundary(options.limit)].into()
            })
        }
    }
}

/// What follows the sign and the indent of a diff line: its key, each run through `run`, and then its remarks.
fn line_parts(line: &Line, mut run: impl FnMut(crate::report::Mark, &str) -> String) -> (String, Option<String>) {
    let text: String = line.text.iter().map(|(mark, text)| run(*mark, text)).collect();
    let joint = if line.key.is_empty() || line.text.is_empty() {
        ""
    } else {
        " = "
    };
    let remarks: Vec<_> = line
        .forces
        .then_some("forces replacement")
        .into_iter()
        .chain(line.note.as_deref())
        .collect();
    let body = [run(crate::report::Mark::Same, &line.key), joint.into(), text].concat();
    let remark =
        (!remarks.is_empty()).then(|| format!("{}# {}", if body.is_empty() { "" } else { "  " }, remarks.join("; ")));
    (body, remark)
}

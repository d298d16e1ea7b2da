//! Prints a report. `outline` and `comparison` decide what is said, as a list of blocks; each format only prints them,
//! and is the one place where text from a plan is made safe for that format.

mod blocks;
mod budget;
mod comparison;
mod html;
pub mod json;
mod markdown;
mod outline;
mod terminal;

use self::blocks::Block;
use self::budget::Budget;
use self::markdown::Markdown;
use crate::View;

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

/// Settings for printing a review.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderOptions {
    /// Text: list every change and finding. Text and JSON: add every diff.
    pub diffs: bool,
    /// Text: use ANSI colours.
    pub colour: bool,
    /// Markdown: the most bytes, and so characters, to write. Below 1,000 the counts may not fit.
    pub limit: usize,
    /// Markdown: fold diffs with HTML tags. Bitbucket would print the tags as text.
    pub html_in_markdown: bool,
    /// Text, Markdown and HTML: a link to the full review.
    pub link: Option<String>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            diffs: false,
            colour: false,
            limit: 65_536,
            html_in_markdown: true,
            link: None,
        }
    }
}

pub fn render(view: View<'_>, format: Format, options: &RenderOptions) -> String {
    let link = options.link.as_deref();
    match format {
        Format::Json => serde_json::to_string(&json::data(view, options.diffs)).unwrap_or_default() + "\n",
        Format::Text => {
            let budget = if options.diffs { Budget::ALL } else { Budget::SUMMARY };
            terminal::print(&blocks(view, &budget, link), options.colour)
        }
        Format::Html => html::print(&blocks(view, &Budget::ALL, link)),
        Format::Markdown => comment(view, options),
    }
}

fn blocks(view: View<'_>, budget: &Budget, link: Option<&str>) -> Vec<Block> {
    match &view.report.comparison {
        Some(found) => comparison::blocks(found, view.report, budget),
        None => outline::blocks(view, budget, link),
    }
}

/// The fullest Markdown within the limit.
fn comment(view: View<'_>, options: &RenderOptions) -> String {
    let limit = options.limit;
    let markdown = Markdown {
        has_html: options.html_in_markdown,
    };
    let link = options.link.as_deref().filter(|link| link.len() < limit / 2);
    for budget in Budget::shrinking(limit) {
        let text = markdown.print(&blocks(view, &budget, link));
        if text.len() <= limit {
            return text;
        }
    }
    let verdict = match &view.report.comparison {
        Some(comparison) => comparison.verdict(),
        None => view.report.verdict(),
    };
    let barest = format!("{verdict}. All else is left out.\n");
    barest[..barest.floor_char_boundary(limit)].into()
}

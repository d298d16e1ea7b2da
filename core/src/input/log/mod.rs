//! Reads `TF_LOG` files (text or JSON), `apply -json` streams and terminal output in one pass, keeping only what it knows.

mod clock;
pub(crate) mod cty;
mod messages;
mod operations;

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use serde::Deserialize;

pub(crate) use self::clock::go_duration;
use self::operations::Operations;
use crate::json::{Raw, Str};
use crate::limits;
use crate::model::log::{Log, Message, Topic};

/// Lines of one terminal diagnostic that are read. Without a closing mark, the rest of a file would count as one.
const DIAGNOSTIC_LINES: usize = 200;

/// The log, and whether the text had the form of one even if nothing in it was recognised.
pub(crate) fn read(text: &str) -> (Log, bool) {
    let mut reader = Reader::default();
    for line in text.lines() {
        let line = if line.contains('\u{1b}') {
            Cow::Owned(strip_ansi_escapes::strip_str(line))
        } else {
            line.into()
        };
        reader.line(&line);
    }
    reader.close_diagnostic();
    reader.log.operations = reader.operations.finish();
    (reader.log, reader.has_records)
}

#[derive(Default)]
struct Reader {
    log: Log,
    operations: Operations,
    seen: FxHashSet<Message>,
    has_records: bool,
    /// The warning whose items may follow.
    warning: Option<Message>,
    /// The lines of the terminal diagnostic being read, its summary first.
    diagnostic: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    #[serde(rename = "@message")]
    message: Option<Str<'a>>,
    #[serde(rename = "@timestamp")]
    timestamp: Str<'a>,
    #[serde(rename = "type")]
    kind: Raw<'a>,
    hook: Raw<'a>,
    change: Raw<'a>,
    changes: Raw<'a>,
    diagnostic: Raw<'a>,
    tf_resource_type: Raw<'a>,
}

impl Reader {
    fn line(&mut self, line: &str) {
        // CI services put their own timestamp before every line.
        let (time, rest) = clock::take_timestamp(line).map_or((None, line), |(time, rest)| (Some(time), rest));
        let (time, rest) = clock::take_timestamp(rest).map_or((time, rest), |(time, rest)| (Some(time), rest));
        let level = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        if let Some(("TRACE" | "DEBUG" | "INFO" | "WARN" | "ERROR", text)) = level {
            let resource_type = text
                .split_once("tf_resource_type=")
                .map(|(_, rest)| crate::path::take_name(rest).0);
            self.entry(time, text.trim_start(), resource_type);
        } else if rest.starts_with('{')
            && let Ok(record @ Record { message: Some(_), .. }) = serde_json::from_str(rest)
        {
            self.record(&record);
        } else if !self.item(rest) {
            self.terminal(rest);
        }
    }

    /// One `TF_LOG` entry.
    fn entry(&mut self, time: Option<f64>, text: &str, resource_type: Option<&str>) {
        self.has_records = true;
        self.close_diagnostic();
        self.warning = messages::warning(text);
        self.operations.logged(time, text, resource_type);
        if let Some((vertex, summary)) = text
            .strip_prefix("vertex \"")
            .and_then(|rest| rest.split_once("\" error: "))
        {
            // The same error is logged again for the vertex that expands the block.
            let address = crate::path::unescape(vertex);
            if !address.ends_with("(expand)") {
                self.operations.fail(time, address.trim_end_matches(" (destroy)"));
                self.error(summary, "", Some(address.trim_end_matches(" (destroy)")));
            }
        }
        self.keep(messages::trigger(text));
    }

    /// A line under a warning, such as `- .name: was null, but now …`.
    fn item(&mut self, line: &str) -> bool {
        let item = line.trim_start().strip_prefix("- ").zip(self.warning.clone());
        let found = item.map(|(problem, warning)| warning.with_problem(problem));
        let is_item = found.is_some();
        self.keep(found);
        is_item
    }

    fn record(&mut self, record: &Record<'_>) {
        self.has_records = true;
        let time = clock::take_timestamp(&record.timestamp).map(|(time, _)| time);
        let text = |raw: Raw<'_>| raw.scalar().map(String::from).unwrap_or_default();
        let subject = |raw: Raw<'_>| (text(raw.get("resource").get("addr")), text(raw.get("action")));
        match record.kind.scalar().as_deref() {
            Some("planned_change") => self.log.planned.push(subject(record.change)),
            Some(kind @ ("apply_start" | "apply_progress" | "apply_complete" | "apply_errored")) => {
                let (address, action) = subject(record.hook);
                self.operations.hook(
                    kind,
                    &address,
                    &action,
                    time,
                    record.hook.get("elapsed_seconds").text().parse().ok(),
                );
            }
            Some("change_summary") => self.log.completed |= text(record.changes.get("operation")) != "plan",
            Some("diagnostic") if text(record.diagnostic.get("severity")) == "error" => {
                let [summary, detail, address] =
                    ["summary", "detail", "address"].map(|key| text(record.diagnostic.get(key)));
                self.error(
                    &summary,
                    &detail,
                    Some(address.as_str()).filter(|address| !address.is_empty()),
                );
            }
            Some(_) => {}
            None => {
                let mut lines = record.message.as_deref().unwrap_or_default().lines();
                self.entry(
                    time,
                    lines.next().unwrap_or_default(),
                    record.tf_resource_type.scalar().as_deref(),
                );
                for line in lines {
                    self.item(line);
                }
            }
        }
    }

    fn terminal(&mut self, line: &str) {
        let content = line
            .trim_start()
            .strip_prefix(['│', '|'])
            .map_or(line, |inner| inner.strip_prefix(' ').unwrap_or(inner));
        let is_progress = self.operations.printed(content);
        let completes = content.starts_with("Apply complete!") || content.starts_with("Destroy complete!");
        self.log.completed |= completes;
        if is_progress
            || completes
            || ["╵", "Warning: ", "Error: "]
                .iter()
                .any(|mark| content.trim_start().starts_with(mark))
        {
            self.close_diagnostic();
        }
        if let Some(summary) = content.trim_start().strip_prefix("Error: ") {
            self.diagnostic.push(summary.into());
        } else if (1..DIAGNOSTIC_LINES).contains(&self.diagnostic.len()) {
            self.diagnostic.push(content.trim().into());
        }
    }

    fn close_diagnostic(&mut self) {
        let lines = std::mem::take(&mut self.diagnostic);
        let Some((summary, detail)) = lines.split_first() else {
            return;
        };
        let address = detail
            .iter()
            .find_map(|line| line.strip_prefix("with ")?.strip_suffix(','));
        // Terminals wrap at spaces, even inside a value.
        let paragraphs: Vec<_> = detail.split(String::is_empty).map(|lines| lines.join(" ")).collect();
        self.error(summary, &paragraphs.join("\n\n"), address);
    }

    fn error(&mut self, summary: &str, detail: &str, address: Option<&str>) {
        let message = messages::error(summary, detail, address);
        // Any program can print "Error:". It is Terraform's if it names a resource or follows Terraform's output.
        if message.topic != Topic::Failure
            || message.address.is_some()
            || self.has_records
            || !self.operations.is_empty()
        {
            self.log.failed = true;
            self.keep(Some(message));
        }
    }

    fn keep(&mut self, message: Option<Message>) {
        let Some(message) = message.filter(|message| !self.seen.contains(message)) else {
            return;
        };
        if self.seen.len() == limits::LOG_MESSAGES {
            self.log.overflowed = true;
        }
        // Past the limit, routine warnings give way; errors still count.
        if !self.log.overflowed || (!message.tolerated && self.seen.len() < 2 * limits::LOG_MESSAGES) {
            self.seen.insert(message.clone());
            self.log.messages.push(message);
        }
    }
}

//! Pieces operations together from the lines that mark their start, progress and end.

use rustc_hash::FxHashMap;

use super::clock::go_duration;
use crate::address::{self, Address};
use crate::report::{Operation, Status};

#[derive(Default)]
pub(super) struct Operations {
    all: Vec<Operation>,
    /// The position of the running operation on each address.
    running: FxHashMap<String, usize>,
    first_time: Option<f64>,
}

impl Operations {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn finish(self) -> Vec<Operation> {
        self.all
    }

    fn clock(&mut self, time: Option<f64>) -> Option<f64> {
        time.map(|time| ((time - *self.first_time.get_or_insert(time)) * 1000.0).round() / 1000.0)
    }

    fn start(&mut self, address: &str, action: &str, time: Option<f64>) {
        // A log that is interleaved with terminal output announces each operation twice.
        if self
            .running
            .get(address)
            .is_some_and(|&at| self.all[at].action == action)
        {
            return;
        }
        let start = self.clock(time).unwrap_or_default();
        self.running.insert(address.into(), self.all.len());
        self.all.push(Operation {
            address: address.into(),
            action: action.into(),
            start,
            ..Operation::default()
        });
    }

    fn advance(&mut self, address: &str, status: Status, time: Option<f64>, elapsed: Option<f64>) {
        let Some(&at) = self.running.get(address) else { return };
        let now = self.clock(time);
        let operation = &mut self.all[at];
        let measured = now.map(|now| ((now - operation.start).max(0.0) * 1000.0).round() / 1000.0);
        (operation.status, operation.seconds) = (status, measured.or(elapsed).unwrap_or(operation.seconds));
        if status != Status::Unfinished {
            self.running.remove(address);
        }
    }

    pub fn fail(&mut self, time: Option<f64>, address: &str) {
        self.advance(address, Status::Failed, time, None);
    }

    /// An `apply_*` record of the JSON stream.
    pub fn hook(&mut self, kind: &str, address: &str, action: &str, time: Option<f64>, elapsed: Option<f64>) {
        match kind {
            "apply_start" => self.start(address, action, time),
            "apply_complete" => self.advance(address, Status::Complete, time, elapsed),
            "apply_errored" => self.advance(address, Status::Failed, time, elapsed),
            _ => self.advance(address, Status::Unfinished, time, elapsed),
        }
    }

    /// Whether a terminal line reports progress, such as `a.b: Creation complete after 3s`.
    pub fn printed(&mut self, line: &str) -> bool {
        let Some((address, rest)) = address::take(line) else {
            return false;
        };
        let Some((_, event)) = rest
            .split_once(": ")
            .filter(|(between, _)| between.is_empty() || between.starts_with(" (deposed"))
        else {
            return false;
        };
        let starts = [
            ("Creating...", "create"),
            ("Modifying...", "update"),
            ("Destroying...", "delete"),
            ("Reading...", "read"),
        ];
        if let Some((_, action)) = starts.iter().find(|(word, _)| event.starts_with(word)) {
            self.start(address, action, None);
        } else if let Some((_, took)) = event.split_once(" complete after ") {
            self.advance(
                address,
                Status::Complete,
                None,
                took.split(' ').next().and_then(go_duration),
            );
        } else if let Some(so_far) = event.strip_suffix(" elapsed]") {
            self.advance(
                address,
                Status::Unfinished,
                None,
                so_far.rsplit(['[', ' ']).next().and_then(go_duration),
            );
        } else {
            return false;
        }
        true
    }

    /// A `TF_LOG` entry. Providers log waits and retries by type, not by address, so one is counted only when a single
    /// running operation fits.
    pub fn logged(&mut self, time: Option<f64>, text: &str, resource_type: Option<&str>) {
        if let Some((address, change)) = text.split_once(": applying the planned ") {
            let action = change.trim_end_matches(" change").to_lowercase();
            if matches!(action.as_str(), "create" | "update" | "delete") {
                self.start(address, &action, time);
            }
        } else if let Some((vertex, _)) = text
            .strip_prefix("vertex \"")
            .and_then(|rest| rest.split_once("\": visit complete"))
        {
            self.advance(
                crate::path::unescape(vertex).trim_end_matches(" (destroy)"),
                Status::Complete,
                time,
                None,
            );
        } else if text.starts_with("provider") && !self.running.is_empty() && self.running.len() <= 256 {
            let waits = text.contains("Waiting for state to become");
            if !waits && !text.contains("before next try") && !text.contains("retrying request") {
                return;
            }
            let fits =
                |address: &String| resource_type.is_none_or(|kind| Address::split(address).resource_type() == kind);
            let mut fitting = self.running.iter().filter(|(address, _)| fits(address));
            if let (Some((_, &at)), None) = (fitting.next(), fitting.next()) {
                self.all[at].waits += u32::from(waits);
                self.all[at].retries += u32::from(!waits);
            }
        }
    }
}

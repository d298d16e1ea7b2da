//! What the reader must know before trusting the verdict.

use leptos::prelude::*;

use crate::report::{Role, Severity, Shown, Summary};
use crate::review::context::summary;
use crate::widgets::{Prose, SeverityBadge};

/// Alerts shown in full. The rest are in Files and in the list of plans.
const MOST_ALERTS: usize = 6;

struct Alert {
    severity: Severity,
    text: String,
}

/// The most severe first, and otherwise in the order they were added.
#[derive(Default)]
struct Ranked(Vec<Alert>);

impl Ranked {
    fn add(&mut self, severity: Severity, text: String) {
        let place = self.0.partition_point(|alert| alert.severity <= severity);
        self.0.insert(place, Alert { severity, text });
    }

    /// Turns the first alert that does not fit into a count of the rest.
    fn shorten(&mut self) {
        let total = self.0.len();
        self.0.truncate(MOST_ALERTS + 1);
        if let Some(last) = self.0.get_mut(MOST_ALERTS) {
            last.text = format!("And {} more; see Files and the list of plans.", total - MOST_ALERTS);
        }
    }
}

#[component]
pub fn Alerts() -> impl IntoView {
    alerts(&summary()).into_iter().map(banner).collect_view()
}

fn banner(Alert { severity, text }: Alert) -> AnyView {
    view! {
        <div class=format!("alert {}", severity.name())>
            <SeverityBadge severity />
            <p>
                <Prose text />
            </p>
        </div>
    }
    .into_any()
}

fn alerts(summary: &Summary) -> Vec<Alert> {
    let mut alerts = Ranked::default();
    for problem in &summary.problems {
        alerts.add(Severity::Error, format!("Not reviewed: {problem}"));
    }
    for doubt in &summary.doubts {
        alerts.add(Severity::Warning, doubt.to_string());
    }
    if summary.plans.len() > 1 {
        add_warnings_of_plans(&mut alerts, summary);
    } else {
        add_every_notice(&mut alerts, summary);
    }
    alerts.shorten();
    if !summary.omitted.is_empty() {
        let omitted = Shown::join(&summary.omitted, ", ");
        let text = format!("To stay short, this link leaves out {omitted}. The counts are complete.");
        alerts.add(Severity::Note, text);
    }
    alerts.0
}

/// With several plans, notes would crowd out what matters.
fn add_warnings_of_plans(alerts: &mut Ranked, summary: &Summary) {
    for plan in &summary.plans {
        for notice in &plan.notices {
            if notice.severity != Severity::Note {
                alerts.add(notice.severity, format!("{}: {}", plan.name, notice.text));
            }
        }
    }
}

fn add_every_notice(alerts: &mut Ranked, summary: &Summary) {
    if let Some(plan) = summary.plans.first() {
        for notice in &plan.notices {
            alerts.add(notice.severity, notice.text.to_string());
        }
    }
    for file in summary
        .files
        .iter()
        .filter(|file| !matches!(file.role, Role::Sources | Role::Base))
    {
        if let Some(note) = &file.note {
            alerts.add(Severity::Note, format!("{}: {note}", file.name));
        }
    }
}

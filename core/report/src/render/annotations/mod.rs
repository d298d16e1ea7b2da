//! Attaches findings and edits to their source lines, for tools that show them beside the code.

pub mod github;
pub(super) mod sarif;

use tfcause_order::Order;

use crate::{Cause, CauseId, Finding, Plan, Report, Severity, share};

/// The codes of annotations about an edit, and about the review as a whole. No finding uses either code.
const EDIT: &str = "edit";
const REVIEW: &str = "review";

struct Annotation {
    severity: Severity,
    code: String,
    title: String,
    message: String,
    address: Option<String>,
    place: Option<AnnotationPlace>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct AnnotationPlace {
    /// The path from the repository root.
    path: String,
    /// The first and last line, or `None` if the lines were deleted.
    lines: Option<(usize, usize)>,
}

/// Returns every annotation, the most severe first.
fn all(report: &Report) -> Vec<Annotation> {
    let mut all = of_review(report);
    let findings = report
        .findings
        .iter()
        .filter(|finding| finding.tolerated_from.is_none());
    all.extend(findings.map(|finding| of_finding(report, finding)));
    for plan in &report.plans {
        let edits = plan
            .causes
            .iter()
            .filter(|cause| cause.is_from_edits() || cause.counts.worst().is_destructive());
        all.extend(edits.map(|cause| of_cause(report, plan, cause)));
    }
    all.order_by_key(|annotation| annotation.severity);
    all
}

/// Returns the annotations about the review as a whole, which have no source line.
fn of_review(report: &Report) -> Vec<Annotation> {
    let annotation = |severity, title: &str, message| Annotation {
        severity,
        code: REVIEW.into(),
        title: title.into(),
        message,
        address: None,
        place: None,
    };
    let mut all = Vec::from_iter(
        report
            .problems
            .iter()
            .map(|problem| annotation(Severity::Error, "Not reviewed", problem.to_string())),
    );
    if let Some(gate) = &report.gate {
        all.extend(
            gate.trips
                .iter()
                .map(|trip| annotation(Severity::Error, gate.verdict(), trip.to_string())),
        );
        all.extend(
            gate.allowed
                .iter()
                .map(|it| annotation(Severity::Note, "Allowed", format!("{} {}", it.address, it.sentence()))),
        );
        all.extend(
            gate.notes
                .iter()
                .map(|note| annotation(Severity::Note, "Policy", note.to_string())),
        );
    }
    all.extend(report.doubts.iter().map(|doubt| {
        annotation(
            Severity::Warning,
            "The review may be incomplete",
            doubt.text.to_string(),
        )
    }));
    for plan in &report.plans {
        let serious = plan.notices.iter().filter(|notice| notice.severity != Severity::Note);
        all.extend(serious.map(|notice| annotation(notice.severity, &plan.name, notice.text.to_string())));
    }
    all
}

fn of_finding(report: &Report, finding: &Finding) -> Annotation {
    let plan = report.plan_of(finding);
    let causes = finding
        .causes
        .iter()
        .filter_map(|&position| report.cause(CauseId { plan: plan?, position }));
    let cause = causes.min_by_key(|cause| !cause.is_from_edits());
    let place = plan
        .zip(cause)
        .and_then(|(plan, cause)| place_of(&report.plans[plan], cause));
    let subject = finding
        .address
        .as_ref()
        .map(|address| format!("{address}: "))
        .unwrap_or_default();
    let explanation = report.explanation(finding.code.name());
    Annotation {
        severity: finding.severity,
        code: finding.code.to_string(),
        title: explanation.map_or(finding.code.to_string(), |explanation| explanation.title.to_string()),
        message: format!(
            "{subject}{}{}",
            finding.message,
            context(report, finding.plan.as_deref(), cause, place.as_ref())
        ),
        address: finding.address.as_ref().map(String::from),
        place,
    }
}

fn of_cause(report: &Report, plan: &Plan, cause: &Cause) -> Annotation {
    let place = place_of(plan, cause);
    let effects = Vec::from_iter(cause.outcomes().iter().map(|outcome| outcome.sentence(None))).join(" ");
    let what = if cause.is_from_edits() {
        effects
    } else {
        format!("{}. {effects}", cause.headline())
    };
    let is_destructive = cause.counts.worst().is_destructive();
    Annotation {
        severity: if is_destructive {
            Severity::Warning
        } else {
            Severity::Note
        },
        code: EDIT.into(),
        title: cause.counts.sentence().unwrap_or("Outputs change".into()),
        message: what + &context(report, Some(&plan.name), Some(cause), place.as_ref()),
        address: None,
        place,
    }
}

/// Returns sentences that name the plan and qualify how the annotated line relates to the change.
fn context(report: &Report, plan: Option<&str>, cause: Option<&Cause>, place: Option<&AnnotationPlace>) -> String {
    let mut context = match plan {
        Some(plan) if report.plans.len() > 1 => format!(" In {plan}."),
        _ => String::new(),
    };
    let Some(cause) = cause else { return context };
    match (cause.origins.iter().min_by_key(|origin| origin.deleted), place) {
        (Some(origin), _) if origin.deleted => context += &format!(" From removing {}.", origin.place()),
        (Some(origin), None) if origin.edited => context += &format!(" From {}.", origin.place()),
        _ if cause.unexplained => {
            context += " No edit in this pull request causes this.";
            context.extend(cause.reason.iter().map(|reason| format!(" {}", reason.text)));
        }
        (Some(origin), Some(_)) if !origin.edited => context += " A value behind it is set here.",
        _ => {}
    }
    if let (Some(doubt), Some(_)) = (cause.doubt(), place) {
        context += &format!(" {doubt}");
    }
    context
}

fn place_of(plan: &Plan, cause: &Cause) -> Option<AnnotationPlace> {
    let folder = plan.repository_folder.as_deref()?;
    let origin = cause.origins.iter().min_by_key(|origin| origin.deleted);
    let origin = origin.filter(|origin| !origin.downloaded)?;
    let path = share::repository_path(folder, &origin.file)?;
    let first = origin.line.max(1);
    let lines = (!origin.deleted).then_some((first, origin.last_line.max(first)));
    Some(AnnotationPlace { path, lines })
}

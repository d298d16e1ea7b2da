//! Changes made outside Terraform.

use tfcause_analysis::drift::{Outcome, OutsideChange};
use tfcause_report::{Drift, DriftedValue};

use crate::{Secrets, vocabulary};

pub(crate) fn present(outside: &OutsideChange<'_>, secrets: &Secrets) -> Drift {
    let mut mask = secrets.mask(outside.drift.address());
    let mut values = Vec::new();
    for value in &outside.values {
        let path = &value.path;
        mask.learn(&outside.objects(), path);
        values.push(DriftedValue {
            path: mask.path(path),
            applied: mask.brief(path, &value.applied).text,
            found: mask.brief(path, &value.found).text,
            planned: match outside.outcome {
                Outcome::Destroyed => "(destroyed)".into(),
                _ => mask.brief(path, &value.planned).text,
            },
        });
    }
    Drift {
        address: secrets.address(outside.drift.address()),
        outcome: vocabulary::outcome(outside.outcome),
        gone: outside.is_gone(),
        values,
    }
}

//! What a review did not check: the changed files that no plan could evaluate, and the types without risk facts.

use std::collections::BTreeSet;

use tfcause_order::distinct;

use super::Report;
use crate::text::some_of;

/// Files or types that are named before the rest is counted.
const MAX_NAMED: usize = 5;

impl Report {
    /// Names the changed resource types on whose risks there are no facts, if there are any.
    pub fn not_checked(&self) -> Option<String> {
        let types = distinct(
            self.plans
                .iter()
                .flat_map(|plan| &plan.unchecked_types)
                .map(|name| &**name),
        );
        (!types.is_empty()).then(|| {
            format!(
                "Not checked for data loss, outages or wider access, since tfcause has no such checks for {}: {}.",
                if types.len() == 1 { "this type" } else { "these types" },
                some_of(&types, MAX_NAMED)
            )
        })
    }

    /// Names the changed files whose effect is not known, if there are any. A file that any plan evaluated is left out.
    pub fn not_evaluated(&self) -> Option<String> {
        let mut files = BTreeSet::new();
        for plan in &self.plans {
            files.extend(plan.unevaluated_files.iter().map(|file| &**file));
        }
        for plan in &self.plans {
            let acting = plan
                .causes
                .iter()
                .flat_map(|cause| &cause.origins)
                .filter(|origin| origin.edited);
            for origin in acting.chain(plan.idle_edits.iter().map(|idle| &idle.origin)) {
                files.remove(origin.shown_file());
            }
        }
        let files = Vec::from_iter(files);
        (!files.is_empty()).then(|| {
            format!(
                "Changed in this pull request, but not evaluated: {}.",
                some_of(&files, MAX_NAMED)
            )
        })
    }
}

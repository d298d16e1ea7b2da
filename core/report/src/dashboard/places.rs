//! Where each change stands in the report.

use rustc_hash::FxHashMap;

use crate::{ChangeId, ItemId, Report};

pub(super) struct Places(FxHashMap<ChangeId, ItemId>);

impl Places {
    pub fn of(report: &Report) -> Self {
        Self(
            report
                .items()
                .filter_map(|(place, _, item)| Some((item.id?, place)))
                .collect(),
        )
    }

    /// Nothing for a change that a link left out.
    pub fn get(&self, change: Option<ChangeId>) -> Option<ItemId> {
        self.0.get(&change?).copied()
    }
}

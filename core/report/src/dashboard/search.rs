//! Matches addresses in any case, and values exactly. Values are matched only as they are shown, masked.

use crate::{Change, ItemId, View};

/// Shorter text is looked for in addresses alone.
const SHORTEST_VALUE: usize = 3;

pub(super) struct Search<'s> {
    view: View<'s>,
    text: &'s str,
    lowercase: String,
}

impl<'s> Search<'s> {
    pub fn new(view: View<'s>, text: &'s str) -> Self {
        Self {
            view,
            text: text.trim(),
            lowercase: text.to_ascii_lowercase(),
        }
    }

    pub fn matches(&self, id: ItemId, item: &Change) -> bool {
        if self.text.is_empty() {
            return true;
        }
        let address = item.address.to_ascii_lowercase();
        self.lowercase.split_whitespace().all(|word| address.contains(word)) || self.is_in_values(id)
    }

    fn is_in_values(&self, id: ItemId) -> bool {
        if self.text.len() < SHORTEST_VALUE {
            return false;
        }
        if let Some(shows) = self.view.details.and_then(|details| details.shows(id, self.text)) {
            return shows;
        }
        let detail = self.view.detail(id, false);
        detail.is_some_and(|detail| detail.diff.iter().any(|line| line.mentions(self.text)))
    }
}

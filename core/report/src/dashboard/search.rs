//! Matches addresses in any case, and values exactly. Values are matched only as they are shown, masked.

use crate::{Change, ItemId, Line, View};

/// Items whose masked values a search reads. Building a diff takes some 0.2 ms.
const MOST_CONFIRMED: usize = 100;
/// Shorter text is looked for in addresses alone.
const SHORTEST_VALUE: usize = 3;

pub(super) struct Search<'s> {
    view: View<'s>,
    text: &'s str,
    lowercase: String,
    confirmed: usize,
}

impl<'s> Search<'s> {
    pub fn new(view: View<'s>, text: &'s str) -> Self {
        Self {
            view,
            text: text.trim(),
            lowercase: text.to_ascii_lowercase(),
            confirmed: 0,
        }
    }

    pub fn matches(&mut self, id: ItemId, item: &Change) -> bool {
        if self.text.is_empty() {
            return true;
        }
        let address = item.address.to_ascii_lowercase();
        self.lowercase.split_whitespace().all(|word| address.contains(word)) || self.is_in_values(id)
    }

    fn is_in_values(&mut self, id: ItemId) -> bool {
        if self.text.len() < SHORTEST_VALUE {
            return false;
        }
        if let Some(details) = self.view.details {
            match details.may_mention(id, self.text) {
                Some(false) => return false,
                // Text found in so many objects is no fragment of one secret; a whole secret is refused outright.
                Some(true) if self.confirmed >= MOST_CONFIRMED => return !details.is_secret(self.text),
                _ => {}
            }
        }
        self.confirmed += 1;
        let holds =
            |line: &Line| line.key.contains(self.text) || line.text.iter().any(|(_, run)| run.contains(self.text));
        self.view
            .detail(id, false)
            .is_some_and(|detail| detail.diff.iter().any(holds))
    }
}

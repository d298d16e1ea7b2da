//! A report, and the way to the diffs that it does not hold.

use std::borrow::Cow;

use crate::{Detail, Fingerprint, ItemId, Report};

const BATCH: usize = 512;

/// Builds the diffs of a review that still has its files. Most are never looked at, so none is built beforehand.
pub trait Details {
    /// With `reveal`, values that only look secret are shown.
    fn detail(&self, item: ItemId, reveal: bool) -> Option<Detail>;

    /// The same for many items, as they are first shown.
    fn details(&self, items: &[ItemId]) -> Vec<Option<Detail>>;

    /// Of an item's true values; nothing if its details are in the report.
    fn fingerprint(&self, item: ItemId) -> Option<Fingerprint>;
}

#[derive(Clone, Copy)]
pub struct View<'v> {
    pub report: &'v Report,
    /// Nothing for a link or a report file, which holds all the diffs that it has.
    pub details: Option<&'v dyn Details>,
}

impl<'v> View<'v> {
    pub fn detail(self, item: ItemId, reveal: bool) -> Option<Cow<'v, Detail>> {
        self.or_stored(item, self.details.and_then(|details| details.detail(item, reveal)))
    }

    /// The detail of each item in turn. They are built some hundreds at a time, on every core.
    pub fn details(self, items: &[ItemId]) -> impl Iterator<Item = Option<Cow<'v, Detail>>> {
        items.chunks(BATCH).flat_map(move |batch| {
            let built = self.details.map(|details| details.details(batch));
            let mut built = built.unwrap_or_default().into_iter();
            batch
                .iter()
                .map(move |&item| self.or_stored(item, built.next().flatten()))
        })
    }

    fn or_stored(self, item: ItemId, built: Option<Detail>) -> Option<Cow<'v, Detail>> {
        match built {
            Some(built) => Some(Cow::Owned(built)),
            None => self.report.item(item)?.detail.as_deref().map(Cow::Borrowed),
        }
    }
}

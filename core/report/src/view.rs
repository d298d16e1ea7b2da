//! A report, and the way to the diffs that it does not hold.

use std::borrow::Cow;

use crate::{Detail, Fingerprint, ItemId, Report};

/// Builds the diffs of a review that still has its files. Most are never looked at, so none is built beforehand.
pub trait Details {
    /// With `reveal`, values that only look secret are shown.
    fn detail(&self, item: ItemId, reveal: bool) -> Option<Detail>;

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
        match self.details.and_then(|details| details.detail(item, reveal)) {
            Some(built) => Some(Cow::Owned(built)),
            None => self.report.item(item)?.detail.as_deref().map(Cow::Borrowed),
        }
    }
}

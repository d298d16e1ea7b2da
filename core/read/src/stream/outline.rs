//! The way from the top of a plan or a state to each of its long lists.

use super::Layout;
use crate::json::{ENTRY, RAW_INSTANCE, SHOWN_RESOURCE};

/// An object on that way.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Document,
    PriorState,
    Values(Use),
    Module(Use),
    RawResource,
}

#[derive(Clone, Copy)]
pub(super) enum Use {
    Read,
    /// `planned_values` only repeats what is elsewhere.
    Unread,
}

/// What a member holds.
pub(super) enum Inside {
    Object(Part),
    Objects(Part),
    /// A long list. With no layout, its rows are checked and dropped.
    Rows(Option<&'static Layout>),
}

impl Part {
    pub fn member(self, key: &[u8]) -> Option<Inside> {
        Some(match (self, key) {
            (Part::Document, b"resource_changes" | b"resource_drift") => Inside::Rows(Some(&ENTRY)),
            (Part::Document, b"planned_values") => Inside::Object(Part::Values(Use::Unread)),
            (Part::Document, b"prior_state") => Inside::Object(Part::PriorState),
            (Part::Document | Part::PriorState, b"values") => Inside::Object(Part::Values(Use::Read)),
            (Part::Values(used), b"root_module") => Inside::Object(Part::Module(used)),
            (Part::Module(used), b"child_modules") => Inside::Objects(Part::Module(used)),
            (Part::Module(Use::Read), b"resources") => Inside::Rows(Some(&SHOWN_RESOURCE)),
            (Part::Module(Use::Unread), b"resources") => Inside::Rows(None),
            (Part::Document, b"resources") => Inside::Objects(Part::RawResource),
            (Part::RawResource, b"instances") => Inside::Rows(Some(&RAW_INSTANCE)),
            _ => return None,
        })
    }
}

impl Inside {
    pub fn opener(&self) -> u8 {
        match self {
            Inside::Object(_) => b'{',
            Inside::Objects(_) | Inside::Rows(_) => b'[',
        }
    }
}

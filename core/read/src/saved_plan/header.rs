//! What the `tfplan` member says of its run. The field numbers are the same in every release of both tools.

use std::collections::BTreeSet;

use prost::Message;
use tfcause_model::options::{Mode, Options};

use crate::Fault;

#[derive(Message)]
pub(super) struct Header {
    #[prost(message, repeated, tag = "3")]
    changes: Vec<ResourceChange>,
    #[prost(string, repeated, tag = "5")]
    targets: Vec<String>,
    /// Only OpenTofu writes it.
    #[prost(string, repeated, tag = "6")]
    excludes: Vec<String>,
    #[prost(int32, tag = "17")]
    mode: i32,
    /// From Terraform 1.5.
    #[prost(string, optional, tag = "21")]
    pub timestamp: Option<String>,
}

#[derive(Message)]
struct ResourceChange {
    #[prost(message, optional, tag = "9")]
    change: Option<Change>,
    /// From Terraform 1.1.
    #[prost(string, optional, tag = "13")]
    address: Option<String>,
}

#[derive(Message)]
struct Change {
    /// Zero is a no-op.
    #[prost(int32, tag = "1")]
    action: i32,
}

impl Header {
    pub fn read(member: &[u8]) -> Result<Self, Fault> {
        Self::decode(member).map_err(|_| Fault::DamagedArchive)
    }

    pub fn changing(&self) -> Option<BTreeSet<String>> {
        let acts = |each: &&ResourceChange| each.change.as_ref().is_some_and(|change| change.action != 0);
        self.changes
            .iter()
            .filter(acts)
            .map(|each| each.address.clone())
            .collect()
    }

    pub fn options(self) -> Options {
        Options {
            mode: match self.mode {
                1 => Mode::Destroy,
                2 => Mode::RefreshOnly,
                _ => Mode::Normal,
            },
            targets: self.targets,
            excludes: self.excludes,
        }
    }
}

//! A link is `SITE#r=1.DATA`, where DATA is the payload in URL-safe base64.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};

use super::payload::{self, Carrier};
use super::url::{base, parameter};
use super::{Seal, UPGRADE, VERSION, trim};
use crate::{CauseId, Error, ErrorKind, ItemId, Report, Shown, View};

/// Characters in a link that goes in a comment. GitHub's own limit is unknown; one of 11,352 did not render.
pub const COMMENT_LINK: usize = 4_000;
/// Characters in a full link. Firefox stops near a million.
pub const FULL_LINK: usize = 900_000;

const CARRIER: Carrier<'static> = Carrier {
    name: "This link",
    most: 64_000_000,
    next: "Copy the whole link again: chat and mail programs often cut long ones.",
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub url: String,
    /// What it leaves out.
    pub omitted: Vec<Shown>,
}

/// Where a link opens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Overview,
    Cause(CauseId),
    Item(ItemId),
}

/// The fullest link within `most` characters, or else the barest.
pub fn link(view: View<'_>, site: &str, most: usize, target: Target) -> Link {
    let position: String = parameters(view.report, target)
        .iter()
        .flat_map(|each| ["&", each])
        .collect();
    let mut link = Link::default();
    for report in trim::steps(view, most.saturating_sub(position.len())) {
        let json = payload::to_json(&report);
        let data = BASE64.encode(payload::deflate(&json));
        link.url = format!("{}#r={VERSION}.{data}{position}", base(site));
        link.omitted = report.omitted;
        if link.url.len() <= most && json.len() <= CARRIER.most {
            break;
        }
    }
    link
}

/// Positions change when a link leaves things out, so these name a cause by its number and an item by its name.
fn parameters(report: &Report, target: Target) -> Vec<String> {
    let mut parameters = Vec::new();
    match target {
        Target::Overview => {}
        Target::Cause(id) => {
            let at = report.causes(None).position(|listed| listed.id == id);
            parameters.extend(at.map(|at| parameter("cause", &(at + 1).to_string())));
        }
        Target::Item(id) => {
            let Some(name) = report.name(id) else { return parameters };
            parameters.push(parameter("resource", &name.address));
            parameters.extend(name.owner.map(|owner| parameter("in", &owner.to_string())));
            parameters.extend(name.written_id.map(|number| parameter("id", &number.to_string())));
        }
    }
    parameters
}

/// A link that makes the dashboard at `site` fetch a report file from `url`.
pub fn file_link(site: &str, url: &str, seal: Option<&Seal>) -> String {
    let mut parameters = vec![parameter("file", url)];
    parameters.extend(seal.map(|seal| parameter("key", &BASE64.encode(seal.key))));
    format!("{}#{}", base(site), parameters.join("&"))
}

/// `link` is the whole URL or its fragment.
pub fn read_link(link: &str) -> Result<Report, Error> {
    let value = link.split(['#', '&']).find_map(|part| part.strip_prefix("r="));
    let (version, data) = value
        .and_then(|value| value.split_once('.'))
        .ok_or_else(|| CARRIER.damaged())?;
    match version.parse::<u64>() {
        Ok(1) => CARRIER.open(&BASE64.decode(data.trim()).map_err(|_| CARRIER.damaged())?),
        Ok(newer) if newer > VERSION.into() => Err(Error::new(
            ErrorKind::NewerFormat,
            CARRIER.name,
            "a newer tfcause made it",
            UPGRADE,
        )),
        _ => Err(CARRIER.damaged()),
    }
}

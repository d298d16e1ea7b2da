//! Signs that the inputs do not show all that is applied.

use serde::{Deserialize, Serialize};

use crate::Shown;

/// While one stands, no gate passes on what it could hide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Doubt {
    pub hides: Hides,
    pub text: Shown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Hides {
    Changes,
    Findings,
    Anything,
}

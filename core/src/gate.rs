//! Decides whether a review may pass.

use tfcause_analysis::gate::{self, Condition};
use tfcause_present::gate as wording;

use crate::{Error, Review};

/// Conditions under which a review fails.
pub struct Gate(gate::Gate);

impl Gate {
    /// `fail_on` takes actions (`destroy` is `delete` and `replace`), severities (each includes those above it) and
    /// finding codes. `allow` takes addresses to exempt, with `*` for any text; an address covers all that lies in it.
    pub fn new(fail_on: Vec<String>, allow: Vec<String>) -> Result<Self, Error> {
        let condition = |name: &String| Condition::named(name).ok_or_else(|| wording::unknown_condition(name));
        let fail_on = fail_on.iter().map(condition).collect::<Result<_, _>>()?;
        Ok(Self(gate::Gate { fail_on, allow }))
    }

    /// One line for each condition that the review trips; none if it passes. An errored or a missing plan trips any gate.
    /// A file that could not be read may hold anything, so a caller must also fail on [`Review::problems`].
    pub fn trips(&self, review: &Review<'_>) -> Vec<String> {
        let trips = self.0.trips(&review.ledger);
        trips
            .iter()
            .map(|trip| wording::trip(trip, &review.report).into())
            .collect()
    }
}

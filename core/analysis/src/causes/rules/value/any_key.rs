//! An unknown that the sources do not lead to is tried again with no key trusted, since some functions, such as
//! `lookup`, give an unknown when any part of their argument is unknown.
//!
//! Evidence: inferred. Near miss: a value that is known was not spoilt in that way, whatever lies beside its source.

use std::rc::Rc;

use super::{matching_value, only_possible_source};
use crate::causes::explain::{Inquiry, Lead, Siblings, Verdict};
use crate::causes::resolve::resolve;
use crate::causes::{Evidence, candidates};

pub fn decide(inquiry: &Inquiry<'_, '_>, _: &Siblings) -> Option<Verdict> {
    let Inquiry { subject, leaf, .. } = *inquiry;
    let expr = inquiry
        .attribute
        .expr
        .filter(|_| inquiry.is_unknown() && subject.catalog.has_sources())?;
    let resolved = resolve(subject.catalog, expr, &subject.env(), &leaf.path[1..], true);
    let wide = Inquiry {
        candidates: candidates::find(subject.catalog, subject.id, leaf, &resolved),
        resolved: Rc::new(resolved),
        ..*inquiry
    };
    let mut chosen = matching_value::confirmed(&wide);
    if chosen.is_empty() {
        chosen = only_possible_source::forced_choice(&wide, &Siblings::default());
    }
    let leads = chosen.iter().map(|&candidate| Lead {
        candidate: candidate.clone(),
        evidence: Evidence::Inferred,
    });
    (!chosen.is_empty()).then(|| Verdict::Follows(leads.collect()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::scene::Scene;

    fn looked_up_as(planned: &str) -> Vec<String> {
        let sources = r#"
            resource "a_b" "up" { count = 2 }
            resource "a_b" "reader" { to = lookup({ a = a_b.up[0].id, b = a_b.up[1].id }, "a") }"#;
        Scene::default()
            .replaced("a_b.up[1]", json!({"id": "one"}), json!({"id": "?"}))
            .updated("a_b.reader", json!({"to": "zero"}), json!({"to": planned}))
            .sources(sources)
            .why("a_b.reader")
    }

    #[test]
    fn an_unknown_beside_the_one_looked_up_is_followed() {
        assert_eq!(looked_up_as("?"), ["to <- a_b.up[1].id (Inferred)"]);
    }

    #[test]
    fn a_known_value_is_not_blamed_on_it() {
        assert_eq!(looked_up_as("other"), ["Edited (Referenced)"]);
    }
}

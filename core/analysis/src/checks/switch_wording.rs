//! Says how a setting turned unsafe.

use tfcause_model::path::Step;
use tfcause_model::value::Value;

use super::statement::statement;
use super::{Fact, Finding};
use crate::providers::attribute_of;
use crate::stakes::switches::{Flip, How};

/// Elements named of those that a list loses.
const MOST_NAMED: usize = 4;

pub(super) fn finding<'e>(flip: &Flip<'e>) -> Finding<'e> {
    let path = Fact::Words(flip.path);
    let shown = |value: &Value<'_>| {
        Fact::Text(if value.is_collection() {
            "a block".into()
        } else {
            value.to_string()
        })
    };
    let how = match &flip.how {
        How::Changed(Value::Null, new) | How::CreatedWith(new) => {
            statement!("{path} is set to {new}", path = path, new = shown(new))
        }
        How::Changed(old, new) => statement!(
            "{path} goes from {old} to {new}",
            path = path,
            old = shown(old),
            new = shown(new)
        ),
        How::Removed => statement!("{path} is no longer set", path = path),
        How::Loses(lost) => {
            let lost = lost.iter().map(|value| statement!("{value}", value = shown(value)));
            statement!(
                "{path} loses {lost}",
                path = path,
                lost = Fact::Clauses(lost.collect(), MOST_NAMED)
            )
        }
        How::ObjectDestroyed => statement!("this resource is destroyed"),
    };
    let attribute = attribute_of(flip.path);
    let places = [flip.entry, flip.earlier].map(|entry| (entry.address(), attribute));
    let statement = statement!(
        "{says}: {how}.",
        says = Fact::Words(&flip.switch.says),
        how = Fact::Telling(places.into(), how, "a sensitive value changes"),
    );
    // Several switches can lie in one block, and each is a finding of its own.
    let steps = flip.path.split('.').flat_map(|name| [Step::Index(0), name.into()]);
    let path = steps.skip(1).collect();
    Finding::warning(statement)
        .on(flip.entry.key())
        .at(path)
        .within(&flip.entry.change.sides())
}

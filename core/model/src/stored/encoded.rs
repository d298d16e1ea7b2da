//! Encodes values that did not come from JSON, so that `Stored` can read them.

use elsa::sync::FrozenVec;

use super::Stored;
use crate::change::PlannedValue;
use crate::quoted;
use crate::value::{Value, Withheld};

/// The bare words that encode withheld values. They are not valid JSON, so no input file can forge one.
pub(super) const WITHHELD: [(Withheld, &str); 4] = [
    (Withheld::Sensitive, "sensitive"),
    (Withheld::NewSensitive, "new-sensitive"),
    (Withheld::Omitted, "omitted"),
    (Withheld::Lost, "lost"),
];

/// An owned, encoded value. The default is null.
#[derive(Default)]
pub struct Encoded {
    known: String,
    unknown: String,
}

/// An arena that holds encoded values for as long as the model that borrows them.
#[derive(Default)]
pub struct Store(FrozenVec<Box<str>>);

impl Encoded {
    pub fn of(value: &Value<'_>) -> Self {
        let mut encoded = Self::default();
        write(value, &mut encoded.known, known);
        if value.has_unknown() {
            write(&unknown_mask(value), &mut encoded.unknown, known);
        }
        encoded
    }

    pub fn planned(&self) -> PlannedValue<'_> {
        PlannedValue::new(stored(&self.known), stored(&self.unknown))
    }
}

impl Store {
    pub fn keep(&self, value: &Value<'_>) -> PlannedValue<'_> {
        self.keep_unless_it_is(Stored::default(), value)
    }

    /// Like [`Self::keep`], but takes no memory for a value that is encoded just as `likely` is.
    pub fn keep_unless_it_is<'a>(&'a self, likely: Stored<'a>, value: &Value<'_>) -> PlannedValue<'a> {
        let Encoded { known, unknown } = Encoded::of(value);
        let keep = |json: &str| match json {
            "" => Stored::default(),
            json if json == likely.json => likely,
            json => stored(self.0.push_get(json.into())),
        };
        PlannedValue::new(keep(&known), keep(&unknown))
    }
}

/// Serialises a value as a JSON document. Unknown and withheld parts become strings such as `"(known after apply)"`.
pub fn document(value: &Value<'_>) -> String {
    let mut json = String::new();
    write(value, &mut json, |leaf, json| match leaf {
        Value::Unknown | Value::Withheld(_) => quote(&leaf.to_string(), json),
        _ => known(leaf, json),
    });
    json
}

fn stored(json: &str) -> Stored<'_> {
    if json.is_empty() {
        Stored::default()
    } else {
        Stored { json }
    }
}

fn unknown_mask<'v>(value: &'v Value<'_>) -> Value<'v> {
    match value {
        Value::Array(elements) => Value::Array(elements.iter().map(unknown_mask).collect()),
        Value::Object(members) => {
            let unknown = members.iter().filter(|(_, member)| member.has_unknown());
            Value::Object(
                unknown
                    .map(|(key, member)| ((**key).into(), unknown_mask(member)))
                    .collect(),
            )
        }
        leaf => Value::Bool(*leaf == Value::Unknown),
    }
}

fn quote(text: &str, json: &mut String) {
    if quoted::next_special(text.as_bytes(), 0).is_none() {
        json.extend(["\"", text, "\""]);
    } else {
        json.push_str(&serde_json::to_string(text).unwrap_or_default());
    }
}

fn known(leaf: &Value<'_>, json: &mut String) {
    match leaf {
        Value::Bool(flag) => json.push_str(if *flag { "true" } else { "false" }),
        Value::Number(digits) if is_number(digits) => json.push_str(digits),
        Value::Number(text) | Value::String(text) => quote(text, json),
        Value::Withheld(why) => json.extend(WITHHELD.iter().filter(|(own, _)| own == why).map(|(_, word)| *word)),
        _ => json.push_str("null"),
    }
}

/// Whether the text is a valid JSON number. `Stored` relies on its text being valid.
fn is_number(digits: &str) -> bool {
    digits.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && Stored::from_json(digits).is_some()
}

fn write(value: &Value<'_>, json: &mut String, leaf: fn(&Value<'_>, &mut String)) {
    let (open, close) = match value {
        Value::Array(_) => ('[', ']'),
        Value::Object(_) => ('{', '}'),
        _ => return leaf(value, json),
    };
    json.push(open);
    for (at, child) in value.children().enumerate() {
        if at > 0 {
            json.push(',');
        }
        if let Some((key, _)) = value.members().get(at) {
            quote(key, json);
            json.push(':');
        }
        write(child, json, leaf);
    }
    json.push(close);
}

#[test]
fn a_value_is_loaded_as_it_was_encoded() {
    let list = Value::Array(vec![
        Value::Unknown,
        Value::String("a\"\n".into()),
        Value::Number("1.5".into()),
    ]);
    let value = Value::object([
        ("id".into(), Value::Unknown),
        ("list".into(), list),
        ("on".into(), Value::Bool(true)),
        ("key".into(), Value::Withheld(Withheld::NewSensitive)),
    ]);
    assert_eq!(Encoded::of(&value).planned().load(), value);
    assert_eq!(Store::default().keep(&value).load(), value);
}

//! A value that no file holds, put into the encoding that `Stored` reads.

use super::Stored;
use crate::change::Planned;
use crate::value::Value;

/// The default is null.
#[derive(Default)]
pub struct Encoded {
    known: String,
    unknown: String,
}

impl Encoded {
    pub fn of(value: &Value<'_>) -> Self {
        let mut encoded = Self::default();
        write(value, &mut encoded.known, known);
        if value.has_unknown() {
            write(value, &mut encoded.unknown, |leaf| {
                (*leaf == Value::Unknown).to_string()
            });
        }
        encoded
    }

    pub fn planned(&self) -> Planned<'_> {
        let stored = |json| Stored::from_json(json).unwrap_or_default();
        Planned::new(stored(&self.known), stored(&self.unknown))
    }
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

fn known(leaf: &Value<'_>) -> String {
    match leaf {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(digits) => digits.to_string(),
        Value::String(text) => quoted(text),
        _ => "null".into(),
    }
}

fn write(value: &Value<'_>, json: &mut String, leaf: fn(&Value<'_>) -> String) {
    let brackets = match value {
        Value::Array(_) => ['[', ']'],
        Value::Object(_) => ['{', '}'],
        _ => return json.push_str(&leaf(value)),
    };
    json.push(brackets[0]);
    for (at, child) in value.children().enumerate() {
        if at > 0 {
            json.push(',');
        }
        if let Some((key, _)) = value.members().get(at) {
            json.extend([&quoted(key), ":"]);
        }
        write(child, json, leaf);
    }
    json.push(brackets[1]);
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
    ]);
    assert_eq!(Encoded::of(&value).planned().load(), value);
}

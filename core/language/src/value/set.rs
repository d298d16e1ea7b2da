//! Sets, in the order in which Terraform goes through them.

use std::fmt::Write;

use tfcause_model::order::Order;

use super::{Data, Failure, Form, Number, Outcome, Value};

/// Equal for equal values of one type, and ordered as a set orders them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Identity {
    Bool(bool),
    Number(Number),
    Text(String),
    Null,
}

impl Value {
    /// The items must be of one type. With an unknown among them, not even their number is known.
    pub(crate) fn set(items: Vec<Value>) -> Outcome {
        let is_sensitive = items.iter().any(Value::has_sensitive);
        let mut keyed = Vec::new();
        for item in items {
            keyed.push((item.identity()?, item));
        }
        keyed.order_by(|a, b| a.0.cmp(&b.0));
        keyed.dedup_by(|a, b| a.0 == b.0);
        let items = keyed.into_iter().map(|(_, item)| item).collect();
        Ok(Value::sequence(Form::Set, items)?.marked_if(is_sensitive))
    }

    pub(crate) fn identity(&self) -> Outcome<Identity> {
        Ok(match &self.data {
            Data::Null => Identity::Null,
            Data::Bool(flag) => Identity::Bool(*flag),
            Data::Number(number) => Identity::Number(*number),
            Data::String(text) => Identity::Text(text.to_string()),
            _ => {
                let mut text = String::new();
                spell(self, &mut text)?;
                Identity::Text(text)
            }
        })
    }
}

/// Collections in a set are ordered as texts like `<"a";[1;2;];>` are.
fn spell(value: &Value, text: &mut String) -> Outcome<()> {
    let brackets = match (&value.data, value.form()) {
        (Data::Unknown, _) => return Err(Failure::Undecided),
        (_, Some(Form::Structural)) => ['<', '>'],
        (Data::Sequence(_), _) => ['[', ']'],
        (Data::Mapping(_), _) => ['{', '}'],
        (scalar, _) => {
            let _ = match scalar {
                Data::Bool(flag) => text.write_str(if *flag { "T" } else { "F" }),
                Data::Number(number) => text.write_str(&number.to_decimal()?),
                Data::String(own) => write!(text, "{own:?}"),
                _ => text.write_str("~"),
            };
            return Ok(());
        }
    };
    text.push(brackets[0]);
    for entry in value.entries() {
        let _ = write!(text, "{:?}:", entry.key);
        spell(&entry.value, text)?;
        text.push(';');
    }
    for element in value.elements() {
        spell(element, text)?;
        text.push(';');
    }
    text.push(brackets[1]);
    Ok(())
}

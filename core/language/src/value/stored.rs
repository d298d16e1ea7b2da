//! Between evaluated values and those of a plan or a state.

use tfcause_model::value::Value as Stored;

use super::{Data, Entry, Form, Number, Outcome, Value, unicode};

impl Value {
    /// Its collections all take the one form. A number that is too large to hold is unknown.
    pub(crate) fn from_stored(stored: &Stored<'_>, form: Form) -> Value {
        let convert = |child: &Stored<'_>| Value::from_stored(child, form);
        let converted: Outcome = match stored {
            Stored::Null => Ok(Value::null()),
            Stored::Unknown => Ok(Data::Unknown.into()),
            Stored::Withheld(why) => Ok(Value::from(Data::Unknown).marked_if(why.is_sensitive())),
            // Its length and its keys are not known.
            _ if stored.children().any(|child| *child == Stored::OMITTED) => Ok(Data::Unknown.into()),
            Stored::Bool(flag) => Ok((*flag).into()),
            Stored::Number(text) => Number::parse(text).map(Value::from),
            Stored::String(text) => Ok((**text).into()),
            Stored::Array(elements) => Value::sequence(form, elements.iter().map(convert).collect()),
            Stored::Object(members) => {
                let entries = members.iter().map(|(key, value)| Entry::new(key, convert(value)));
                Value::mapping(form, entries.collect())
            }
        };
        converted.unwrap_or(Data::Unknown.into())
    }

    /// A constant as it is written, before Terraform has normalised its text.
    pub(crate) fn from_written(constant: &Stored<'_>) -> Value {
        match constant {
            Stored::String(text) if !unicode::is_normalised(text) => Data::Unknown.into(),
            _ => Value::from_stored(constant, Form::Structural),
        }
    }

    /// The value as a plan would hold it, with no marks.
    pub fn to_stored(&self) -> Stored<'static> {
        match &self.data {
            Data::Null => Stored::Null,
            Data::Unknown => Stored::Unknown,
            Data::Bool(flag) => Stored::Bool(*flag),
            Data::Number(number) => match number.to_decimal() {
                Ok(text) => Stored::Number(text.into()),
                Err(_) => Stored::Number(number.to_float().to_string().into()),
            },
            Data::String(text) => Stored::String(text.to_string().into()),
            Data::Sequence(all) => Stored::Array(all.items.iter().map(Value::to_stored).collect()),
            Data::Mapping(all) => {
                let member = |entry: &Entry| (entry.key.to_string().into(), entry.value.to_stored());
                Stored::Object(all.items.iter().map(member).collect())
            }
        }
    }
}

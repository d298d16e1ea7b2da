//! Converts a value to a type. Every part keeps its trace.

use super::types::{Attribute, Type};
use super::{Data, Entry, Failure, Form, Outcome, Value};
use crate::trace::Traces;

pub(crate) fn convert(value: &Value, to: &Type, traces: &mut Traces) -> Outcome {
    if value.is_null() || value.is_unknown() {
        return Ok(value.clone());
    }
    match convert_known(value, to, traces) {
        Ok(converted) => Ok(value.holding(converted)),
        Err(Failure::Undecided) => Ok(traces.obscured(value)),
        Err(Failure::Invalid) => Err(Failure::Invalid),
    }
}

fn convert_known(value: &Value, to: &Type, traces: &mut Traces) -> Outcome {
    match to {
        Type::Any => Ok(value.clone()),
        Type::String => Ok(Data::String(value.to_text()?).into()),
        Type::Number => Ok(value.to_number()?.into()),
        Type::Bool => Ok(value.to_bool()?.into()),
        Type::List(element) if value.is_sequence() => Value::list(children(value, element, traces)?),
        Type::Set(element) if value.is_sequence() => Value::set(children(value, element, traces)?),
        Type::Map(element) if value.is_mapping() => {
            let converted = value.entries().iter().zip(children(value, element, traces)?);
            let entries = converted.map(|(entry, child)| entry.with_value(child));
            Value::mapping(Form::Uniform, entries.collect())
        }
        Type::Tuple(types) if value.is_sequence() && types.len() == value.length() => {
            let elements = value.elements().iter().zip(types);
            let converted = elements.map(|(element, to)| convert(element, to, traces));
            Value::tuple(converted.collect::<Outcome<_>>()?)
        }
        Type::Object(attributes) if value.is_mapping() => {
            let entries = attributes.iter().map(|wanted| attribute(value, wanted, traces));
            Value::object(entries.collect::<Outcome<_>>()?)
        }
        _ => Err(Failure::Invalid),
    }
}

fn children(collection: &Value, to: &Type, traces: &mut Traces) -> Outcome<Vec<Value>> {
    let converted = collection.children().map(|child| convert(child, to, traces));
    let converted: Vec<_> = converted.collect::<Outcome<_>>()?;
    if to.is_open() {
        unify(&converted, traces)
    } else {
        Ok(converted)
    }
}

/// Converts values to the one type that fits them all.
pub(crate) fn unify(values: &[Value], traces: &mut Traces) -> Outcome<Vec<Value>> {
    let common = Type::unifying(&values.iter().collect::<Vec<_>>())?;
    values.iter().map(|value| convert(value, &common, traces)).collect()
}

fn attribute(object: &Value, wanted: &Attribute, traces: &mut Traces) -> Outcome<Entry> {
    match (object.entry(&wanted.name), &wanted.default) {
        (Some(given), Some(default)) if given.value.is_null() && !default.is_null() => {
            let default = traces.chosen(default.clone(), given.value.trace);
            Ok(given.with_value(convert(&default, &wanted.of, traces)?))
        }
        (Some(given), _) => Ok(given.with_value(convert(&given.value, &wanted.of, traces)?)),
        (None, Some(default)) => Ok(Entry::new(&wanted.name, convert(default, &wanted.of, traces)?)),
        // A plan leaves out what a provider's newer version would have.
        (None, None) if object.form() == Some(Form::Stored) => Err(Failure::Undecided),
        (None, None) => Err(Failure::Invalid),
    }
}

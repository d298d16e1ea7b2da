//! `jsonencode` and `jsondecode`. Each keeps the link between a part of the text and a part of the value.

use super::{Call, Function, checked_text, tracing};
use crate::syntax::json::{self, Fault, Json};
use crate::trace::{Joiner, Node, Role, Traces};
use crate::value::{Data, Entry, Failure, Number, Outcome, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    tracing("jsonencode", 1..=1, encode),
    tracing("jsondecode", 1..=1, decode),
];

fn encode(call: &mut Call<'_>) -> Outcome {
    let mut joiner = Joiner::default();
    write(&call.arguments[0], &mut joiner, call.traces)?;
    Ok(joiner.finish(call.traces))
}

pub(super) fn encoded(value: &Value) -> Outcome<String> {
    let (mut joiner, mut traces) = (Joiner::default(), Traces::default());
    write(value, &mut joiner, &mut traces)?;
    Ok(joiner.finish(&mut traces).to_text()?.to_string())
}

fn write(value: &Value, out: &mut Joiner, traces: &mut Traces) -> Outcome<()> {
    let (open, close) = match &value.data {
        Data::Sequence(_) => ("[", "]"),
        Data::Mapping(_) => ("{", "}"),
        Data::Null => return out.push("null", value),
        Data::String(text) => return write_string(text, value, out),
        _ => return out.push(&value.to_text()?, value),
    };
    let frame = value.clone().traced(traces.in_role(value.trace, Role::Membership));
    out.push(open, &frame)?;
    for (at, child) in value.children().enumerate() {
        if at > 0 {
            out.push(",", &Value::null())?;
        }
        if let Some(entry) = value.entries().get(at) {
            write_string(&entry.key, &traces.take(value, &entry.key_value()), out)?;
            out.push(":", &Value::null())?;
        }
        write(&traces.take(value, child), out, traces)?;
    }
    out.push(close, &frame)
}

/// The quotes are pieces of their own, so that a place in the text is still the same place in the string.
fn write_string(text: &str, from: &Value, out: &mut Joiner) -> Outcome<()> {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            // How these two are written depends on the version.
            '\u{8}' | '\u{c}' => return Err(Failure::Undecided),
            '\0'..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => escaped.push_str(&format!("\\u{:04x}", c as u32)),
            _ => escaped.push(c),
        }
    }
    out.push("\"", &Value::null())?;
    out.push(&escaped, from)?;
    out.push("\"", &Value::null())
}

fn decode(call: &mut Call<'_>) -> Outcome {
    let source = &call.known()?[0];
    let parsed = json::parse(&source.to_text()?).map_err(|fault| match fault {
        Fault::Syntax(_) => Failure::Invalid,
        Fault::TooDeep(_) => Failure::Undecided,
    })?;
    Ok(decoded(&parsed, source, call.traces)?.marked_if(source.sensitive))
}

fn decoded(json: &Json, source: &Value, traces: &mut Traces) -> Outcome {
    let value = match &json.data {
        json::Data::Null => Value::null(),
        json::Data::Bool(flag) => (*flag).into(),
        json::Data::Number(text) => Number::parse(text)?.into(),
        json::Data::String(text) => checked_text(text.clone())?.into(),
        json::Data::Array(elements) => {
            let elements = elements.iter().map(|element| decoded(element, source, traces));
            Value::tuple(elements.collect::<Outcome<_>>()?)?
        }
        json::Data::Object(members) => {
            let mut entries = Vec::new();
            for member in members {
                entries.push(Entry {
                    key: checked_text(member.key.clone())?.into(),
                    key_trace: traces.add(Node::Excerpt(source.trace, member.key_range.clone())),
                    value: decoded(&member.value, source, traces)?,
                });
            }
            Value::object(entries)?
        }
    };
    Ok(value.traced(traces.add(Node::Excerpt(source.trace, json.range.clone()))))
}

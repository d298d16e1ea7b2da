//! An evaluated value. Unlike a plan's, it knows a list from a set, and each part of it knows where it came from.

pub(crate) mod convert;
mod number;
mod set;
mod stored;
pub(crate) mod types;
pub(crate) mod unicode;

use std::rc::Rc;

use tfcause_model::limits;
use tfcause_model::order::Order;
use tfcause_model::path::Step;

pub(crate) use self::number::Number;
use crate::trace::Trace;

/// Roughly the bytes that a value would print as. Parts are shared, so without this a few locals that each repeat the
/// one before could describe a value that no function could walk.
pub(crate) const MOST_WEIGHT: usize = 32_000_000;
/// The weight of a value, apart from its text.
const OWN_WEIGHT: usize = 16;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    pub(crate) trace: Trace,
    /// Whether it is marked as a whole. Its parts may have marks of their own.
    pub(crate) sensitive: bool,
}

#[derive(Clone, Debug)]
pub enum Data {
    Null,
    /// Not known until apply, or not to us. Its trace says which.
    Unknown,
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    Sequence(Rc<Collection<Value>>),
    /// Sorted by key.
    Mapping(Rc<Collection<Entry>>),
}

#[derive(Debug)]
pub struct Collection<T> {
    pub(crate) form: Form,
    pub(crate) items: Vec<T>,
    summary: Summary,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Rc<str>,
    pub(crate) key_trace: Trace,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A tuple or an object, whose parts each have a type of their own.
    Structural,
    /// A list or a map.
    Uniform,
    Set,
    /// Nested blocks, or the body of one. The provider adds what is not written.
    Block,
    /// From a plan or a state, which do not tell a list from a set or a map from an object.
    Stored,
}

/// What is true of a value and all inside it, kept so that nothing has to walk it to find out.
#[derive(Clone, Copy, Debug)]
struct Summary {
    weight: usize,
    depth: usize,
    has_unknown: bool,
    has_sensitive: bool,
}

/// Why an operation gives no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Failure {
    /// Terraform would report an error, which `try` and `can` catch.
    Invalid,
    /// We cannot tell what Terraform would give.
    Undecided,
}

pub(crate) type Outcome<T = Value> = Result<T, Failure>;

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Value {
            data,
            trace: Trace::NONE,
            sensitive: false,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Data::Bool(flag).into()
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Data::Number(number).into()
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Number::from(count as i64).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::String(text.into()).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&Step> for Value {
    fn from(step: &Step) -> Self {
        match step {
            Step::Key(key) => key.as_str().into(),
            Step::Index(index) => (*index).into(),
        }
    }
}

impl Entry {
    pub(crate) fn new(key: &str, value: Value) -> Self {
        Entry {
            key: key.into(),
            key_trace: Trace::NONE,
            value,
        }
    }

    pub(crate) fn with_value(&self, value: Value) -> Self {
        Entry {
            key: self.key.clone(),
            key_trace: self.key_trace,
            value,
        }
    }

    pub(crate) fn key_value(&self) -> Value {
        Value::from(Data::String(self.key.clone())).traced(self.key_trace)
    }
}

impl Value {
    pub(crate) fn null() -> Self {
        Data::Null.into()
    }

    pub(crate) fn unknown(trace: Trace) -> Self {
        Value::from(Data::Unknown).traced(trace)
    }

    /// For a set, see `Value::set`.
    pub(crate) fn sequence(form: Form, items: Vec<Value>) -> Outcome {
        let summary = Summary::of(items.iter())?;
        Ok(Data::Sequence(Rc::new(Collection { form, items, summary })).into())
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Value>) -> Outcome {
        Value::sequence(Form::Uniform, items.into_iter().collect())
    }

    pub(crate) fn tuple(items: Vec<Value>) -> Outcome {
        Value::sequence(Form::Structural, items)
    }

    /// Of entries with the same key, the last is kept.
    pub(crate) fn mapping(form: Form, mut entries: Vec<Entry>) -> Outcome {
        entries.order_by(|a, b| a.key.cmp(&b.key));
        let mut items: Vec<Entry> = Vec::with_capacity(entries.len());
        for entry in entries {
            items.pop_if(|last| last.key == entry.key);
            items.push(entry);
        }
        let mut summary = Summary::of(items.iter().map(|entry| &entry.value))?;
        summary.weight += items.iter().map(|entry| entry.key.len()).sum::<usize>();
        Ok(Data::Mapping(Rc::new(Collection { form, items, summary })).into())
    }

    pub(crate) fn object(entries: Vec<Entry>) -> Outcome {
        Value::mapping(Form::Structural, entries)
    }

    pub(crate) fn traced(self, trace: Trace) -> Self {
        Value { trace, ..self }
    }

    pub(crate) fn marked_if(mut self, is_sensitive: bool) -> Self {
        self.sensitive |= is_sensitive;
        self
    }

    /// Other data, with this value's trace and mark.
    pub(crate) fn holding(&self, other: Value) -> Self {
        other.traced(self.trace).marked_if(self.sensitive)
    }

    /// The same collection, with each child changed. A set's order is not checked again.
    pub(crate) fn with_children(&self, mut change: impl FnMut(&Value) -> Outcome) -> Outcome {
        let changed = match &self.data {
            Data::Sequence(all) => Value::sequence(all.form, all.items.iter().map(change).collect::<Outcome<_>>()?)?,
            Data::Mapping(all) => {
                let entries = all
                    .items
                    .iter()
                    .map(|entry| Ok(entry.with_value(change(&entry.value)?)));
                Value::mapping(all.form, entries.collect::<Outcome<_>>()?)?
            }
            _ => return Ok(self.clone()),
        };
        Ok(self.holding(changed))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.data, Data::Sequence(_))
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.data, Data::Mapping(_))
    }

    /// Whether it is written as nested blocks.
    pub fn is_blocks(&self) -> bool {
        self.form() == Some(Form::Block)
    }

    pub fn has_unknown(&self) -> bool {
        self.summary().has_unknown
    }

    /// Whether it or any part of it is marked sensitive.
    pub fn has_sensitive(&self) -> bool {
        self.summary().has_sensitive
    }

    pub(crate) fn weight(&self) -> usize {
        self.summary().weight
    }

    fn summary(&self) -> Summary {
        let scalar = |length: usize| Summary {
            weight: OWN_WEIGHT + length,
            depth: 0,
            has_unknown: self.is_unknown(),
            has_sensitive: false,
        };
        let mut summary = match &self.data {
            Data::Sequence(all) => all.summary,
            Data::Mapping(all) => all.summary,
            Data::String(text) => scalar(text.len()),
            _ => scalar(0),
        };
        summary.has_sensitive |= self.sensitive;
        summary
    }

    pub(crate) fn form(&self) -> Option<Form> {
        match &self.data {
            Data::Sequence(all) => Some(all.form),
            Data::Mapping(all) => Some(all.form),
            _ => None,
        }
    }

    pub fn elements(&self) -> &[Value] {
        match &self.data {
            Data::Sequence(all) => &all.items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.data {
            Data::Mapping(all) => &all.items,
            _ => &[],
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let values = self.entries().iter().map(|entry| &entry.value);
        values.chain(self.elements())
    }

    pub(crate) fn length(&self) -> usize {
        self.entries().len() + self.elements().len()
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries();
        Some(&entries[entries.binary_search_by(|entry| (*entry.key).cmp(key)).ok()?])
    }

    pub fn member(&self, key: &str) -> Option<&Value> {
        Some(&self.entry(key)?.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    /// Converts as Terraform does where it needs a string.
    pub(crate) fn to_text(&self) -> Outcome<Rc<str>> {
        match &self.data {
            Data::String(text) => Ok(text.clone()),
            Data::Number(number) => Ok(number.to_decimal()?.into()),
            Data::Bool(flag) => Ok(flag.to_string().into()),
            _ => Err(self.unfit()),
        }
    }

    pub(crate) fn to_number(&self) -> Outcome<Number> {
        match &self.data {
            Data::Number(number) => Ok(*number),
            Data::String(text) => Number::parse(text),
            _ => Err(self.unfit()),
        }
    }

    pub(crate) fn to_whole(&self) -> Outcome<i64> {
        self.to_number()?.whole().ok_or(Failure::Invalid)
    }

    pub(crate) fn to_index(&self) -> Outcome<usize> {
        usize::try_from(self.to_whole()?).or(Err(Failure::Invalid))
    }

    pub(crate) fn to_bool(&self) -> Outcome<bool> {
        match (&self.data, self.as_str()) {
            (Data::Bool(flag), _) => Ok(*flag),
            (_, Some("true" | "1")) => Ok(true),
            (_, Some("false" | "0")) => Ok(false),
            _ => Err(self.unfit()),
        }
    }

    /// The failure for a value that is not of the kind wanted.
    pub(crate) fn unfit(&self) -> Failure {
        match self.data {
            Data::Unknown => Failure::Undecided,
            _ => Failure::Invalid,
        }
    }

    /// Terraform's `==`, which converts nothing: a list never equals a tuple.
    pub(crate) fn equals(&self, other: &Value) -> Outcome<bool> {
        match (&self.data, &other.data) {
            (Data::Unknown, _) | (_, Data::Unknown) => Err(Failure::Undecided),
            (Data::Null, Data::Null) => Ok(true),
            (Data::Bool(a), Data::Bool(b)) => Ok(a == b),
            (Data::Number(a), Data::Number(b)) => Ok(a == b),
            (Data::String(a), Data::String(b)) => Ok(a == b),
            (Data::Sequence(_), Data::Sequence(_)) | (Data::Mapping(_), Data::Mapping(_)) => self.equals_within(other),
            _ => Ok(false),
        }
    }

    fn equals_within(&self, other: &Value) -> Outcome<bool> {
        let forms = [self.form(), other.form()];
        let is_form_known = !forms.contains(&Some(Form::Stored));
        let has_same_keys = self.entries().iter().zip(other.entries()).all(|(a, b)| a.key == b.key);
        if self.length() != other.length() || !has_same_keys || (is_form_known && forms[0] != forms[1]) {
            return Ok(false);
        }
        let mut outcome = Ok(true);
        for (a, b) in self.children().zip(other.children()) {
            match a.equals(b) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                undecided => outcome = undecided,
            }
        }
        // Two empty lists are equal only if they are lists of the same type, which we do not keep.
        let is_type_known = is_form_known && (self.length() > 0 || forms[0] == Some(Form::Structural));
        if is_type_known {
            outcome
        } else {
            Err(Failure::Undecided)
        }
    }
}

impl Summary {
    fn of<'v>(children: impl Iterator<Item = &'v Value>) -> Outcome<Self> {
        let mut all = Value::null().summary();
        for child in children.map(Value::summary) {
            all.weight = all.weight.saturating_add(child.weight);
            all.depth = all.depth.max(child.depth + 1);
            all.has_unknown |= child.has_unknown;
            all.has_sensitive |= child.has_sensitive;
        }
        if all.weight > MOST_WEIGHT || all.depth > limits::NESTING {
            return Err(Failure::Undecided);
        }
        Ok(all)
    }
}

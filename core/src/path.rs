//! Attribute paths, and the traversal syntax (`a.b[0]["k"]`) they share with addresses and references.

use std::fmt::{self, Display, Write};

/// One step into a value, or the key of an instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

pub(crate) type Path = Vec<Step>;

impl Step {
    pub fn name(&self) -> Option<&str> {
        match self {
            Step::Key(name) => Some(name),
            Step::Index(_) => None,
        }
    }
}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Step::Key(name.into())
    }
}

/// Prints the bracketed form, escaped as HCL needs it.
impl Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = match self {
            Step::Index(index) => return write!(out, "[{index}]"),
            Step::Key(key) => key,
        };
        out.write_str("[\"")?;
        let mut chars = key.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '"' | '\\' => write!(out, "\\{c}")?,
                '\n' => out.write_str("\\n")?,
                '\r' => out.write_str("\\r")?,
                '\t' => out.write_str("\\t")?,
                '$' | '%' if chars.peek() == Some(&'{') => write!(out, "{c}{c}")?,
                c if crate::text::is_hidden(c) => write!(out, "\\u{:04x}", c as u32)?,
                c => out.write_char(c)?,
            }
        }
        out.write_str("\"]")
    }
}

/// A path as Terraform prints it. Only a schema tells a map key from an attribute; nested blocks are lists, so a
/// name after an index is taken for an attribute and a name after a name for a key.
pub(crate) fn show(path: &[Step]) -> String {
    let mut text = String::new();
    for (at, step) in path.iter().enumerate() {
        match step {
            Step::Key(name) if at == 0 => text.push_str(name),
            Step::Key(name) if path[at - 1].name().is_none() && is_name(name) => text.extend([".", name]),
            step => text.push_str(&step.to_string()),
        }
    }
    text
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_char)
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Whether one path lies within the other.
pub(crate) fn overlap(a: &[Step], b: &[Step]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

/// Reads as many steps as `text` begins with, and returns what follows them.
pub(crate) fn parse(text: &str) -> (Path, &str) {
    let (mut path, mut rest) = (Path::new(), text);
    loop {
        let dotted = rest.strip_prefix('.').or(path.is_empty().then_some(rest));
        let named = dotted
            .map(take_name)
            .filter(|(name, _)| !name.is_empty())
            .map(|(name, tail)| (name.into(), tail));
        let Some((step, tail)) = named.or_else(|| take_key(rest).and_then(|(key, tail)| Some((parse_key(key)?, tail))))
        else {
            return (path, rest);
        };
        path.push(step);
        rest = tail;
    }
}

/// Splits off a leading name, which may be empty.
pub(crate) fn take_name(text: &str) -> (&str, &str) {
    let ascii = text
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
        .count();
    text.split_at(
        text[ascii..]
            .find(|c| !is_name_char(c))
            .map_or(text.len(), |more| ascii + more),
    )
}

/// Splits off a leading `[0]` or `["key"]`, brackets included.
pub(crate) fn take_key(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?;
    let length = match inner.starts_with('"') {
        true => crate::json::string_length(inner)?,
        false => inner.find(|c: char| !c.is_ascii_digit())?,
    };
    (length > 0 && inner[length..].starts_with(']')).then(|| text.split_at(length + 2))
}

/// The step that a bracketed key stands for.
pub(crate) fn parse_key(key: &str) -> Option<Step> {
    let inner = key.strip_prefix('[')?.strip_suffix(']')?;
    match inner.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')) {
        Some(quoted) => Some(Step::Key(unescape(quoted).replace("$${", "${").replace("%%{", "%{"))),
        None => inner.parse().ok().map(Step::Index),
    }
}

/// Undoes the backslash escapes of HCL and Go.
pub(crate) fn unescape(quoted: &str) -> String {
    let mut text = String::with_capacity(quoted.len());
    let mut chars = quoted.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            text.push(c);
            continue;
        }
        let escaped = chars.next();
        let mut coded = |digits: usize| {
            let hex: String = chars.by_ref().take(digits).collect();
            u32::from_str_radix(&hex, 16).ok().and_then(char::from_u32)
        };
        text.extend(match escaped {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('x') => coded(2),
            Some('u') => coded(4),
            Some('U') => coded(8),
            other => other,
        });
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_path_up_to_the_message_after_it() {
        let (path, rest) = parse(r#".rule[0].tags["a.b]"]: was null"#);
        assert_eq!((show(&path).as_str(), rest), (r#"rule[0].tags["a.b]"]"#, ": was null"));
    }

    #[test]
    fn a_key_cannot_open_a_template() {
        assert_eq!(Step::from("${file(\"x\")}").to_string(), r#"["$${file(\"x\")}"]"#);
    }
}

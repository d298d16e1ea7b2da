//! Measures how deep HCL nests before it is parsed, because the parser recurses once per bracket and operator.

/// A bracket costs the parser about as much stack as this many operators.
const BRACKET: usize = 10;
/// Forty brackets or four hundred chained operators.
const MOST: usize = 40 * BRACKET;

enum Frame<'t> {
    /// Inside brackets, with the operators seen in the current expression.
    Code(usize),
    Quoted,
    Heredoc(&'t str),
}

pub(super) fn too_deep(text: &str) -> bool {
    let (mut frames, mut directives) = (vec![Frame::Code(0)], 0usize);
    let (mut rest, mut previous) = (text, ' ');
    let line_length = |text: &str| text.find('\n').unwrap_or(text.len());
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        let outermost = frames.len() == 1;
        match (frames.last_mut(), c) {
            (Some(Frame::Code(operators)), _) => match c {
                '#' => length = line_length(rest),
                '/' if rest.starts_with("//") => length = line_length(rest),
                '/' if rest.starts_with("/*") => length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                '<' if rest.starts_with("<<") => {
                    length = line_length(rest);
                    frames.push(Frame::Heredoc(rest[2..length].trim_start_matches('-').trim()));
                }
                '"' => frames.push(Frame::Quoted),
                '(' | '[' | '{' => frames.push(Frame::Code(0)),
                ')' | ']' | '}' if !outermost => drop(frames.pop()),
                ',' => *operators = 0,
                '=' if !"=!<>".contains(previous) && !rest[1..].starts_with(['=', '>']) => *operators = 0,
                '-' if previous.is_alphabetic() => {}
                '!' | '-' | '+' | '*' | '/' | '%' | '?' | '<' | '>' | '=' | '&' | '|' => *operators += 1,
                _ => {}
            },
            (Some(Frame::Quoted), '\\') => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            (Some(Frame::Quoted), '"') => drop(frames.pop()),
            (Some(Frame::Heredoc(marker)), '\n') if rest[1..][..line_length(&rest[1..])].trim() == *marker => {
                frames.pop();
            }
            (_, '$' | '%') if rest.starts_with("$${") || rest.starts_with("%%{") => length = 3,
            (_, '$' | '%') if rest[1..].starts_with('{') => {
                let word = rest[2..].trim_start_matches(|c: char| c == '~' || c.is_whitespace());
                match c {
                    '%' if word.starts_with("end") => directives = directives.saturating_sub(1),
                    '%' if !word.starts_with("else") => directives += 1,
                    _ => {}
                }
                length = 2;
                frames.push(Frame::Code(0));
            }
            _ => {}
        }
        let weight = |frame: &Frame<'_>| {
            if let Frame::Code(operators) = frame {
                BRACKET + operators
            } else {
                0
            }
        };
        if !c.is_alphanumeric() && frames.iter().map(weight).sum::<usize>() + directives * BRACKET > MOST {
            return true;
        }
        (rest, previous) = (&rest[length..], c);
    }
    false
}

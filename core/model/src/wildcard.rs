//! Matches the wildcard patterns that are used for addresses, resource types, IAM policies and `fileset`.
//!
//! Glob libraries do not fit, since brackets are literal in an address and `/` is special only in a path.

/// Whether a text fits a pattern in which `*` stands for any text and all else is literal.
pub fn matches(pattern: &str, text: &str) -> bool {
    // Most patterns are resource types, which start alike and end differently.
    let may_end_alike = pattern.ends_with('*') || pattern.as_bytes().last() == text.as_bytes().last();
    may_end_alike
        && matches_with(
            pattern.as_bytes(),
            text.as_bytes(),
            |byte| *byte == b'*',
            |wanted, byte| wanted == byte,
        )
}

/// Whether a sequence matches a pattern. A part for which `is_wildcard` is true matches any number of items. Any other
/// part matches one item for which `fits` is true.
pub fn matches_with<P, I>(
    pattern: &[P],
    items: &[I],
    is_wildcard: impl Fn(&P) -> bool + Copy,
    fits: impl Fn(&P, &I) -> bool,
) -> bool {
    let (mut in_pattern, mut in_items) = (0, 0);
    // After a mismatch, only the last wildcard needs to take one more item. This is where it ended in both sequences.
    let mut last_wildcard = None;
    while let Some(item) = items.get(in_items) {
        let part = pattern.get(in_pattern);
        if part.is_some_and(is_wildcard) {
            in_pattern += 1;
            last_wildcard = Some((in_pattern, in_items));
        } else if part.is_some_and(|part| fits(part, item)) {
            in_pattern += 1;
            in_items += 1;
        } else if let Some((after_wildcard, taken)) = last_wildcard {
            (in_pattern, in_items) = (after_wildcard, taken + 1);
            last_wildcard = Some((in_pattern, in_items));
        } else {
            return false;
        }
    }
    pattern[in_pattern..].iter().all(is_wildcard)
}

#[test]
fn a_star_stands_for_any_text() {
    for pattern in ["a.b[0]", "*", "a*", "*[0]", "a*b*]", "a.**b[0]"] {
        assert!(matches(pattern, "a.b[0]"), "{pattern}");
    }
    for pattern in ["", "a", "*b", "a*c*", "a.b[0]*x"] {
        assert!(!matches(pattern, "a.b[0]"), "{pattern}");
    }
}

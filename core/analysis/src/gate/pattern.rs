//! Patterns of addresses and of plans' names. Brackets are literal here, as they are in addresses, which rules out the usual glob libraries.

use tfcause_model::path;

/// Whether the pattern matches the address, or a module or resource that the address lies in.
pub fn covers(pattern: &str, address: &str) -> bool {
    part_ends(address)
        .into_iter()
        .any(|end| matches(pattern, &address[..end]))
}

/// Whether the pattern matches some consecutive parts of a path, as `prod` does of `envs/prod/network`.
pub(super) fn names_a_part(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    let parts: Vec<_> = path.split('/').collect();
    let mut runs = parts.windows(pattern.split('/').count());
    runs.any(|run| matches(pattern, &run.join("/")))
}

/// Each place where a name or a key ends. Dots inside a key end nothing.
fn part_ends(address: &str) -> Vec<usize> {
    let mut ends = vec![address.len()];
    let mut rest = address;
    while let Some(c) = rest.chars().next() {
        if matches!(c, '.' | '[') {
            ends.push(address.len() - rest.len());
        }
        rest = path::take_key(rest).map_or(&rest[c.len_utf8()..], |(_, tail)| tail);
    }
    ends
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let Some(mut rest) = text.strip_prefix(head) else {
        return false;
    };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    for piece in middle.split('*') {
        let Some((_, after)) = rest.split_once(piece) else {
            return false;
        };
        rest = after;
    }
    rest.ends_with(last)
}

#[test]
fn a_pattern_covers_whole_parts_only() {
    let address = r#"module.app["a.b"].aws_instance.web[0]"#;
    for pattern in [
        "module.app",
        r#"module.app["a.b"]"#,
        "*.aws_instance.web",
        "module.*.aws_*",
    ] {
        assert!(covers(pattern, address), "{pattern}");
    }
    for pattern in ["module.ap", r#"module.app["a"#, "aws_instance.web", "*.aws_instance.we"] {
        assert!(!covers(pattern, address), "{pattern}");
    }
}

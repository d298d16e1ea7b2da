//! Workflow commands and SARIF. The CLI's tests have their paths, and tests/system the schema.

use serde_json::{Value, json};
use tfcause_core::{Format, Review};

use crate::support::*;

fn losing(addresses: impl IntoIterator<Item = String>, format: Format) -> String {
    let delete = |address: String| entry(&address, "delete", json!({"id": "1"}), Value::Null, json!({}));
    render(
        &Review::new(&planned(addresses.into_iter().map(delete))).unwrap(),
        format,
        false,
    )
}

#[test]
fn an_address_cannot_write_a_workflow_command() {
    let out = losing(
        ["aws_db_instance.a[\"x\n::error::y\r%0A::warning::z\"]".into()],
        Format::Github,
    );
    assert_has(&out, "%250A");
    assert_lacks(&out, "\r");
    assert!(
        out.lines()
            .all(|line| line.starts_with("::") && line.contains("title=")),
        "{out}"
    );
}

#[test]
fn an_address_cannot_write_a_link_or_a_placeholder_in_sarif() {
    let out = losing(
        [r#"aws_db_instance.a["[x](https://a.example) {0}"]"#.into()],
        Format::Sarif,
    );
    let sarif: Value = serde_json::from_str(&out).unwrap();
    let message = sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert_has(message, "{{0}}");
    assert_lacks(message, "](");
}

#[test]
fn what_github_would_drop_is_counted() {
    let out = losing((0..40).map(|n| format!("aws_db_instance.n{n}")), Format::Github);
    assert_has(&out, "And 35 more findings like it.");
    assert!(
        out.lines().filter(|line| line.starts_with("::warning")).count() <= 10,
        "{out}"
    );
}

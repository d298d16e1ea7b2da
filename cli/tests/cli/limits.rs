//! Extreme input, under a 2 GB cap on memory. The cap on CPU time is no measure of speed; it turns a hang into a failure.

use std::io::Write;

use serde_json::json;

use crate::{Ran, sh, sh_in};

const DEEP: usize = 200_000;
const CAPS: &str = "ulimit -v 2000000; ulimit -t 120;";

fn review(files: &[(&str, Vec<u8>)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    sh_in(folder.path(), &format!("{CAPS} tfcause review * --diffs"))
}

/// The review of an update from one JSON text to another.
fn updated(before: &str, after: &str) -> String {
    let plan = format!(
        r#"{{"resource_changes":[{{"address":"a_b.c","change":{{"actions":["update"],"before":{{"v":{before}}},"after":{{"v":{after}}}}}}}]}}"#
    );
    let ran = review(&[("plan.json", plan.into())]);
    assert_eq!(ran.code, 0, "{}", ran.err);
    assert!(ran.out.len() < 1_000_000);
    ran.out
}

fn nested(open: &str, inner: &str, close: &str) -> String {
    [&open.repeat(DEEP), inner, &close.repeat(DEEP)].concat()
}

fn with_source(text: String) -> Ran {
    let plan = json!({"format_version": "1.2", "resource_changes": [], "configuration": {"root_module": {}}});
    review(&[("plan.json", plan.to_string().into()), ("main.tf", text.into())])
}

#[test]
fn deep_json_is_shown_as_text() {
    assert!(updated(&nested("[", "1", "]"), &nested("[", "2", "]")).contains("left out"));
    let [old, new] = ["1", "2"].map(|inner| json!(nested("{\"a\":", inner, "}")).to_string());
    assert!(!updated(&old, &new).contains("# JSON"));
}

#[test]
fn deep_modules_and_unclosed_json_are_refused() {
    let state = format!(
        r#"{{"format_version":"1.0","values":{{"root_module":{}}}}}"#,
        nested("{\"child_modules\":[", "", "]}")
    );
    assert!(review(&[("state.json", state.into())]).err.contains("nests too deep"));
    assert_eq!(review(&[("plan.json", nested("{\"a\":", "", "").into())]).code, 2);
    assert_eq!(review(&[("plan.json", "{\"a\" x\n".repeat(DEEP).into())]).code, 2);
    assert_eq!(review(&[("plan.json", "{\"errored\":".repeat(DEEP).into())]).code, 2);
    assert_eq!(review(&[("plan.json", "{\"a\":1}".repeat(DEEP).into())]).code, 2);
}

#[test]
fn deep_yaml_and_alias_bombs_are_shown_as_text() {
    let bomb = |last: &str| {
        (1..40)
            .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
            .fold(format!("a0: &a0 {last}\n"), |text, line| text + &line)
    };
    for [old, new] in [
        ["x", "y"].map(bomb),
        ["x", "y"].map(|inner| format!("a:\n  {}\n", nested("- ", inner, ""))),
    ] {
        assert!(!updated(&json!(old).to_string(), &json!(new).to_string()).contains("# YAML"));
    }
}

#[test]
fn deep_hcl_gets_a_warning() {
    let expressions = [
        nested("[", "1", "]"),
        nested("!", "true", ""),
        nested("a ? b : ", "c", ""),
        nested("\"${", "1", "}\""),
        format!("\"{}\"", nested("%{if a}", "", "%{endif}")),
    ];
    for text in expressions
        .map(|it| format!("locals {{\n a = {it}\n}}\n"))
        .into_iter()
        .chain([nested("a {\n", "", "}\n")])
    {
        assert!(with_source(text).out.contains("main.tf nests too deep"));
    }
    let deepest_allowed = with_source(format!(
        "locals {{\n a = {}1{}\n}}\n",
        "[f(\"${".repeat(12),
        "}\")]".repeat(12)
    ));
    assert!(deepest_allowed.out.starts_with("No changes"), "{}", deepest_allowed.out);
}

#[test]
fn a_module_that_includes_itself_ends() {
    assert!(
        with_source("module \"again\" {\n source = \"./\"\n}\n".into())
            .out
            .contains("do not match the plan")
    );
}

#[test]
fn a_costly_diff_is_coarser_and_says_so() {
    let [old, new] = ["old", "new"].map(|word| {
        json!(
            (0..50_000)
                .map(|n| json!({"port": n, "rule": word}))
                .collect::<Vec<_>>()
        )
        .to_string()
    });
    assert!(updated(&old, &new).contains("paired by position"));
    let [old, new] = ["old", "new"].map(|word| json!(format!("{word} line\n").repeat(100_000)).to_string());
    assert!(updated(&old, &new).contains("too long to compare line by line"));
}

#[test]
fn a_20_mb_string_shows_its_difference() {
    let [old, new] = ["OLD", "NEW"].map(|word| format!("\"{0} {word} {0}\"", "word ".repeat(2_000_000)));
    assert!(updated(&old, &new).contains("NEW"));
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let refusal = |bytes: u64| {
        let sparse = format!("dd of=plan.json bs=1 count=0 seek={bytes} 2>/dev/null");
        sh(&format!("{CAPS} {sparse}; tfcause review plan.json")).err
    };
    assert!(refusal(21_000_000_000).contains("limit of 20 GB"));
    assert!(refusal(5_000_000_000).contains("no room to hold 5.0 GB"));
}

#[test]
fn an_archive_that_claims_too_much_is_refused() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in ["tfplan", "tfstate-prev"] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(b"{}").unwrap();
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    let record = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    bytes[record + 24..record + 28].copy_from_slice(&2_000_000_000u32.to_le_bytes());
    assert!(review(&[("tfplan", bytes)]).err.contains("unpacks to more than 1 GB"));
}

#[test]
fn text_full_of_near_secrets_is_read_once() {
    assert!(updated("null", &json!("token=var.".repeat(DEEP)).to_string()).contains("token=var."));
}

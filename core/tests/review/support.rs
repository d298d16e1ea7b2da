use std::io::Write;
use std::path::{Path, PathBuf};

pub use expect_test::expect;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tfcause_core::{Error, Format, Gate, Input, RenderOptions, Review};

pub const FORMATS: [Format; 6] = [
    Format::Text,
    Format::Json,
    Format::Markdown,
    Format::Html,
    Format::Github,
    Format::Sarif,
];
pub const SITE: &str = "https://tfcause.example/";

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn bytes(recorded: &str) -> Vec<u8> {
    std::fs::read(project("tests/recorded").join(recorded)).expect(recorded)
}

pub fn text_of(recorded: &str) -> String {
    String::from_utf8(bytes(recorded)).unwrap()
}

pub fn parsed(recorded: &str) -> Value {
    serde_json::from_slice(&bytes(recorded)).unwrap()
}

pub fn file(recorded: &str) -> Input {
    Input::new(recorded, bytes(recorded))
}

pub fn written(name: &str, content: impl ToString) -> Input {
    Input::new(name, content.to_string().into_bytes())
}

/// The names in a recorded folder, each with the folder before it.
pub fn children(recorded: &str) -> Vec<String> {
    let entries = std::fs::read_dir(project("tests/recorded").join(recorded)).expect(recorded);
    let mut names: Vec<_> = entries
        .map(|entry| format!("{recorded}/{}", entry.unwrap().file_name().display()))
        .collect();
    assert!(!names.is_empty(), "{recorded} is empty");
    names.sort();
    names
}

/// The files in a recorded folder and below it.
pub fn files_below(recorded: &str) -> Vec<String> {
    let list = |name: String| {
        if project("tests/recorded").join(&name).is_dir() {
            files_below(&name)
        } else {
            vec![name]
        }
    };
    children(recorded).into_iter().flat_map(list).collect()
}

pub fn folder(recorded: &str) -> Vec<Input> {
    files_below(recorded)
        .iter()
        .map(|name| file(name).in_folder())
        .collect()
}

pub fn render(review: &Review<'_>, format: Format, diffs: bool) -> String {
    let mut options = RenderOptions::default();
    options.diffs = diffs;
    review.render(format, &options)
}

pub fn summary(inputs: &[Input]) -> String {
    render(&Review::new(inputs).unwrap(), Format::Text, false)
}

pub fn in_full(inputs: &[Input]) -> String {
    render(&Review::new(inputs).unwrap(), Format::Text, true)
}

pub fn report(inputs: &[Input]) -> Value {
    serde_json::from_str(&render(&Review::new(inputs).unwrap(), Format::Json, false)).unwrap()
}

pub fn refusal(inputs: &[Input]) -> Error {
    Review::new(inputs).err().expect("it should be refused")
}

/// Everything that can leave the program: each format, and what a link and a report file decode to.
pub fn every_output(inputs: &[Input]) -> String {
    let review = Review::new(inputs).unwrap();
    let file = [Input::new("review.tfcause", review.report_file())];
    let decoded = [
        Review::from_link(&review.link(SITE, 4_000)),
        Review::from_link(&review.link(SITE, 900_000)),
        Review::new(&file),
    ];
    let decoded = decoded.map(|shared| render(&shared.unwrap(), Format::Json, true));
    FORMATS
        .map(|format| render(&review, format, true))
        .concat()
        .replace('\\', "")
        + &decoded.concat()
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    let Some(list) = value.as_array() else {
        panic!("{value} is no list")
    };
    list
}

/// For a list that is left out when it is empty.
#[track_caller]
pub fn list_or_none(value: &Value) -> &[Value] {
    if value.is_null() { &[] } else { list(value) }
}

/// The findings with one code, as `address path`.
pub fn found(inputs: &[Input], code: &str) -> Vec<String> {
    let place = |finding: &Value| {
        [&finding["address"], &finding["path"]]
            .into_iter()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    };
    list(&report(inputs)["findings"])
        .iter()
        .filter(|finding| finding["code"] == code)
        .map(place)
        .collect()
}

/// An entry of `resource_changes`, for what no recording holds. `more` is merged into its `change`.
pub fn entry(address: &str, actions: &str, before: Value, after: Value, more: Value) -> Value {
    let mut change = json!({"actions": actions.split(',').collect::<Vec<_>>(), "before": before, "after": after});
    change
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().cloned().unwrap_or_default());
    json!({"address": address, "change": change})
}

pub fn plan(entries: impl IntoIterator<Item = Value>) -> Value {
    json!({"format_version": "1.2", "resource_changes": entries.into_iter().collect::<Vec<_>>()})
}

pub fn planned(entries: impl IntoIterator<Item = Value>) -> [Input; 1] {
    [written("plan.json", plan(entries))]
}

/// The entry with this address in a recorded plan.
pub fn entry_at<'p>(plan: &'p mut Value, address: &str) -> &'p mut Value {
    plan["resource_changes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .find(|entry| entry["address"] == address)
        .expect(address)
}

/// Holds sentences against an inline snapshot, which `UPDATE_EXPECT=1` rewrites.
pub fn assert_says(said: &[String], expected: expect_test::Expect) {
    expected.assert_eq(&said.join("\n"));
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, unwanted: &str) {
    let place = text
        .find(unwanted)
        .map(|at| &text[text.floor_char_boundary(at.saturating_sub(300))..text.ceil_char_boundary(at + 100)]);
    assert!(place.is_none(), "`{unwanted}` is in:\n{}", place.unwrap_or_default());
}

/// What trips a gate on these conditions, one to a line.
pub fn tripped(inputs: &[Input], conditions: &str) -> String {
    let gate = Gate::new(conditions.split(',').map(String::from).collect(), Vec::new()).unwrap();
    gate.trips(&Review::new(inputs).unwrap()).join("\n")
}

/// Cuts each of a gate's sentences down to its rule and what meets it, as in `destroy: a_b.c`.
pub fn by_rule(trips: &str) -> String {
    let cut = |line: &str| match line.split_once(" (rule: ") {
        Some((_, rest)) => rest.replacen("): ", ": ", 1).trim_end_matches('.').to_owned(),
        None => line.to_owned(),
    };
    Vec::from_iter(trips.lines().map(cut)).join("\n")
}

/// The files that could not be used, one to a line.
pub fn problems(inputs: &[Input]) -> String {
    let problems = match Review::new(inputs) {
        Ok(review) => review.problems().to_vec(),
        Err(problem) => vec![problem],
    };
    problems.iter().map(|problem| format!("{problem}\n")).collect()
}

/// A recorded file under another name.
pub fn copy(recorded: &str, name: &str) -> Input {
    Input::new(name, bytes(recorded))
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The findings with one code, as `severity: message`.
pub fn said(inputs: &[Input], code: &str) -> Vec<String> {
    let report = report(inputs);
    let findings = list(&report["findings"]).iter().filter(|it| it["code"] == code);
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    findings
        .map(|it| format!("{}: {}", text(it, "severity"), text(it, "message")))
        .collect()
}

/// An entry whose action follows from its sides: null before a create, and after a delete.
pub fn changed(address: &str, before: Value, after: Value) -> Value {
    let action = match (&before, &after) {
        (Value::Null, _) => "create",
        (_, Value::Null) => "delete",
        _ if before == after => "no-op",
        _ => "update",
    };
    entry(address, action, before, after, json!({}))
}

/// An object with some members set otherwise.
pub fn with(object: &Value, members: Value) -> Value {
    let mut object = object.clone();
    object
        .as_object_mut()
        .unwrap()
        .extend(members.as_object().unwrap().clone());
    object
}

pub const NOTHING: [&str; 0] = [];

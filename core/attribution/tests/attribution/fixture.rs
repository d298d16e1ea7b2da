//! Reads a pull request and its plan from one string, and checks the source of each change.
//!
//! `//- NAME` opens a file. A line that starts with `-` is only in the base, and one with `+` only in the sources. The
//! file `plan` has one line for each variable and object, in which `?` stands for an unknown value:
//!
//! ```text
//! var size "large"
//! replace a_b.db size "small" -> "large"
//! update a_b.app image "1" -> ?
//! keep a_b.other name "x"
//! drift a_b.web size 1 -> 2
//! create a_b.new
//! ```

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tfcause_attribution::{Attribution, Cause, Evidence, NoEffect, Source, attribute};
use tfcause_changes::{drift, renames};
use tfcause_language::GivenFiles;
use tfcause_model::config::{Module, Tool};
use tfcause_model::deltas::PlanDeltas;
use tfcause_model::path;
use tfcause_read::{FileId, InputFile, Role};

/// The text of each file without the lines that start with `dropped`. A file with no lines left does not exist.
pub fn side(fixture: &str, dropped: char) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for part in fixture.split("//- ").skip(1) {
        let (name, text) = part.split_once('\n').unwrap();
        let lines = text.split_inclusive('\n').filter(|line| !line.starts_with(dropped));
        let text: String = lines
            .map(|line| line.strip_prefix(['+', '-']).unwrap_or(line))
            .collect();
        files.extend((!text.is_empty()).then(|| (name.to_owned(), text)));
    }
    files
}

fn configuration(module: &Module) -> Value {
    let resources: Vec<_> = module
        .resources
        .keys()
        .map(|address| json!({"address": address}))
        .collect();
    let calls = module
        .calls
        .iter()
        .map(|(name, call)| (name, json!({"module": configuration(&call.module)})));
    json!({"resources": resources, "module_calls": calls.collect::<BTreeMap<_, _>>()})
}

fn plan(lines: &str, root: &Module) -> Value {
    let (mut variables, mut changes) = (json!({}), BTreeMap::<&str, Value>::new());
    let mut drift = BTreeMap::new();
    for line in lines.lines() {
        let mut words = line.splitn(3, ' ');
        let (verb, address, rest) = (
            words.next().unwrap(),
            words.next().unwrap(),
            words.next().unwrap_or_default(),
        );
        if verb == "var" {
            variables[address] = json!({"value": serde_json::from_str::<Value>(rest).unwrap()});
            continue;
        }
        let list = if verb == "drift" { &mut drift } else { &mut changes };
        let change = list.entry(address).or_insert_with(|| match verb {
            "create" => json!({"actions": ["create"], "before": null, "after": {}}),
            "delete" => json!({"actions": ["delete"], "before": {}, "after": null}),
            "replace" => json!({"actions": ["delete", "create"], "replace_paths": [[rest.split(' ').next()]]}),
            "drift" => json!({"actions": ["update"]}),
            "keep" => json!({"actions": ["no-op"]}),
            _ => json!({"actions": [verb]}),
        });
        if let Some((name, values)) = rest.split_once(' ') {
            let (before, after) = values.split_once(" -> ").unwrap_or((values, values));
            // A value after `json` is a document inside a string.
            let value = |text: &str| {
                text.strip_prefix("json")
                    .map_or_else(|| serde_json::from_str(text).unwrap(), Value::from)
            };
            change["before"][name] = value(before);
            change["after"][name] = if after == "?" { Value::Null } else { value(after) };
            change["after_unknown"][name] = json!(after == "?");
        }
    }
    let listed = |changes: BTreeMap<&str, Value>| {
        Value::from_iter(
            changes
                .iter()
                .map(|(address, change)| json!({"address": address, "change": change})),
        )
    };
    json!({
        "format_version": "1.2", "variables": variables, "resource_changes": listed(changes),
        "resource_drift": listed(drift), "configuration": {"root_module": configuration(root)},
    })
}

fn describe(cause: &Cause<'_>, found: &Attribution<'_>) -> String {
    let edits = &found.pull_request.as_ref().unwrap().edits.all;
    let places = cause
        .source
        .edits()
        .iter()
        .map(|&id| format!("{}:{}", edits[id].file, edits[id].lines.first));
    let places = places.collect::<Vec<_>>().join(" with ");
    let source = match &cause.source {
        Source::Edits(_) if cause.evidence == Evidence::Inferred => format!("probably {places}"),
        Source::Unknown(files) if files.is_empty() => "unknown".into(),
        Source::Unknown(files) => format!("unknown, maybe {}", files.join(" or ")),
        Source::NotEdited(_) => "not from these edits".into(),
        _ => places,
    };
    let parts = cause
        .edits
        .iter()
        .flat_map(|change| &change.inside)
        .map(|part| format!(" ({})", path::show(part)));
    source + &parts.collect::<String>()
}

/// `expected` has a line for each change, and then one for each edit that is no cause.
#[track_caller]
pub fn check(fixture: &str, expected: &[&str]) {
    let (base, mut head) = (side(fixture, '+'), side(fixture, '-'));
    let given = GivenFiles::root_module(head.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let root = tfcause_language::load(given, Tool::Terraform, None).root;
    let planned = plan(&head.remove("plan").unwrap(), &root);

    let mut files = vec![InputFile::new("new/plan.json".into(), planned.to_string().into())];
    for (folder, role, side) in [("new", Role::Sources, head), ("old", Role::Base, base)] {
        for (name, text) in side.into_iter().filter(|(name, _)| name != "plan") {
            let mut file = InputFile::new(format!("{folder}/{name}"), text.into());
            (file.in_folder, file.role) = (true, Some(role));
            files.push(file);
        }
    }
    let read = tfcause_read::read(files.iter().enumerate().map(|(at, file)| (FileId(at), file)));
    let root_module = &read.inputs.root_modules[0];
    assert!(
        root_module.base.is_some(),
        "{:?}",
        root_module.unused_sources.as_ref().map(|unused| &unused.fault)
    );
    let plan = root_module.plan.as_ref().unwrap();
    let loses_data = vec![false; plan.listed().count()];
    let found = attribute(
        plan,
        root_module,
        &renames::find(plan),
        &drift::find(plan, &[]),
        &PlanDeltas::new(plan),
        &loses_data,
    );

    let mut lines = Vec::new();
    for ((_, change), path) in plan.listed().zip(&found.dependency_paths) {
        let sources: Vec<_> = path
            .causes
            .iter()
            .map(|&id| describe(&found.causes[id], &found))
            .collect();
        lines.push(format!("{}: {}", change.address(), sources.join("; ")));
    }
    let request = found.pull_request.as_ref().unwrap();
    for idle in &request.idle {
        let edit = &request.edits.all[idle.edit];
        let why = match idle.why {
            NoEffect::InDoubt => "in doubt",
            NoEffect::NewerThanPlan => "newer than the plan",
            NoEffect::Supports => "supports another",
            _ => "no effect",
        };
        lines.push(format!("{}:{}: {why}", edit.file, edit.lines.first));
    }
    let acting = request
        .newer_than_plan
        .filter(|&id| request.idle.iter().all(|idle| idle.edit != id));
    lines.extend(acting.map(|id| format!("{}: newer than the plan", request.edits.all[id].file)));
    lines.extend(
        root_module
            .differs_from_plan
            .iter()
            .map(|file| format!("{file}: newer than the plan")),
    );
    assert_eq!(lines, expected);
}

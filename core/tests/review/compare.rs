use proptest::prelude::*;
use serde_json::{Value, json};
use tfcause_core::{Input, Review, Role};

use crate::support::*;

fn pair(old: impl ToString, new: impl ToString) -> [Input; 2] {
    [
        written("old.json", old).with_role(Role::Baseline),
        written("new.json", new),
    ]
}

fn scalars(value: &Value, pointer: String) -> Vec<String> {
    match value {
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, it)| scalars(it, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))))
            .collect(),
        Value::Array(elements) => elements
            .iter()
            .enumerate()
            .flat_map(|(at, it)| scalars(it, format!("{pointer}/{at}")))
            .collect(),
        Value::Null => Vec::new(),
        _ => vec![pointer],
    }
}

proptest! {
    #![proptest_config(seeded(100))]
    #[test]
    fn a_plan_equals_itself_and_any_one_edit_is_found(case in prop::sample::select(children("corpus")), pick: prop::sample::Index) {
        let old = parsed(&format!("{case}/plan.json"));
        let mut new = old.clone();
        new["timestamp"] = json!("2030-01-01T00:00:00Z");
        new["resource_changes"] = list_or_none(&old["resource_changes"]).iter().rev().cloned().collect();
        prop_assert_eq!(Review::new(&pair(&old, format!("{new:#}"))).unwrap().differs(), Some(false));

        let changes = list(&new["resource_changes"]).iter().enumerate().filter(|(_, it)| it["change"]["actions"] != json!(["no-op"]));
        let places: Vec<_> = changes.flat_map(|(at, it)| scalars(&it["change"]["after"], format!("/resource_changes/{at}/change/after")).into_iter().map(|place| (it["address"].clone(), place))).collect();
        if !places.is_empty() {
            let (address, place) = pick.get(&places);
            *new.pointer_mut(place).unwrap() = json!("edited");
            let report = report(&pair(&old, &new));
            prop_assert_eq!(list(&report["differences"]).iter().map(|it| &it["address"]).collect::<Vec<_>>(), [address]);
        }
    }
}

#[test]
fn new_destruction_comes_first() {
    let change =
        |name: &str, actions, size: u8| entry(name, actions, json!({"size": 1}), json!({"size": size}), json!({}));
    let old = plan([
        change("a_b.gone", "update", 2),
        change("a_b.other", "update", 2),
        change("a_b.worse", "update", 2),
    ]);
    let new = plan([
        change("a_b.added", "update", 2),
        change("a_b.other", "update", 3),
        change("a_b.worse", "delete,create", 2),
    ]);
    insta::assert_snapshot!(summary(&pair(old, new)));
}

#[test]
fn a_secret_that_differs_counts_without_being_shown() {
    let old = text_of("corpus/secrets-core/plan.json");
    let inputs = pair(&old, old.replace("CANARY-", "CANARY-2"));
    assert_eq!(Review::new(&inputs).unwrap().differs(), Some(true));
    assert_lacks(&every_output(&inputs), "CANARY");
}

#[test]
fn the_order_of_a_replacement_and_a_failure_are_differences() {
    let old = parsed("corpus/local-file-edit/plan.json");
    let (mut reordered, mut errored) = (old.clone(), old.clone());
    let address = old["resource_changes"][0]["address"].as_str().unwrap();
    entry_at(&mut reordered, address)["change"]["actions"] = json!(["create", "delete"]);
    errored["errored"] = json!(true);
    assert_eq!(
        [reordered, errored].map(|new| Review::new(&pair(&old, new)).unwrap().differs()),
        [Some(true); 2]
    );
}

#[test]
fn two_states_show_what_happened_between_them() {
    insta::assert_snapshot!(summary(&pair(
        text_of("consistency/stale-plan/state.tfstate"),
        text_of("consistency/stale-plan/newer.tfstate")
    )));
    let mixed = pair(
        text_of("consistency/stale-plan/state.tfstate"),
        text_of("consistency/stale-plan/plan.json"),
    );
    assert_eq!(Review::new(&mixed).unwrap().differs(), None);
}

#[test]
fn plans_are_paired_by_path_whatever_else_is_beside_them() {
    let destroy = text_of("corpus/local-file-destroy/plan.json");
    let inputs = [
        written("old/a/plan.json", &destroy).with_role(Role::Baseline),
        written("new/a/plan.json", &destroy),
        written("new/b/plan.json", plan([])),
    ];
    let stream = destroy + &text_of("corpus/local-file-edit/plan.json");
    assert_eq!(
        [
            Review::new(&inputs).unwrap().differs(),
            Review::new(&pair(&stream, &stream)).unwrap().differs()
        ],
        [Some(false); 2]
    );
}

#[test]
fn a_plan_that_became_incomplete_differs() {
    let mut targeted = plan([]);
    targeted["complete"] = json!(false);
    assert_eq!(Review::new(&pair(plan([]), targeted)).unwrap().differs(), Some(true));
}

/// What differs from the approved plan in a folder of `unplanned`, given each plan's files with these endings.
fn unplanned(case: &str, name: &str, old_endings: &[&str], new_endings: &[&str]) -> Vec<String> {
    let side = |name: &str, endings: &[&str]| -> Vec<_> {
        let files = endings
            .iter()
            .map(|ending| file(&format!("unplanned/{case}/{name}.{ending}")));
        files.collect()
    };
    let old = side("approved", old_endings).into_iter();
    let inputs = old
        .map(|it| it.with_role(Role::Baseline))
        .chain(side(name, new_endings));
    let report = report(&inputs.collect::<Vec<_>>());
    let addresses = list(&report["differences"])
        .iter()
        .map(|it| it["address"].as_str().unwrap());
    addresses.map(|it| it.replace("terraform_data.", "")).collect()
}

const JSON: &[&str] = &["json"];
const SAVED: &[&str] = &["json", "tfplan"];

#[test]
fn what_goes_into_an_unknown_value_counts() {
    assert_eq!(
        unplanned("unknown", "variables", JSON, JSON),
        ["output.name", "each[\"a\"]", "local", "member", "variable"]
    );
    assert_eq!(
        unplanned("unknown", "references", JSON, JSON),
        ["data", "output", "reference"]
    );
    assert_eq!(unplanned("unknown", "local", SAVED, SAVED), ["local"]);
}

#[test]
fn only_sources_on_both_sides_show_that_a_local_reads_no_variable_that_differs() {
    assert_eq!(unplanned("unknown", "unused", JSON, SAVED), ["local"]);
    assert_eq!(unplanned("unknown", "unused", SAVED, SAVED), [""; 0]);
    assert_eq!(unplanned("unknown", "approved", JSON, SAVED), [""; 0]);
}

#[test]
fn a_dynamic_block_with_an_unknown_may_read_any_variable() {
    let with = |value: &str, unknown: bool| {
        let more = json!({"after_unknown": {"rule": [{"target": unknown}]}});
        let mut plan = plan([entry(
            "a_b.c",
            "create",
            json!(null),
            json!({"rule": [{"port": 1}]}),
            more,
        )]);
        plan["variables"] = json!({"v": {"value": value}});
        plan["configuration"] = json!({"root_module": {"resources": [{"address": "a_b.c"}], "variables": {"v": {}}}});
        plan
    };
    for unknown in [true, false] {
        let inputs = pair(with("one", unknown), with("two", unknown));
        assert_eq!(Review::new(&inputs).unwrap().differs(), Some(unknown));
    }
}

#[test]
fn all_that_a_provisioner_may_read_counts() {
    assert_eq!(unplanned("provisioned", "each", JSON, JSON), ["each[\"a\"]"]);
    assert_eq!(
        unplanned("provisioned", "host", JSON, JSON),
        ["each[\"a\"]", "later", "remote", "text"]
    );
    assert_eq!(unplanned("provisioned", "text", SAVED, SAVED), ["remote", "text"]);
}

#[test]
fn one_checkout_beside_both_plans_does_not_hide_what_their_json_shows() {
    let side = |name: &str, command: &str| {
        let mut plan = plan([entry("a_b.c", "create", json!(null), json!({}), json!({}))]);
        let provisioner = json!({"type": "local-exec", "expressions": {"command": {"constant_value": command}}});
        let block = json!({"address": "a_b.c", "provisioners": [provisioner]});
        plan["configuration"] = json!({"root_module": {"resources": [block]}});
        let sources = "resource a_b c {\n provisioner local-exec { command = \"one\" }\n}";
        [
            written(&format!("{name}/plan.json"), plan).in_folder(),
            written(&format!("{name}/main.tf"), sources).in_folder(),
        ]
    };
    for (command, differs) in [("one", false), ("two", true)] {
        let old = side("old", "one").map(|it| it.with_role(Role::Baseline));
        let inputs: Vec<_> = old.into_iter().chain(side("new", command)).collect();
        assert_eq!(Review::new(&inputs).unwrap().differs(), Some(differs));
    }
}

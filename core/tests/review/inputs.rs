use serde_json::json;
use tfcause_core::{ErrorKind, Input, Review};

use crate::support::*;

const PLAN: &str = "corpus/local-file-edit/plan.json";

#[test]
fn a_plan_as_people_save_it_gives_the_same_review() {
    let clean = text_of(PLAN);
    let pretty = serde_json::to_string_pretty(&parsed(PLAN))
        .unwrap()
        .replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{pretty}")
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<_>>()
    };
    let variants = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("\u{feff}{clean}").into(),
        pretty.clone().into(),
        clean.replace("\"schema_version\":0", "\"schema_version\":0.0").into(),
        format!("'{}'\n", clean.trim()).into(),
    ];
    for variant in variants {
        assert_eq!(
            in_full(&[Input::new("plan.json", variant)]),
            in_full(&[written("plan.json", &clean)])
        );
    }
}

#[test]
fn wrapper_text_is_skipped_and_an_echo_counts_once() {
    let plan = text_of(PLAN);
    let wrapped = format!(
        "[command]terraform-bin show -json tfplan\n{plan}\n::debug::stdout: {0}%0A\n::set-output name=stdout::{0}%0A\n",
        plan.trim()
    );
    let inputs = [written("plan.json", wrapped)];
    assert_eq!(list(&report(&inputs)["plans"]).len(), 1);
    assert_has(&summary(&inputs), "Text around the JSON was skipped");
}

#[test]
fn a_terragrunt_stream_keeps_its_plans_apart_and_a_cut_one_is_named() {
    let plan = text_of(PLAN);
    let stream = format!(
        "12:00:00.000 STDOUT [envs/dev] tofu: {plan}\n12:00:01.000 STDOUT [envs/qa] tofu: {}\n12:00:02.000 STDOUT [envs/prod] tofu: {plan}\n",
        &plan[..500]
    );
    let report = report(&[written("all.log", stream)]);
    assert_eq!(
        list(&report["plans"])
            .iter()
            .map(|plan| &plan["name"])
            .collect::<Vec<_>>(),
        ["dev", "prod"]
    );
    assert_eq!(list(&report["problems"]).len(), 1);
}

#[test]
fn unusable_input_names_the_file_the_cause_and_the_next_step() {
    let plan = text_of(PLAN);
    let cases = [
        (written("x", " \n"), ErrorKind::Empty),
        (written("x", &plan[..plan.len() / 2]), ErrorKind::CutShort),
        (
            written(
                "x",
                json!({"meta": {}, "encrypted_data": "AAAA", "encryption_version": "v0"}),
            ),
            ErrorKind::Encrypted,
        ),
        (
            written("x", plan.replacen("\"1.2\"", "\"2.0\"", 1)),
            ErrorKind::NewerFormat,
        ),
        (
            written("x", json!({"format_version": "2.0", "resource_changes": {"a": 1}})),
            ErrorKind::NewerFormat,
        ),
        (
            written("x", json!({"version": 5, "lineage": "l"})),
            ErrorKind::NewerFormat,
        ),
        (
            written("x", "Terraform will perform the following actions:\n\n+ a_b.c\n"),
            ErrorKind::PlanText,
        ),
        (
            written("x", json!({"remote_plan_format": 1, "run_id": "run-1"})),
            ErrorKind::SavedPlanAlone,
        ),
        (
            written("x", json!({"name": "left-pad", "version": "1.0.0"})),
            ErrorKind::Unrecognised,
        ),
        (
            written("x", json!({"format_version": "1.2", "resource_changes": "CANARY"})),
            ErrorKind::Damaged,
        ),
    ];
    for (input, kind) in cases {
        let error = refusal(&[input]);
        assert_eq!(error.kind(), kind, "{error}");
        assert!(
            error.to_string().starts_with("x: ") && error.to_string().contains('`'),
            "{error}"
        );
        assert_lacks(&error.to_string(), "CANARY");
    }
}

#[test]
fn a_plan_cut_anywhere_is_refused() {
    let plan = text_of("corpus/local-file-destroy/plan.json");
    for end in 0..plan.trim_end().len() {
        assert!(
            Review::new(&[written("plan.json", &plan[..end])]).is_err(),
            "cut at {end}"
        );
    }
}

#[test]
fn drift_with_no_address_gets_one_from_its_parts() {
    let drift = json!({"module_address": "module.m", "mode": "managed", "type": "a_b", "name": "c", "index": "k", "change": {"actions": ["delete"]}});
    let report = report(&[written(
        "plan.json",
        json!({"format_version": "0.1", "resource_drift": [drift]}),
    )]);
    assert_eq!(report["plans"][0]["drift"][0]["address"], "module.m.a_b.c[\"k\"]");
}

#[test]
fn all_three_kinds_of_state_are_read() {
    let count = |input| report(&[input])["states"][0]["instances"].clone();
    assert_eq!(
        count(file("corpus/create-before-destroy/state.tfstate")),
        count(file("corpus/create-before-destroy/state.json"))
    );
    let resources = json!({"aws_instance.web.1": {"primary": {"attributes": {"id": "i-1"}}, "deposed": [{"attributes": {"id": "i-0"}}]}});
    let legacy = [written(
        "old.tfstate",
        json!({"version": 3, "serial": 1, "modules": [{"path": ["root", "app"], "resources": resources}]}),
    )];
    assert_has(&in_full(&legacy), "module.app.aws_instance.web[1] (deposed");
    assert_has(&in_full(&legacy), "id = \"i-1\"");
}

#[test]
fn a_log_with_nothing_recognised_says_so() {
    assert_has(
        &summary(&[written(
            "tf.log",
            "2026-01-01T00:00:00.000Z [INFO]  Terraform version: 1.15.5\n",
        )]),
        "Nothing in this log was recognised",
    );
}

#[test]
fn a_plan_that_lost_its_start_is_not_taken_for_its_prior_state() {
    assert_eq!(
        refusal(&[written("plan.json", &text_of(PLAN)[20..])]).kind(),
        ErrorKind::CutShort
    );
}

#[test]
fn the_progress_stream_of_a_plan_is_not_taken_for_the_plan() {
    let stream = text_of("consistency/partial-apply/apply.jsonl")
        .lines()
        .take(4)
        .collect::<Vec<_>>()
        .join("\n");
    assert_eq!(refusal(&[written("plan.json", stream)]).kind(), ErrorKind::PlanText);
    let log = written(
        "b/plan.json",
        "2026-01-01T00:00:00.000Z [INFO]  Terraform version: 1.15.5",
    )
    .in_folder();
    assert_eq!(Review::new(&[file(PLAN), log]).unwrap().problems().len(), 1);
}

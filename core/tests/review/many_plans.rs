use serde_json::{Value, json};
use tfcause_core::Review;

use crate::support::*;

#[test]
fn a_folder_of_plans_gives_each_the_review_it_gets_alone() {
    let together = report(&folder("corpus"));
    assert_eq!(
        (list(&together["plans"]).len(), &together["problems"]),
        (children("corpus").len(), &Value::Null)
    );
    for plan in list(&together["plans"]) {
        let alone = report(&folder(&format!("corpus/{}", plan["name"].as_str().unwrap())));
        for part in ["counts", "changes", "causes", "moves", "drift", "notices"] {
            assert_eq!(plan[part], alone["plans"][0][part], "{part} of {}", plan["name"]);
        }
    }
    assert!(
        list(&together["findings"])
            .iter()
            .all(|it| it["code"] != "stale-state" && it["code"] != "foreign-state")
    );
}

#[test]
fn shared_causes_outliers_and_transfers() {
    let database = |actions| {
        entry(
            "aws_db_instance.main",
            actions,
            json!({"engine_version": "15"}),
            json!({"engine_version": "16"}),
            json!({"replace_paths": [["engine_version"]]}),
        )
    };
    let queue = json!({"name": "jobs"});
    let mut inputs: Vec<_> = ["dev", "qa", "stage"]
        .iter()
        .map(|name| written(&format!("envs/{name}/plan.json"), plan([database("update")])))
        .collect();
    inputs.push(written("envs/prod/plan.json", plan([database("delete,create")])));
    inputs.push(written(
        "envs/old/plan.json",
        plan([entry(
            "aws_sqs_queue.a",
            "delete",
            queue.clone(),
            json!(null),
            json!({}),
        )]),
    ));
    inputs.push(written(
        "envs/new/plan.json",
        plan([entry("aws_sqs_queue.b", "create", json!(null), queue, json!({}))]),
    ));
    inputs.push(written("envs/idle/plan.json", plan([])));
    insta::assert_snapshot!(summary(&inputs));
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_reviewed() {
    let inputs = [
        file("corpus/local-file-edit/plan.json"),
        written("b/plan.json", "").in_folder(),
        written("b/package.json", "{\"name\":1}").in_folder(),
    ];
    let review = Review::new(&inputs).unwrap();
    assert_eq!(
        review.problems().iter().map(|it| it.file()).collect::<Vec<_>>(),
        ["b/plan.json"]
    );
    assert_has(&summary(&inputs), "Not reviewed: b/plan.json: the file is empty");
    assert_has(&summary(&inputs), "1 replaced");
}

#[test]
fn each_plan_is_checked_against_the_state_beside_it() {
    let beside = |folder: &str, state: &str| {
        [
            written(
                &format!("{folder}/plan.json"),
                text_of("consistency/stale-plan/plan.json"),
            ),
            written(
                &format!("{folder}/s.tfstate"),
                text_of(&format!("consistency/stale-plan/{state}")),
            ),
        ]
    };
    let report = report(
        &[beside("a", "state.tfstate"), beside("b", "newer.tfstate")]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        list(&report["findings"])
            .iter()
            .map(|it| &it["plan"])
            .collect::<Vec<_>>(),
        ["b", "b", "b"]
    );
}

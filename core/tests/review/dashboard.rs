use serde::de::DeserializeOwned;
use serde_json::json;
use tfcause_core::internal::Session;
use tfcause_core::internal::report::dashboard::*;
use tfcause_core::internal::report::{CauseId, ItemId};
use tfcause_core::{Input, Review};

use crate::support::*;

fn ask<T: DeserializeOwned>(inputs: &[Input], request: Request) -> T {
    serde_json::from_str(&Session::new(Review::new(inputs).unwrap()).answer(&request)).unwrap()
}

fn matches(inputs: &[Input], search: &str) -> usize {
    let page: Page<Row> = ask(
        inputs,
        Request::Rows(
            Filter {
                search: search.into(),
                ..Filter::default()
            },
            Window { from: 0, count: 1_000 },
        ),
    );
    page.items.iter().filter(|row| matches!(row, Row::Item { .. })).count()
}

#[test]
fn a_graph_of_5000_consequences_stays_small_and_counts_them_all() {
    let address = |n: usize| format!("type_{}.r{n}", n % 40);
    let root = entry(
        "a_b.root",
        "delete,create",
        json!({"id": "root-id", "size": 1}),
        json!({"size": 2}),
        json!({"replace_paths": [["size"]], "after_unknown": {"id": true}}),
    );
    let follower = |n| {
        entry(
            &address(n),
            "delete,create",
            json!({"on": "root-id"}),
            json!({}),
            json!({"replace_paths": [["on"]], "after_unknown": {"on": true}}),
        )
    };
    let mut plan = plan([root].into_iter().chain((0..5_000).map(follower)));
    let blocks: Vec<_> = (0..5_000)
        .map(|n| json!({"address": address(n), "expressions": {"on": {"references": ["a_b.root.id"]}}}))
        .collect();
    plan["configuration"] = json!({"root_module": {"resources": blocks}});
    let CauseView { graph, .. } = ask(&[written("plan.json", plan)], Request::Cause(CauseId::default()));
    assert_eq!(
        (
            graph.nodes.len(),
            graph.nodes.iter().map(|node| node.count).sum::<usize>()
        ),
        (13, 5_001)
    );
}

#[test]
fn search_finds_addresses_and_values_but_not_secrets() {
    let inputs = [file("corpus/aws-stack/plan.json")];
    assert_eq!(
        [
            matches(&inputs, "NETWORK subnet"),
            matches(&inputs, "customer_id"),
            matches(&inputs, "CANARY")
        ],
        [6, 1, 0]
    );
    assert_eq!(matches(&[file("corpus/secrets-core/applied.tfstate")], "CANARY"), 0);
}

#[test]
fn only_what_merely_looks_secret_can_be_revealed() {
    let inputs = planned([entry(
        "a_b.c",
        "create",
        json!(null),
        json!({"password": "guessed", "token": "CANARY-marked", "api_key": "CANARY-marked"}),
        json!({"after_sensitive": {"token": true}}),
    )]);
    let shown = |reveal| ask::<serde_json::Value>(&inputs, Request::Item(ItemId::default(), reveal)).to_string();
    assert_lacks(&shown(false), "guessed");
    assert_has(&shown(true), "guessed");
    assert_lacks(&shown(true), "CANARY");
}

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tfcause_core::internal::Session;
use tfcause_core::internal::report::dashboard::*;
use tfcause_core::internal::report::share::{Link, Target};
use tfcause_core::internal::report::{
    Action, CauseId, Difference, Drift, Facet, Finding, ItemId, ItemName, ListedCause, Operation, Shown,
};
use tfcause_core::{Input, Review, Role};

use crate::support::*;

fn ask<T: DeserializeOwned>(inputs: &[Input], request: Request) -> T {
    serde_json::from_str(&Session::new(Review::new(inputs).unwrap()).answer(&request)).unwrap()
}

pub fn matches(inputs: &[Input], search: &str) -> usize {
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

pub fn causes(inputs: &[Input]) -> Vec<ListedCause> {
    ask::<Page<ListedCause>>(inputs, Request::Causes(None, Window { from: 0, count: 100 })).items
}

#[test]
fn the_first_screen_leads_with_warnings_and_their_causes() {
    let summary: Summary = ask(&[file("stakes/wider/plan.json")], Request::Summary);
    let outage = &summary.groups[0].leads[0];
    assert_has(&outage.message, "before its successor exists");
    assert!(outage.item.is_some());
    assert_has(&outage.causes[0].1, "aws_nat_gateway.main");
    assert_eq!((summary.groups[1].count, summary.groups[1].leads.len()), (5, 3));
    assert_eq!(summary.groups.last().unwrap().leads, []);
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
    let shown = |reveal| ask::<Value>(&inputs, Request::Item(ItemId::default(), reveal)).to_string();
    assert_lacks(&shown(false), "guessed");
    assert_has(&shown(true), "guessed");
    assert_lacks(&shown(true), "CANARY");
}

const ALL: Window = Window { from: 0, count: 1_000 };

fn aws_stack() -> [Input; 1] {
    [file("corpus/aws-stack/plan.json")]
}

/// Several requests to one session, since the rows that were last asked for are remembered.
struct Reader<'a>(Session<'a>);

impl<'a> Reader<'a> {
    fn of(review: Result<Review<'a>, tfcause_core::Error>) -> Self {
        Self(Session::new(review.unwrap()))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> T {
        serde_json::from_str(&self.0.answer(&request)).unwrap()
    }

    fn items(&mut self, filter: Filter) -> Vec<ItemId> {
        let page: Page<Row> = self.ask(Request::Rows(filter, ALL));
        let id = |row| match row {
            Row::Item { id, .. } => Some(id),
            Row::Heading { .. } => None,
        };
        page.items.into_iter().filter_map(id).collect()
    }

    fn item(&mut self, id: ItemId) -> ItemView {
        self.ask(Request::Item(id, false))
    }

    fn find(&mut self, address: &str) -> Option<ItemId> {
        self.ask(Request::Find(ItemName {
            address: address.into(),
            ..ItemName::default()
        }))
    }
}

#[test]
fn the_summary_counts_what_the_other_answers_list() {
    let inputs = aws_stack();
    let mut reader = Reader::of(Review::new(&inputs));
    let summary: Summary = reader.ask(Request::Summary);
    assert!(summary.live && summary.verdict.starts_with("31 replaced"));
    assert_eq!(summary.items, reader.items(Filter::default()).len());
    assert_eq!(
        summary.causes,
        reader.ask::<Page<ListedCause>>(Request::Causes(None, ALL)).items.len()
    );
    assert_eq!(
        summary.drift,
        reader.ask::<Page<(Drift, Shown)>>(Request::Drift(ALL)).items.len()
    );
    assert!(!summary.groups.is_empty());
    for (at, group) in summary.groups.iter().enumerate() {
        let findings: Page<(Finding, Option<ItemId>)> = reader.ask(Request::Findings(at, ALL));
        assert_eq!(findings.total, group.count);
        assert_eq!(*group.explanations[0].code, *findings.items[0].0.code);
    }
}

#[test]
fn causes_are_paged_and_found_by_their_number() {
    let inputs = aws_stack();
    let mut reader = Reader::of(Review::new(&inputs));
    let all: Page<ListedCause> = reader.ask(Request::Causes(None, ALL));
    let second: Page<ListedCause> = reader.ask(Request::Causes(Some(0), Window { from: 1, count: 1 }));
    assert_eq!(
        (second.total, second.from, &second.items[..]),
        (all.total, 1, &all.items[1..2])
    );
    assert_eq!(
        reader.ask::<Option<CauseId>>(Request::FindCause(2)),
        Some(all.items[1].id)
    );
    assert_eq!(reader.ask::<Option<CauseId>>(Request::FindCause(all.total + 1)), None);
}

#[test]
fn rows_are_filtered_by_action_cause_and_graph_node() {
    let inputs = aws_stack();
    let mut reader = Reader::of(Review::new(&inputs));
    let facet = Some(Facet::Action(Action::Replace));
    assert_eq!(
        reader
            .items(Filter {
                facet,
                ..Filter::default()
            })
            .len(),
        31
    );

    let cause = Some(CauseId::default());
    let view: CauseView = reader.ask(Request::Cause(CauseId::default()));
    let counted: usize = view.cause.counts.tallies().iter().map(|tally| tally.count).sum();
    assert_eq!(
        reader
            .items(Filter {
                cause,
                ..Filter::default()
            })
            .len(),
        counted
    );
    for (at, node) in view.graph.nodes.iter().enumerate() {
        let members = reader.items(Filter {
            cause,
            node: Some(at),
            ..Filter::default()
        });
        assert!(members.len() == node.count && members.contains(&node.first), "{node:?}");
    }
}

#[test]
fn neighbours_and_positions_follow_the_rows_last_asked_for() {
    let inputs = aws_stack();
    let mut reader = Reader::of(Review::new(&inputs));
    let rows = reader.items(Filter {
        search: "aws_subnet".into(),
        ..Filter::default()
    });
    let mut neighbour = |from, forward| reader.ask::<Option<ItemId>>(Request::Neighbour(from, forward));
    assert_eq!(neighbour(None, true), Some(rows[0]));
    assert_eq!(neighbour(Some(rows[0]), true), Some(rows[1]));
    assert_eq!(neighbour(Some(rows[1]), false), Some(rows[0]));
    assert_eq!(
        (neighbour(Some(rows[0]), false), neighbour(rows.last().copied(), true)),
        (None, None)
    );

    // The first row is a heading.
    assert_eq!(reader.ask::<Option<usize>>(Request::Position(Some(rows[0]))), Some(1));
    let filtered_out = reader.find("module.network.aws_vpc.this");
    assert!(filtered_out.is_some());
    assert_eq!(reader.ask::<Option<usize>>(Request::Position(filtered_out)), None);
}

#[test]
fn an_item_leads_back_to_its_root_live_and_through_a_link() {
    let inputs = [file("corpus/create-before-destroy/plan.json")];
    let link = Review::new(&inputs).unwrap().link(SITE, 900_000);
    for mut reader in [Reader::of(Review::new(&inputs)), Reader::of(Review::from_link(&link))] {
        assert_eq!(reader.find("null_resource.absent"), None);
        let id = reader.find("null_resource.monitor").unwrap();
        let item = reader.item(id);
        assert!(item.detail.unwrap().diff[0].forces);
        let way: Vec<_> = item
            .path
            .iter()
            .map(|step| reader.item(step.from.unwrap()).change.address)
            .collect();
        assert_eq!(
            way,
            ["null_resource.server", "null_resource.template", "random_id.image"].map(Shown::from)
        );
        assert_eq!(&*item.causes[0].1.subject, "random_id.image");
    }
}

#[test]
fn the_operations_of_an_apply_are_paged() {
    let inputs = [file("consistency/matching-state/apply.jsonl")];
    let all: Page<Operation> = ask(&inputs, Request::Operations(0, ALL));
    let rest: Page<Operation> = ask(&inputs, Request::Operations(0, Window { from: 1, count: 1_000 }));
    assert!(all.items.len() > 1 && all.items[1..] == rest.items);
    assert_eq!(ask::<Page<Operation>>(&inputs, Request::Operations(1, ALL)).total, 0);
}

#[test]
fn the_differences_from_a_baseline_are_listed() {
    let [old] = planned([]);
    let new = written(
        "new.json",
        plan([entry("a_b.c", "delete", json!({}), json!(null), json!({}))]),
    );
    let page: Page<Difference> = ask(&[old.with_role(Role::Baseline), new], Request::Differences(ALL));
    let found: Vec<_> = page
        .items
        .iter()
        .map(|it| (&*it.address, it.newly_destructive))
        .collect();
    assert_eq!(found, [("a_b.c", true)]);
}

/// Two databases whose keys are both masked, of which the second is protected and has a reader.
fn twins() -> Value {
    let database = |key: &str, protected: bool| {
        let before = json!({"id": format!("id-{protected}"), "key": key, "deletion_protection": protected});
        let more = json!({"before_sensitive": {"key": true}, "after_unknown": {"id": true}});
        entry(
            &format!("aws_db_instance.db[\"{key}\"]"),
            "delete,create",
            before,
            json!({"key": key, "deletion_protection": protected}),
            more,
        )
    };
    let reader = entry(
        "a_b.reader",
        "update",
        json!({"on": "id-true"}),
        json!({}),
        json!({"after_unknown": {"on": true}}),
    );
    let mut plan = plan([database("CANARY-one", false), database("CANARY-two", true), reader]);
    let reads = json!({"address": "a_b.reader", "expressions": {"on": {"references": ["aws_db_instance.db"]}}});
    plan["configuration"] = json!({"root_module": {"resources": [reads]}});
    plan
}

#[test]
fn changes_whose_addresses_read_the_same_are_told_apart_live_and_through_a_link() {
    let inputs = [written("plan.json", twins())];
    let link = Review::new(&inputs).unwrap().link(SITE, 900_000);
    let at = |position| ItemId { owner: 0, position };
    for mut reader in [Reader::of(Review::new(&inputs)), Reader::of(Review::from_link(&link))] {
        assert_eq!(reader.item(at(0)).change.address, reader.item(at(1)).change.address);
        assert_eq!(reader.item(at(2)).path[0].from, Some(at(1)));
        let mut codes = |id| {
            reader
                .item(id)
                .findings
                .into_iter()
                .map(|it| it.code.to_string())
                .collect::<Vec<_>>()
        };
        assert_eq!(codes(at(0)), ["data-loss"]);
        assert_eq!(codes(at(1)), ["deletion-protection", "data-loss"]);
    }
}

#[test]
fn a_link_opens_at_the_very_item_or_cause_that_it_was_made_for() {
    let inputs = [written("dev/plan.json", twins()), written("prod/plan.json", twins())];
    let mut reader = Reader::of(Review::new(&inputs));
    let mut link = |target| {
        reader
            .ask::<Link>(Request::Link {
                site: SITE.into(),
                full: true,
                target,
            })
            .url
    };
    assert!(link(Target::Cause(CauseId::default())).ends_with("&cause=1"));

    let wanted = ItemId { owner: 1, position: 1 };
    let url = link(Target::Item(wanted));
    assert!(
        url.ends_with("&resource=aws_db_instance.db%5B%22%28sensitive%29%22%5D&in=1&id=2"),
        "{url}"
    );
    let name = ItemName {
        address: "aws_db_instance.db[\"(sensitive)\"]".into(),
        owner: Some(1),
        written_id: Some(2),
    };
    assert_eq!(
        Reader::of(Review::from_link(&url)).ask::<ItemId>(Request::Find(name)),
        wanted
    );
}

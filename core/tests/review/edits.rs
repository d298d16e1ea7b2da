//! A plan explained by the edits of its pull request.

use serde_json::{Value, json};
use tfcause_core::{Format, Input, Review, Role};

use crate::support::*;

fn sources(case: &str, side: &str) -> Vec<Input> {
    folder(&format!("pull-requests/{case}/{side}"))
}

fn without_base(case: &str) -> Vec<Input> {
    let mut inputs = sources(case, "after");
    inputs.push(file(&format!("pull-requests/{case}/plan.json")));
    inputs
}

fn with_base(case: &str) -> Vec<Input> {
    let base = sources(case, "before")
        .into_iter()
        .map(|input| input.with_role(Role::Base));
    without_base(case).into_iter().chain(base).collect()
}

/// The base has `new` in place of `old` in one file.
fn with_other_base(case: &str, name: &str, old: &str, new: &str) -> Vec<Input> {
    let path = format!("pull-requests/{case}/before/{name}");
    assert_has(&text_of(&path), old);
    let mut inputs = with_base(case);
    inputs.push(
        written(&path, text_of(&path).replace(old, new))
            .in_folder()
            .with_role(Role::Base),
    );
    inputs
}

fn causes_of<'r>(report: &'r Value, address: &str) -> Vec<&'r Value> {
    let plan = &report["plans"][0];
    let change = list(&plan["changes"])
        .iter()
        .find(|change| change["address"] == address)
        .expect(address);
    list(&change["causes"])
        .iter()
        .map(|at| &plan["causes"][at.as_u64().unwrap() as usize])
        .collect()
}

#[test]
fn each_recorded_pull_request_reads_well() {
    for case in children("pull-requests")
        .iter()
        .filter_map(|path| path.strip_prefix("pull-requests/"))
    {
        insta::assert_snapshot!(case, summary(&with_base(case)));
    }
}

#[test]
fn the_comment_is_short_until_it_is_opened() {
    for case in children("pull-requests")
        .iter()
        .filter_map(|path| path.strip_prefix("pull-requests/"))
    {
        let comment = render(&Review::new(&with_base(case)).unwrap(), Format::Markdown, false);
        let outside: String = comment
            .split("</summary>")
            .map(|part| part.rsplit("</details>").next().unwrap())
            .collect();
        assert!(outside.lines().count() <= 30, "{outside}");
        let report = report(&with_base(case));
        let changes = list(&report["plans"][0]["changes"]).iter();
        for lost in changes.filter(|change| change["action"] == "delete" || change["action"] == "replace") {
            assert_has(&comment, lost["address"].as_str().unwrap());
        }
    }
    let inputs = with_base("app-refactor");
    insta::assert_snapshot!(render(&Review::new(&inputs).unwrap(), Format::Markdown, false));
}

#[test]
fn removed_lines_are_the_bases() {
    let report = report(&with_base("app-refactor"));
    let origin = &causes_of(&report, "module.audit.aws_dynamodb_table.ledger")[0]["origins"][0];
    let fields = ["file", "line", "last_line", "edited", "deleted"].map(|key| origin[key].clone());
    assert_eq!(
        fields,
        [json!("main.tf"), json!(46), json!(51), json!(true), json!(true)]
    );
}

#[test]
fn nothing_is_called_edited_without_a_base() {
    let all = report(&without_base("app-release")).to_string();
    assert_has(&all, "\"origins\"");
    assert_lacks(&all, "\"edited\":");
    assert_lacks(&all, "\"unexplained\"");
}

#[test]
fn what_the_base_would_plan_too_is_unexplained_and_trips_its_gate() {
    let inputs = with_base("factory-behind");
    assert_eq!(
        found(&inputs, "unexplained-change"),
        [
            "terraform_data.budget[\"checkout\"]",
            "terraform_data.budget[\"warehouse\"]"
        ]
    );
    assert_has(&tripped(&inputs, "unexplained-change"), "budget");
    assert_eq!(tripped(&with_base("app-release"), "unexplained-change"), "");
}

#[test]
fn an_edit_that_was_merged_and_never_applied_is_unexplained() {
    let inputs = with_other_base("app-release", "terraform.tfvars", "2024.11.3", "2024.12.0");
    let report = report(&inputs);
    let causes = causes_of(&report, "module.service[\"api\"].aws_ecs_task_definition.this");
    assert!(causes.iter().all(|cause| cause["unexplained"] == true), "{causes:?}");
    assert_has(&summary(&inputs), "from 2 edits and 1 other cause");
}

#[test]
fn a_gate_on_unexplained_changes_does_not_pass_without_a_base() {
    assert_has(
        &tripped(&without_base("app-release"), "unexplained-change"),
        "give --base",
    );
}

#[test]
fn a_default_that_is_overridden_changes_nothing_and_says_by_what() {
    let inputs = with_other_base("app-release", "variables.tf", "default = true", "default = false");
    let text = summary(&inputs);
    assert_has(&text, "1 edit changes no resource");
    assert_has(&text, "overridden at terraform.tfvars:7");
}

#[test]
fn a_base_that_does_not_parse_is_named_and_no_edit_is_called_idle() {
    let text = summary(&with_other_base(
        "app-release",
        "variables.tf",
        "\"image_tag\" {",
        "\"image_tag\" {{",
    ));
    assert_has(&text, "In the base, variables.tf does not parse at line 2");
    assert_has(&text, "may be behind what is untraced");
    assert_lacks(&text, "no resource");
    assert_lacks(&text, "Not from these edits");
}

#[test]
fn comments_and_layout_are_no_edits() {
    let inputs = with_other_base(
        "app-release",
        "terraform.tfvars",
        "image_tag",
        "# The release.\n\n  image_tag",
    );
    assert_eq!(summary(&inputs), summary(&with_base("app-release")));
}

#[test]
fn an_edit_to_what_is_replaced_anyway_is_listed() {
    for inputs in [with_base("app-default-tags"), without_base("app-default-tags")] {
        let report = report(&inputs);
        let causes = causes_of(&report, "module.service[\"api\"].aws_ecs_task_definition.this");
        assert_eq!(causes.len(), 2);
        assert_has(&causes[1]["edits"].to_string(), "cc-5200");
    }
}

#[test]
fn the_same_words_in_many_names_are_said_once() {
    assert_has(
        &summary(&[file("pull-requests/app-prefix/plan.json")]),
        "shop → store in ",
    );
}

#[test]
fn links_and_report_files_carry_it_all() {
    let inputs = with_base("factory-behind");
    let review = Review::new(&inputs).unwrap();
    let file = [Input::new("review.tfcause", review.report_file())];
    for opened in [
        Review::new(&file).unwrap(),
        Review::from_link(&review.link(SITE, 900_000)).unwrap(),
    ] {
        assert_eq!(render(&opened, Format::Text, false), summary(&inputs));
    }
    assert_has(&tripped(&file, "unexplained-change"), "budget");
    assert_has(
        &render(
            &Review::from_link(&review.link(SITE, 4_000)).unwrap(),
            Format::Text,
            false,
        ),
        "Not from these edits",
    );
}

/// One resource whose `input` goes from `old` to `new`, with sources in which `{}` stands for that value.
fn rotated(files: &[(&str, &str)], [old, new]: [&str; 2], is_marked: bool) -> Vec<Input> {
    let marks = json!({"before_sensitive": {"input": is_marked}, "after_sensitive": {"input": is_marked}});
    let mut plan = plan([entry(
        "terraform_data.a",
        "update",
        json!({"input": old}),
        json!({"input": new}),
        marks,
    )]);
    let resource = json!({"address": "terraform_data.a", "expressions": {"input": {"references": ["local.value"]}}});
    plan["configuration"] = json!({"root_module": {"resources": [resource]}});
    let mut inputs = vec![written("new/plan.json", plan)];
    for (name, text) in files.iter().chain(&[(
        "main.tf",
        "resource \"terraform_data\" \"a\" {\n  input = local.value\n}\n",
    )]) {
        inputs.push(written(&format!("new/{name}"), text.replace("{}", new)).in_folder());
        inputs.push(
            written(&format!("old/{name}"), text.replace("{}", old))
                .in_folder()
                .with_role(Role::Base),
        );
    }
    inputs
}

#[test]
fn a_rotated_secret_shows_neither_value() {
    let direct = ("locals.tf", "locals {\n  value = \"{}\"\n}\n");
    let from_a_file = ("locals.tf", "locals {\n  value = yamldecode(file(\"a.yaml\")).pin\n}\n");
    let unread = ("more.tf", "locals {\n  other = \"x{}\"\n}\n");
    for files in [
        &[direct][..],
        &[from_a_file, ("a.yaml", "pin: {}\n")],
        &[direct, unread],
    ] {
        let shown = rotated(files, ["q7z", "w9k"], false);
        assert_has(&summary(&shown), "from 1 edit");
        assert_has(&summary(&shown), "q7z");
        let all = every_output(&rotated(files, ["q7z", "w9k"], true));
        assert_has(&all, "values withheld");
        assert_lacks(&all, "q7z");
        assert_lacks(&all, "w9k");
    }
}

#[test]
fn a_password_in_a_variable_file_is_withheld_by_its_name() {
    let inputs = with_other_base(
        "app-release",
        "terraform.tfvars",
        "image_tag",
        "db_password = \"hunter2-old\"\nimage_tag",
    );
    let all = every_output(&inputs);
    assert_has(&all, "db_password");
    assert_lacks(&all, "hunter2");
}

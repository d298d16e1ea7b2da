//! A plan as Terraform prints it, bare and in what comments and logs put around it.

use serde_json::{Value, json};
use tfcause_core::{Input, Review};

use crate::support::*;

/// In colour. It has nested blocks, `jsonencode`, and a heredoc whose lines read as a plan's own.
const STAGING: &str = "formats/staging/plan.txt";
const HARMLESS: &str = "corpus/local-file-create/plan.txt";

fn pasted(text: &str) -> [Input; 1] {
    [written("pasted text", text)]
}

fn plain(recorded: &str) -> String {
    let text = text_of(recorded);
    let mut pieces = text.split('\u{1b}');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |plain, piece| plain + piece.split_once('m').unwrap().1)
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines()
        .enumerate()
        .map(|(at, line)| change(at, line) + "\n")
        .collect()
}

/// Comment bots move each mark to the start of its line, so that a `diff` fence colours it.
fn with_shifted_marks(text: &str) -> String {
    each_line(text, |_, line| {
        let words = line.trim_start();
        match words.split_at_checked(2) {
            Some((mark @ ("+ " | "- " | "~ "), rest)) => {
                format!(
                    "{}{}{rest}",
                    mark.replace('~', "!"),
                    " ".repeat(line.len() - words.len())
                )
            }
            _ => line.into(),
        }
    })
}

fn atlantis(heading: &str, text: &str) -> String {
    let plan = with_shifted_marks(text);
    format!(
        "{heading}\n<details><summary>Show Output</summary>\n\n```diff\n{plan}```\n</details>\n\n* To **apply** this plan, comment:\n"
    )
}

/// The diffs, and all that is said of them.
fn review_of(text: &str) -> String {
    in_full(&pasted(text))
}

#[test]
fn it_gives_the_changes_and_outputs_of_its_json() {
    let cases = ["corpus", "pull-requests", "formats"].into_iter().flat_map(children);
    for case in cases {
        let [text, json] = ["txt", "json"].map(|ending| report(&[file(&format!("{case}/plan.{ending}"))]));
        let told = |report: &Value, part: &str| {
            let fields = [
                "address",
                "name",
                "deposed",
                "action",
                "previous_address",
                "imported",
                "forgets",
            ];
            let items = list_or_none(&report["plans"][0][part]).iter();
            let mut items: Vec<_> = items
                .map(|item| json!(fields.map(|field| &item[field])).to_string())
                .collect();
            items.sort();
            items
        };
        assert_eq!(told(&text, "changes"), told(&json, "changes"), "{case}");
        // Terraform 0.12 prints no outputs, and no release prints one whose value stays the same.
        if !case.ends_with("old-0.12") && !case.ends_with("output-only") {
            assert_eq!(told(&text, "outputs"), told(&json, "outputs"), "{case}");
        }
        assert_eq!(text["doubts"], Value::Null, "{case}");
    }
}

#[test]
fn a_root_is_never_wrong_and_never_more_than_inferred() {
    let mut traced = 0;
    for case in ["corpus", "pull-requests"].into_iter().flat_map(children) {
        let expected = parsed(&format!("{case}/expected.json"));
        let text = || vec![file(&format!("{case}/plan.txt"))];
        let with_sources: Vec<_> = text().into_iter().chain(folder(&format!("{case}/after"))).collect();
        for report in [report(&text()), report(&with_sources)] {
            assert_lacks(&report["plans"].to_string(), "\"referenced\"");
            for change in list(&report["plans"][0]["changes"])
                .iter()
                .filter(|it| it["action"] == "replace")
            {
                let Some(roots) = expected["roots"][change["address"].as_str().unwrap()].as_array() else {
                    continue;
                };
                let found = list_or_none(&change["roots"]);
                assert!(found.iter().all(|root| roots.contains(root)), "{case}: {change}");
                traced += found.len();
            }
        }
    }
    assert!(traced > 150, "{traced}");
}

#[test]
fn a_region_that_two_objects_share_does_not_link_them() {
    let report = report(&[file("pull-requests/app-prefix/plan.txt")]);
    let changes = list(&report["plans"][0]["changes"]);
    let task = changes
        .iter()
        .find(|it| it["address"] == r#"module.service["api"].aws_ecs_task_definition.this"#);
    let roots = task.unwrap()["roots"].to_string();
    assert_has(&roots, "aws_dynamodb_table.orders");
    assert_lacks(&roots, "aws_s3_bucket");
}

#[test]
fn its_values_are_read_and_what_it_hides_is_not_called_absent() {
    let review = in_full(&[file(STAGING)]);
    assert_eq!(review.matches("read from text").count(), 1);
    assert_has(&review, "(not in the text)");
    for value in [
        "listen 8080",
        "s3:PutObject",
        "new.example.com",
        "0.2",
        "forces replacement",
    ] {
        assert_has(&review, value);
    }
    assert_lacks(
        &report(&[file(STAGING)])["plans"][0]["changes"].to_string(),
        "\"terraform_data.decoy",
    );
}

#[test]
fn a_secret_that_terraform_printed_as_a_copy_is_masked() {
    assert_has(&text_of(STAGING), "CANARY");
    for recorded in [STAGING, "corpus/secrets-core/plan.txt"] {
        assert_lacks(&every_output(&[file(recorded)]), "CANARY");
    }
}

#[test]
fn outside_changes_and_failed_checks_are_read() {
    let drift = report(&[file("corpus/refresh-only/plan.txt")]);
    assert!(!list(&drift["plans"][0]["drift"]).is_empty());

    let [text, json] =
        ["txt", "json"].map(|ending| report(&[copy(&format!("formats/failed-check/plan.{ending}"), "plan")]));
    assert_eq!(list(&text["findings"]).len(), 1);
    assert_eq!(text["findings"], json["findings"]);
}

#[test]
fn what_is_put_around_it_makes_no_difference() {
    for recorded in [STAGING, "corpus/aws-stack/plan.txt", "corpus/old-0.12/plan.txt"] {
        let (coloured, text) = (text_of(recorded), plain(recorded));
        let prefixed = |prefix: &str| {
            each_line(&coloured, |at, line| {
                format!("{}{line}", prefix.replace("SS", &format!("{:02}", at % 60)))
            })
        };
        let forms = [
            coloured.clone(),
            coloured.replace('\u{1b}', ""),
            text.replace('\n', "\r\n"),
            prefixed("2026-03-01T10:15:SS.1234567Z "),
            prefixed("plan\tRun terraform\t2026-03-01T10:15:SS.1234567Z "),
            prefixed("[10:15:SS] "),
            prefixed("10:15:SS.113 STDOUT [envs/prod] terraform: "),
            prefixed("runner-1  | "),
            atlantis("Ran Plan for dir: `.` workspace: `default`", &text),
            format!(
                "## Plan Result\n\n<details><summary>Change Result (Click me)</summary>\n\n```hcl\n{text}\n```\n</details>\n"
            ),
        ];
        let bare = review_of(&text);
        for (at, form) in forms.iter().enumerate() {
            assert_eq!(review_of(form), bare, "{recorded}, form {at}");
        }
    }
}

#[test]
fn a_comment_that_was_split_in_two_is_joined() {
    let seam = "\n```\n</details>\n<br>\n\n**Warning**: Output length greater than max comment size. Continued in next comment.\n\
        Continued from previous comment.\n<details><summary>Show Output</summary>\n\n```diff\n";
    let comment = atlantis("Ran Plan for dir: `.` workspace: `default`", &plain(STAGING));
    let split = comment.replacen("s3:Put", &format!("s3:{seam}Put"), 1);
    assert_eq!(review_of(&split), review_of(&comment));
}

#[test]
fn projects_and_units_are_kept_apart() {
    let names = |text: &str| {
        list(&report(&pasted(text))["plans"])
            .iter()
            .map(|plan| plan["name"].to_string())
            .collect::<String>()
    };
    let project = |folder: &str, recorded| {
        atlantis(
            &format!("### 1. dir: `{folder}` workspace: `default`"),
            &plain(recorded),
        )
    };
    let comment = format!(
        "Ran Plan for 2 projects:\n{}{}",
        project("dev", HARMLESS),
        project("prod", STAGING)
    );
    assert_eq!(names(&comment), r#""prod""dev""#);
    assert_eq!(review_of(&comment).matches("read from text").count(), 1);

    let (dev, prod) = (plain(HARMLESS), plain(STAGING));
    let interleaved = each_line(&prod, |at, line| {
        let other = dev.lines().nth(at).unwrap_or_default();
        format!("10:15:02.113 STDOUT [dev] tofu: {other}\n10:15:02.113 STDOUT [prod] tofu: {line}")
    });
    assert_eq!(names(&interleaved), r#""prod""dev""#);
    assert_eq!(report(&pasted(&interleaved))["doubts"], Value::Null);
}

#[test]
fn a_project_that_is_missing_or_failed_trips_any_gate() {
    let first = atlantis("### 1. dir: `dev` workspace: `default`", &plain(HARMLESS));
    assert_eq!(tripped(&pasted(&first), "destroy"), "");
    let failed = "### 2. dir: `prod` workspace: `default`\n**Plan Error**\n```\nexit status 1\n```\n";
    for comment in [format!("Ran Plan for 2 projects:\n{first}"), format!("{first}{failed}")] {
        assert_has(&tripped(&pasted(&comment), "destroy"), "a plan that is not there");
    }

    let inputs = [
        copy(HARMLESS, "dev/plan.txt"),
        written("prod/plan.txt", "Error: No valid credential sources found"),
    ];
    assert_has(&problems(&inputs.map(Input::in_folder)), "prod/plan.txt");
}

#[test]
fn text_that_does_not_add_up_says_so_and_trips_any_gate() {
    let text = plain(HARMLESS).replace("0 to destroy", "2 to destroy");
    assert_has(
        &summary(&pasted(&text)),
        "counts 2 to destroy, but it shows 0 to destroy",
    );
    for condition in ["destroy", "import", "error"] {
        assert_has(&tripped(&pasted(&text), condition), "does not add up");
    }
}

#[test]
fn no_cut_lets_a_gate_pass() {
    let text = plain(STAGING);
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let position = |words: &str| lines.iter().rposition(|line| line.contains(words)).unwrap();
    let (first_change, tally) = (position("# local_file.script"), position("Plan:"));
    let ends = (1..=tally).map(|end| lines[..end].concat());
    let starts = (first_change + 1..lines.len()).map(|start| lines[start..].concat());
    let holes = (first_change..tally).filter(|at| lines[*at].starts_with("  # ") && !lines[*at].contains("because"));
    let holes = holes.map(|at| lines[..at].concat() + &lines[at + 1..].concat());
    for cut in ends.chain(starts).chain(holes) {
        let inputs = pasted(&cut);
        // Nothing here is imported, so only a doubt can trip this.
        let is_refused = Review::new(&inputs).is_err();
        assert!(is_refused || !tripped(&inputs, "import").is_empty(), "{cut}");
    }
}

#[test]
fn words_that_a_later_release_added_may_destroy() {
    let text = plain(HARMLESS).replace("will be created", "will be teleported");
    assert_eq!(report(&pasted(&text))["plans"][0]["changes"][0]["action"], "other");
    assert_has(&tripped(&pasted(&text), "destroy"), "local_file");
}

#[test]
fn it_yields_to_the_same_plan_in_full_and_to_no_other() {
    let count = |json: &str| list(&report(&[file(json), file(STAGING)])["plans"]).len();
    assert_eq!(count("formats/staging/plan.json"), 1);
    assert_eq!(count("corpus/local-file-create/plan.json"), 2);
}

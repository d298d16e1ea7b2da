//! What is found in folders, and what `--out` may replace.

use crate::sh;

const ENVS: &str = "mkdir -p envs/dev envs/prod && cp $C/no-changes/plan.json envs/dev/";

#[test]
fn what_cannot_be_read_in_a_folder_is_named() {
    let cases = [
        (
            "ln -s gone envs/prod/plan.json",
            "envs/prod/plan.json: it cannot be read: it is a link that leads nowhere",
        ),
        ("ln -s gone envs/stage", "envs/stage: it cannot be read"),
        ("mkfifo envs/prod/plan.json", "it is not a regular file"),
    ];
    for (setup, message) in cases {
        let ran = sh(&format!("{ENVS} && {setup} && tfcause review envs --fail-on destroy"));
        assert!(ran.code == 2 && ran.err.contains(message), "{setup}: {}", ran.err);
    }
    assert_eq!(
        sh(&format!(
            "{ENVS} && ln -s gone envs/README.md && ln -s .. envs/dev/up && tfcause review envs"
        ))
        .code,
        0
    );
}

#[test]
fn a_link_that_leads_nowhere_is_passed_over_if_it_can_hide_no_plan() {
    let cases = [
        ("envs/result", 0),
        ("envs/dev/venv", 0),
        ("envs/dev/.#main.tf", 0),
        ("envs/dev/tfplan", 2),
        ("envs/prod/out", 2),
    ];
    for (link, code) in cases {
        let ran = sh(&format!(
            "{ENVS} && ln -s gone '{link}' && tfcause review envs --fail-on destroy"
        ));
        assert_eq!(ran.code, code, "{link}: {}", ran.err);
    }
    let preview = "cp -r $C/refactor-rename/after . && ln -s gone after/venv && tfcause preview $C/refactor-rename/state.tfstate after";
    assert_eq!(sh(preview).code, 0);
    assert_eq!(sh(&preview.replace("venv", "more.tf")).code, 2);
}

#[test]
fn a_plan_in_a_folder_is_found_under_any_name() {
    for setup in [
        "cat $P > envs/prod/shown",
        "gzip < $P > envs/prod/plan.json.gz",
        "cat $P > envs/prod/x.tf.json",
        "cat $C/local-file-edit/plan.tfplan > envs/prod/planned.bin",
    ] {
        let ran = sh(&format!(
            "P=$C/local-file-destroy/plan.json; {ENVS} && {setup} && tfcause review envs --fail-on destroy"
        ));
        assert_eq!(ran.code, 1, "{setup}: {}", ran.err);
    }
}

#[test]
fn out_never_replaces_an_input() {
    let commands = [
        "review envs/dev/plan.json --out envs/dev/../dev/plan.json",
        "review envs --out envs/dev/plan.json",
        "review - --out envs/dev/plan.json < envs/dev/plan.json",
        "review envs --format report --out link",
        "compare $C/no-changes/plan.json envs/dev/plan.json --out link",
    ];
    for command in commands {
        let check = "cmp envs/dev/plan.json $C/no-changes/plan.json && echo intact";
        let ran = sh(&format!(
            "{ENVS} && ln -s envs/dev/plan.json link; tfcause {command}; echo $?; {check}"
        ));
        assert_eq!(ran.out, "2\nintact\n", "{command}: {}", ran.err);
    }
}

#[test]
fn an_earlier_review_in_the_folder_is_replaced() {
    for output in [
        "--format json --out envs/out.json",
        "--format json > envs/out.json",
        "--out envs/out.txt",
        "--format json --out envs/dev/plan-review.json",
        "--format json > envs/dev/plan-review.json",
    ] {
        let ran = sh(&format!(
            "{ENVS} && tfcause review envs {output} && tfcause review envs {output}"
        ));
        assert_eq!(ran.code, 0, "{output}: {}", ran.err);
    }
}

#[test]
fn a_file_that_changes_while_it_is_read_is_refused() {
    let ran = sh(
        "cp $C/aws-stack/plan.json . && head -c 40000000 /dev/zero | tr '\\0' '\\n' >> plan.json
        while echo >> plan.json; do :; done &
        tfcause review plan.json; code=$?; kill $!; exit $code",
    );
    assert_eq!(ran.code, 2);
    assert!(ran.err.contains("changed while it was being read"), "{}", ran.err);
}

#[test]
fn a_large_plan_reads_the_same_from_a_pipe() {
    let ran = sh("{ head -c 6000000 /dev/zero | tr '\\0' ' '; cat $C/aws-stack/plan.json; } | tfcause review -");
    assert_eq!(ran.out, sh("tfcause review $C/aws-stack/plan.json").out, "{}", ran.err);
}

//! The saved plan with no JSON beside it.

use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use tfcause_core::{ErrorKind, Format, Input, Review, Role};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::*;

/// Made in a workspace, with `-replace`. Its secrets and its backend's setting hold `CANARY`.
const STAGING: &str = "formats/staging/plan.tfplan";
const STAGING_JSON: &str = "formats/staging/plan.json";

/// A recorded saved plan, with `edit` applied to the name and content of each member.
fn edited(recorded: &str, edit: impl Fn(&str, Vec<u8>) -> Vec<u8>) -> Input {
    let mut archive = ZipArchive::new(Cursor::new(bytes(recorded))).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut member, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut content).unwrap();
        let name = String::from_utf8_lossy(member.name_raw());
        writer.start_file(&*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(&edit(&name, content)).unwrap();
    }
    Input::new("tfplan", writer.finish().unwrap().into_inner())
}

/// The two are of one length, so the lengths in the protobuf stay true.
fn swapped(mut content: Vec<u8>, from: &str, to: &str) -> Vec<u8> {
    while let Some(at) = content.windows(from.len()).position(|window| window == from.as_bytes()) {
        content[at..at + from.len()].copy_from_slice(to.as_bytes());
    }
    content
}

/// In protobuf a later value of a field replaces an earlier one, or is added to a list.
fn with_fields(recorded: &str, fields: &[u8]) -> [Input; 1] {
    [edited(recorded, |name, content| match name {
        "tfplan" => [&content, fields].concat(),
        _ => content,
    })]
}

/// As if its files came from a provider whose schema tfcause does not know.
fn of_an_unknown_provider() -> Input {
    edited(STAGING, |_, content| swapped(content, "local_", "other_"))
}

fn with_diffs(inputs: &[Input]) -> Value {
    serde_json::from_str(&render(&Review::new(inputs).unwrap(), Format::Json, true)).unwrap()
}

#[test]
fn it_gives_the_same_review_alone_as_with_its_json() {
    let kinds = ["corpus", "pull-requests", "formats", "sources", "options"];
    let names = kinds
        .into_iter()
        .flat_map(children)
        .map(|case| match case.strip_suffix(".tfplan") {
            Some(stem) => stem.into(),
            None => format!("{case}/plan"),
        });
    let stems: Vec<String> = names
        .filter(|stem| project(&format!("tests/recorded/{stem}.tfplan")).exists())
        .collect();
    assert!(stems.len() >= 20);
    for stem in stems {
        let saved = |name| copy(&format!("{stem}.tfplan"), name);
        let both = [copy(&format!("{stem}.json"), "plan"), saved("tfplan")];
        let reviews = [with_diffs(&[saved("plan")]), with_diffs(&both)];
        for part in ["plans", "findings", "doubts"] {
            assert_eq!(reviews[0][part], reviews[1][part], "{stem}");
        }
    }
}

#[test]
fn it_tells_how_the_plan_was_asked_for() {
    let staging = summary(&[file(STAGING)]);
    assert_has(&staging, "for the workspace staging");
    assert_has(&staging, "terraform_data.asked: replacement asked for with -replace");
    // The format has a list of those addresses too, which the recorded releases leave empty.
    assert_has(
        &summary(&with_fields(STAGING, b"\x82\x01\x03a.b")),
        "made with -replace, for a.b",
    );
    assert_has(&staging, "main.tf:");
    assert_has(
        &summary(&[file("options/terraform-target.tfplan")]),
        "made with -target",
    );
    assert_has(&summary(&[file("options/tofu-refresh-only.tfplan")]), "refresh-only");
}

#[test]
fn no_secret_and_no_backend_setting_is_shown() {
    for saved in [
        STAGING,
        "corpus/secrets-core/plan.tfplan",
        "pull-requests/app-release/plan.tfplan",
    ] {
        assert_lacks(&every_output(&[file(saved)]), "CANARY");
    }
    assert_lacks(&every_output(&[of_an_unknown_provider()]), "CANARY");
}

#[test]
fn what_nothing_vouches_for_is_withheld_until_schemas_are_given() {
    let alone = in_full(&[of_an_unknown_provider()]);
    assert_has(&alone, "are withheld");
    assert_has(&alone, "provider schemas would show them");
    assert_lacks(&alone, "0700");

    let attributes = json!({"content": {"sensitive": true}, "file_permission": {}});
    let schema = json!({"version": 0, "block": {"attributes": attributes}});
    let types = json!({"other_sensitive_file": schema, "other_file": schema});
    let providers = json!({"registry.terraform.io/hashicorp/local": {"resource_schemas": types}});
    let schemas = written(
        "schemas.json",
        json!({"format_version": "1.0", "provider_schemas": providers}),
    );
    let inputs = [of_an_unknown_provider(), schemas];
    assert_lacks(&in_full(&inputs), "are withheld");
    assert_has(&in_full(&inputs), "key-c1e9e526.txt");
    assert_lacks(&every_output(&inputs), "CANARY");
}

#[test]
fn a_release_that_stored_no_schema_marks_has_its_values_withheld() {
    let old = [edited(STAGING, |_, content| swapped(content, "1.15.5", "1.7.15"))];
    assert_has(&summary(&old), "are withheld");
    assert_lacks(&every_output(&old), "CANARY");
    assert_has(&tripped(&old, "destroy"), "terraform_data.dropped");
}

#[test]
fn a_secret_is_masked_with_no_mark_anywhere_in_the_file() {
    // Nothing marks `content` once every path to it leads elsewhere.
    let unmarked = |name: &str, content| match name {
        "tfplan" => swapped(content, "\n\u{7}content", "\n\u{7}nowhere"),
        _ => swapped(content, "\"value\": \"content\"", "\"value\": \"nowhere\""),
    };
    assert_lacks(&every_output(&[edited(STAGING, unmarked)]), "CANARY");
    let of_another_provider = edited(STAGING, |name, content| {
        swapped(unmarked(name, content), "local_", "other_")
    });
    assert_lacks(&every_output(&[of_another_provider]), "CANARY");
}

#[test]
fn an_unknown_action_may_destroy() {
    // One more change, whose address is `a.b` and whose action is 42.
    let inputs = with_fields(
        "corpus/local-file-create/plan.tfplan",
        b"\x1a\x09\x6a\x03a.b\x4a\x02\x08\x2a",
    );
    assert_has(&tripped(&inputs, "destroy"), "a.b");
}

#[test]
fn an_unknown_field_is_skipped() {
    let inputs = with_fields(STAGING, b"\xa2\x06\x06CANARY");
    assert_eq!(
        report(&inputs)["plans"][0]["changes"],
        report(&[file(STAGING)])["plans"][0]["changes"]
    );
}

#[test]
fn an_empty_plan_or_state_inside_the_zip_is_damage() {
    for emptied in ["tfplan", "tfstate"] {
        let input = edited(
            STAGING,
            |name, content| if name == emptied { Vec::new() } else { content },
        );
        assert_has(&refusal(&[input]).to_string(), "damaged");
    }
}

#[test]
fn what_cannot_be_read_has_a_next_step() {
    let newer = refusal(&with_fields(STAGING, b"\x08\x04"));
    assert_eq!(newer.kind(), ErrorKind::NewerFormat);
    assert_has(&newer.to_string(), "has format 4");
    assert_has(&newer.to_string(), "`terraform show -json 'tfplan' > plan.json`");

    let encrypted = refusal(&[copy("faults/inputs/tofu-encrypted-beside-json/plan.tfplan", "tfplan")]);
    assert_has(&encrypted.to_string(), "`tofu show -json 'tfplan' > plan.json`");

    let bookmark = json!({"remote_plan_format": 1, "run_id": "run-1", "hostname": "app.example.com"});
    let remote = refusal(&[written("tfplan", bookmark)]).to_string();
    assert_has(&remote, "HCP Terraform");
    assert_has(&remote, "`terraform show -json 'tfplan' > plan.json`");
}

#[test]
fn a_folder_whose_saved_plan_is_empty_is_not_passed_over() {
    let inputs = [
        copy(STAGING, "envs/dev/tfplan").in_folder(),
        written("envs/prod/tfplan", "").in_folder(),
    ];
    assert_has(&problems(&inputs), "envs/prod/tfplan: the file is empty");
}

#[test]
fn a_comparison_says_what_it_could_not_see() {
    let against = |approved: &str| problems(&[copy(approved, "approved").with_role(Role::Baseline), file(STAGING)]);
    assert_eq!(against(STAGING), "");
    assert_has(&against(STAGING_JSON), "were not compared");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_plan_that_is_damaged_inside_its_zip_is_read_or_refused(at in any::<Index>(), byte in any::<u8>()) {
        let damaged = edited(STAGING, |name, mut content| {
            if name == "tfplan" {
                *at.get_mut(&mut content) = byte;
            }
            content
        });
        match Review::new(&[damaged]) {
            Ok(review) => assert_has(&render(&review, Format::Text, true), "to replace"),
            Err(refusal) => assert_has(&refusal.to_string(), "tfplan: "),
        }
    }
}

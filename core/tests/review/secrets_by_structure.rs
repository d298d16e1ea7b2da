//! Secrets that no mark points at, and values that must not be taken for secrets.

use base64::prelude::*;
use serde_json::{Value, json};
use tfcause_core::Input;

use crate::canary::base64gzip;
use crate::support::*;

fn fault(name: &str) -> String {
    every_output(&[file(&format!("faults/secrets/{name}/plan.json"))])
}

#[test]
fn no_recorded_fault_shows_its_canary() {
    for case in children("faults/secrets") {
        assert_lacks(&every_output(&[file(&format!("{case}/plan.json"))]), "CANARY");
    }
}

#[test]
fn what_is_beside_a_secret_is_still_shown() {
    for (case, wanted) in [
        (
            "azure-connection-string",
            "SharedAccessKeyName=send;SharedAccessKey=(looks secret)",
        ),
        ("azure-connection-string", "sr=b&sig=(looks secret)"),
        ("gzip-user-data", "decoded from base64 and gzip"),
        ("k8s-secret-manifest", "DSN_KEY = (sensitive) → (sensitive)"),
        ("plain-word-masked", r#"aws_sqs_queue.orders["production"]"#),
        ("plain-word-masked", r#"name = "orders-production""#),
        ("webhook-url", "https://hooks.slack.com/services/(looks secret)"),
        ("yaml-anchored-password", "password: &pw (looks secret)"),
    ] {
        assert_has(&fault(case), wanted);
    }
}

#[test]
fn no_other_spelling_is_shown() {
    for (case, unwanted) in [
        ("gzip-user-data", "H4sIA"),
        ("k8s-secret-manifest", "Q0FOQVJZ"),
        ("random-id-spellings", "0803404587deae77"),
        ("random-id-spellings", "36242469161717461260"),
    ] {
        assert_lacks(&fault(case), unwanted);
    }
}

fn created_and_changed(old: Value, new: Value) -> [[Input; 1]; 2] {
    let (old, new) = (json!({"v": old}), json!({"v": new}));
    [
        planned([entry("a_b.c", "create", json!(null), new.clone(), json!({}))]),
        planned([entry("a_b.c", "update", old, new, json!({}))]),
    ]
}

#[test]
fn a_secret_manifest_is_masked_wherever_it_is_embedded() {
    let forms = |secret: &str| {
        let object = json!({"kind": "Secret", "stringData": {"DSN": secret}});
        let yaml = format!("stringData:\n  DSN: {secret}\n  long: |\n    a: {secret}\nkind: Secret\n");
        [
            json!(object.to_string()),
            json!(format!("kubectl apply -f - <<EOF\n{object}\nEOF\n")),
            json!(format!("kind: ConfigMap\ndata:\n  a: b\n---\n{yaml}")),
            json!(format!("extra:\n  - kind: 'Secret'\n    data: {{DSN: {secret}}}\n")),
            json!(format!("shared: &s {secret}\nkind: Secret\ndata:\n  DSN: *s\n")),
            json!(BASE64_STANDARD.encode(&yaml)),
            json!(base64gzip(&yaml)),
            json!(yaml),
            object,
        ]
    };
    // Too ordinary to be followed as a copy, so only its place can tell.
    for (old, new) in forms("swordfish").into_iter().zip(forms("marlin")) {
        for inputs in created_and_changed(old, new) {
            let output = every_output(&inputs);
            assert_lacks(&output, "swordfish");
            assert_lacks(&output, "marlin");
            assert_has(&output, "DSN");
        }
    }
}

#[test]
fn a_config_map_beside_a_secret_is_shown() {
    let list = "- kind: Secret\n  data:\n    a: CANARY\n- kind: ConfigMap\n  data:\n    level: debug\n";
    let [created, _] = created_and_changed(json!(null), json!(list));
    let output = every_output(&created);
    assert_lacks(&output, "CANARY");
    assert_has(&output, "level: debug");
}

#[test]
fn helm_repeats_nothing_of_marked_values_however_short() {
    for metadata in [
        json!({"values": r#"{"pin":731}"#}),
        json!([{"values": r#"{"pin":731}"#}]),
    ] {
        let before = json!({"values": ["pin: 731\n"], "metadata": metadata});
        let marks = json!({"before_sensitive": {"values": [true]}});
        let text = in_full(&planned([entry(
            "helm_release.a",
            "delete",
            before,
            json!(null),
            marks,
        )]));
        assert_lacks(&text, "731");
    }
}

#[test]
fn ordinary_words_of_a_marked_document_are_masked_only_in_its_own_resource() {
    let document = json!({"engine": "postgres", "port": 5432, "dsn": "CANARY-dsn"}).to_string();
    let own = json!({"document": document, "echo": "postgres"});
    let other = json!({"engine": "postgres", "port": 5432, "copy": "CANARY-dsn"});
    let text = in_full(&planned([
        entry(
            "a_b.own",
            "create",
            json!(null),
            own,
            json!({"after_sensitive": {"document": true}}),
        ),
        entry("a_b.other", "create", json!(null), other, json!({})),
    ]));
    for wanted in [
        "echo = (sensitive)",
        "copy = (sensitive)",
        "engine = \"postgres\"",
        "port = 5432",
    ] {
        assert_has(&text, wanted);
    }
}

#[test]
fn a_copy_of_a_marked_map_is_hidden_with_its_ordinary_keys() {
    let map = |name: &str| json!({"users": {name: true}});
    let output = every_output(&planned([
        entry(
            "a_b.own",
            "update",
            map("alice"),
            map("carol"),
            json!({"after_sensitive": {"users": true}}),
        ),
        entry("a_b.copy", "update", map("alice"), map("carol"), json!({})),
    ]));
    assert_lacks(&output, "alice");
    assert_lacks(&output, "carol");
}

#[test]
fn a_secure_string_is_followed_where_a_string_is_not() {
    let shown = |kind: &str| {
        let parameter = json!({"name": "/app/x", "type": kind, "value": "Value-0001"});
        in_full(&planned([
            entry(
                "aws_ssm_parameter.a",
                "create",
                json!(null),
                parameter,
                json!({"after_sensitive": {"value": true}}),
            ),
            entry("a_b.c", "create", json!(null), json!({"copy": "Value-0001"}), json!({})),
        ]))
    };
    assert_has(&shown("String"), "copy = \"Value-0001\"");
    assert_lacks(&shown("SecureString"), "Value-0001");
}

#[test]
fn what_is_too_costly_to_unpack_is_not_shown() {
    let [created, _] = created_and_changed(json!(null), json!(base64gzip(&"a".repeat(500_000))));
    assert_has(&in_full(&created), "v = (looks secret)");
}

#[test]
fn masking_one_secret_does_not_hide_the_name_that_gives_another_away() {
    let values = json!({"weak": "password", "script": "export password=CANARY\n", "json": r#"{"password":"CANARY"}"#});
    let marks = json!({"after_sensitive": {"weak": true}});
    assert_lacks(
        &every_output(&planned([entry("a_b.c", "create", json!(null), values, marks)])),
        "CANARY",
    );
}

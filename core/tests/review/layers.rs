//! The arrows between the crates, and the little that two of them must each know.

use proptest::prelude::*;
use tfcause_core::internal::report::AddressParts;
use tfcause_model::address::Address;
use tfcause_model::path::Step;

use crate::support::*;

/// Our crates that a folder's crate is built with, outside its tests.
fn uses(folder: &str) -> Vec<String> {
    let manifest = std::fs::read_to_string(project(folder).join("Cargo.toml")).unwrap();
    let built_with = manifest.split("[dev-dependencies]").next().unwrap();
    let names = built_with
        .lines()
        .filter_map(|line| line.strip_prefix("tfcause-")?.split(['.', ' ']).next());
    names.map(String::from).collect()
}

#[test]
fn each_layer_uses_only_those_that_it_may() {
    let layers: [(&str, &[&str]); 15] = [
        ("core/codes", &[]),
        ("core/read/file-kinds", &[]),
        ("core/order", &[]),
        ("core/model", &["order"]),
        ("core/language", &["file-kinds", "model"]),
        ("core/read", &["file-kinds", "language", "model"]),
        ("core/changes", &["language", "model"]),
        ("core/attribution", &["changes", "language", "model"]),
        (
            "core/analysis",
            &["attribution", "changes", "codes", "language", "model"],
        ),
        (
            "core/present",
            &["analysis", "file-kinds", "language", "model", "read", "report", "shown"],
        ),
        ("core/report", &["codes", "order", "shown"]),
        (
            "core",
            &["analysis", "file-kinds", "model", "present", "read", "report"],
        ),
        ("web", &["file-kinds", "report", "wire"]),
        ("web/worker", &["report", "wire"]),
        ("web/viewer", &["report", "worker"]),
    ];
    for (folder, allowed) in layers {
        let used = uses(folder);
        assert_eq!(used.is_empty(), allowed.is_empty(), "{folder}");
        assert!(
            used.iter().all(|name| allowed.contains(&name.as_str())),
            "{folder} uses {used:?}"
        );
    }
}

fn key() -> impl Strategy<Value = String> {
    let name = r#"[a-z."\\\]\[ ]{0,6}"#.prop_map(|name| Step::Key(name).to_string());
    prop_oneof![Just(String::new()), Just("[12]".to_owned()), name]
}

proptest! {
    #![proptest_config(seeded(256))]
    #[test]
    fn the_report_cuts_an_address_as_the_model_does(calls in prop::collection::vec(key(), 0..3), own in key(), data: bool) {
        let modules: String = calls.iter().map(|key| format!("module.m{key}.")).collect();
        let text = format!("{modules}{}a_b.module{own}", if data { "data." } else { "" });
        let (model, report) = (Address::split(&text), AddressParts::of(&text));
        prop_assert_eq!((model.module, model.resource, model.key), (report.module, report.resource, report.key));
    }
}

//! Whatever befalls the files of a plan that trips a gate, the gate does not pass.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::sh_in;

const DESTRUCTIVE: [&str; 5] = [
    "corpus/local-file-destroy/plan.json",
    "corpus/local-file-edit/plan.json",
    "corpus/refactor-rename/plan.json",
    "options/tofu-destroy.json",
    "corpus/old-0.12/plan.json",
];
const HARMLESS: [&str; 7] = [
    "corpus/no-changes/plan.json",
    "corpus/output-only/plan.json",
    "corpus/aws-stack/state.tfstate",
    "options/terraform-target.tfplan",
    "consistency/aws-clean-apply/apply.jsonl",
    "faults/gates/own-json-read-as-state/review.json",
    "faults/inputs/tofu-encrypted-beside-json/plan.tfplan",
];
const NAMES: [&str; 6] = [
    "plan.json",
    "tfplan.json",
    "Prod.Plan.JSON",
    "shown.json",
    "out.txt",
    "terraform.tfstate",
];

#[derive(Clone, Debug)]
enum Damage {
    None,
    CutEnd(Index),
    CutStart(Index),
    Hole(Index, usize),
    Overwritten(Index, u8),
    /// By what `show -json` prints when the saved plan is not named.
    ReplacedByState,
    Doubled,
}

fn recorded(name: &str) -> Vec<u8> {
    fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../tests/recorded")
            .join(name),
    )
    .unwrap()
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        Just(Damage::None),
        any::<Index>().prop_map(Damage::CutEnd),
        any::<Index>().prop_map(Damage::CutStart),
        (any::<Index>(), 1..200_usize).prop_map(|(at, length)| Damage::Hole(at, length)),
        (any::<Index>(), any::<u8>()).prop_map(|(at, byte)| Damage::Overwritten(at, byte)),
        Just(Damage::ReplacedByState),
        Just(Damage::Doubled),
    ]
}

fn damaged(mut bytes: Vec<u8>, damage: &Damage) -> Vec<u8> {
    let size = bytes.len();
    match *damage {
        Damage::None => {}
        Damage::CutEnd(at) => bytes.truncate(at.index(size)),
        // The last few bytes alone are no trace of a plan.
        Damage::CutStart(at) => drop(bytes.drain(..at.index(size - 600))),
        Damage::Hole(at, length) => drop(bytes.drain(at.index(size)..size.min(at.index(size) + length))),
        Damage::Overwritten(at, byte) => bytes[at.index(size)] = byte,
        Damage::ReplacedByState => {
            let plan: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
            bytes = plan["prior_state"].to_string().into_bytes();
        }
        Damage::Doubled => bytes.extend_from_within(..),
    }
    bytes
}

fn put(root: &Path, place: PathBuf, bytes: &[u8]) {
    let path = root.join("envs").join(place);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_exit_code_is_never_zero(
        plan in select(&DESTRUCTIVE[..]),
        damage in damage(),
        name in select(&NAMES[..]),
        is_duplicated in any::<bool>(),
        others in prop::collection::vec((select(&HARMLESS[..]), select(&["dev", "prod"][..])), 0..4),
        paths in select(&["envs", "envs/*", "envs/*/*"][..]),
    ) {
        let root = tempfile::tempdir().unwrap();
        for (at, (other, folder)) in others.into_iter().enumerate() {
            let name = format!("{at}-{}", other.rsplit('/').next().unwrap());
            put(root.path(), Path::new(folder).join(name), &recorded(other));
        }
        let bytes = damaged(recorded(plan), &damage);
        put(root.path(), Path::new("prod").join(name), &bytes);
        if is_duplicated {
            put(root.path(), Path::new("copy").join(name), &bytes);
        }
        let ran = sh_in(root.path(), &format!("tfcause review {paths} --fail-on destroy"));
        prop_assert!(matches!(ran.code, 1 | 2), "exit {}: {}{}", ran.code, ran.out, ran.err);
    }
}

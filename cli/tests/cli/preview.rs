//! `tfcause preview`, and the files that it may read.

use crate::sh;

const STATE: &str = r#"echo '{"format_version": "1.0"}' > state.json; mkdir root"#;

#[test]
fn a_variable_file_can_be_chosen() {
    let setup = r#"printf 'variable n { default = 1 }\nresource a b { count = var.n }' > root/main.tf; echo 'n = 3' > root/prod.tfvars"#;
    let ran = sh(&format!(
        "{STATE}; {setup}; tfcause preview state.json root; tfcause preview state.json root --var-file root/prod.tfvars"
    ));
    for said in [
        "Preview: 1 to create",
        "were not used: prod.tfvars",
        "Preview: 3 to create",
    ] {
        assert!(ran.out.contains(said), "{}{}", ran.out, ran.err);
    }
}

#[test]
fn a_data_file_outside_the_folder_is_not_read_even_through_a_link() {
    let setup = r#"echo '["outside"]' > keys.json; ln -s ../keys.json root/keys.json
        echo 'resource a b { for_each = toset(jsondecode(file("keys.json"))) }
              resource a c { for_each = toset(jsondecode(file("../keys.json"))) }' > root/main.tf"#;
    let ran = sh(&format!("{STATE}; {setup}; tfcause preview state.json root"));
    assert!(
        ran.out.contains("Which instances a.b has") && ran.out.contains("Which instances a.c has"),
        "{}",
        ran.out
    );
    assert!(!ran.out.contains("[\"outside\"]"), "{}", ran.out);
}

#[test]
fn unusable_input_is_named() {
    for (script, said) in [
        ("tfcause preview state.json root", "root: there is no .tf file in it"),
        (
            "echo '{' > root/main.tf; tfcause preview state.json root",
            "root/main.tf: it does not parse at line 1",
        ),
        (
            "touch root/main.tf; tfcause preview $C/no-changes/plan.json root",
            "exactly one state",
        ),
        (
            "touch root/main.tf; tfcause preview state.json root --base main",
            "--base main: there is no such folder",
        ),
    ] {
        let ran = sh(&format!("{STATE}; {script}"));
        assert!(ran.code == 2 && ran.err.contains(said), "{script}: {}", ran.err);
    }
}

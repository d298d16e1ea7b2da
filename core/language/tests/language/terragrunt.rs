//! The inputs of Terragrunt units.

use tfcause_language::GivenFiles;
use tfcause_model::config::{SourceFiles, Tool};

use crate::shown;

/// Evaluates the input `x` of a unit whose module is `modules/m`.
fn input(unit: &str, files: &[(&str, &str)]) -> String {
    let module = [("modules/m/main.tf", r#"variable "x" { type = any }"#)];
    let files = SourceFiles {
        root: unit.into(),
        ..GivenFiles::root_module(files.iter().chain(&module).copied())
    };
    shown(&tfcause_language::load(files, Tool::Terraform, None), "var.x")
}

/// Evaluates `live/prod/app`, which includes `root.hcl` with these arguments.
fn included(arguments: &str, root: &str, unit: &str) -> String {
    let root = format!("terraform {{ source = \"${{get_repo_root()}}/modules//m\" }}\n{root}");
    let unit = format!("include \"root\" {{\npath = find_in_parent_folders(\"root.hcl\")\n{arguments}\n}}\n{unit}");
    let files = [
        ("root.hcl", &*root),
        ("live/prod/app/terragrunt.hcl", &unit),
        ("live/prod/env.hcl", "locals { name = basename(get_terragrunt_dir()) }"),
        ("live/common.yaml", "owner: ops"),
    ];
    input("live/prod/app", &files)
}

#[test]
fn an_include_is_merged_by_its_strategy() {
    let (root, unit) = ("inputs = { x = { a = [1], b = 1 } }", "inputs = { x = { a = [2] } }");
    assert_eq!(included("", root, unit), "{a = [2]}");
    assert_eq!(
        included(r#"merge_strategy = "deep""#, root, unit),
        "{a = [1, 2], b = 1}"
    );
    assert_eq!(
        included(
            "expose = true",
            "locals { a = 1 }",
            "inputs = { x = include.root.locals.a }"
        ),
        "1"
    );
}

#[test]
fn paths_in_an_included_file_are_those_of_the_unit() {
    for (expression, expected) in [
        ("path_relative_to_include()", "live/prod/app"),
        ("path_relative_from_include()", "../../.."),
        ("get_path_from_repo_root()", "live/prod/app"),
        ("basename(get_terragrunt_dir())", "app"),
        (
            r#"read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.name"#,
            "prod",
        ),
        (
            r#"read_terragrunt_config("none.hcl", { name = "default" }).name"#,
            "default",
        ),
        (
            r#"yamldecode(file(find_in_parent_folders("common.yaml"))).owner"#,
            "ops",
        ),
        (r#"find_in_parent_folders("none.hcl", "fallback")"#, "fallback"),
    ] {
        assert_eq!(
            included("", &format!("inputs = {{ x = {expression} }}"), ""),
            format!("\"{expected}\""),
            "{expression}"
        );
    }
}

#[test]
fn what_lies_outside_the_files_is_unknown_and_so_is_a_circle() {
    let unknown = included("", "", "inputs = { x = timestamp() }");
    for expression in [
        r#"get_env("HOME")"#,
        r#"run_cmd("echo", "a")"#,
        "get_aws_account_id()",
        r#"sops_decrypt_file("../../common.yaml")"#,
        r#"read_terragrunt_config("terragrunt.hcl").inputs.x"#,
    ] {
        assert_eq!(
            included("", "", &format!("inputs = {{ x = {expression} }}")),
            unknown,
            "{expression}"
        );
    }
}

#[test]
fn a_unit_of_nested_stacks_is_evaluated_from_its_originals() {
    let block = |kind, source, path, values| {
        format!("{kind} \"a\" {{\nsource = \"{source}\"\npath = \"{path}\"\nvalues = {values}\n}}")
    };
    let unit = "live/.terragrunt-stack/all/.terragrunt-stack/db";
    let original = "terraform { source = \"${get_repo_root()}/modules/m\" }\ninputs = { x = values.size }";
    let files = [
        (
            "live/terragrunt.stack.hcl",
            &*block("stack", "../stacks/all", "all", "{ size = 2 }"),
        ),
        (
            "stacks/all/terragrunt.stack.hcl",
            &block("unit", "../../units/db", "db", "{ size = values.size * 3 }"),
        ),
        ("units/db/terragrunt.hcl", original),
        (&format!("{unit}/terragrunt.hcl"), "inputs = { x = 0 }"),
    ];
    assert_eq!(input(unit, &files), "6");
}

#[test]
fn a_loop_in_a_file_that_is_included_twice_has_the_values_of_each_includer() {
    let include = "include { path = find_in_parent_folders(\"root.hcl\") }\n";
    let root = r#"
        terraform { source = "${get_repo_root()}/modules//m" }
        inputs = { own = [for _ in [1] : basename(path_relative_to_include())] }"#;
    let unit = r#"
        include {
          path   = find_in_parent_folders("root.hcl")
          expose = true
        }
        inputs = { x = concat(include.inputs.own, read_terragrunt_config("../db/terragrunt.hcl").inputs.own) }"#;
    let files = [
        ("root.hcl", root),
        ("app/terragrunt.hcl", unit),
        ("db/terragrunt.hcl", include),
    ];
    assert_eq!(input("app", &files), r#"["app", "db"]"#);
}

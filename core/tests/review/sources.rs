use serde_json::{Value, json};
use tfcause_core::Input;

use crate::support::*;

const CASE: &str = "corpus/cascade-locals-dynamic";

fn with(sources: Vec<Input>) -> Vec<Input> {
    [file(&format!("{CASE}/plan.json"))]
        .into_iter()
        .chain(sources)
        .collect()
}

fn hops(inputs: &[Input]) -> Vec<Value> {
    list(&report(inputs)["plans"][0]["changes"])
        .iter()
        .flat_map(|change| list_or_none(&change["hops"]))
        .cloned()
        .collect()
}

#[test]
fn hops_become_exact_and_show_file_and_line() {
    let hops = hops(&with(folder(&format!("{CASE}/after"))));
    assert!(hops.len() >= 2, "{hops:?}");
    assert!(
        hops.iter()
            .all(|hop| hop["evidence"] == "referenced" && hop["sources"][0]["file"] == "main.tf"),
        "{hops:?}"
    );
    let text = text_of(&format!("{CASE}/after/main.tf"));
    for source in hops.iter().flat_map(|hop| list(&hop["sources"])) {
        let name = source["expression"].as_str().unwrap().split(' ').next().unwrap();
        assert_has(
            text.lines().nth(source["line"].as_u64().unwrap() as usize - 1).unwrap(),
            name,
        );
    }
}

#[test]
fn sources_that_do_not_parse_or_match_get_a_warning() {
    assert_has(
        &summary(&with(vec![written("main.tf", "resource \"a\" {\n= }")])),
        "main.tf does not parse at line 2",
    );
    assert_has(
        &summary(&with(folder(&format!("{CASE}/before")))),
        "do not match the plan",
    );
    assert_has(
        &summary(&with(folder("corpus/aws-stack/after"))),
        "do not match the plan",
    );
}

#[test]
fn a_saved_plan_brings_its_sources() {
    let inputs = [
        file("corpus/create-before-destroy/plan.json"),
        file("corpus/create-before-destroy/plan.tfplan"),
    ];
    assert!(hops(&inputs).iter().all(|hop| hop["sources"][0]["line"].is_u64()) && !hops(&inputs).is_empty());
}

#[test]
fn the_trigger_of_a_replacement_is_named() {
    let hops = hops(&folder("corpus/forced-replacement"));
    let trigger = hops
        .iter()
        .find(|hop| hop["attribute"] == "replace_triggered_by")
        .unwrap();
    assert_eq!(
        (&trigger["from"], &trigger["evidence"]),
        (&json!("terraform_data.revision"), &json!("referenced"))
    );
}

/// A plan in which `module.m.a_b.down` is replaced for a hashed value, with two replaced resources it might come from.
fn hashed(sources: Vec<Input>) -> Vec<Value> {
    let up = |name: &str| {
        entry(
            name,
            "delete,create",
            json!({"id": name}),
            json!({}),
            json!({"after_unknown": {"id": true}}),
        )
    };
    let down = entry(
        "module.m.a_b.down",
        "delete,create",
        json!({"key": "hash"}),
        json!({}),
        json!({"replace_paths": [["key"]], "after_unknown": {"key": true}}),
    );
    let mut plan = plan([up("a_b.up[0]"), up("a_b.up[1]"), down]);
    let inner = json!({"resources": [{"address": "a_b.down", "expressions": {"key": {"references": ["local.key"]}}}]});
    plan["configuration"] =
        json!({"root_module": {"resources": [{"address": "a_b.up"}], "module_calls": {"m": {"module": inner}}}});
    hops(
        &[written("plan.json", plan)]
            .into_iter()
            .chain(sources)
            .collect::<Vec<_>>(),
    )
    .iter()
    .map(|hop| hop["from"].clone())
    .collect()
}

const CHILD: &str =
    "variable \"id\" {}\nlocals {\n key = md5(var.id)\n}\nresource \"a_b\" \"down\" {\n key = local.key\n}\n";

fn root(source: &str, id: &str) -> Input {
    written(
        "main.tf",
        format!(
            "resource \"a_b\" \"up\" {{\n count = 2\n}}\nmodule \"m\" {{\n source = \"{source}\"\n id = {id}\n}}\n"
        ),
    )
}

#[test]
fn keys_are_followed_through_the_usual_idioms() {
    let idioms = [
        "a_b.up[1].id",
        "a_b.up.1.id",
        "a_b.up.*.id[1]",
        "element(a_b.up[*].id, 3)",
        "[for it in a_b.up : it.id][1]",
        "lookup({ a = a_b.up[0].id, b = a_b.up[1].id }, \"b\")",
        "1 > 2 ? a_b.up[0].id : a_b.up[2 - 1].id",
    ];
    for idiom in idioms {
        assert_eq!(
            hashed(vec![root("./m", idiom), written("m/main.tf", CHILD)]),
            ["a_b.up[1]"],
            "{idiom}"
        );
    }
}

#[test]
fn installed_modules_json_syntax_and_tofu_files_are_read() {
    let manifest = written(
        ".terraform/modules/modules.json",
        json!({"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}),
    );
    assert_eq!(
        hashed(vec![
            root("acme/m/aws", "a_b.up[1].id"),
            manifest,
            written(".terraform/modules/m/main.tf", CHILD)
        ]),
        ["a_b.up[1]"]
    );
    let child = json!({"variable": {"id": {}}, "locals": {"key": "${md5(var.id)}"}, "resource": {"a_b": {"down": {"key": "${local.key}"}}}});
    assert_eq!(
        hashed(vec![root("./m", "a_b.up[1].id"), written("m/main.tf.json", child)]),
        ["a_b.up[1]"]
    );
    assert_eq!(
        hashed(vec![
            root("./m", "a_b.up[1].id"),
            written("m/main.tofu", CHILD),
            written("m/main.tf", "broken {")
        ]),
        ["a_b.up[1]"]
    );
}

#[test]
fn locals_that_loop_end_untraced() {
    let child = CHILD.replace("md5(var.id)", "\"${local.key}${local.key}\"");
    assert_eq!(hashed(vec![root("./m", "1"), written("m/main.tf", child)]), [""; 0]);
}

#[test]
fn a_variable_file_that_contradicts_the_plan_gets_a_notice() {
    let case = "pull-requests/app-list-insert";
    let reviewed = |sources: Vec<Input>| {
        let inputs: Vec<_> = [file(&format!("{case}/plan.json"))]
            .into_iter()
            .chain(sources)
            .collect();
        summary(&inputs)
    };
    let sources_with = |files: &[(&str, &str)]| {
        let mut sources = folder(&format!("{case}/after/modules"));
        let own = children(&format!("{case}/after"));
        sources.extend(
            own.iter()
                .filter(|name| name.ends_with(".tf"))
                .map(|name| file(name).in_folder()),
        );
        sources.extend(files.iter().map(|(name, side)| {
            copy(
                &format!("{case}/{side}/terraform.tfvars"),
                &format!("{case}/after/{name}"),
            )
            .in_folder()
        }));
        reviewed(sources)
    };
    let notice = "gives var.consumers another value than the plan has";
    let earlier = reviewed(folder(&format!("{case}/before")));
    assert_has(&earlier, &format!("terraform.tfvars {notice}"));
    assert_lacks(&earlier, "are not used");
    assert_has(
        &sources_with(&[("prod.tfvars", "before")]),
        &format!("prod.tfvars {notice}"),
    );

    assert_lacks(&sources_with(&[("terraform.tfvars", "after")]), notice);
    let chosen = [
        ("terraform.tfvars", "before"),
        ("dev.tfvars", "before"),
        ("prod.tfvars", "after"),
    ];
    assert_lacks(&sources_with(&chosen), notice);
}

#[test]
fn an_expression_that_costs_too_much_gets_a_notice() {
    let mut plan = plan([entry("a_b.c", "update", json!({"v": 1}), json!({"v": 2}), json!({}))]);
    let block = json!({"address": "a_b.c", "expressions": {"v": {"references": ["local.v"]}}});
    plan["configuration"] = json!({"root_module": {"resources": [block]}});
    let with = |local: &str| {
        let sources = format!("locals {{ v = {local} }}\nresource a_b c {{ v = local.v }}");
        summary(&[written("plan.json", &plan), written("main.tf", sources)])
    };
    let endless = "length([for a in range(1000) : [for b in range(1000) : [for c in range(9) : a + b + c]]])";
    assert_has(&with(endless), "too costly to evaluate");
    assert_lacks(&with("1 + 1"), "too costly");
}

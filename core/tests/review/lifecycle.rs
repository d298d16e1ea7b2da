use serde_json::json;

use crate::support::*;

#[test]
fn moves_imports_and_forgets() {
    insta::assert_snapshot!(in_full(&[file("corpus/moved-import-forget/plan.json")]));
}

#[test]
fn outputs() {
    insta::assert_snapshot!(in_full(&[file("corpus/output-only/plan.json")]));
}

#[test]
fn steps_follow_the_order_of_a_replacement_and_show_timeouts() {
    assert_has(
        &in_full(&[file("corpus/local-file-edit/plan.json")]),
        "Steps: upgrade state, read, plan, delete, create",
    );
    assert_has(
        &in_full(&[file("corpus/create-before-destroy/plan.json")]),
        "Steps: upgrade state, read, plan, create, delete",
    );
    assert_has(
        &in_full(&[file("consistency/aws-timeouts/plan.json")]),
        "create (timeout 27s)",
    );
}

#[test]
fn an_unusual_plan_says_so_first() {
    for (case, start) in [
        ("errored-plan", "error: Planning failed"),
        ("targeted", "warning: This plan is incomplete"),
        ("refresh-only", "warning: This is a refresh-only"),
    ] {
        assert!(
            summary(&[file(&format!("corpus/{case}/plan.json"))]).starts_with(start),
            "{case}"
        );
    }
    let mut unflagged = parsed("corpus/targeted/plan.json");
    unflagged.as_object_mut().unwrap().remove("complete");
    assert!(summary(&[written("plan.json", unflagged)]).starts_with("warning: This plan is incomplete"));
    assert!(summary(&[file("corpus/no-changes/plan.json")]).starts_with("No changes"));
}

#[test]
fn unknown_actions_deferrals_and_invocations_are_shown() {
    let mut plan = plan([entry("a_b.odd", "teleport", json!({}), json!({}), json!({}))]);
    plan["deferred_changes"] = json!([{"reason": "instance_count_unknown", "resource_change": entry("a_b.later", "create", json!(null), json!({}), json!({}))}]);
    plan["action_invocations"] = json!([{"address": "action.a_b.run", "config_values": {"pin": "77"}, "config_sensitive": {"pin": true}, "invoke_action_trigger": {}}]);
    let text = in_full(&[written("plan.json", plan)]);
    for wanted in [
        "Its actions are [teleport]",
        "defers 1 change",
        "its count or for_each is not known yet",
        "invoked with -invoke",
        "pin = (sensitive)",
    ] {
        assert_has(&text, wanted);
    }
}

#[test]
fn an_old_plan_says_what_its_values_show() {
    assert_has(
        &in_full(&[file("corpus/old-0.12/plan.json")]),
        "The plan does not say what forces it; it differs in",
    );
}

//! Text from a plan stays text in every format.

use serde_json::json;
use tfcause_core::{Format, Input, RenderOptions, Review};

use crate::support::*;

const HOSTILE: &str = "<img src=x onerror=alert(1)> ``` | [a](b) @octocat #1 </details> \u{1b}[31m \u{202e} ${file(\"x\")} '; rm -rf ~; '";

fn inputs() -> Vec<Input> {
    let key = json!(HOSTILE).to_string().replace("${", "$${");
    let (values, at) = (
        json!({"name": HOSTILE, HOSTILE: format!("one\n```\n{HOSTILE}")}),
        |n: u8| format!("module.m[{key}].a_b.c[{n}]"),
    );
    let mut plan = plan([
        entry(
            &format!("a_b.old[{key}]"),
            "delete",
            values.clone(),
            json!(null),
            json!({}),
        ),
        entry(&format!("a_b.new[{key}]"), "create", json!(null), values, json!({})),
        entry(
            &at(0),
            "update",
            json!({"name": HOSTILE}),
            json!({"name": "next"}),
            json!({}),
        ),
        entry(&at(1), "delete", json!({"name": "next"}), json!(null), json!({})),
    ]);
    plan["checks"] = json!([{"status": "fail", "instances": [{"status": "fail", "problems": [{"message": HOSTILE}]}]}]);
    let log = json!({"@message": "", "type": "diagnostic", "diagnostic": {"severity": "error", "summary": HOSTILE}});
    vec![written(HOSTILE, plan), written("apply.jsonl", log)]
}

fn printed(format: Format) -> String {
    let text = render(&Review::new(&inputs()).unwrap(), format, true);
    assert_lacks(&text, "\u{1b}");
    assert_lacks(&text, "\u{202e}");
    text
}

#[test]
fn in_a_terminal() {
    assert_has(&printed(Format::Text), "\\u001b[31m \\u202e");
}

#[test]
fn in_html() {
    assert_lacks(&printed(Format::Html), "<img");
}

#[test]
fn in_markdown_nothing_of_it_is_markup() {
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};
    let (comment, mut in_fence, mut markup) = (printed(Format::Markdown), false, String::new());
    for event in Parser::new_ext(&comment, pulldown_cmark::Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => in_fence = !in_fence,
            Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. } | Tag::Table(_))) => panic!("{tag:?}"),
            Event::Text(text) if !in_fence => assert!(!text.contains("@o") && !text.contains("#1"), "{text}"),
            Event::Html(html) | Event::InlineHtml(html) => markup.push_str(&html),
            _ => {}
        }
    }
    assert_lacks(&markup, "<img");
    assert_eq!(
        [
            markup.matches("<details>").count(),
            markup.matches("</details>").count()
        ],
        [4, 4]
    );
}

#[test]
fn in_a_link() {
    let mut options = RenderOptions::default();
    options.link = Some("https://a.example/) <b>\"".into());
    assert_has(
        &Review::new(&inputs()).unwrap().render(Format::Markdown, &options),
        "(https://a.example/%29%20%3Cb%3E%22)",
    );
}

#[test]
fn in_the_hcl_and_commands_we_suggest() {
    let report = report(&inputs());
    let fix = |code: &str| {
        list(&report["findings"]).iter().find(|it| it["code"] == code).unwrap()["fix"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let moved = hcl_edit::parser::parse_body(&fix("missing-moved")).unwrap();
    let from = moved
        .blocks()
        .next()
        .unwrap()
        .body
        .get_attribute("from")
        .unwrap()
        .value
        .as_traversal()
        .unwrap();
    let hcl_edit::expr::TraversalOperator::Index(key) = from.operators.last().unwrap().value() else {
        panic!()
    };
    assert_eq!(key.as_str(), Some(HOSTILE));

    let script = format!("terraform() {{ printf '%s\\n' \"$3\"; }}\n{}", fix("index-shift"));
    let arguments = String::from_utf8(
        std::process::Command::new("sh")
            .args(["-c", &script.replace("rm -rf", "echo")])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    assert!(
        arguments.lines().count() == 2
            && arguments
                .lines()
                .all(|it| it.starts_with("module.m[") && it.ends_with(']')),
        "{arguments}"
    );
}

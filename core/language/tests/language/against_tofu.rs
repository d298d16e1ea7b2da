//! Random expressions must give what `tofu console` gives, or be unknown.
//!
//! One run is recorded, so that this is tested where OpenTofu is not installed. To ask OpenTofu itself:
//!
//!     SEED=7 COUNT=5000 cargo test -p tfcause-language console -- --ignored
//!
//! With `RECORD=1`, that run becomes the recorded one.

use std::io::Write;
use std::process::{Command, Stdio};

use base64::prelude::*;

use crate::expressions::Generator;

const RECORDING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/language/tofu_answers.jsonl");

/// Type constraints and the values given for them, which the expressions read.
const VARIABLES: &str = r#"
variable "names" {
  type    = list(string)
  default = ["b", 1, "a", true]
}
variable "ports" {
  type    = set(number)
  default = [443, "80", 8080, 80]
}
variable "tags" {
  type    = map(any)
  default = { Team = "a", Cost = 7 }
}
variable "rules" {
  type = set(object({ port = number, open = optional(bool, true), from = optional(list(string), ["x"]), note = optional(string) }))
  default = [{ port = 22, extra = 1 }, { port = "100", open = null, from = [] }, { port = 3, open = "false", note = 4 }]
}
variable "site" {
  type    = object({ tls = optional(object({ port = optional(number, 443) }), {}), pair = tuple([string, number]) })
  default = { pair = [1, "2"] }
}
"#;

/// Each local gives JSON, or `error`.
fn configuration(expressions: &[String]) -> String {
    let mut text = format!("{VARIABLES}\nlocals {{\n");
    for (at, expression) in expressions.iter().enumerate() {
        text += &format!("  e{at} = try(jsonencode([{expression}]), \"error\")\n");
    }
    text + "}\n"
}

fn ask_tofu(expressions: &[String]) -> Vec<String> {
    let folder = std::env::temp_dir().join(format!("tfcause-console-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("main.tf"), configuration(expressions)).unwrap();
    let locals: Vec<_> = (0..expressions.len()).map(|at| format!("local.e{at}")).collect();
    std::fs::write(
        folder.join("all.tf"),
        format!("locals {{ all = [{}] }}\n", locals.join(",")),
    )
    .unwrap();
    let mut console = Command::new(std::env::var("TOFU").unwrap_or("tofu".into()))
        .arg("console")
        .current_dir(&folder)
        .env("CHECKPOINT_DISABLE", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("tofu is on the PATH");
    console
        .stdin
        .take()
        .unwrap()
        .write_all(b"base64encode(jsonencode(local.all))\n")
        .unwrap();
    let output = String::from_utf8(console.wait_with_output().unwrap().stdout).unwrap();
    std::fs::remove_dir_all(&folder).unwrap();

    let answer = output.lines().last().unwrap_or_default().trim_matches('"');
    serde_json::from_slice(&BASE64_STANDARD.decode(answer).expect(&output)).unwrap()
}

fn assert_agrees(expressions: &[String], answers: &[String]) {
    let sources = crate::load(&[("main.tf", &configuration(expressions))]);
    let mut evaluator = crate::evaluator(&sources);
    let (mut decided, mut wrong) = (0, Vec::new());
    for (at, (expression, theirs)) in expressions.iter().zip(answers).enumerate() {
        let ours = crate::evaluate(&mut evaluator, &format!("local.e{at}"));
        let Some(ours) = ours.as_str() else { continue };
        decided += 1;
        if ours != theirs {
            wrong.push(format!("{expression}\n  ours:   {ours}\n  theirs: {theirs}"));
        }
    }
    wrong.sort_by_key(String::len);
    let errors = answers.iter().filter(|answer| *answer == "error").count();
    println!("{decided} of {} decided; OpenTofu refuses {errors}", expressions.len());
    assert!(
        wrong.is_empty(),
        "{} differ:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(30)].join("\n")
    );
    assert!(decided * 100 >= expressions.len() * 88, "only {decided} are decided");
}

#[test]
fn agrees_with_the_recorded_answers() {
    let recording = std::fs::read_to_string(RECORDING).unwrap();
    let pairs = recording
        .lines()
        .map(|line| serde_json::from_str::<(String, String)>(line).unwrap());
    let (expressions, answers): (Vec<_>, Vec<_>) = pairs.unzip();
    assert!(expressions.len() >= 1000);
    assert_agrees(&expressions, &answers);
}

#[test]
#[ignore = "needs tofu"]
fn agrees_with_the_console() {
    let setting = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let mut generator = Generator::new(setting("SEED", 2));
    let expressions: Vec<_> = (0..setting("COUNT", 3000)).map(|_| generator.expression()).collect();
    let answers = ask_tofu(&expressions);
    if setting("RECORD", 0) == 1 {
        let lines = expressions
            .iter()
            .zip(&answers)
            .map(|pair| serde_json::to_string(&pair).unwrap() + "\n");
        std::fs::write(RECORDING, lines.collect::<String>()).unwrap();
    }
    assert_agrees(&expressions, &answers);
}

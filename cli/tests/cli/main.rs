//! Tests of the binary: arguments, files, exit codes and limits.
#![cfg(unix)]

mod base;
mod commands;
mod damage;
mod files;
mod limits;
mod policy;
mod preview;

use std::process::Command;

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// Runs a shell script in which `tfcause` is the binary, `$C` the recorded corpus and `$P` the recorded pull requests.
pub fn sh_in(folder: &std::path::Path, script: &str) -> Ran {
    let bin = std::path::Path::new(env!("CARGO_BIN_EXE_tfcause")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", script])
        .env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()))
        .env("C", concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/recorded/corpus"))
        .env(
            "P",
            concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/recorded/pull-requests"),
        )
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR_FORCE")
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        code: output.status.code().unwrap_or(-1),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

pub fn sh(script: &str) -> Ran {
    sh_in(tempfile::tempdir().unwrap().path(), script)
}

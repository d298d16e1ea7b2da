//! Configuration and commands to copy. Each does what it says when it is pasted as it stands, or is not offered.

use tfcause_analysis::checks::Fix;
use tfcause_model::address;
use tfcause_report::{Shown, say};

use crate::Secrets;

pub(crate) fn present(fix: &Fix<'_>, secrets: &Secrets) -> Option<Shown> {
    let text = match fix {
        Fix::MovedBlock { from, to } => moved_block([&address::canonical(from)?, &address::canonical(to)?], secrets),
        Fix::StateMoves { series, moves } => state_moves(series, moves, secrets),
    };
    Some(text.unwrap_or(say!(
        "# An address here holds a secret, so this fix has to be written by hand."
    )))
}

/// Nothing if any of it is masked.
fn exact(address: &str, secrets: &Secrets) -> Option<Shown> {
    Some(secrets.address(address)).filter(|shown| **shown == *address)
}

fn moved_block([from, to]: [&str; 2], secrets: &Secrets) -> Option<Shown> {
    Some(say!(
        "moved {{\n  from = {from}\n  to   = {to}\n}}",
        from = exact(from, secrets)?,
        to = exact(to, secrets)?,
    ))
}

fn state_moves(series: &[&str], moves: &[(usize, usize)], secrets: &Secrets) -> Option<Shown> {
    let mut commands = Vec::new();
    for head in series {
        let head = exact(head, secrets)?;
        let word = |index: usize| {
            shell_word(&say!(
                "{head}[{index}]",
                head = &head,
                index = Shown::digits(index as u64)
            ))
        };
        commands.extend(
            moves
                .iter()
                .map(|&(from, to)| say!("terraform state mv {from} {to}", from = word(from), to = word(to))),
        );
    }
    Some(Shown::join(commands, "\n"))
}

/// One word of a POSIX shell command.
pub(crate) fn shell_word(text: &Shown) -> Shown {
    say!("'{text}'", text = text.replace("'", r"'\''"))
}

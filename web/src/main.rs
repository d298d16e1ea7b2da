//! The tfcause dashboard. It draws what the worker answers, and decides nothing about a plan.

mod app;
mod engine;
mod intake;
mod opening;
mod review;
mod route;
mod shell;
mod widgets;

fn main() {
    leptos::mount::mount_to_body(shell::Shell);
}

//! Tests that go from files to what a reader sees. They share one binary, which keeps the build quick.

mod canary;
mod causes;
mod compare;
mod dashboard;
mod diffs;
mod drift;
mod findings;
mod gates;
mod inputs;
mod layers;
mod layouts;
mod lifecycle;
mod many_plans;
mod origins;
mod plan_text;
mod preview;
mod recorded;
mod saved_plans;
mod secrets;
mod secrets_by_structure;
mod share;
mod sources;
mod statements;
mod summaries;
mod support;
mod text;

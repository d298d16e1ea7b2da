//! Tests that go from files to what a reader sees. They share one binary, which keeps the build quick.

mod causes;
mod compare;
mod dashboard;
mod diffs;
mod findings;
mod inputs;
mod layers;
mod lifecycle;
mod many_plans;
mod origins;
mod preview;
mod recorded;
mod secrets;
mod share;
mod sources;
mod support;
mod text;

//! Follows each change back to where it starts, by the plan's references and values.
//!
//! - `reads` asks the evaluator which attributes a part of an argument reads.
//! - `candidates` keeps those that really change, and checks them against the values in the plan.
//! - `value_rules` say why one value differs, and `action_rules` why an instance has its action.
//! - `explain` answers one question with those rules, `batches` asks again of every answer, and `graph` joins them.

mod action_rules;
pub(crate) mod answer;
mod attribute;
mod batches;
mod candidates;
mod dependencies;
mod explain;
mod feeds;
pub(crate) mod graph;
mod inquiry;
mod instance_groups;
mod old_values;
mod reads;
mod rest;
pub(crate) mod tracer;
mod value_rules;
mod variable_texts;

//! Terraform's configuration language, in its native and its JSON syntax.

mod json;
mod native;
mod nesting;

use tfcause_model::config::{FileFault, Module};
use tfcause_model::limits;

/// Adds what one file declares to a module. `name` is the file's path as it is to be shown.
pub fn declare(module: &mut Module, name: &str, text: &str) -> Result<(), FileFault> {
    if text.len() > limits::SOURCE_BYTES {
        Err(FileFault::TooLarge)
    } else if name.ends_with(".json") {
        json::read(module, name, text)
    } else {
        native::read(module, name, text)
    }
}

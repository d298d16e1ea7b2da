//! The browser's services, as plain functions. They know nothing about reviews.

pub mod clipboard;
pub mod dom;
pub mod download;
pub mod history;
pub mod place;
pub mod site;

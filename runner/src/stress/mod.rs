//! Making inputs, validating them, and hunting for the smallest that breaks a solution.

mod format;
pub mod lab;
mod plain;
pub mod search;
mod shrink;
pub mod validation;

pub use format::{Scale, Style};

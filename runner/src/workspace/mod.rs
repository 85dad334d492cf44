//! Turns flags, files and defaults into problems and their tests.

pub mod cases;
pub mod changes;
mod contests;
mod groups;
mod locate;
mod settings;
mod targets;
pub mod toml_file;
mod unused;

pub use contests::Entry;
pub use locate::{Workspace, files_in, is_litter, sources_in};
pub use settings::Settings;
pub use targets::{Choice, Target};

//! Turns flags, files and defaults into problems and their tests.

pub mod changes;
mod contests;
pub mod endings;
pub mod groups;
mod locate;
mod settings;
mod strays;
mod targets;
pub mod toml_file;

pub use contests::Entry;
pub use locate::{Workspace, files_in, is_litter, sources_in};
pub use settings::Settings;
pub use targets::{Choice, Target};

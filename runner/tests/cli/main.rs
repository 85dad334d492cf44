//! Drives the real program in temporary folders, as a user would.

mod desk;

mod cache;
mod checkers;
mod class;
mod companion;
mod compare;
mod discovery;
mod import;
mod interactive;
mod languages;
mod limits;
mod our_problems;
mod packages;
mod paste;
#[cfg(target_os = "linux")]
mod processes;
mod report;
mod run;
mod scaffold;
mod settings;
mod stress;
mod verify;
mod watch;

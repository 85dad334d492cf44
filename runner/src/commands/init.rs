//! `runner init`: make a workspace.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::{Replay, Status};
use crate::report::saved;
use crate::scaffold;

#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is made if need be [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: Args, replay: &Replay) -> Result<Status> {
    let made = scaffold::init(&args.folder.clone().unwrap_or_default())?;
    saved::workspace(&made, args.folder.as_deref(), replay).print();
    Ok(Status::Accepted)
}

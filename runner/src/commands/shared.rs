//! The arguments that several commands share.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::Problem;
use crate::workspace::{Settings, Workspace};

// Plain comments, since clap would take a doc comment for the command's own description.

// What a solution is built and judged by. It goes last, as the settings open a heading of their own.
#[derive(clap::Args)]
pub struct Rules {
    /// Build as this judge does [default: the one in runner.toml, or else eolymp]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    #[command(flatten)]
    pub settings: Settings,
}

impl Rules {
    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::find(self.judge.as_deref())
    }
}

#[derive(clap::Args)]
pub struct Output {
    /// The form of the report
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"], default_value = "text")]
    format: String,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.format == "json"
    }
}

// One solution of one problem.
#[derive(clap::Args)]
pub struct Subject {
    /// A name, a unique prefix of one, or the path of a source
    problem: String,
    /// Take this file in place of the problem's own
    #[arg(long, value_name = "FILE")]
    pub solution: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
}

impl Subject {
    pub fn open(&self) -> Result<(Workspace, Problem)> {
        let workspace = self.rules.workspace()?;
        let problem = workspace.problem(&workspace.identify(&self.problem)?, &self.rules.settings)?;
        Ok((workspace, problem))
    }
}

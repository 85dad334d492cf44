//! `runner test`: judge solutions on their saved tests.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use super::subject::Rules;
use super::targets::{Choice, Target, targets};
use super::{Replay, class, source_of};
use crate::build::Builder;
use crate::judge::schedule::Round;
use crate::judge::{Judge, Pool};
use crate::model::{Event, Listener, Outcome, Problem, ProblemResult, Status, Verdict};
use crate::process::{self, Cancel, Cancelled};
use crate::report::console::{self, CYAN, PLAIN, Page, YELLOW};
use crate::report::progress::Progress;
use crate::report::table::{self, Row};
use crate::report::{json, text};
use crate::workspace::cases::Cases;
use crate::workspace::changes::Interest;
use crate::workspace::shown;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) choice: Choice,
    /// Judge only the test with this exact name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// How many tests run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Stop each solution at its first failed test
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever a source, a test or a setting is saved
    #[arg(long)]
    pub watch: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    Session::start(args, replay).round(Cancel::default())
}

/// What lasts from one round of `--watch` to the next.
pub(super) struct Session<'a> {
    pub args: &'a Args,
    replay: &'a Replay,
    pool: Pool,
    /// The deciding test of each source that failed.
    last_failures: HashMap<PathBuf, String>,
    /// What the last whole round read.
    pub used: Option<Interest>,
    /// Whether it got as far as the tests of every problem.
    pub all_ran: bool,
}

/// The results of one problem, and the names of its tests.
struct Judged {
    results: Vec<ProblemResult>,
    tests: Vec<String>,
}

impl<'s> Session<'s> {
    pub fn start(args: &'s Args, replay: &'s Replay) -> Session<'s> {
        process::catch_interrupts();
        Session {
            args,
            replay,
            pool: Pool::new(args.jobs),
            last_failures: HashMap::new(),
            used: None,
            all_ran: false,
        }
    }

    pub fn round(&mut self, cancel: Cancel) -> Result<Status> {
        let status = self.judge_and_report(cancel);
        if let (Err(error), Format::Json) = (&status, self.args.format)
            && !(self.args.watch && error.is::<Cancelled>())
        {
            json::print_error(&format!("{error:#}"));
        }
        status
    }

    fn judge_and_report(&mut self, cancel: Cancel) -> Result<Status> {
        let args = self.args;
        let workspace = args.rules.workspace()?;
        let progress = Progress::default();
        let awaited = Mutex::new(None);
        let listener = |event: Event| {
            if let Event::Judged(case) = event
                && awaited.lock().unwrap().take_if(|name| *name == case.name).is_some()
            {
                progress.aside(&format!("test {}, the last failure, now gets {}", case.name, case.verdict()));
            }
            progress.hear(event);
        };
        let mut builder = workspace.builder(&listener);
        builder.cancel = cancel;

        let mut targets: Vec<_> =
            targets(&args.choice, &args.rules.settings, &workspace)?.into_iter().enumerate().collect();
        let width = targets.iter().map(|(_, target)| target.name.chars().count()).max().unwrap_or(0);
        let failed = |target: &Target| {
            target.problem.as_ref().is_ok_and(|problem| {
                problem.source.as_ref().is_some_and(|source| self.last_failures.contains_key(source))
            })
        };
        targets.sort_by_key(|(_, target)| !failed(target));
        let mut all = Vec::new();
        for (place, target) in &targets {
            let judged = self.judge_target(&builder, target, &awaited);
            progress.clear();
            builder.cancel.check()?;
            self.show(&judged, width);
            all.push((place, judged));
        }
        all.sort_by_key(|(place, _)| *place);

        let results: Vec<_> = all.iter().flat_map(|(_, judged)| &judged.results).collect();
        match args.format {
            Format::Text => {}
            Format::Json => json::print(&results),
            Format::Csv => {
                table::print_csv(&all.iter().flat_map(|(_, judged)| self.rows(judged)).collect::<Vec<_>>())
            }
        }
        let problems = targets.iter().filter_map(|(_, target)| target.problem.as_ref().ok());
        self.used = Some(Interest {
            files: builder.files_read(),
            folders: problems.map(|problem| problem.tests.clone()).collect(),
            languages: Some(workspace.languages.clone()),
        });
        self.all_ran = results.iter().all(|result| !result.cases().is_empty());
        Ok(results.iter().map(|result| result.status()).max().unwrap_or_default())
    }

    /// The folder of a whole class, if `--solution` names one.
    pub fn class(&self) -> Option<&Path> {
        self.args.choice.solution.as_deref().filter(|path| path.is_dir())
    }

    fn sources(&self, builder: &Builder, problem: &Problem) -> Result<Vec<PathBuf>> {
        match self.class() {
            Some(folder) => class::sources(folder, builder.languages),
            None => Ok(vec![source_of(problem, self.args.choice.solution.as_deref())?.into()]),
        }
    }

    /// An error here stops no other problem, and no other student's solution.
    fn judge_target(
        &mut self,
        builder: &Builder,
        target: &Target,
        awaited: &Mutex<Option<String>>,
    ) -> Judged {
        let give_up = |source: Option<&Path>, error: &anyhow::Error| Judged {
            results: vec![ProblemResult::not_judged(&target.name, source, error)],
            tests: Vec::new(),
        };
        let problem = match &target.problem {
            Ok(problem) => problem,
            Err(error) => return give_up(None, error),
        };
        let (sources, cases) =
            match (self.sources(builder, problem), Cases::select(problem, self.args.case.as_deref())) {
                (Ok(sources), Ok(cases)) => (sources, cases),
                (Err(error), _) => return give_up(None, &error),
                (Ok(sources), Err(error)) => {
                    return give_up(self.class().is_none().then(|| &*sources[0]), &error);
                }
            };

        let mut judged =
            Judged { results: Vec::new(), tests: cases.all.iter().map(|case| case.name.clone()).collect() };
        let mut parts = class::Parts::default();
        for source in sources.iter().take_while(|_| !builder.cancel.is_set()) {
            let mut round =
                if self.args.fail_fast { Round::until_failure(&cases.all) } else { Round::whole(&cases.all) };
            let last_failure = self.last_failures.get(source);
            round.first = judged.tests.iter().position(|name| Some(name) == last_failure).unwrap_or(0);
            *awaited.lock().unwrap() = last_failure.cloned();

            let result = Judge::of(builder, problem, source).and_then(|judge| {
                if let Ok(judge) = &judge {
                    parts.add(&judge.solution);
                }
                round.judge(problem, source, &judge, &mut self.pool)
            });
            let mut result =
                result.unwrap_or_else(|error| ProblemResult::not_judged(&problem.name, Some(source), &error));
            result.warnings.extend(cases.warnings.iter().cloned());
            if let Some(case) = result.deciding_case() {
                self.last_failures.insert(source.clone(), case.name.clone());
            } else if result.verdict() == Verdict::Accepted {
                self.last_failures.remove(source);
            }
            judged.results.push(result);
        }
        if let Some(folder) = self.class() {
            parts.drop_modules(&mut judged.results, folder);
        }
        judged
    }

    fn rows<'a>(&self, judged: &'a Judged) -> impl Iterator<Item = Row<'a>> {
        judged.results.iter().map(|result| {
            let name =
                result.solution.as_deref().map(|path| shown(path, self.class().unwrap_or(Path::new(""))));
            Row { name: name.unwrap_or_default(), result, tests: &judged.tests }
        })
    }

    fn show(&self, judged: &Judged, width: usize) {
        let mut said = std::collections::HashSet::new();
        for result in &judged.results {
            if let Outcome::NotJudged(message) = &result.outcome
                && said.insert(message)
            {
                console::error(message);
            }
        }
        let Some(result) =
            judged.results.first().filter(|_| self.args.format == Format::Text && !judged.tests.is_empty())
        else {
            return;
        };
        let name = Some(&*result.name).filter(|_| !self.args.choice.is_loose());
        let mut page = Page::default();
        if self.class().is_some() {
            table::text(&mut page, &self.rows(judged).collect::<Vec<_>>());
            for warning in judged
                .results
                .iter()
                .flat_map(|result| &result.warnings)
                .filter(|warning| said.insert(warning))
                .take(5)
            {
                page.item(YELLOW, "note: ", warning);
            }
            if let Some(failed) = judged.results.iter().find(|result| result.verdict().is_rejection()) {
                page.put(CYAN, "to see why: ")
                    .line(PLAIN, self.replay.test(name, failed.solution.as_deref(), None));
            }
        } else if !matches!(result.outcome, Outcome::NotJudged(_)) {
            let replay =
                |case: &str| self.replay.test(name, self.args.choice.solution.as_deref(), Some(case));
            text::problem(&mut page, &format!("{:width$}", result.name), result, &replay);
        }
        page.print();
    }
}

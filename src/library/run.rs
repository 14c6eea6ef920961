//! From the public task to the engine's, and from the engine's log to a result.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fmt};

use anyhow::{Result, anyhow};

use super::typed::Doubts;
use super::{Error, Parts, command, plan, printing};
use crate::log::{RunLog, Summary};
use crate::program::{End, Function};
use crate::replay::{self, Single};
use crate::report::describe_search;
use crate::search;
use crate::session::{Job, Plan};
use crate::task::{self, Locator};
use crate::text::{Grouped, count};

/// Less than a program gets, since a stack that has overflowed is never freed.
const STACK_BYTES: u64 = 64 << 20;

/// What a task that passed has run. It prints as a line or two.
#[derive(Clone, Debug)]
pub struct Report {
    summary: Summary,
    is_typed: bool,
    seed: Option<u64>,
    warnings: Vec<String>,
}

impl Report {
    /// How many cases were compared.
    pub fn cases(&self) -> u64 {
        self.summary.cases
    }

    /// How many of those were different. In a long run it is an estimate.
    pub fn distinct(&self) -> u64 {
        self.summary.distinct
    }

    /// The size from which cases were skipped, because the oracle or a typed test had turned slow.
    pub fn skipped_from(&self) -> Option<u64> {
        self.summary.oracle_slow_at
    }

    /// Why the pass may show less than it seems to, and what else was amiss. They are printed too.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Any part of a typed test may be the one that turns slow.
        let slow = if self.is_typed { "the test" } else { "the oracle" };
        f.write_str(&describe_search(&self.summary, slow))?;
        self.seed.map_or(Ok(()), |seed| write!(f, "\n  GAINSAY_SEED={seed} draws them again"))
    }
}

pub(super) struct Assembled {
    pub task: task::Task,
    /// Runs the user's code on one case, with no panic hidden.
    encore: Function,
    doubts: Arc<Doubts>,
}

impl Parts {
    pub(super) fn run(&self) -> Result<Report, Error> {
        let assembled = self.assemble(&package_folder()).map_err(Error::of_set_up)?;
        let plan = self.budget.plan(self.typed.is_some()).map_err(Error::of_set_up)?;
        let seed = plan::seed_to_replay(&assembled.task).map_err(Error::of_set_up)?;
        let mut log = printing::quietly(|| {
            let tasks = std::slice::from_ref(&assembled.task);
            let job = Job { tasks, plan: &plan, out: None, observer: &mut |_| () };
            match seed {
                Some(seed) => replay::single(job, &Single::Seed(seed)),
                None => search::run(job),
            }
        });
        log.warnings.extend(assembled.doubts.warning());
        log.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        if seed.is_none()
            && log.failures().next().is_none()
            && (log.error.is_none() || log.cases() == 0)
        {
            assembled.doubts.check(&log).map_err(Error::of_set_up)?;
        }
        assembled.result(&log, command::test_command)?;
        if seed.is_none() {
            self.check_coverage(&log, &plan).map_err(Error::of_set_up)?;
        }
        let summary = log.tasks.swap_remove(0).summary;
        Ok(Report {
            summary,
            is_typed: self.typed.is_some(),
            seed: log.seed,
            warnings: log.warnings,
        })
    }

    /// The corpus is in the folder `package`, unless the task names its own.
    pub(super) fn assemble(&self, package: &Path) -> Result<Assembled> {
        let package = env::current_dir()
            .ok()
            .and_then(|here| package.strip_prefix(here).ok())
            .unwrap_or(package);
        let corpus = self.corpus.clone().unwrap_or_else(|| package.join("corpus").join(&self.name));
        let name = self.name.clone();
        // The rest of the command is known only on the test's thread.
        let replay = move |locator: Locator<'_>| match locator {
            Locator::Seed(seed) => plan::replaying(seed, &name),
            Locator::File(_) => String::new(),
        };
        let mut task = task::Task::new(self.name.clone(), corpus, Arc::new(replay));
        task.is_library = true;
        task.limits.time = self.timeout.unwrap_or(task.limits.time);
        task.limits.stack = STACK_BYTES;
        task.slow_oracle = self.oracle_time;
        task.oracle_timeout = task.oracle_timeout.max(self.oracle_time.unwrap_or_default());
        let doubts = Arc::default();
        let encore = match &self.typed {
            Some(typed) => typed.equip(self, &mut task, &doubts)?,
            None => self.text.equip(self, &mut task)?,
        };
        Ok(Assembled { task, encore, doubts })
    }

    fn check_coverage(&self, log: &RunLog, plan: &Plan) -> Result<()> {
        let cases = log.cases();
        match log.complete {
            Some(false) => Err(anyhow!(
                "only {cases} of the inputs were run: `restrict` the spec, or allow more"
            )),
            None if self.budget.min_cases.is_some() && cases < plan.least_cases => Err(anyhow!(
                "`min_cases` asks for {}, and no more could be found after {}",
                Grouped(plan.least_cases),
                count(cases, "case")
            )),
            _ => Ok(()),
        }
    }
}

impl Assembled {
    /// The log's failure or fault. A failing case runs once more, for its printing and its backtrace.
    pub fn result(&self, log: &RunLog, command: fn() -> String) -> Result<(), Error> {
        let Some(failure) = log.failures().next() else {
            return log.error_message().map_or(Ok(()), |message| Err(Error::of_fault(message)));
        };
        // One more hang would cost its time and a thread.
        let whole = failure.whole.as_ref().filter(|it| it.execution.end != End::Timeout);
        let backtrace = whole.and_then(|whole| {
            printing::announce_last_case(&self.task.name);
            self.encore.run_traced(&whole.input, &self.task.limits)
        });
        let mut failure = failure.clone();
        if let (None, Some(seed)) = (&failure.seed, log.seed) {
            failure.replay = plan::repeating(seed);
        }
        failure.replay += &command();
        Err(Error::of_failure(failure, self.task.typed.is_some(), backtrace, log.error.as_deref()))
    }
}

/// Cargo says where the package is, whichever folder it was started in.
pub(super) fn package_folder() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

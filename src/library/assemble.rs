//! From the public task to the engine's.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, thread};

use anyhow::{Result, bail};

use super::{REPLAY_VARIABLE, Task};
use crate::cases::{self, Stream};
use crate::spec::Spec;
use crate::task::{self, Actor, CompareMode, Locator};
use crate::text::shell_word;
use crate::vocabulary::Role;

/// Less than a program gets, since a stack that has overflowed is never freed.
const STACK_BYTES: u64 = 64 << 20;

impl Task {
    /// The corpus is in the folder `package`, unless the task names its own.
    pub(super) fn assemble(&self, package: &Path) -> Result<task::Task> {
        let package = env::current_dir()
            .ok()
            .and_then(|here| package.strip_prefix(here).ok())
            .unwrap_or(package);
        let corpus = self.corpus.clone().unwrap_or_else(|| package.join("corpus").join(&self.name));
        let test = test_command();
        let replay = move |locator: Locator<'_>| match locator {
            Locator::Seed(seed) => format!("{REPLAY_VARIABLE}={seed} {test}"),
            Locator::File(_) => test.clone(),
        };
        let mut task = task::Task::new(self.name.clone(), corpus, Arc::new(replay));
        let whole_spec = self.compile("")?;
        (task.spec, task.whole_spec) = match &*self.clauses {
            "" => (whole_spec.clone(), None),
            clauses => (self.compile(clauses)?, whole_spec.clone()),
        };
        #[cfg(feature = "proptest")]
        task.strategy.clone_from(&self.strategy);
        if cases::source_of(&task, Stream::default()).is_err() {
            bail!("{} has no cases: call `spec` or `strategy`", self.name);
        }
        let (Some(solution), Some(oracle)) = (self.solution.clone(), self.oracle.clone()) else {
            bail!("{} needs two functions to compare: call `solution` and `oracle`", self.name);
        };
        let oracle = match &self.oracle_limit {
            Some(clauses) => oracle.limited_to(self.compile(clauses)?),
            None => oracle.reading(whole_spec.clone()),
        };
        task.solutions.push(Actor::new(Role::Solution, &self.name, solution.reading(whole_spec)));
        task.oracle = Some(Actor::new(Role::Oracle, format!("of {}", self.name), oracle));
        if let Some(error) = self.tolerance {
            if !(error.is_finite() && error >= 0.0) {
                bail!("the tolerance is {error}: give a small positive number, such as 1e-6");
            }
            task.comparison.mode = CompareMode::Float(error);
        }
        task.limits.time = self.timeout.unwrap_or(task.limits.time);
        task.limits.stack = STACK_BYTES;
        Ok(task)
    }

    fn compile(&self, clauses: &str) -> Result<Option<Spec>> {
        match &self.spec {
            Some(text) => Ok(Some(Spec::compile("spec", text, clauses)?)),
            None if clauses.is_empty() => Ok(None),
            None => bail!("`{clauses}` limits a spec, and {} has none: call `spec`", self.name),
        }
    }
}

/// Cargo says where the package is, whichever folder it was started in.
pub(super) fn package_folder() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// The test harness names each thread after its test.
fn test_command() -> String {
    match (thread::current().name(), env::args().next()) {
        (Some("main") | None, Some(program)) => shell_word(&program),
        (name, _) => format!("cargo test {}", name.unwrap_or_default()),
    }
}

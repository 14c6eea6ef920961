//! From a task's name and the flags to a [`Task`] with its programs built.

pub(crate) mod bundled;
mod companion;
mod config;
mod doubts;
mod expect;
mod find;
mod folder;
mod hints;
mod inherited;
mod names;
mod package;
mod places;
mod plan;
mod problem;
mod roles;
mod samples;
mod scripts;
mod settings;
mod subtasks;
mod suite;
#[cfg(test)]
mod tests;
pub(crate) mod units;
mod watched;
mod weakness;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, bail};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

pub(crate) use companion::{CompanionProblem, Saved};
pub(crate) use config::Config;
pub(crate) use doubts::unfinished;
pub(crate) use folder::Unmarked;
pub(crate) use places::{Places, create};
pub(crate) use settings::{FailureSettings, Settings, TaskSettings};
pub(crate) use watched::Watched;

use crate::program::{BuildOptions, Program, Toolchain, Uninitialised};
use crate::spec::Spec;
use crate::task::{Actor, Comparison, Jury, Protocol, ReplayCommand, Sample, Scoring, Task};
use crate::text;
use crate::vocabulary::Role;
use folder::Listing;
use package::Package;
use problem::Problem;
use roles::Pick;
use suite::Suite;

/// So many programs are compiled at once even on one core. A package may have dozens.
const FEW: usize = 4;

/// A task that has been found, and not yet compiled.
#[derive(Clone)]
pub(crate) struct Setup {
    /// The flags over `gainsay.toml`.
    pub settings: Settings,
    /// The flags alone, whose paths start from the current folder.
    flags: TaskSettings,
    pub name: String,
    /// `None` for a bundled task.
    folder: Option<PathBuf>,
    /// If one source is the task, and not the whole folder.
    problem: Option<Problem>,
    /// If the folder is a problem package.
    package: Option<Package>,
    listing: Listing,
    samples: Vec<Sample>,
    suite: Option<Suite>,
    /// See [`Task::samples_alone`].
    samples_alone: Option<String>,
    toolchain: Toolchain,
    warnings: Vec<String>,
}

impl Setup {
    /// Compiles the spec, and the programs of these roles side by side.
    pub fn assemble(&self, roles: &[Role], replay_command: ReplayCommand) -> Result<Task> {
        let mut task = self.task_without_programs(replay_command)?;
        let wants_cases = roles != [Role::Validator];
        let interactive =
            roles.contains(&Role::Interactor) && self.first_program(Role::Interactor).is_some();
        // An interactor may need the answer, even where no output is compared.
        let roles = &if interactive && !roles.contains(&Role::Oracle) {
            [roles, &[Role::Oracle]].concat()
        } else {
            roles.to_vec()
        };
        // Only they can tell which of a package's new cases are valid.
        let validators =
            self.package.iter().map(|_| Role::Validator).filter(|it| !roles.contains(it));
        let roles = &Vec::from_iter(roles.iter().copied().chain(validators));
        let mut picks = self.pick(roles, &task)?;
        if interactive && task.protocol == Protocol::Cms {
            bail!("interactors are called in the testlib or the kattis protocol: set --protocol");
        }
        let wants_oracle = !self.settings.task.no_oracle;
        picks.retain(|pick| pick.role != Role::Oracle || wants_oracle);
        self.require_roles(roles)?;
        task.samples = self.samples.clone();
        if let Some(suite) = self.suite.as_ref().filter(|_| roles.contains(&Role::Solution)) {
            task.samples.extend(suite.unpack(&task.corpus.join("samples"))?);
        }
        task.warnings = self.doubts(&picks, &task);

        let mut built = self.build_all(&picks)?;
        picks.iter_mut().zip(&mut built).for_each(|(pick, it)| self.replace_oracle(pick, it));
        let mut actors = Vec::new();
        for (pick, actor) in picks.iter().zip(built) {
            match actor {
                Err(_) if interactive && pick.role == Role::Oracle => {
                    task.remarks.add(format!(
                        "the oracle {} does not build, so there is no jury's answer",
                        pick.name
                    ));
                }
                Err(error) if self.leaves_out(pick, &error, &mut task) => {}
                Err(error) if self.leaves_validator_out(pick, &error, &mut task) => {}
                actor => actors.push(actor?),
            }
        }
        let own = self.folder.is_none().then(|| bundled::actors(&self.name)).transpose()?;
        actors.extend(own.into_iter().flatten().filter(|actor| {
            roles.contains(&actor.role)
                && (actor.role != Role::Oracle || wants_oracle)
                && !picks.iter().any(|pick| pick.role == actor.role)
        }));
        for actor in actors {
            match actor.role {
                Role::Solution => task.solutions.push(actor),
                Role::Oracle if interactive => {
                    task.jury = actor.program().is_some().then(|| Jury::new(actor))
                }
                Role::Oracle => task.oracle = Some(actor),
                Role::Generator => task.generators.push(actor),
                Role::Validator => task.validators.push(actor),
                Role::Checker => task.checker = Some(actor),
                Role::Interactor => task.interactor = Some(actor),
            }
        }
        if roles.contains(&Role::Validator) {
            self.add_scripts(&mut task)?;
        }
        self.set_expectations(&mut task, &picks)?;
        self.derive_time_limit(&mut task)?;
        task.weaknesses = weakness::weaknesses(&task);
        task.hints = hints::hints(&task);
        task.limits.time = self.stretched(task.limits.time);
        self.add_package_cases(&mut task, wants_cases)?;
        Ok(task)
    }

    fn task_without_programs(&self, replay_command: ReplayCommand) -> Result<Task> {
        let settings = &self.settings.task;
        let corpus = settings.corpus.clone().unwrap_or_else(|| match &self.folder {
            Some(folder) if self.problem.is_some() => folder.join("corpus").join(&self.name),
            Some(folder) => folder.join("corpus"),
            None => Path::new("corpus").join(&self.name),
        });
        let mut task = Task::new(self.name.clone(), corpus, replay_command);
        match self.spec_text()? {
            Some((name, text)) => self.set_spec(&mut task, &name, &text)?,
            // It may yet get a draft.
            None if self.package.is_some() => {}
            None => self.require_spec_for_clauses(&task)?,
        }
        task.sequential_seeds = settings.sequential_seeds;
        task.protocol = settings.protocol.unwrap_or_default();
        task.scoring = Scoring { full: settings.full_score, objective: settings.objective };
        let mode = settings.compare.unwrap_or_default();
        task.comparison = Comparison { mode, ignore_case: settings.ignore_case };
        let limits = &mut task.limits;
        limits.time = settings.time_limit().unwrap_or(limits.time);
        limits.memory = settings.memory.unwrap_or(limits.memory);
        limits.stack = settings.stack.unwrap_or(limits.stack);
        limits.output = settings.output_limit.unwrap_or(limits.output);
        task.oracle_timeout = settings.oracle_timeout.unwrap_or(task.oracle_timeout);
        task.samples_alone = self.samples_alone.clone();
        Ok(task)
    }

    /// The task's own time limit under `--timeout 3x`. A time that was typed is meant as it is.
    fn stretched(&self, time: Duration) -> Duration {
        let timeout = self.settings.task.timeout.filter(|_| self.flags.time_limit().is_none());
        timeout.and_then(|it| it.factor).map_or(time, |factor| time.mul_f64(factor))
    }

    fn set_spec(&self, task: &mut Task, name: &str, text: &str) -> Result<()> {
        let clauses = self.settings.task.clauses.join("; ");
        if !clauses.is_empty() {
            task.whole_spec = Some(Spec::compile(name, text, "")?);
        }
        task.spec = Some(Spec::compile(name, text, &clauses)?);
        task.spec_name = Some(if clauses.is_empty() {
            name.to_owned()
        } else {
            format!("{name}, where {clauses}")
        });
        Ok(())
    }

    fn require_spec_for_clauses(&self, task: &Task) -> Result<()> {
        if task.spec.is_none() && !self.settings.task.clauses.join("; ").is_empty() {
            bail!("--where limits a spec, and there is no {} in {}", self.new_spec(), self.place());
        }
        Ok(())
    }

    /// The spec's file, if it is the user's own.
    pub fn spec_path(&self) -> Option<PathBuf> {
        let path = self.settings.task.spec.as_ref().or(self.listing.spec.as_ref())?;
        let in_folder = self.folder.as_ref().map(|folder| folder.join(path));
        Some(in_folder.filter(|other| !path.exists() && other.exists()).unwrap_or(path.clone()))
    }

    /// The user's files that can be named without building: the spec, samples and programs.
    fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.spec_path());
        files.extend(
            self.problem.iter().zip(&self.folder).map(|(it, folder)| folder.join(&it.source)),
        );
        for role in Role::ALL {
            let named = self.settings.task.programs(role);
            let sources = named.iter().filter_map(|name| self.locate(role, name).ok());
            files.extend(sources.filter_map(|source| source.path().map(Path::to_owned)));
            let found = self.listing.candidates(role).filter(|_| named.is_empty());
            files.extend(found.filter_map(|name| Some(self.folder.as_ref()?.join(name))));
        }
        files.extend(
            self.samples.iter().flat_map(|it| it.answer.iter().chain([&it.input])).cloned(),
        );
        files.extend(self.package.iter().flat_map(Package::files));
        files.extend(self.scripts().map(|name| self.script_path(name)));
        files.extend(self.suite.as_ref().map(|suite| suite.file.clone()));
        files
    }

    fn spec_text(&self) -> Result<Option<(String, String)>> {
        let Some(path) = self.spec_path() else {
            let own = self.folder.is_none().then(|| bundled::spec_text(&self.name)).flatten();
            return Ok(own.map(|text| (format!("{}.spec", self.name), text.to_owned())));
        };
        let name = path.display().to_string();
        let bytes = fs::read(&path).with_context(|| format!("cannot read the spec {name}"))?;
        Ok(Some((name, text::decode(&bytes).into())))
    }

    fn build_all(&self, picks: &[Pick]) -> Result<Vec<Result<Actor>>> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let pool = ThreadPoolBuilder::new().num_threads(picks.len().clamp(1, cores.max(FEW)));
        let builds = picks.par_iter().with_max_len(1).map(|pick| self.build(pick));
        Ok(pool.build()?.install(|| builds.collect()))
    }

    fn build(&self, pick: &Pick) -> Result<Actor> {
        let settings = &self.settings.task;
        let solves = matches!(pick.role, Role::Solution | Role::Oracle);
        let judges = matches!(pick.role, Role::Checker | Role::Interactor);
        let options = BuildOptions {
            keeps_stderr: matches!(pick.role, Role::Checker | Role::Validator),
            arguments_last: judges && settings.protocol == Some(Protocol::Kattis),
            fresh: settings.fresh,
            generator: pick.role == Role::Generator,
            solves,
            debug: settings.debug && pick.role == Role::Solution,
            lenient: pick.role != Role::Solution && self.expectation(pick).is_none(),
            input_file: settings.input_file.clone().filter(|_| solves),
            output_file: settings.output_file.clone().filter(|_| solves),
            ..BuildOptions::default()
        };
        let source = match &self.package {
            Some(package) => package.resolve(pick.role, &pick.source, &self.toolchain),
            None => Ok(pick.source.clone()),
        };
        let program = source
            .and_then(|source| Program::build(&source, &self.toolchain, &options))
            .map_err(|error| anyhow!("the {}: {error:#}", pick.role))?;
        let actor = Actor::new(pick.role, &pick.name, program);
        if settings.sanitize && pick.role == Role::Solution {
            let Some(mut twin) = actor.with_sanitizers(Uninitialised::Junk)? else {
                return Ok(actor);
            };
            twin.plain = Some(Box::new(actor));
            return Ok(twin);
        }
        Ok(actor)
    }
}

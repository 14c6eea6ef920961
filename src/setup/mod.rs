//! From a task's name and the flags to a [`Task`] with its programs built.

mod build;
pub(crate) mod bundled;
mod companion;
mod config;
mod doubts;
mod expect;
mod find;
mod folder;
mod hints;
mod inherited;
mod layers;
mod names;
mod package;
mod places;
mod plan;
mod problem;
mod roles;
mod sample_file;
mod samples;
mod scripts;
mod settings;
mod subtasks;
#[cfg(test)]
mod tests;
pub(crate) mod units;
mod watched;
mod weakness;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

pub(crate) use companion::{CompanionProblem, Saved};
pub(crate) use config::Config;
pub(crate) use doubts::unfinished;
pub(crate) use folder::Unmarked;
pub(crate) use places::{Places, create};
pub(crate) use settings::{FailureSettings, Settings, TaskSettings};
pub(crate) use watched::Watched;

use crate::program::Toolchain;
use crate::spec::Spec;
use crate::task::{Comparison, Protocol, ReplayCommand, Sample, Scoring, Task};
use crate::text;
use crate::vocabulary::Role;
use folder::Listing;
use package::Package;
use problem::Problem;
use sample_file::SampleFile;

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
    sample_file: Option<SampleFile>,
    /// See [`Task::samples_alone`].
    samples_alone: Option<String>,
    toolchain: Toolchain,
    warnings: Vec<String>,
}

impl Setup {
    /// Compiles the spec, and the programs of these roles side by side.
    pub fn assemble(&self, asked: &[Role], replay_command: ReplayCommand) -> Result<Task> {
        let mut task = self.task_without_programs(replay_command)?;
        let roles = &self.with_implied_roles(asked);
        let mut picks = self.pick(roles, &task)?;
        if self.is_interactive(roles) && task.protocol == Protocol::Cms {
            bail!("interactors are called in the testlib or the kattis protocol: set --protocol");
        }
        picks.retain(|pick| self.wants(pick.role));
        self.require_roles(roles)?;
        task.samples = self.samples.clone();
        if let Some(file) = self.sample_file.as_ref().filter(|_| roles.contains(&Role::Solution)) {
            task.samples.extend(file.unpack(&task.corpus.join("samples"))?);
        }
        task.warnings = self.doubts(&picks, &task);

        self.add_programs(&mut task, &mut picks, roles)?;
        self.set_expectations(&mut task, &picks)?;
        self.derive_time_limit(&mut task)?;
        task.weaknesses = weakness::weaknesses(&task);
        task.hints = hints::hints(&task);
        task.limits.time = self.stretched(task.limits.time);
        self.add_package_cases(&mut task, asked != [Role::Validator])?;
        Ok(task)
    }

    fn with_implied_roles(&self, asked: &[Role]) -> Vec<Role> {
        let implied = [
            // An interactor may need the answer, even where no output is compared.
            self.is_interactive(asked).then_some(Role::Oracle),
            // Only validators can tell which of a package's new cases are valid.
            self.package.as_ref().map(|_| Role::Validator),
        ];
        let implied = implied.into_iter().flatten().filter(|role| !asked.contains(role));
        asked.iter().copied().chain(implied).collect()
    }

    fn is_interactive(&self, roles: &[Role]) -> bool {
        roles.contains(&Role::Interactor) && self.first_program(Role::Interactor).is_some()
    }

    fn wants(&self, role: Role) -> bool {
        role != Role::Oracle || !self.settings.task.no_oracle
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
        files.extend(self.sample_file.as_ref().map(|file| file.path.clone()));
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
}

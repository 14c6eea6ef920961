//! Makes a [`Setup`] of a folder that is a package, and copes with its programs that do not build.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::files::files_below;
use super::time_limit::PATIENCE;
use super::{FORMATS, Package};
use crate::setup::config::Config;
use crate::setup::folder::Listing;
use crate::setup::roles::Pick;
use crate::setup::{Settings, Setup};
use crate::task::{Actor, Expected, NotRun, Task};
use crate::text;
use crate::vocabulary::Role;

impl Setup {
    /// The package that this plain folder is too, unless it is a task by itself.
    pub(in crate::setup) fn find_package(&mut self) -> Result<Option<Package>> {
        let Some(folder) = self.folder.clone() else { return Ok(None) };
        let mut formats = FORMATS.iter().filter(|it| folder.join(it.marker).is_file());
        let whole = formats.clone().find(|it| folder.join(it.solutions).is_dir());
        let Some(format) = whole.or(formats.next()) else { return Ok(None) };
        // Other tools use these names too.
        if whole.is_none() && (self.first_program(Role::Solution).is_some() || self.has_cases()) {
            return Ok(None);
        }
        if self.stands_alone() {
            let marker = folder.join(format.marker);
            let why = "the task has a solution of its own, and what to test it by";
            self.warnings.push(format!("{} is not read, as {why}", marker.display()));
            return Ok(None);
        }
        (format.load)(&folder, &self.toolchain).map(Some)
    }

    /// A solution that only a flag names is one to try on the package, unless it has an oracle too.
    fn stands_alone(&self) -> bool {
        let has = |role| self.first_program(role).is_some();
        let has_oracle = has(Role::Oracle) || self.settings.task.no_oracle;
        if !self.flags.solution.is_empty() {
            return has_oracle && self.has_cases();
        }
        let is_judged = has_oracle || has(Role::Checker) || has(Role::Interactor);
        has(Role::Solution) && (!self.samples.is_empty() || (is_judged && self.has_cases()))
    }

    /// `own` is the folder's `gainsay.toml`, and `inherited` what is above it.
    pub(in crate::setup) fn with_package(
        self,
        mut package: Package,
        flags: &Settings,
        [own, inherited]: [Config; 2],
    ) -> Result<Self> {
        let given = flags.clone().over(own.settings);
        package.skip(&given.task.skip)?;
        package.may_change_oracle &= given.task.oracle.is_none();
        let stated = &mut package.settings;
        stated.oracle = package.oracles.first().cloned();
        stated.ignore_case &= given.task.compare.is_none();
        let mut settings = given.over(stated.clone().into());
        let limit = settings.task.time_limit();
        // A limit that the package leaves to be derived is still its own.
        package.timing.take_if(|_| limit.is_some());
        settings = settings.over(inherited.settings);
        settings.task.oracle_timeout.get_or_insert(PATIENCE.max(2 * limit.unwrap_or_default()));
        Ok(Self {
            settings,
            // A stray `gen.py` or `check.cpp` has no role here.
            listing: Listing { spec: self.listing.spec.clone(), ..Listing::default() },
            samples: package.tests.clone(),
            sample_file: None,
            warnings: [self.warnings.clone(), package.warnings.clone()].concat(),
            package: Some(package),
            ..self
        })
    }

    /// Takes the next accepted solution that builds, if the package's first choice does not.
    pub(in crate::setup) fn replace_oracle(&self, pick: &mut Pick, built: &mut Result<Actor>) {
        let oracles = self.package.iter().flat_map(|it| &it.oracles);
        if pick.role != Role::Oracle || built.is_ok() || oracles.clone().next() != Some(&pick.name)
        {
            return;
        }
        let build = |name: &String| {
            let other = self.pick_named(Role::Oracle, name).ok()?;
            Some((self.build(&other).ok()?, other))
        };
        if let Some((actor, other)) = oracles.skip(1).find_map(build) {
            (*pick, *built) = (other, Ok(actor));
        }
    }

    /// Whether the run goes on if this program does not build: it is one of the package's own
    /// solutions or validators, and no flag has asked for it.
    pub(in crate::setup) fn may_leave_out(&self, Pick { role, name, .. }: &Pick) -> bool {
        matches!(role, Role::Solution | Role::Validator)
            && self.flags.programs(*role).is_empty()
            && self.package.as_ref().is_some_and(|it| it.settings.programs(*role).contains(name))
    }

    /// The results then name it, with the reason.
    pub(in crate::setup) fn leave_out(&self, pick: &Pick, error: &anyhow::Error, task: &mut Task) {
        let why = format!("{error:#}");
        let why = why.trim_start_matches(&format!("the {}: ", pick.role));
        if pick.role == Role::Validator {
            return task.leave_validator_out(&pick.name, why);
        }
        let expected = self.settings.task.expect.get(&pick.name).copied();
        let expected = expected.unwrap_or(Expected::ACCEPTED);
        task.not_run.push(NotRun { name: pick.name.clone(), expected, why: why.into() });
    }
}

impl Package {
    fn skip(&mut self, patterns: &[String]) -> Result<()> {
        let matches = |pattern: &str, name: &str| {
            let pattern = pattern.trim_end_matches('/');
            [format!("**/{pattern}"), format!("**/{pattern}/**")]
                .iter()
                .any(|pattern| fast_glob::glob_match(pattern, name))
        };
        let is_kept = |name: &String| !patterns.iter().any(|pattern| matches(pattern, name));
        let skipped = Vec::from_iter(self.settings.solution.extract_if(.., |it| !is_kept(it)));
        if !skipped.is_empty() {
            let count = text::count(skipped.len() as u64, "solution");
            self.warnings.push(format!("--skip leaves out {count}: {}", skipped.join(", ")));
        }
        self.settings.expect.retain(|name, _| is_kept(name));
        self.timing.iter_mut().for_each(|timing| timing.solutions.retain(is_kept));
        self.oracles.retain(is_kept);
        ensure!(!self.oracles.is_empty(), "--skip leaves no accepted solution to be the oracle");
        Ok(())
    }

    /// The files of its programs that the task's settings do not name one by one.
    pub(in crate::setup) fn files(&self) -> Vec<PathBuf> {
        let programs = self.traits.keys().map(|name| self.folder.join(name));
        let within = |folder: PathBuf| {
            let names = files_below(&folder).unwrap_or_default();
            names.into_iter().map(move |name| folder.join(name))
        };
        let inner = programs.clone().chain(self.provisions.overlays.clone()).flat_map(within);
        programs.filter(|it| it.is_file()).chain(inner).chain(self.statement.clone()).collect()
    }
}

/// Where a folder's package would be described, so that a fault there is watched too.
pub(in crate::setup) fn descriptions(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names = FORMATS.iter().map(|format| format.marker);
    names.chain(["submissions/submissions.yaml", ".timelimit"]).map(|name| folder.join(name))
}

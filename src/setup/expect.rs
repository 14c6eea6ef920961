//! From `expect` in the settings to the solutions of a task, and what each should get.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::Setup;
use super::folder::{Candidate, file_names};
use super::roles::Pick;
use crate::program::ProgramSource;
use crate::task::{Expected, Task};
use crate::text;
use crate::vocabulary::{Role, Verdict};

impl Setup {
    /// Makes solutions of the files that `expect` names, unless other solutions have been chosen.
    pub(super) fn list_expected(&mut self) -> Result<()> {
        if !self.settings.task.solution.is_empty() {
            return Ok(());
        }
        for name in self.settings.task.expect.keys() {
            let file = self.file_of(name)?;
            let is_same = |other: &str| self.file_of(other).is_ok_and(|it| it == file);
            if file.is_none() || !self.listing.candidates(Role::Solution).any(is_same) {
                let candidate =
                    Candidate { role: Role::Solution, name: name.clone(), is_own: true };
                self.listing.programs.push(candidate);
            }
        }
        Ok(())
    }

    /// `None` for a command with arguments, which only its words identify.
    fn file_of(&self, name: &str) -> Result<Option<PathBuf>> {
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        if let Ok(file) = folder.join(name).canonicalize() {
            return Ok(Some(file));
        }
        ProgramSource::parse(name, folder, &self.toolchain).map(|_| None).map_err(|error| {
            let path = folder.join(name);
            let others = path.parent().and_then(|it| file_names(it).ok()).unwrap_or_default();
            let typed = path.file_name().unwrap_or_default().to_string_lossy();
            match text::nearest(&typed, others.iter().map(String::as_str)) {
                Some(nearest) => {
                    anyhow!("`expect` names {name}, which is not there: did you mean {nearest}?")
                }
                None => error.context(format!("`expect` names {name}")),
            }
        })
    }

    /// What `expect` says of a program, however its path is spelled.
    pub(super) fn expectation(&self, pick: &Pick) -> Option<Expected> {
        let expect = &self.settings.task.expect;
        expect.get(&pick.name).copied().or_else(|| {
            let file =
                pick.source.path().filter(|it| it.file_name() == Path::new(&pick.name).file_name());
            let file = Some(file?.canonicalize().ok()?);
            let is_it = |name: &str| self.file_of(name).is_ok_and(|it| it == file);
            expect.iter().find(|(name, _)| is_it(name)).map(|(_, expected)| *expected)
        })
    }

    /// An oracle that `expect` names is a solution too, with the one build for both roles.
    pub(super) fn set_expectations(&self, task: &mut Task, picks: &[Pick]) -> Result<()> {
        let solutions = || picks.iter().filter(|pick| pick.role == Role::Solution);
        if self.settings.task.expect.is_empty() || solutions().next().is_none() {
            return Ok(());
        }
        let expected = |it: &Pick| self.expectation(it).unwrap_or(Expected::ACCEPTED);
        task.expect = BTreeMap::from_iter(solutions().map(|it| (it.name.clone(), expected(it))));
        let oracle = picks.iter().find(|pick| pick.role == Role::Oracle);
        let Some((pick, expected)) = oracle.and_then(|it| Some((it, self.expectation(it)?))) else {
            return Ok(());
        };
        if !expected.may_pass() && expected.includes(Verdict::WrongAnswer) {
            bail!("{} is the oracle, so it cannot be expected to be wrong", pick.name);
        }
        let Some(oracle) = task.any_oracle().map(|it| it.in_role(Role::Solution)) else {
            return Ok(());
        };
        let twin = solutions().find(|it| it.name == pick.name).map(|it| &it.name);
        match task.solutions.iter_mut().find(|it| Some(&it.name) == twin) {
            Some(solution) if solution.sanitized => {}
            Some(solution) => *solution = oracle,
            None if self.flags.solution.is_empty() => {
                task.solutions.insert(0, oracle);
                task.expect.insert(pick.name.clone(), expected);
            }
            None => {}
        }
        Ok(())
    }
}

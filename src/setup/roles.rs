//! Which program gets each role, and what a run can do with the roles that are filled.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::folder::or_here;
use super::scripts::is_script;
use super::{Places, Setup};
use crate::program::ProgramSource;
use crate::task::Task;
use crate::text::shell_word;
use crate::vocabulary::Role;

const SAMPLE_ROLES: [Role; 3] = [Role::Solution, Role::Validator, Role::Checker];
const JUDGES: [Role; 3] = [Role::Oracle, Role::Checker, Role::Interactor];

/// A program that was picked for a role.
pub(super) struct Pick {
    pub role: Role,
    pub name: String,
    pub source: ProgramSource,
}

impl Setup {
    /// The name of a program that is given or found for a role.
    pub fn first_program(&self, role: Role) -> Option<&str> {
        let source = self.problem.as_ref().filter(|_| role == Role::Solution).map(|it| &it.source);
        let given = source.or(self.settings.task.programs(role).first());
        given.map(String::as_str).or_else(|| self.listing.candidates(role).next())
    }

    fn lacks(&self, role: Role) -> bool {
        self.folder.is_some() && self.first_program(role).is_none()
    }

    pub(super) fn has_cases(&self) -> bool {
        self.spec_path().is_some() || !self.lacks(Role::Generator) || self.package.is_some()
    }

    fn has_judge(&self) -> bool {
        self.settings.task.no_oracle || !JUDGES.into_iter().all(|role| self.lacks(role))
    }

    /// An interactive task's samples are dialogues, unless they are a package's tests.
    fn has_samples(&self) -> bool {
        let in_a_file = self.sample_file.as_ref().is_some_and(|file| !file.cases.is_empty());
        (in_a_file || !self.samples.is_empty())
            && (self.lacks(Role::Interactor) || self.package.is_some())
    }

    /// Decides between a search and the samples alone, and gives the roles that are then needed.
    pub fn prepare_run(&mut self, wants_samples_alone: bool) -> Result<&'static [Role]> {
        self.require_roles(&[Role::Solution])?;
        let task = &self.settings.task;
        let has_own_cases = self.problem.is_none()
            || task.spec.is_some()
            || !task.generator.is_empty()
            || self.listing.owns_spec
            || self.listing.owns(Role::Generator);
        let (spec, [generator, oracle]) =
            (self.new_spec(), self.new_programs(["gen.py", "brute.cpp"]));
        let reason = match self.has_samples() && !self.settings.search.exhaustive {
            true if wants_samples_alone => "--samples asks for no more".into(),
            true if !self.has_cases() => format!("for new cases, write {spec} or {generator}"),
            true if !self.has_judge() && !has_own_cases => format!("for new cases, write {oracle}"),
            false if wants_samples_alone => bail!("{} has no samples to run", self.name),
            _ => {
                self.require_roles(&Role::ALL).map_err(|error| match self.has_cases() {
                    true => error,
                    false => anyhow!("{} has no samples, and {error}", self.name),
                })?;
                if !self.has_cases() && task.clauses.is_empty() {
                    bail!(
                        "{} has nothing to make cases from: write {spec} (`gainsay init --from \
                         sample.in` drafts one), name a generator {generator}, or pass --spec or \
                         --gen",
                        self.name
                    );
                }
                return Ok(&Role::ALL);
            }
        };
        // Another problem's would refuse these samples.
        if self.problem.as_ref().is_some_and(|problem| problem.has_neighbours) {
            self.listing.spec.take_if(|_| !self.listing.owns_spec);
            self.listing.programs.retain(|it| it.is_own || it.role != Role::Validator);
        }
        self.samples_alone = Some(reason);
        Ok(if self.package.is_some() { &Role::ALL } else { &SAMPLE_ROLES })
    }

    /// Whether there is an oracle that the run leaves out, as a replay then must.
    pub fn leaves_out_oracle(&self) -> bool {
        let is_named = self.flags.oracle.is_some() || self.flags.no_oracle;
        self.samples_alone.is_some()
            && self.package.is_none()
            && !self.lacks(Role::Oracle)
            && !is_named
    }

    /// Refuses a task with nothing to test; or, where cases are to be made and judged, one in which
    /// nothing could tell a wrong answer.
    pub(super) fn require_roles(&self, roles: &[Role]) -> Result<()> {
        if roles.contains(&Role::Solution) && self.lacks(Role::Solution) {
            let source = self.unmarked_sources().into_iter().find(|source| source.can_run);
            let path = source.zip(self.folder.as_ref()).map(|(it, folder)| folder.join(it.name));
            let example = path.map(|path| {
                format!("give one, as in `gainsay run {}`, ", shell_word(&path.to_string_lossy()))
            });
            bail!(
                "there is no solution in {}: {}name one sol.cpp (or sol*, main, wrong*), pass \
                 --solution, or start with `gainsay init`",
                self.place(),
                example.unwrap_or_default()
            );
        }
        if roles == Role::ALL && !self.has_judge() {
            let [oracle] = self.new_programs(["brute.cpp"]);
            bail!(
                "there is no oracle in {}: name one {oracle} (or naive, slow, stupid), pass \
                 --oracle FILE, or pass --no-oracle to look only for crashes and broken limits",
                self.place()
            );
        }
        Ok(())
    }

    /// What this task would call programs that it lacks.
    fn new_programs<const N: usize>(&self, names: [&str; N]) -> [String; N] {
        names.map(|name| self.places().program(name).display().to_string())
    }

    pub(super) fn new_spec(&self) -> String {
        self.places().spec().display().to_string()
    }

    fn places(&self) -> Places {
        Places::named(Path::new(""), self.problem.as_ref().map(|problem| problem.name()))
    }

    pub(super) fn place(&self) -> String {
        match self.folder.as_deref().map(or_here) {
            Some(folder) if folder == Path::new(".") => "this folder".into(),
            Some(folder) => folder.display().to_string(),
            None => self.name.clone(),
        }
    }

    /// The programs that are named, and for each other role those found in the folder.
    pub(super) fn pick(&self, roles: &[Role], task: &Task) -> Result<Vec<Pick>> {
        let mut picks = Vec::new();
        if let Some((problem, folder)) = self.problem.as_ref().zip(self.folder.as_ref())
            && roles.contains(&Role::Solution)
        {
            let source = ProgramSource::parse(&problem.source, folder, &self.toolchain)?;
            picks.push(Pick { role: Role::Solution, name: problem.source.clone(), source });
        }
        for &role in roles {
            for name in self.settings.task.programs(role).iter().filter(|it| !is_script(role, it)) {
                let pick = self.pick_named(role, name)?;
                if !picks.iter().any(|it: &Pick| it.role == role && it.name == *name) {
                    picks.push(pick);
                }
            }
        }
        let Some(folder) = &self.folder else { return Ok(picks) };
        let named: Vec<_> =
            picks.iter().filter_map(|it| it.source.path()?.canonicalize().ok()).collect();
        let is_free =
            |name: &&str| !folder.join(name).canonicalize().is_ok_and(|it| named.contains(&it));
        for &role in roles {
            let is_needless = match role {
                Role::Generator => task.spec.is_some(),
                Role::Oracle => self.settings.task.no_oracle,
                _ => false,
            };
            if is_needless || !self.settings.task.programs(role).is_empty() {
                continue;
            }
            // `--oracle sol_slow.cpp` takes that file out of the solutions.
            let found = self.listing.candidates(role);
            let may_be_taken = role == Role::Solution || self.problem.is_some();
            let found: Vec<_> = found.filter(|it| !may_be_taken || is_free(it)).collect();
            if role != Role::Solution && found.len() > 1 {
                let flag = if role == Role::Generator { "gen".into() } else { role.to_string() };
                bail!("{} could each be the {role}: choose one with --{flag}", found.join(" and "));
            }
            for name in found {
                let source = ProgramSource::parse(name, folder, &self.toolchain)?;
                picks.push(Pick { role, name: name.to_owned(), source });
            }
        }
        Ok(picks)
    }

    pub(super) fn pick_named(&self, role: Role, name: &str) -> Result<Pick> {
        let source = self.locate(role, name).with_context(|| format!("the {role}"))?;
        Ok(Pick { role, name: name.to_owned(), source })
    }

    /// A flag's program is looked for in the current folder first, and then in the task's.
    pub(super) fn locate(&self, role: Role, name: &str) -> Result<ProgramSource> {
        if let Some(source) = self.package.as_ref().and_then(|package| package.locate(name)) {
            return source;
        }
        let from = |base: &Path| ProgramSource::parse(name, base, &self.toolchain);
        match &self.folder {
            Some(folder) if self.flags.programs(role).is_empty() => from(folder),
            Some(folder) => from(Path::new("")).or_else(|error| from(folder).map_err(|_| error)),
            None => from(Path::new("")),
        }
    }
}

//! Builds the programs that were picked, and gives each its place in the task.

use std::thread;

use anyhow::{Result, anyhow};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::roles::Pick;
use super::{Setup, bundled};
use crate::program::{BuildOptions, Program, Uninitialised};
use crate::task::{Actor, Jury, Protocol, Task};
use crate::vocabulary::Role;

/// So many programs are compiled at once even on one core. A package may have dozens.
const FEW: usize = 4;

impl Setup {
    /// A package's oracle that does not build is replaced among `picks` too.
    pub(super) fn add_programs(
        &self,
        task: &mut Task,
        picks: &mut [Pick],
        roles: &[Role],
    ) -> Result<()> {
        let (built, is_interactive) = (self.build_all(picks)?, self.is_interactive(roles));
        for (pick, mut actor) in picks.iter_mut().zip(built) {
            self.replace_oracle(pick, &mut actor);
            match actor {
                Err(_) if is_interactive && pick.role == Role::Oracle => task.remarks.add(format!(
                    "the oracle {} does not build, so there is no jury's answer",
                    pick.name
                )),
                Err(error) if self.may_leave_out(pick) => self.leave_out(pick, &error, task),
                actor => place(task, actor?, is_interactive),
            }
        }
        if self.folder.is_none() {
            let is_vacant = |role| picks.iter().all(|pick| pick.role != role);
            for actor in bundled::actors(&self.name)? {
                if roles.contains(&actor.role) && self.wants(actor.role) && is_vacant(actor.role) {
                    place(task, actor, is_interactive);
                }
            }
        }
        if roles.contains(&Role::Validator) {
            self.add_scripts(task)?;
        }
        Ok(())
    }

    fn build_all(&self, picks: &[Pick]) -> Result<Vec<Result<Actor>>> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let pool = ThreadPoolBuilder::new().num_threads(picks.len().clamp(1, cores.max(FEW)));
        let builds = picks.par_iter().with_max_len(1).map(|pick| self.build(pick));
        Ok(pool.build()?.install(|| builds.collect()))
    }

    pub(super) fn build(&self, pick: &Pick) -> Result<Actor> {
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

fn place(task: &mut Task, actor: Actor, is_interactive: bool) {
    match actor.role {
        Role::Solution => task.solutions.push(actor),
        Role::Oracle if is_interactive => {
            task.jury = actor.program().is_some().then(|| Jury::new(actor))
        }
        Role::Oracle => task.oracle = Some(actor),
        Role::Generator => task.generators.push(actor),
        Role::Validator => task.validators.push(actor),
        Role::Checker => task.checker = Some(actor),
        Role::Interactor => task.interactor = Some(actor),
    }
}

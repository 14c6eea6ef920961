//! The cases that a generator program prints.

use anyhow::Result;

use super::numbered::{Author, Maker, Numbered};
use super::{CaseSource, Stream};
use crate::program::{Call, Cancel, End, ExecutionMode, Executor, Limits};
use crate::shrink::{self, Reduction, Step};
use crate::task::{Actor, Fault, Pace, Task};
use crate::vocabulary::{Origin, Seed};

struct GeneratorProgram<'t> {
    actor: &'t Actor,
    limits: Limits,
}

pub(super) fn source<'t>(
    task: &Task,
    actor: &'t Actor,
    stream: Stream,
) -> Box<dyn CaseSource + 't> {
    let author = GeneratorProgram { actor, limits: task.helper_limits(task.oracle_timeout) };
    Box::new(Numbered { author, key: (!task.sequential_seeds).then(|| stream.key()) })
}

impl Author for GeneratorProgram<'_> {
    fn name(&self) -> String {
        self.actor.to_string()
    }

    fn maker(&self, pace: Pace) -> Maker<'_> {
        let mut executor = self.actor.executor(pace);
        Box::new(move |seeds, cancel| self.run(&mut *executor, pace, seeds, cancel))
    }

    fn steer(&self, seed: u64, reduction: &mut Reduction) -> Step {
        self.actor.program().map_or(Ok(false), |it| shrink::by_choices(reduction, it, seed))
    }
}

impl GeneratorProgram<'_> {
    fn run(
        &self,
        executor: &mut dyn Executor,
        pace: Pace,
        seeds: &[u64],
        cancel: &Cancel,
    ) -> Result<Vec<Vec<u8>>> {
        let Self { actor, limits } = self;
        let calls: Vec<_> =
            seeds.iter().map(|&it| Call { seed: Some(it), ..Call::default() }).collect();
        let mode = actor.mode();
        let mut executions = executor.run(&calls, limits, cancel)?;
        let has_failed = |end| !matches!(end, End::Exited(0) | End::Cancelled);
        if has_failed(executions[0].end) && pace == Pace::Fast && mode != ExecutionMode::Spawn {
            executions = actor.executor(Pace::Fresh).run(&calls[..1], limits, cancel)?;
            if executions[0].end == End::Exited(0) {
                actor.demote(mode, "it failed there, and not in a fresh process");
            }
        }
        if has_failed(executions[0].end) {
            let origin = Origin::Seed(Seed::Generator(seeds[0]));
            return Err(Fault::of(actor, &executions[0]).on(&origin, &[]));
        }
        let good = executions.into_iter().take_while(|execution| execution.end == End::Exited(0));
        Ok(good.map(|execution| execution.stdout).collect())
    }
}

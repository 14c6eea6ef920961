//! From an index to a case seed, and from a case seed to its input.

use anyhow::{Result, bail};

use crate::judge::{Fault, Origin, first};
use crate::program::{Call, Cancel, End, ExecutionMode, Executor};
use crate::spec::{Generator, Schedule, scramble};
use crate::task::{Actor, Seed, Task};

/// Generators read their seed with `atoi`.
const SEED_MASK: u64 = (1 << 31) - 1;

/// The case seeds of one run, or of one shard of it.
pub(crate) struct Seeds {
    stream: u64,
    kind: Kind,
}

enum Kind {
    Spec(Schedule),
    Scrambled,
    Sequential,
}

impl Seeds {
    pub fn new(task: &Task, seed: u64, shard: Option<u64>) -> Self {
        let stream = shard
            .map_or(scramble(seed), |shard| scramble(scramble(scramble(seed)).wrapping_add(shard)));
        let kind = match (&task.generator, &task.spec) {
            (None, Some(spec)) => Kind::Spec(spec.schedule()),
            _ if task.sequential_seeds => Kind::Sequential,
            _ => Kind::Scrambled,
        };
        Self { stream, kind }
    }

    pub fn at(&self, index: u64) -> Seed {
        match &self.kind {
            Kind::Spec(schedule) => Seed::Spec(schedule.seed(self.stream, index)),
            Kind::Sequential => Seed::Generator(index),
            Kind::Scrambled => {
                // Each step is a bijection on 31 bits, so no seed comes twice until all have come.
                let mut seed = index.wrapping_add(self.stream) & SEED_MASK;
                for multiplier in [0x2c1b_3c6d, 0x297a_2d39, 0x5bd1_e995] {
                    seed = ((seed ^ (seed >> 15) ^ (self.stream >> 33)) * multiplier) & SEED_MASK;
                }
                Seed::Generator(seed ^ (seed >> 15))
            }
        }
    }
}

pub(super) fn no_source(task: &Task) -> String {
    format!(
        "{} has nothing to make cases from: write an input.spec (`gainsay init --from sample.in` \
         drafts one), name a generator gen.py, or pass --spec or --gen",
        task.name
    )
}

/// Makes the inputs of case seeds.
pub(crate) struct CaseMaker<'t> {
    task: &'t Task,
    pub(super) from_spec: Option<Generator<'t>>,
    executor: Option<Box<dyn Executor>>,
    is_fresh: bool,
}

impl<'t> CaseMaker<'t> {
    pub(super) fn fast(task: &'t Task) -> Self {
        Self::new(task, false)
    }

    pub fn fresh(task: &'t Task) -> Self {
        Self::new(task, true)
    }

    fn new(task: &'t Task, is_fresh: bool) -> Self {
        let executor = |it: &Actor| if is_fresh { it.fresh_executor() } else { it.executor() };
        Self {
            task,
            from_spec: task.spec.as_ref().map(|spec| spec.generator()),
            executor: task.generator.as_ref().map(executor),
            is_fresh,
        }
    }

    /// `None` if it is cancelled.
    pub fn make(&mut self, seed: Seed, cancel: &Cancel) -> Result<Option<Vec<u8>>> {
        match (seed, &mut self.from_spec) {
            (Seed::Spec(seed), Some(generator)) => {
                let mut input = Vec::new();
                generator.write(seed, &mut input)?;
                Ok(Some(input))
            }
            (Seed::Generator(seed), _) => Ok(self.run_generator(&[seed], cancel)?.pop()),
            (Seed::Spec(_), None) => bail!(no_source(self.task)),
        }
    }

    /// What the generator program prints for the first seed, and for as many more as one batch
    /// takes; nothing if it is cancelled. Only the first seed can give an error.
    pub(super) fn run_generator(&mut self, seeds: &[u64], cancel: &Cancel) -> Result<Vec<Vec<u8>>> {
        let task = self.task;
        let (Some(generator), Some(executor)) = (&task.generator, &mut self.executor) else {
            bail!(no_source(task));
        };
        let calls: Vec<_> =
            seeds.iter().map(|&it| Call { seed: Some(it), ..Call::default() }).collect();
        let (limits, way) = (task.helper_limits(task.oracle_timeout), generator.mode());
        let mut executions = executor.run(&calls, &limits, cancel)?;
        let has_failed = |end| !matches!(end, End::Exited(0) | End::Cancelled);
        if has_failed(executions[0].end) && !self.is_fresh && way != ExecutionMode::Spawn {
            executions =
                vec![first(generator.fresh_executor().run(&calls[..1], &limits, cancel)?)?];
            if executions[0].end == End::Exited(0) {
                generator.demote(way, "it failed there, and not in a fresh process");
            }
        }
        if has_failed(executions[0].end) {
            let origin = Origin::Seed(Seed::Generator(seeds[0]));
            return Err(Fault::of(generator, &executions[0]).on(&origin, &[]));
        }
        let good = executions.into_iter().take_while(|execution| execution.end == End::Exited(0));
        Ok(good.map(|execution| execution.stdout).collect())
    }
}

/// What the spec makes of an input that it did not generate.
pub(super) enum Fit {
    Valid,
    /// Valid, but for `--where`.
    Excluded,
    Invalid(Fault),
}

pub(super) fn fit(task: &Task, input: &[u8]) -> Fit {
    let Some(Err(error)) = task.spec.as_ref().map(|spec| spec.read(input)) else {
        return Fit::Valid;
    };
    match task.whole_spec.as_ref().map_or(Err(error), |whole| whole.read(input)) {
        Ok(_) => Fit::Excluded,
        Err(error) => Fit::Invalid(Fault::new(format!("the spec refuses it: {error}"))),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_generators_seeds_fit_an_int_and_never_repeat() {
        let seeds = Seeds { stream: scramble(7), kind: Kind::Scrambled };
        let numbers: HashSet<i32> =
            (0..200_000).map(|index| seeds.at(index).to_string().parse().unwrap()).collect();
        assert_eq!(numbers.len(), 200_000);
        let high = numbers.iter().filter(|&&number| number >= 1 << 30).count();
        assert!((98_000..102_000).contains(&high), "{high}");
    }
}

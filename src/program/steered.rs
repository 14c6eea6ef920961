//! A Python generator whose calls to `random` are recorded, and can be answered by us.
//!
//! `runtime/python/gainsay_choices.py` is the other side, and describes what passes between us.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::build::{self, BuildOptions};
use super::launch::Runtime;
use super::{Call, Cancel, End, Execution, ExecutionMode, Executor, Limits, Program};

/// One random choice, from 0 to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    /// The place in the generator that asks. Each site is given its own values, in order.
    pub site: u64,
    pub value: u64,
    pub max: u64,
}

/// What a generator printed, and the choices that it really made.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    pub output: Vec<u8>,
    pub draws: Vec<Choice>,
}

pub(crate) struct SteeredGenerator {
    program: Program,
    executor: Box<dyn Executor>,
    seed: u64,
    limits: Limits,
}

impl SteeredGenerator {
    /// Also records the generator as it runs by itself. `None` if it is not Python, or fails.
    pub fn start(
        generator: &Program,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Option<(Self, Recording)>> {
        if generator.launch().runtime != Runtime::Python {
            return Ok(None);
        }
        let (source, toolchain, options) = &*generator.origin;
        let options = BuildOptions { fresh: options.fresh, generator: true, ..Default::default() };
        let mut built = build::build(source, toolchain, &options)?;
        built.launch.environment.push(("GAINSAY_CHOICES", "1".into()));
        built.fast_modes.retain(|mode| *mode <= generator.mode());
        let program = Program::new(built, Arc::clone(&generator.origin));

        let mut executor = program.executor();
        let mut limits = Limits { time: Duration::from_secs(20), ..Limits::default() };
        let call = Call { seed: Some(seed), ..Call::default() };
        let Some(first) = executor.run(&[call], &limits, cancel)?.pop() else { return Ok(None) };
        // Some choices send a generator into an endless loop.
        limits.time = first.time * 5 + Duration::from_millis(100);
        Ok(decode(first).map(|recording| (Self { program, executor, seed, limits }, recording)))
    }

    pub fn mode(&self) -> ExecutionMode {
        self.program.mode()
    }

    /// Runs the generator with each list of choices. It gives `None` where the generator failed,
    /// and stops short if it is cancelled.
    pub fn run(
        &mut self,
        choices: &[Vec<Choice>],
        cancel: &Cancel,
    ) -> Result<Vec<Option<Recording>>> {
        let inputs: Vec<_> = choices.iter().map(|draws| encode(draws)).collect();
        let call = |stdin| Call { stdin, seed: Some(self.seed), ..Call::default() };
        let calls: Vec<_> = inputs.iter().map(|input| call(&input[..])).collect();
        let mut recordings = Vec::new();
        while recordings.len() < calls.len() && !cancel.is_due() {
            let executions = self.executor.run(&calls[recordings.len()..], &self.limits, cancel)?;
            recordings.extend(executions.into_iter().map(decode));
        }
        Ok(recordings)
    }
}

fn encode(draws: &[Choice]) -> Vec<u8> {
    draws.iter().flat_map(|draw| [draw.site, draw.value]).flat_map(u64::to_ne_bytes).collect()
}

fn decode(execution: Execution) -> Option<Recording> {
    let (rest, count) =
        execution.stdout.split_last_chunk().filter(|_| execution.end == End::Exited(0))?;
    let size = usize::try_from(u64::from_ne_bytes(*count)).ok()?.checked_mul(24)?;
    let (output, record) = rest.split_at(rest.len().checked_sub(size)?);
    let draws = record.as_chunks::<8>().0.as_chunks::<3>().0.iter().map(|words| {
        let [site, value, max] = words.map(u64::from_ne_bytes);
        Choice { site, value, max }
    });
    Some(Recording { output: output.to_vec(), draws: draws.collect() })
}

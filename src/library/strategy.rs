//! A strategy as a task's cases, and a spec as a strategy.
//!
//! proptest asks for one candidate at a time, whereas our shrinker is a loop that does the asking.
//! So the shrinker runs on a thread of its own, and waits there for each of proptest's verdicts.

use std::fmt::{Debug, Display};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::Result;
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Task;
use crate::input::Input;
use crate::program::Cancel;
use crate::shrink::{Effort, Predicate, Reduction, by_spec_from, finish, input_size};
use crate::spec::{CaseSeed, Spec, Values};

/// proptest has no way to notice a slow oracle, so cases stay small.
const LARGEST_SIZE_BITS: u64 = 6;

/// The cases that can be made of a strategy's values. It is `pub` only because [`Task::strategy`]
/// mentions it, and no path outside the crate leads here.
pub trait MadeOf<V>: Sized {
    fn draw_from<S>(task: Task<Self>, make: impl Fn() -> S + Send + Sync + 'static) -> Task<Self>
    where
        S: Strategy<Value = V> + 'static;
}

impl<V: Display> MadeOf<V> for Input {
    fn draw_from<S>(task: Task, make: impl Fn() -> S + Send + Sync + 'static) -> Task
    where
        S: Strategy<Value = V> + 'static,
    {
        let make = move || make().prop_map(|value| value.to_string()).boxed();
        task.with(|it| it.text.strategy = Some(Arc::new(make)))
    }
}

impl<T: Serialize + DeserializeOwned + Debug + 'static> MadeOf<T> for T {
    fn draw_from<S>(task: Task<T>, make: impl Fn() -> S + Send + Sync + 'static) -> Task<T>
    where
        S: Strategy<Value = T> + 'static,
    {
        task.with_values(|it| it.blueprint.strategy(make))
    }
}

/// Gives valid inputs, with lengths up to 64 unless the spec demands more, and shrinks them by
/// gainsay's passes.
impl Strategy for Spec {
    type Tree = InputTree;
    type Value = Input;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut generator = self.generator();
        loop {
            let [scale, size, randomness] = [(); 3].map(|()| runner.rng().next_u64());
            let size = 1 + size % (2 << (scale % LARGEST_SIZE_BITS));
            let mut input = Vec::new();
            match generator.write(CaseSeed::g1(size, randomness), &mut input) {
                Ok(_) => {
                    let stage =
                        Stage::Fresh(self.has_hidden_values().then(|| generator.latest().clone()));
                    return Ok(InputTree { spec: self.clone(), best: input, stage });
                }
                Err(error) => runner.reject_local(error.to_string())?,
            }
        }
    }
}

pub struct InputTree {
    spec: Spec,
    /// The smallest input that is known to fail.
    best: Vec<u8>,
    stage: Stage,
}

enum Stage {
    /// With the values that made the input, if it hides some.
    Fresh(Option<Values>),
    Trying {
        candidate: Vec<u8>,
        shrinker: Shrinker,
    },
    Done,
}

/// Dropping it ends the thread.
struct Shrinker {
    candidates: Receiver<Vec<u8>>,
    failed: Sender<bool>,
}

impl ValueTree for InputTree {
    type Value = Input;

    fn current(&self) -> Input {
        let bytes = match &self.stage {
            Stage::Trying { candidate, .. } => candidate,
            Stage::Fresh(_) | Stage::Done => &self.best,
        };
        Input::new(Some(self.spec.clone()), bytes)
    }

    /// The current input fails. The last step is back to the best one, so that proptest reports
    /// that input's message.
    fn simplify(&mut self) -> bool {
        let shrinker = match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Fresh(made) => Shrinker::start(self.spec.clone(), self.best.clone(), made),
            Stage::Trying { candidate, shrinker } => {
                // The shrinker also tries larger inputs, as a way round.
                if input_size(&candidate) < input_size(&self.best) {
                    self.best = candidate;
                }
                let _ = shrinker.failed.send(true);
                shrinker
            }
            Stage::Done => return false,
        };
        self.stage = shrinker.next_stage();
        true
    }

    /// The current input passes. Going back to the best one counts as a step too, since proptest
    /// would otherwise stop here, and leave the other members of a tuple as they are.
    fn complicate(&mut self) -> bool {
        match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Trying { shrinker, .. } => {
                let _ = shrinker.failed.send(false);
                self.stage = shrinker.next_stage();
                true
            }
            other => {
                self.stage = other;
                false
            }
        }
    }
}

impl Shrinker {
    fn start(spec: Spec, input: Vec<u8>, made: Option<Values>) -> Self {
        let ((offer, candidates), (failed, verdicts)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || -> Result<()> {
            let mut trial = AskProptest { offer, verdicts };
            let cancel = Cancel::default();
            let mut reduction = Reduction::new(input, &mut trial, &cancel, Effort::Brief);
            finish(by_spec_from(&mut reduction, &spec, made.as_ref())).map(drop)
        });
        Self { candidates, failed }
    }

    fn next_stage(self) -> Stage {
        match self.candidates.recv() {
            Ok(candidate) => Stage::Trying { candidate, shrinker: self },
            Err(_) => Stage::Done,
        }
    }
}

struct AskProptest {
    offer: Sender<Vec<u8>>,
    verdicts: Receiver<bool>,
}

impl Predicate for AskProptest {
    fn first_failing(&mut self, inputs: &[&[u8]]) -> Result<Option<usize>> {
        for (index, input) in inputs.iter().enumerate() {
            self.offer.send(input.to_vec())?;
            if self.verdicts.recv()? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

//! A proptest strategy as a task's generator.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow};
use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::program::{BATCH_TIME, Call, Cancel, End, Execution, Executor, Limits};
use crate::shrink::{Reduction, Step};
use crate::task::Runner;

/// It holds a way to make the strategy, because many strategies cannot be shared between threads.
#[derive(Clone)]
pub(super) struct StrategyGenerator(Arc<dyn Fn() -> BoxedStrategy<String> + Send + Sync>);

impl StrategyGenerator {
    pub fn new<S>(make: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: Strategy<Value: Display> + 'static,
    {
        Self(Arc::new(move || make().prop_map(|value| value.to_string()).boxed()))
    }
}

fn tree(strategy: &BoxedStrategy<String>, seed: u64) -> Result<Box<dyn ValueTree<Value = String>>> {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
    let tree = strategy.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng));
    tree.map_err(|reason| anyhow!("the strategy gave no value for seed {seed}: {reason}"))
}

impl Executor for StrategyGenerator {
    fn run(&mut self, calls: &[Call], _: &Limits, _: &Cancel) -> Result<Vec<Execution>> {
        let (strategy, start) = ((self.0)(), Instant::now());
        let mut executions = Vec::new();
        for call in calls {
            let before = start.elapsed();
            let text = tree(&strategy, call.seed.unwrap_or_default())?.current();
            let after = start.elapsed();
            executions.push(Execution::of_function(
                End::Exited(0),
                text.as_bytes(),
                after - before,
            ));
            if after > BATCH_TIME {
                break;
            }
        }
        Ok(executions)
    }
}

impl Runner for StrategyGenerator {
    fn executor(&self) -> Box<dyn Executor> {
        Box::new(self.clone())
    }

    fn fingerprint(&self) -> String {
        "strategy".to_owned()
    }

    fn shrink_case(&self, seed: u64, reduction: &mut Reduction) -> Step<bool> {
        let mut tree = tree(&(self.0)(), seed)?;
        let mut goes_on = tree.simplify();
        while goes_on {
            let fails = reduction.fails(tree.current().as_bytes())?;
            goes_on = if fails { tree.simplify() } else { tree.complicate() };
        }
        Ok(true)
    }
}

//! The cases of a proptest strategy.

use std::time::Instant;

use anyhow::{Result, anyhow};
use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::numbered::{Author, Maker, Numbered};
use super::{CaseSource, Stream};
use crate::program::BATCH_TIME;
use crate::shrink::{Reduction, Step};
use crate::task::{MakeStrategy, Pace};

pub(super) fn source(make: &MakeStrategy, stream: Stream) -> Box<dyn CaseSource + '_> {
    Box::new(Numbered { author: make, key: Some(stream.key()) })
}

fn tree(strategy: &BoxedStrategy<String>, seed: u64) -> Result<Box<dyn ValueTree<Value = String>>> {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
    let tree = strategy.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng));
    tree.map_err(|reason| anyhow!("the strategy gave no value for seed {seed}: {reason}"))
}

impl Author for &MakeStrategy {
    fn name(&self) -> String {
        "the strategy".into()
    }

    fn maker(&self, _: Pace) -> Maker<'_> {
        let strategy = self();
        Box::new(move |seeds, _| {
            let (started, mut inputs) = (Instant::now(), Vec::new());
            for &seed in seeds {
                match tree(&strategy, seed) {
                    Ok(tree) => inputs.push(tree.current().into_bytes()),
                    Err(error) if inputs.is_empty() => return Err(error),
                    Err(_) => break,
                }
                if started.elapsed() > BATCH_TIME {
                    break;
                }
            }
            Ok(inputs)
        })
    }

    fn steer(&self, seed: u64, reduction: &mut Reduction) -> Step {
        let mut tree = tree(&self(), seed)?;
        let mut goes_on = tree.simplify();
        while goes_on && !reduction.cancel().is_due() {
            let fails = reduction.fails(tree.current().as_bytes())?;
            goes_on = if fails { tree.simplify() } else { tree.complicate() };
        }
        Ok(true)
    }
}

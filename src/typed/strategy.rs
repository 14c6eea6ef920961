//! A proptest strategy's values as texts.

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blueprint::{Assumption, guarded, name};
use super::text::{decode, encode};

/// An input, or why a value has none.
type Text = Result<Vec<u8>, String>;

pub(crate) type TextStrategy = BoxedStrategy<Text>;

/// A way to make the strategy, because many strategies cannot be shared between threads.
pub(crate) type MakeStrategy = Arc<dyn Fn() -> TextStrategy + Send + Sync>;

pub(crate) struct TextTree(Box<dyn ValueTree<Value = Text>>);

pub(super) fn as_text<T: Serialize + DeserializeOwned + Debug + 'static>(
    strategy: impl Strategy<Value = T> + 'static,
    holds: Assumption<T>,
) -> TextStrategy {
    let text = |case: T| {
        let input = encode(&case).and_then(|input| decode::<T>(&input).map(|_| input));
        input.map_err(|why| format!("`{}` does not read back what it writes: {why}", name::<T>()))
    };
    strategy.prop_filter("`assume`", move |case| holds(case)).prop_map(text).boxed()
}

pub(crate) fn tree_of(strategy: &TextStrategy, seed: u64) -> Result<TextTree> {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
    let tree =
        guarded(|| strategy.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng)))?;
    tree.map(TextTree).map_err(|why| anyhow!("the strategy gave no value for seed {seed}: {why}"))
}

impl TextTree {
    pub fn input(&self) -> Result<Vec<u8>> {
        guarded(|| self.0.current())?.map_err(anyhow::Error::msg)
    }

    /// Moves on from a value that fails, or back from one that does not. Says whether it could.
    pub fn step(&mut self, fails: bool) -> Result<bool> {
        guarded(|| if fails { self.0.simplify() } else { self.0.complicate() })
    }
}

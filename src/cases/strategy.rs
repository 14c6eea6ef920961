//! The cases of a proptest strategy.

use std::sync::Arc;
use std::time::Instant;

use proptest::strategy::Strategy;

use super::numbered::{Author, Maker, Numbered};
use super::{CaseSource, Stream};
use crate::program::BATCH_TIME;
use crate::shrink::{Reduction, Step};
use crate::task::{self, Pace};
use crate::typed::{MakeStrategy, tree_of};

pub(super) fn source(make: &task::MakeStrategy, stream: Stream) -> Box<dyn CaseSource> {
    let make = make.clone();
    typed_source(Arc::new(move || make().prop_map(|text| Ok(text.into_bytes())).boxed()), stream)
}

pub(super) fn typed_source(make: MakeStrategy, stream: Stream) -> Box<dyn CaseSource> {
    Box::new(Numbered { author: make, key: Some(stream.key()) })
}

impl Author for MakeStrategy {
    fn name(&self) -> String {
        "the strategy".into()
    }

    fn maker(&self, _: Pace) -> Maker<'_> {
        let strategy = self();
        Box::new(move |seeds, _| {
            let (started, mut inputs) = (Instant::now(), Vec::new());
            for &seed in seeds {
                match tree_of(&strategy, seed).and_then(|tree| tree.input()) {
                    Ok(input) => inputs.push(input),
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
        let mut tree = tree_of(&self(), seed)?;
        let mut fails = true;
        while !reduction.cancel().is_due() && tree.step(fails)? {
            fails = reduction.fails(&tree.input()?)?;
        }
        Ok(true)
    }
}

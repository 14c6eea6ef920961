//! Makes shaped cases, and keeps the latest: a large one can cost more to make than to solve.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::spec::{Shape, Spec};

const MOST_BYTES_KEPT: usize = 192 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Recipe {
    pub size: u64,
    pub shape: Shape,
    pub randomness: u64,
}

#[derive(Clone)]
pub(super) struct Case {
    pub input: Rc<[u8]>,
    /// The greatest length that it really has.
    pub size: u64,
}

pub(super) struct Cases<'s> {
    pub spec: &'s Spec,
    kept: VecDeque<(Recipe, Case)>,
}

impl<'s> Cases<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, kept: VecDeque::new() }
    }

    /// `None` if the spec allows nothing like it.
    pub fn make(&mut self, recipe: Recipe) -> Option<Case> {
        if let Some((_, case)) = self.kept.iter().find(|(known, _)| *known == recipe) {
            return Some(case.clone());
        }
        let (Recipe { size, shape, randomness }, mut input) = (recipe, Vec::new());
        let measure =
            self.spec.generator().write_shaped(size, shape, randomness, &mut input).ok()?;
        let case = Case { input: input.into(), size: measure.size.max(1) };
        self.kept.push_back((recipe, case.clone()));
        while self.kept.iter().map(|(_, case)| case.input.len()).sum::<usize>() > MOST_BYTES_KEPT {
            self.kept.pop_front();
        }
        Some(case)
    }
}

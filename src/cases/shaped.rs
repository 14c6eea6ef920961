//! Cases made to a size and a shape. The latest are kept: a large one can cost more to make than
//! to solve.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Case, History};
use crate::spec::{Shape, Spec};
use crate::text::Grouped;
use crate::vocabulary::Origin;

const MOST_BYTES_KEPT: usize = 192 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Recipe {
    pub size: u64,
    pub shape: Shape,
    /// The rung that its values keep to; with none, they go to their limits.
    pub magnitude: Option<usize>,
    pub randomness: u64,
}

impl Recipe {
    pub fn new(size: u64, shape: Shape, randomness: u64) -> Self {
        Self { size, shape, magnitude: None, randomness }
    }
}

pub(crate) struct Shaped<'s> {
    pub spec: &'s Spec,
    kept: VecDeque<(Recipe, Rc<Case>)>,
}

impl<'s> Shaped<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, kept: VecDeque::new() }
    }

    /// `None` if the spec allows nothing like it.
    pub fn make(&mut self, recipe: Recipe) -> Option<Rc<Case>> {
        if let Some((_, case)) = self.kept.iter().find(|(known, _)| *known == recipe) {
            return Some(Rc::clone(case));
        }
        let (Recipe { size, shape, magnitude, randomness }, mut input) = (recipe, Vec::new());
        let measure = self
            .spec
            .generator()
            .write_shaped(size, shape, magnitude, randomness, &mut input)
            .ok()?;
        let size = measure.size.max(1);
        let origin = Origin::Shaped(format!("size {}, {shape}", Grouped(size)));
        let history = History { is_beyond_oracle: true, ..History::default() };
        let case = Rc::new(Case::sized(input, origin, size).with_history(history));
        self.kept.push_back((recipe, Rc::clone(&case)));
        while self.kept.iter().map(|(_, case)| case.input.len()).sum::<usize>() > MOST_BYTES_KEPT {
            self.kept.pop_front();
        }
        Some(case)
    }
}

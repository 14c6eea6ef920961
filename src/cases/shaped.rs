//! Cases made to a size and a shape. The latest are kept: a large one can cost more to make than
//! to solve.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Case, History};
use crate::spec::{Heights, Shape, Spec};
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
    kept: VecDeque<(Recipe, Rc<Case>, Heights)>,
    is_unsparing: bool,
}

/// A case that is not for the oracle, and that `name` describes.
pub(crate) fn beyond_oracle(input: Vec<u8>, size: u64, name: &str) -> Case {
    let size = size.max(1);
    let origin = Origin::Shaped(format!("size {}, {name}", Grouped(size)));
    let history = History { is_beyond_oracle: true, ..History::default() };
    Case::sized(input, origin, size).with_history(history)
}

impl<'s> Shaped<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, kept: VecDeque::new(), is_unsparing: false }
    }

    /// Its cases reach the limits even where that makes them huge.
    pub fn unsparing(spec: &'s Spec) -> Self {
        Self { is_unsparing: true, ..Self::new(spec) }
    }

    /// `None` if the spec allows nothing like it.
    pub fn make(&mut self, recipe: Recipe) -> Option<Rc<Case>> {
        self.make_with_heights(recipe).map(|(case, _)| case)
    }

    pub fn make_with_heights(&mut self, recipe: Recipe) -> Option<(Rc<Case>, Heights)> {
        if let Some((_, case, heights)) = self.kept.iter().find(|(known, ..)| *known == recipe) {
            return Some((Rc::clone(case), heights.clone()));
        }
        let (Recipe { size, shape, magnitude, randomness }, mut input) = (recipe, Vec::new());
        let generator = self.spec.generator();
        let mut generator = if self.is_unsparing { generator.unsparing() } else { generator };
        let measure =
            generator.write_shaped(size, shape, magnitude, randomness, &mut input).ok()?;
        let case = beyond_oracle(input, measure.size, &shape.to_string());
        let case = Rc::new(case.with_values(self.spec, generator.latest()));
        let heights = generator.heights();
        self.kept.push_back((recipe, Rc::clone(&case), heights.clone()));
        while self.kept.iter().map(|(_, case, _)| case.input.len()).sum::<usize>() > MOST_BYTES_KEPT
        {
            self.kept.pop_front();
        }
        Some((case, heights))
    }
}

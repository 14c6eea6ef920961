//! Named kinds of case, for hunting the slowest input.

use std::fmt;

use super::edges::TreeShape;
use super::palette::ValuePalette;
use super::pattern::Pattern;
use crate::spec::generate::profile::Profile;
use crate::spec::model::Model;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub(super) name: &'static str,
    pub(super) palette: ValuePalette,
    pub(super) pattern: Pattern,
    pub(super) tree: TreeShape,
    /// Whether a limit on a sum is spread over many tests, and not spent on one.
    pub(super) many_tests: bool,
}

impl Shape {
    pub(super) const RANDOM: Shape = Shape {
        name: "random",
        palette: ValuePalette::Uniform,
        pattern: Pattern::Random,
        tree: TreeShape::Random,
        many_tests: false,
    };

    /// The shapes that make a difference to this spec.
    pub fn all(model: &Model, profile: &Profile) -> Vec<Shape> {
        let values = |name, palette, pattern| Shape { name, palette, pattern, ..Shape::RANDOM };
        let mut shapes = vec![
            Shape::RANDOM,
            values("all least", ValuePalette::Bottom(1), Pattern::Random),
            values("all largest", ValuePalette::Top(1), Pattern::Random),
            values("both extremes", ValuePalette::Ends, Pattern::Random),
        ];
        if profile.vars.iter().any(|var| var.sequence.is_some()) {
            shapes.push(values("two values", ValuePalette::Near(2), Pattern::Random));
            let patterns = [
                ("all equal", Pattern::AllEqual),
                ("all equal but one", Pattern::OddOneOut),
                ("all distinct", Pattern::AllDistinct),
                ("sorted", Pattern::Sorted),
                ("reversed", Pattern::Reversed),
                ("periodic", Pattern::Periodic),
                ("mountain", Pattern::Mountain),
                ("zigzag", Pattern::Zigzag),
            ];
            shapes.extend(
                patterns.map(|(name, pattern)| values(name, ValuePalette::Uniform, pattern)),
            );
        }
        if model.vars.iter().any(|var| var.permutation) {
            shapes.push(values("one cycle", ValuePalette::Uniform, Pattern::Cycle));
        }
        if model.blocks.iter().any(|block| block.graph.is_some()) {
            let trees = [
                ("path", TreeShape::Path),
                ("star", TreeShape::Star),
                ("caterpillar", TreeShape::Caterpillar),
                ("binary tree", TreeShape::Binary),
                ("broom", TreeShape::Broom),
            ];
            shapes.extend(trees.map(|(name, tree)| Shape { name, tree, ..Shape::RANDOM }));
        }
        if profile.vars.iter().any(|var| var.splits_sum) {
            shapes.push(Shape { name: "many tests", many_tests: true, ..Shape::RANDOM });
        }
        shapes
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

//! Named kinds of case, for the largest sizes, at which there is time for only a few.

use std::fmt;

use super::detours::Detours;
use super::edges::TreeShape;
use super::frequencies::Skew;
use super::palette::ValuePalette;
use super::pattern::Pattern;
use super::points::Figure;
use crate::spec::arrangement::Demand;
use crate::spec::generate::held::Held;
use crate::spec::generate::profile::{Profile, VarProfile};
use crate::spec::model::Model;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub(super) name: &'static str,
    pub(super) palette: ValuePalette,
    /// For the numbers that stand alone, if theirs is another.
    pub(super) parameters: Option<ValuePalette>,
    pub(super) pattern: Pattern,
    pub(super) tree: TreeShape,
    pub(super) detours: Option<Detours>,
    pub(super) split: Split,
    pub(super) held: Held,
}

/// Which of two nested lengths is the long one, where both cannot be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Split {
    /// They share the room; but a limit on a sum over tests is spent on one.
    Even,
    Outer,
    Inner,
}

impl Shape {
    pub(super) const RANDOM: Shape = Shape {
        name: "random",
        palette: ValuePalette::Uniform,
        parameters: None,
        pattern: Pattern::Random,
        tree: TreeShape::Random,
        detours: None,
        split: Split::Even,
        held: Held::NONE,
    };

    pub fn holding(self, held: Held) -> Self {
        Self { held, ..self }
    }

    /// The shapes that make a difference to this spec. The most different and telling come first.
    pub fn all(model: &Model, profile: &Profile) -> Vec<Shape> {
        let values = |name, palette| Shape { name, palette, ..Shape::RANDOM };
        let pattern = |name, pattern| Shape { name, pattern, ..Shape::RANDOM };
        let points = |name, figure| pattern(name, Pattern::Points(figure));
        let tree = |name, tree| Shape { name, tree, ..Shape::RANDOM };
        let detours = |name, kind| Shape { name, detours: Some(kind), ..Shape::RANDOM };
        let parameters = |name, palette| Shape { name, parameters: Some(palette), ..Shape::RANDOM };
        let split = |name, split| Shape { name, split, ..Shape::RANDOM };

        let spec = &profile.structures;
        let (sequences, weights) = (spec.has_sequences, spec.has_weights);
        let trees = spec.edges.iter().any(Option::is_some)
            || spec.parents.iter().any(Option::is_some)
            || model.arrangements().any(|it| matches!(it.demand, Demand::Parents { .. }));
        let tests = profile.vars.iter().any(|var| var.counts_tests);
        let shares = profile.vars.iter().any(|var| var.splits_sum);
        let nests = profile.vars.iter().any(|var| var.counts_rows);
        let permutations = model.vars.iter().any(|var| var.permutation);
        let has_parameters = sequences && profile.vars.iter().any(VarProfile::is_parameter);
        let shapes = [
            (true, Shape::RANDOM),
            (true, values("all largest", ValuePalette::Top(1))),
            (tests, split("many tests", Split::Outer)),
            (has_parameters, parameters("least parameters", ValuePalette::Bottom(1))),
            (tests && nests && !shares, split("one huge test", Split::Inner)),
            (trees, tree("path", TreeShape::Path)),
            (sequences, pattern("every value present", Pattern::EveryValue)),
            (trees, tree("star", TreeShape::Star)),
            (spec.has_points, points("convex", Figure::Convex)),
            (permutations, pattern("one cycle", Pattern::Cycle)),
            (weights, detours("thin grid", Detours::Grid)),
            (has_parameters, parameters("largest parameters", ValuePalette::Top(1))),
            (true, values("all least", ValuePalette::Bottom(1))),
            (sequences, pattern("sorted", Pattern::Sorted)),
            (nests && !tests, split("wide", Split::Inner)),
            (nests && !tests, split("tall", Split::Outer)),
            (weights, detours("hub", Detours::Hub)),
            (sequences, pattern("reversed", Pattern::Reversed)),
            (true, values("both extremes", ValuePalette::Ends)),
            (weights, detours("triangles", Detours::Triangles)),
            (spec.has_points, points("collinear", Figure::Collinear)),
            (trees, tree("caterpillar", TreeShape::Caterpillar)),
            (sequences, values("two values", ValuePalette::Near(2))),
            (sequences, pattern("all equal but one", Pattern::OddOneOut)),
            (sequences, pattern("periodic", Pattern::Periodic)),
            (trees, tree("binary tree", TreeShape::Binary)),
            (trees, tree("broom", TreeShape::Broom)),
            (spec.has_points, points("lattice", Figure::Lattice)),
            (spec.has_points, points("lopsided convex", Figure::Lopsided)),
            (spec.has_points, points("circle", Figure::Circle)),
            (sequences, pattern("reused values", Pattern::Reused)),
            (sequences, pattern("majority", Pattern::Skewed(Skew::Majority))),
            (sequences, pattern("parabola", Pattern::Curve)),
            (sequences, pattern("mountain", Pattern::Mountain)),
            (sequences, pattern("zigzag", Pattern::Zigzag)),
            (sequences, pattern("skewed", Pattern::Skewed(Skew::Zipf))),
            (sequences, pattern("all distinct", Pattern::AllDistinct)),
            (sequences, pattern("all equal", Pattern::AllEqual)),
        ];
        shapes.into_iter().filter_map(|(matters, shape)| matters.then_some(shape)).collect()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rest = if self.held.is_none() { "" } else { ", with some variables tiny" };
        f.pad(&format!("{}{rest}", self.name))
    }
}

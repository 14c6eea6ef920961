//! A size is an axis: the loops that it counts, and the values that point into it.

use crate::spec::Spec;
use crate::spec::anatomy::{BlockId, BlockKind, Expr, Format, Linear, Rule, VarId};

pub(super) struct Axis {
    pub var: VarId,
    /// Each loop, and how many of its rounds belong to one index.
    pub loops: Vec<(BlockId, usize)>,
    pub pointers: Vec<Pointer>,
    /// The loops of edges whose vertices are this axis.
    pub graphs: Vec<BlockId>,
}

pub(super) struct Pointer {
    pub var: VarId,
    /// The value that means the first index.
    pub base: i128,
    /// Whether it ends a stretch that another pointer starts.
    pub is_right_end: bool,
}

impl Axis {
    pub fn all(spec: &Spec) -> Vec<Axis> {
        let free =
            spec.profile().extents().filter(|&var| spec.analysis().vars[var].tied_to().is_none());
        free.map(|var| Axis::of(spec, var)).collect()
    }

    pub fn counts(&self, block: BlockId) -> bool {
        self.loops.iter().any(|&(own, _)| own == block)
    }

    fn of(spec: &Spec, var: VarId) -> Axis {
        let (model, analysis, this) = (spec.model(), spec.analysis(), Expr::Var(var));
        let mut axis = Axis { var, loops: Vec::new(), pointers: Vec::new(), graphs: Vec::new() };
        for (id, block) in
            model.blocks.iter().enumerate().filter(|(_, block)| block.kind != BlockKind::Branch)
        {
            let count = analysis.through_tie(&block.count);
            if block
                .graph
                .as_ref()
                .is_some_and(|graph| Linear::of(&graph.vertices).coefficient(&this) == 1)
            {
                axis.graphs.push(id);
            } else if let Ok(rounds @ 1..) = usize::try_from(Linear::of(count).coefficient(&this)) {
                axis.loops.push((id, rounds));
            }
        }
        for (id, other) in model.vars.iter().enumerate().skip(var + 1) {
            let is_pointer =
                |expr: &Expr| axis.pointers.iter().any(|pointer| *expr == Expr::Var(pointer.var));
            let is_on_axis = |expr: &Expr| {
                *expr == this
                    || is_pointer(expr)
                    || matches!(*expr, Expr::Index(block) if axis.counts(block))
            };
            let solved = &analysis.vars[id];
            let is_plain = other.format == Format::Integer && !spec.profile().is_size(id);
            if is_plain && solved.rules().any(|rule| is_capped(rule, &is_on_axis)) {
                let ends_early = solved
                    .upper_limits()
                    .any(|limit| Linear::of(limit).as_shifted() != Some((&this, 0)));
                let base = i128::from(!(analysis.range(id).low == 0 && ends_early));
                let is_right_end = solved
                    .lower_limits()
                    .any(|limit| Linear::of(limit).terms.iter().any(|(atom, _)| is_pointer(atom)));
                axis.pointers.push(Pointer { var: id, base, is_right_end });
            }
        }
        axis
    }
}

/// Whether the rule keeps a value at or just below something for which `is_cap` holds.
fn is_capped(rule: &Rule, is_cap: &impl Fn(&Expr) -> bool) -> bool {
    match rule {
        Rule::AtMost(limit) => Linear::of(limit).as_shifted().is_some_and(|(atom, _)| is_cap(atom)),
        Rule::Any(options) => options.iter().flatten().any(|rule| is_capped(rule, is_cap)),
        _ => false,
    }
}

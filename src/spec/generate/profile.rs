//! What part each variable plays, worked out once for a spec.

use super::goals::Goals;
use super::held::Held;
use super::structures::Structures;
use crate::spec::analysis::Analysis;
use crate::spec::expr::{Cond, Expr, Formula};
use crate::spec::model::{
    ActionKind, BlockId, BlockKind, Fold, Format, GroupId, Model, TotalId, VarId,
};
use crate::spec::solve::Linear;

/// A number up to which others run is taken to cost time, as a length does, unless it can pass this.
const INDEX_BOUND_LIMIT: i128 = 10_000_000;
const LONG_ROW: i128 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VarRole {
    /// It sets how long something is.
    Size,
    /// It is no length, but repeated values run up to it: the n of `1 <= a <= n`.
    IndexBound,
    /// It runs up to a size or an index bound, so it is likely an index.
    Pointer,
    Value,
    Letter,
    /// A word, or a branch.
    Choice,
    /// The size of a set, which is never drawn.
    Derived,
}

#[derive(Debug)]
pub(crate) struct VarProfile {
    pub role: VarRole,
    /// The loop whose rounds make a sequence of it.
    pub sequence: Option<BlockId>,
    pub prime: bool,
    pub balanced: bool,
    /// It counts rounds that have sizes of their own, as `t` does.
    pub counts_tests: bool,
    /// Those sizes share a limit on their sum.
    pub splits_sum: bool,
    /// It counts rounds that hold long loops of some other length, as a grid's height does.
    pub counts_rows: bool,
    /// The group in which it must be new.
    pub distinct: Option<GroupId>,
    /// The totals that count how often it equals something.
    pub counted: Vec<(TotalId, Expr)>,
    /// A limited sum of differences that it completes, with its sign in the term and the rest of that.
    pub span: Option<(TotalId, i128, Expr)>,
    /// The set of it alone, if it can be held down.
    pub held: Held,
}

impl VarProfile {
    /// A number that stands alone and is no length, as the `k` of `n k` may be.
    pub fn is_parameter(&self) -> bool {
        self.sequence.is_none() && matches!(self.role, VarRole::Value | VarRole::Pointer)
    }
}

#[derive(Debug)]
pub(crate) struct Profile {
    pub vars: Vec<VarProfile>,
    /// For each loop, the variables whose sequence it makes.
    pub sequences: Vec<Vec<VarId>>,
    /// For each loop, variables that must differ as a tuple from round to round.
    pub tuples: Vec<Vec<VarId>>,
    /// Whether a case can grow faster than its sizes.
    pub superlinear: bool,
    pub(super) structures: Structures,
    pub(super) goals: Goals,
}

impl Profile {
    pub fn of(model: &Model, analysis: &Analysis) -> Self {
        let roles = roles(model, analysis);
        let profile =
            |(var, held)| VarProfile { held, ..var_profile(model, analysis, &roles, var) };
        let held = Held::of_each(model, analysis, &roles);
        let vars: Vec<_> = held.into_iter().enumerate().map(profile).collect();
        let blocks = 0..model.blocks.len();
        let in_sequence =
            |block| (0..vars.len()).filter(|&var| vars[var].sequence == Some(block)).collect();
        let superlinear =
            model.blocks.iter().filter(|block| block.kind != BlockKind::Branch).any(|block| {
                let is_plain = Linear::of(&block.count)
                    .terms
                    .iter()
                    .all(|(atom, _)| matches!(atom, Expr::Var(_)));
                !is_plain || model.loop_around(block.parent).is_some()
            });
        let (sequences, tuples) =
            blocks.map(|block| (in_sequence(block), tuple(model, block))).unzip();
        let structures = Structures::of(model, analysis, &vars);
        Self { vars, sequences, tuples, superlinear, structures, goals: Goals::of(model, analysis) }
    }

    /// The variables that say how long something is, or how far indices run.
    pub fn extents(&self) -> impl Iterator<Item = VarId> {
        (0..self.vars.len())
            .filter(|&var| matches!(self.vars[var].role, VarRole::Size | VarRole::IndexBound))
    }

    pub fn is_size(&self, var: VarId) -> bool {
        self.vars[var].role == VarRole::Size
    }
}

fn vars_of(formula: &impl Formula) -> Vec<VarId> {
    let mut vars = Vec::new();
    formula.visit(&mut |expr| match expr {
        Expr::Var(var) => vars.push(*var),
        Expr::At(place) => vars.push(place.var),
        _ => {}
    });
    vars
}

fn roles(model: &Model, analysis: &Analysis) -> Vec<VarRole> {
    let plain = |format: &Format| match format {
        Format::Char => VarRole::Letter,
        Format::Word(_) | Format::Selector(_) => VarRole::Choice,
        _ => VarRole::Value,
    };
    let mut roles: Vec<VarRole> = model.vars.iter().map(|var| plain(&var.format)).collect();
    for block in model.blocks.iter().filter(|block| block.kind != BlockKind::Branch) {
        let vertices = block.graph.iter().flat_map(|graph| vars_of(&graph.vertices));
        let vertices = vertices.filter(|&var| analysis.range(var).high <= INDEX_BOUND_LIMIT);
        vars_of(&block.count)
            .into_iter()
            .chain(vertices)
            .for_each(|var| roles[var] = VarRole::Size);
    }
    for (id, var) in model.vars.iter().enumerate().rev() {
        if roles[id] == VarRole::Size {
            analysis.vars[id]
                .lower_limits()
                .flat_map(vars_of)
                .for_each(|floor| roles[floor] = VarRole::Size);
        }
        for ceiling in analysis.vars[id].upper_limits().flat_map(vars_of) {
            let repeats =
                model.loop_around(var.block) != model.loop_around(model.vars[ceiling].block);
            let is_single = !matches!(
                model.blocks[model.vars[ceiling].block].kind,
                BlockKind::Array | BlockKind::Text
            );
            let is_small = analysis.range(ceiling).high <= INDEX_BOUND_LIMIT
                && model.vars[ceiling].format == Format::Integer;
            if roles[ceiling] == VarRole::Value
                && is_single
                && is_small
                && (repeats || roles[id] == VarRole::Size)
            {
                roles[ceiling] = VarRole::IndexBound;
            }
        }
    }
    for (id, var) in model.vars.iter().enumerate() {
        let is_extent = |limit: &Expr| {
            limit.has(|e| matches!(e, Expr::Index(_)))
                || vars_of(limit).iter().any(|&v| {
                    matches!(roles[v], VarRole::Size | VarRole::IndexBound | VarRole::Pointer)
                })
        };
        let is_share = |limit: &&Expr| limit.has(|e| matches!(e, Expr::Total(_)));
        if roles[id] == VarRole::Value
            && (var.permutation
                || analysis.vars[id].upper_limits().filter(|l| !is_share(l)).any(is_extent))
        {
            roles[id] = VarRole::Pointer;
        }
        if var.size_of.is_some() {
            roles[id] = VarRole::Derived;
        }
    }
    roles
}

fn var_profile(model: &Model, analysis: &Analysis, roles: &[VarRole], var: VarId) -> VarProfile {
    let this = Expr::Var(var);
    let has_own_sizes = |block: BlockId| {
        let is_free = |v: VarId| {
            analysis.vars[v].lower_limits().next().is_none()
                && analysis.range(v).low < analysis.range(v).high
        };
        (0..model.vars.len()).any(|v| {
            roles[v] == VarRole::Size && is_free(v) && model.encloses(block, model.vars[v].block)
        })
    };
    let mut tests = (0..model.blocks.len())
        .filter(|&block| model.blocks[block].count.mentions(&this) && has_own_sizes(block));
    let has_sum = |block: BlockId| {
        model.blocks[block].totals.iter().any(|&total| model.totals[total].fold == Fold::Sum)
    };
    let is_string_list = |block: BlockId| {
        model.children(block).all(|child| model.blocks[child].kind == BlockKind::Text)
            && model.vars_in(block).count() == 1
    };
    let holds_rows = |block: BlockId| {
        let long = analysis.range(var).high.min(LONG_ROW);
        let is_long = |row: BlockId| {
            let count = &model.blocks[row].count;
            let tied = vars_of(count).first().and_then(|&length| analysis.vars[length].tied_to());
            let lengths = vars_of(tied.unwrap_or(count));
            lengths.iter().any(|&length| length != var && analysis.range(length).high >= long)
        };
        let mut inner = (block + 1..model.blocks.len()).filter(|&row| model.encloses(block, row));
        model.blocks[block].count.mentions(&this) && inner.any(is_long)
    };
    let mut profile = VarProfile {
        role: roles[var],
        sequence: model.loop_around(model.vars[var].block),
        prime: false,
        balanced: model
            .actions()
            .any(|(.., action)| matches!(action.kind, ActionKind::Balanced(v) if v == var)),
        counts_tests: tests.clone().any(|block| !is_string_list(block)),
        splits_sum: tests.any(has_sum),
        counts_rows: (0..model.blocks.len()).any(holds_rows),
        distinct: None,
        counted: Vec::new(),
        span: None,
        held: Held::NONE,
    };
    for action in model.actions_of(var).iter().filter(|action| action.over.is_empty()) {
        match &action.kind {
            ActionKind::Check(Cond::Prime(value)) => profile.prime |= *value == this,
            ActionKind::Claim(group, key) if key[..] == [this.clone()] => {
                profile.distinct = Some(*group)
            }
            ActionKind::Add(total, Expr::Flag(cond)) if analysis.totals[*total].turns.is_some() => {
                if let Cond::Equal(subject, wanted) = &**cond
                    && *subject == this
                {
                    profile.counted.push((*total, wanted.clone()));
                }
            }
            ActionKind::Add(total, term) if !analysis.totals[*total].most.is_empty() => {
                let term = Linear::of(term);
                let sign = term.coefficient(&this);
                if sign.abs() == 1 && term.terms.iter().any(|&(_, other)| other == -sign) {
                    profile.span = Some((*total, sign, term.without(&this).into_expr()));
                }
            }
            _ => {}
        }
    }
    profile
}

fn tuple(model: &Model, block: BlockId) -> Vec<VarId> {
    let own_var = |part: &Expr| match part {
        Expr::Var(var) if model.vars[*var].block == block => Some(*var),
        _ => None,
    };
    let mut tuples =
        model.blocks[block].nodes.iter().flat_map(|node| &node.actions).filter_map(|action| {
            match &action.kind {
                ActionKind::Claim(_, key) if key.len() > 1 => key.iter().map(own_var).collect(),
                _ => None,
            }
        });
    tuples.next().unwrap_or_default()
}

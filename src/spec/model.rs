//! What a spec means: nothing but integer variables in nested loops.
//!
//! An array is a loop around one variable. A string is a hidden length and a loop around a
//! character. `either` is a hidden selector and one loop, of one round or none, for each branch.

use super::arrangement::Arrangement;
use super::error::Span;
use super::expr::{Cond, Expr, Formula, Place};
use super::graph::Graph;
use super::parts::Parts;
use super::sets::{Change, SetId};
use super::steer::{Membership, Pin};

pub(crate) type VarId = usize;
pub(crate) type BlockId = usize;
pub(crate) type TotalId = usize;
pub(crate) type GroupId = usize;

pub(crate) const ROOT: BlockId = 0;

/// Lowering builds it, and nothing changes it afterwards. Variables and blocks are numbered in the
/// order of the input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub vars: Vec<Var>,
    pub blocks: Vec<Block>,
    pub totals: Vec<Total>,
    /// How many sets of values that must all differ.
    pub groups: usize,
    pub sets: Vec<DeclaredSet>,
}

#[derive(Clone, Debug)]
pub(crate) struct DeclaredSet {
    pub has_copies: bool,
    /// Of the parts of a member.
    pub formats: Vec<Format>,
}

#[derive(Clone, Debug)]
pub(crate) struct Var {
    pub name: String,
    pub span: Span,
    pub block: BlockId,
    /// Its place among the nodes of `block`.
    pub node: usize,
    pub format: Format,
    pub order: Option<Order>,
    pub permutation: bool,
    pub presence: Presence,
    /// Zeros in front bring a number up to this many digits.
    pub width: usize,
    /// For the digits of a long integer, the variable that is its sign.
    pub sign: Option<VarId>,
    /// It is not chosen, but is the size of this set.
    pub size_of: Option<SetId>,
    /// Some of its clauses, restated so that a walk can be steered by them.
    pub memberships: Vec<Membership>,
    pub pins: Vec<Pin>,
}

/// How a variable stands in the input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Presence {
    Token,
    /// In the token that the [`NodeKind::Parts`] before it describes.
    Part,
    /// As a string with spaces.
    RestOfLine,
    Hidden,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Format {
    Integer,
    /// Counted in units of its last decimal place.
    Real(u32),
    /// An index into these words.
    Word(Vec<String>),
    Char,
    /// Hidden: the length of the string that follows.
    Length,
    /// Hidden: the rounds of this loop.
    Rounds(BlockId),
    /// Hidden: which of these branches follows.
    Selector(Vec<BlockId>),
}

/// What `sorted`, `increasing` and their opposites demand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Sorted,
    Increasing,
    NonIncreasing,
    Decreasing,
}

impl Order {
    pub fn is_strict(self) -> bool {
        matches!(self, Order::Increasing | Order::Decreasing)
    }

    pub fn falls(self) -> bool {
        matches!(self, Order::NonIncreasing | Order::Decreasing)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub kind: BlockKind,
    pub parent: BlockId,
    /// Its place among the nodes of `parent`.
    pub node: usize,
    pub span: Span,
    /// A negative count means no rounds.
    pub count: Expr,
    /// The index by which clauses name its first round.
    pub first: Expr,
    pub nodes: Vec<Node>,
    /// The totals and groups that start afresh with the loop.
    pub totals: Vec<TotalId>,
    pub groups: Vec<GroupId>,
    pub graph: Option<Graph>,
    pub arrangements: Vec<Arrangement>,
    /// For a loop with a hidden count, the tokens that end it; none means the end of the input,
    /// or of an array's line.
    pub terminator: Vec<String>,
    /// Nothing in it is written.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Root,
    Repeat,
    Array,
    Text,
    Branch,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: NodeKind,
    /// Done as soon as the node is complete.
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NodeKind {
    /// The first node of every block.
    Begin,
    Value(VarId),
    Literal(String),
    /// A token that the variables after it fill in.
    Parts(Parts),
    EndLine,
    /// Only a place for actions.
    Silent,
    Loop(BlockId),
    /// A selector, and the branch that it picks.
    Either(VarId),
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub kind: ActionKind,
    /// Finished loops, outermost first, for each of whose rounds it is done.
    pub over: Vec<BlockId>,
    pub clause: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ActionKind {
    Check(Cond),
    /// The key must be new to the group.
    Claim(GroupId, Vec<Expr>),
    Forget(GroupId),
    Add(TotalId, Expr),
    /// The string of this character variable is a bracket sequence.
    Balanced(VarId),
    /// The parts make a member of the set, or make none.
    Member {
        set: SetId,
        parts: Vec<Expr>,
        is_inside: bool,
    },
    Change(SetId, Change),
}

#[derive(Clone, Debug)]
pub(crate) struct Total {
    pub fold: Fold,
    pub span: Span,
    /// The loop that it runs over.
    pub scope: BlockId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Min,
    Max,
    Gcd,
}

impl Format {
    /// Whether the variable is a token of its own in the input.
    pub fn is_token(&self) -> bool {
        matches!(self, Format::Integer | Format::Real(_) | Format::Word(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Format::Integer | Format::Real(_))
    }

    pub fn words(&self) -> &[String] {
        if let Format::Word(words) = self { words } else { &[] }
    }

    pub fn decimals(&self) -> u32 {
        if let Format::Real(decimals) = self { *decimals } else { 0 }
    }
}

impl Var {
    /// Whether it is chosen like any value, but not written.
    pub fn is_hidden(&self) -> bool {
        self.presence == Presence::Hidden && self.size_of.is_none()
    }

    pub fn is_steered(&self) -> bool {
        !self.memberships.is_empty() || !self.pins.is_empty()
    }
}

impl Model {
    pub fn has_hidden_values(&self) -> bool {
        self.vars.iter().any(Var::is_hidden)
    }

    /// Whether a node can be the one that a token starts with.
    pub fn starts_tokens(&self, node: &NodeKind) -> bool {
        match *node {
            NodeKind::Begin | NodeKind::EndLine | NodeKind::Silent => false,
            NodeKind::Value(var) => match self.vars[var].format {
                Format::Rounds(list) if self.blocks[list].kind == BlockKind::Array => false,
                _ => matches!(self.vars[var].presence, Presence::Token | Presence::RestOfLine),
            },
            NodeKind::Loop(block) => {
                !self.blocks[block].is_hidden && self.blocks[block].kind != BlockKind::Text
            }
            NodeKind::Literal(_) | NodeKind::Parts(_) | NodeKind::Either(_) => true,
        }
    }

    /// `block`, its parent, and so on to the root.
    pub fn ancestry(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| {
            (block != ROOT).then(|| self.blocks[block].parent)
        })
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn encloses(&self, outer: BlockId, inner: BlockId) -> bool {
        self.ancestry(inner).any(|block| block == outer)
    }

    /// `inner` and the blocks around it, out to `outer`.
    pub fn ancestry_within(&self, inner: BlockId, outer: BlockId) -> impl Iterator<Item = BlockId> {
        self.ancestry(inner).take_while(move |&block| self.encloses(outer, block))
    }

    /// The nearest block at or around `block` that can have several rounds.
    pub fn loop_around(&self, block: BlockId) -> Option<BlockId> {
        self.ancestry(block)
            .find(|&b| !matches!(self.blocks[b].kind, BlockKind::Root | BlockKind::Branch))
    }

    pub fn children(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        (block + 1..self.blocks.len()).filter(move |&child| self.blocks[child].parent == block)
    }

    pub fn vars_in(&self, block: BlockId) -> impl Iterator<Item = VarId> {
        self.blocks[block].nodes.iter().filter_map(|node| match node.kind {
            NodeKind::Value(var) | NodeKind::Either(var) => Some(var),
            _ => None,
        })
    }

    pub fn actions_of(&self, var: VarId) -> &[Action] {
        &self.blocks[self.vars[var].block].nodes[self.vars[var].node].actions
    }

    /// Every action, with its block and node.
    pub fn actions(&self) -> impl Iterator<Item = (BlockId, usize, &Action)> {
        self.blocks.iter().enumerate().flat_map(|(id, block)| {
            let nodes = block.nodes.iter().enumerate();
            nodes
                .flat_map(move |(at, node)| node.actions.iter().map(move |action| (id, at, action)))
        })
    }

    /// What is added to a total: each term, with its block and its action.
    pub fn terms(&self, total: TotalId) -> impl Iterator<Item = (BlockId, &Expr, &Action)> {
        self.actions().filter_map(move |(block, _, action)| match &action.kind {
            ActionKind::Add(own, term) if *own == total => Some((block, term, action)),
            _ => None,
        })
    }

    /// The block whose rounds an expression reads, not counting its operands.
    pub fn block_read_by(&self, expr: &Expr) -> Option<BlockId> {
        match expr {
            Expr::Var(var) | Expr::At(Place { var, .. }) | Expr::Text(Place { var, .. }) => {
                Some(self.vars[*var].block)
            }
            Expr::Index(block) | Expr::Remaining(block) => Some(*block),
            Expr::Total(total) => Some(self.totals[*total].scope),
            _ => None,
        }
    }

    pub fn reads_inside(&self, expr: &Expr, block: BlockId) -> bool {
        self.block_read_by(expr).is_some_and(|read| self.encloses(block, read))
    }

    /// The first node of `block` after which `formula` can be worked out.
    pub fn ready_at(&self, formula: &impl Formula, block: BlockId) -> usize {
        let mut ready = 0;
        formula.visit(&mut |expr| {
            let node = match expr {
                // These look at other rounds, which are either over or out of reach.
                Expr::At(place) | Expr::Text(place)
                    if place.steps.iter().any(|(stepped, _)| self.encloses(*stepped, block)) =>
                {
                    None
                }
                Expr::Var(var) if self.vars[*var].block == block => Some(self.vars[*var].node),
                _ => self.block_read_by(expr).and_then(|read| {
                    let child =
                        self.ancestry(read).find(|&b| b != ROOT && self.blocks[b].parent == block);
                    child.map(|child| self.blocks[child].node)
                }),
            };
            ready = ready.max(node.unwrap_or(0));
        });
        ready
    }

    /// Whether `formula` is known before the loop `block` starts.
    pub fn precedes(&self, formula: &impl Formula, block: BlockId) -> bool {
        let Block { parent, node, .. } = self.blocks[block];
        !formula.has(|expr| self.reads_inside(expr, block)) && self.ready_at(formula, parent) < node
    }
}

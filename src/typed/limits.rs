//! Limits on the values and lengths at a path.
//!
//! One node may stand for many places, of which a path names only some. So a limit makes a new
//! shape, with a copy of a node for each way in which the path may have matched on the way to it.

use std::ops::{Bound, RangeBounds};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::shape::{Form, Id, Node, ROOT, Shape};

const LONGEST_PATH: usize = 32;

/// An integer, a real number or a character: what a limit can be put on.
pub trait Scalar: Copy {
    #[doc(hidden)]
    fn bounds(range: impl RangeBounds<Self>) -> Bounds;
}

/// Both ends are included.
#[derive(Clone, Copy, Debug)]
pub enum Bounds {
    Ints(Option<i128>, Option<i128>),
    Chars(Option<i128>, Option<i128>),
    Lengths(Option<i128>, Option<i128>),
    Reals(Bound<f64>, Bound<f64>),
    TooLarge,
}

fn whole<N: Copy>(
    range: impl RangeBounds<N>,
    word: impl Fn(N) -> Option<i128>,
    kind: fn(Option<i128>, Option<i128>) -> Bounds,
) -> Bounds {
    let end = |bound: Bound<&N>, inwards| match bound {
        Bound::Included(&it) => word(it).map(Some),
        Bound::Excluded(&it) => word(it)?.checked_add(inwards).map(Some),
        Bound::Unbounded => Some(None),
    };
    let ends = end(range.start_bound(), 1).zip(end(range.end_bound(), -1));
    ends.map_or(Bounds::TooLarge, |(low, high)| kind(low, high))
}

macro_rules! scalars {
    ($($type:ty),* => |$range:ident| $bounds:expr) => {$(
        impl Scalar for $type {
            fn bounds($range: impl RangeBounds<Self>) -> Bounds {
                $bounds
            }
        }
    )*};
}

scalars!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => |range| {
    whole(range, word_of, Bounds::Ints)
});
scalars!(char => |range| whole(range, |it| Some(it as i128), Bounds::Chars));
scalars!(f32, f64 => |range| {
    let [low, high] = [range.start_bound(), range.end_bound()].map(|it| it.cloned().map(Into::into));
    Bounds::Reals(low, high)
});

fn word_of(int: impl TryInto<i128>) -> Option<i128> {
    int.try_into().ok()
}

impl Bounds {
    pub(super) fn of_lengths(range: impl RangeBounds<usize>) -> Self {
        whole(range, word_of, Self::Lengths)
    }

    fn suits(self, form: Form) -> bool {
        match self {
            Self::Ints(..) | Self::TooLarge => form.is_int(),
            Self::Chars(..) => form == Form::Char,
            Self::Lengths(..) => form.is_collection(),
            Self::Reals(..) => form.is_real(),
        }
    }

    fn subject(self) -> &'static str {
        match self {
            Self::Ints(..) | Self::TooLarge => "integer",
            Self::Chars(..) => "character",
            Self::Lengths(..) => "collection or string",
            Self::Reals(..) => "floating-point number",
        }
    }

    fn impose(self, node: &mut Node) -> Result<()> {
        const EMPTY: &str = "no value of the type there is in the range";
        match self {
            Self::Ints(low, high) | Self::Chars(low, high) | Self::Lengths(low, high) => {
                node.span = node.form.span().cut(low, high).context(EMPTY)?;
            }
            Self::Reals(low, high) => {
                let (low, high) = (real_above(node, low), -real_above(node, high.map(|it| -it)));
                ensure!(low <= high, EMPTY);
                node.reals = Some((low, high));
            }
            Self::TooLarge => bail!("an end of the range is beyond i128: leave that end open"),
        }
        Ok(())
    }
}

/// The least number of the node's type that a lower bound allows. An open end is finite.
fn real_above(node: &Node, bound: Bound<f64>) -> f64 {
    let is_single = node.form == Form::F32;
    let next = |it: f64| if is_single { (it as f32).next_up().into() } else { it.next_up() };
    match bound {
        Bound::Included(end) if node.rounded(end) >= end => node.rounded(end),
        Bound::Excluded(end) if node.rounded(end) > end => node.rounded(end),
        Bound::Included(end) | Bound::Excluded(end) => next(end),
        Bound::Unbounded => next(f64::NEG_INFINITY),
    }
}

#[derive(Clone, Debug)]
pub(super) struct Limit {
    pub path: String,
    pub bounds: Bounds,
}

/// Bit `i` says that the first `i` steps of the path have matched.
type Progress = u64;

struct Narrowing<'a> {
    old: &'a Shape,
    steps: Vec<&'a str>,
    bounds: Bounds,
    nodes: Vec<Node>,
    copies: FxHashMap<(Id, Progress), Id>,
    has_arrived: bool,
    has_applied: bool,
}

impl Limit {
    pub fn apply(&self, old: &Shape) -> Result<Shape> {
        let steps: Vec<_> = self.path.split('.').filter(|step| !step.is_empty()).collect();
        ensure!(steps.len() <= LONGEST_PATH, "a path has at most {LONGEST_PATH} steps");
        let mut narrowing = Narrowing {
            old,
            steps,
            bounds: self.bounds,
            nodes: Vec::new(),
            copies: FxHashMap::default(),
            has_arrived: false,
            has_applied: false,
        };
        narrowing.copy(ROOT, 1)?;
        if !narrowing.has_arrived {
            let mut names: Vec<_> = old.nodes.iter().flat_map(|it| it.names.clone()).collect();
            names.sort_unstable();
            names.dedup();
            ensure!(!names.is_empty(), "the type has no such place, and no named fields");
            bail!("the type has no such place; its fields and variants are {}", names.join(", "));
        }
        ensure!(narrowing.has_applied, "there is no {} there", self.bounds.subject());
        let mut shape = Shape { nodes: narrowing.nodes };
        shape.analyse();
        Ok(shape)
    }
}

impl Narrowing<'_> {
    fn copy(&mut self, old: Id, mut progress: Progress) -> Result<Id> {
        let id = self.nodes.len();
        let copy = *self.copies.entry((old, progress)).or_insert(id);
        if copy != id {
            return Ok(copy);
        }
        let (mut node, arrived) = (self.old[old].clone(), 1 << self.steps.len());
        self.nodes.push(Node::default());
        self.has_arrived |= progress & arrived != 0;
        if progress & arrived != 0 && self.bounds.suits(node.form) {
            self.bounds.impose(&mut node)?;
            self.has_applied = true;
            progress &= !arrived;
        }
        for at in 0..node.parts.len() {
            let progress = (progress & arrived) | self.advance(progress, &node, at);
            node.parts[at] = self.copy(node.parts[at], progress)?;
        }
        self.nodes[id] = node;
        Ok(id)
    }

    fn advance(&self, progress: Progress, node: &Node, at: usize) -> Progress {
        let (label, may_be_left_out) = match node.form {
            Form::Struct | Form::Enum => (node.names[at].to_owned(), false),
            Form::Option => (String::new(), true),
            form if form.is_collection() => ("*".to_owned(), true),
            form => (at.to_string(), form == Form::Newtype),
        };
        let starts_anywhere = self
            .steps
            .first()
            .is_some_and(|step| !step.starts_with(|it: char| it == '*' || it.is_ascii_digit()));
        let live = self.steps.iter().enumerate().filter(|(done, _)| progress >> done & 1 == 1);
        let moved = live.map(|(done, &step)| match step == label {
            true => 2 << done,
            false => Progress::from(may_be_left_out) << done,
        });
        moved.fold(starts_anywhere.into(), |all, one| all | one)
    }
}

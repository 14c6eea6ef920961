//! Every valid input, by tokens and then by bytes.
//!
//! Each pass is a depth-first search that yields the inputs of exactly one cost. A path is retraced
//! from the start with its last choice advanced, so the ordinary walk does all the checking.
//! Hidden values cost as if they were written, since a pass over all of them would never end.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::Spec;
use super::analysis::Analysis;
use super::domain::{Domain, Range};
use super::expr::{Expr, INFINITY};
use super::model::{BlockId, BlockKind, Format, Model, NodeKind, Presence, ROOT, Var, VarId};
use super::solve::{Intervals, Linear};
use super::source::{Cause, ValueSource, Walked};
use super::state::State;
use super::steer::Steering;
use super::values::Values;
use super::walk::walk;

/// After this many paths with no input, the caller gets a chance to stop.
const PATHS_PER_STEP: usize = 2000;

/// Yields `None` while it is still searching.
pub(crate) struct Enumerator<'s> {
    spec: &'s Spec,
    state: State<'s>,
    odometer: Odometer,
    finished: bool,
    /// The hashes of the inputs so far, where other hidden values may give one again.
    listed: FxHashSet<u128>,
}

/// Tokens, and bytes beyond one for each token.
#[derive(Clone, Copy, Default, PartialEq)]
struct Cost {
    tokens: i128,
    extra: i128,
}

struct Odometer {
    /// The fewest tokens in a round of each block, and its fewest rounds.
    least: Vec<(i128, i128)>,
    /// For each variable, the loops of its block whose count is it plus this.
    counted: Vec<Vec<(BlockId, i128)>>,
    /// The value at each choice on the path, and the one to try after it.
    choices: Vec<(i128, Option<i128>)>,
    depth: usize,
    target: Cost,
    /// The least that the path so far can end up costing.
    floor: Cost,
    /// The fewest tokens of the paths that this pass cut off for having too many.
    next_tokens: Option<i128>,
    cut_for_bytes: bool,
}

impl<'s> Enumerator<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        let least = least_tokens(spec.model(), spec.analysis());
        let target = Cost { tokens: least[ROOT].0, extra: 0 };
        let (choices, depth, floor, next_tokens, cut_for_bytes) = Default::default();
        let counted =
            (0..spec.model().vars.len()).map(|var| counted_by(spec.model(), var)).collect();
        let odometer =
            Odometer { least, counted, choices, depth, target, floor, next_tokens, cut_for_bytes };
        Self { spec, state: spec.state(), odometer, finished: false, listed: FxHashSet::default() }
    }

    /// Of the input that it has just yielded.
    pub fn values(&self) -> &Values {
        &self.state.values
    }

    fn input_of_this_path(&mut self) -> Option<Vec<u8>> {
        let odometer = &mut self.odometer;
        odometer.depth = 0;
        odometer.floor = Cost { tokens: odometer.least[ROOT].0, extra: 0 };
        walk(&mut self.state, odometer).ok().filter(|()| odometer.floor == odometer.target)?;
        let input = self.spec.write(&self.state.values);
        if self.spec.has_hidden_values() {
            return self.listed.insert(xxh3_128(&input)).then_some(input);
        }
        // Two branches may allow the same line; it belongs to the one that it is read as.
        let has_branches =
            self.spec.model().blocks.iter().any(|block| block.kind == BlockKind::Branch);
        (!has_branches || self.spec.read(&input).is_ok_and(|case| case == self.state.values))
            .then_some(input)
    }
}

impl Iterator for Enumerator<'_> {
    type Item = Option<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        for _ in 0..PATHS_PER_STEP {
            if self.finished {
                return None;
            }
            let input = self.input_of_this_path();
            self.finished = !self.odometer.advance();
            if input.is_some() {
                return Some(input);
            }
        }
        Some(None)
    }
}

fn least_tokens(model: &Model, analysis: &Analysis) -> Vec<(i128, i128)> {
    let mut least = vec![(0_i128, 0); model.blocks.len()];
    for (id, block) in model.blocks.iter().enumerate().rev() {
        let tokens = block.nodes.iter().map(|node| match &node.kind {
            NodeKind::Literal(_) | NodeKind::Parts(_) => 1,
            NodeKind::Value(var) => {
                let Var { format, presence, size_of, .. } = &model.vars[*var];
                let is_own = *presence != Presence::Part && size_of.is_none();
                i128::from(is_own && (format.is_token() || *format == Format::Length))
            }
            NodeKind::Loop(inner) => least[*inner].0.saturating_mul(least[*inner].1),
            NodeKind::Either(selector) => cheapest_branch(model, *selector, &least),
            NodeKind::Begin | NodeKind::EndLine | NodeKind::Silent => 0,
        });
        least[id] = (
            tokens.fold(0, i128::saturating_add),
            Intervals::of(model, analysis).range(&block.count).low.max(0),
        );
    }
    least
}

fn counted_by(model: &Model, var: VarId) -> Vec<(BlockId, i128)> {
    let shifted = |block: BlockId| {
        let count = Linear::of(&model.blocks[block].count);
        let (_, shift) = count.as_shifted().filter(|(atom, _)| **atom == Expr::Var(var))?;
        Some((block, shift))
    };
    model.children(model.vars[var].block).filter_map(shifted).collect()
}

fn cheapest_branch(model: &Model, selector: VarId, least: &[(i128, i128)]) -> i128 {
    let Format::Selector(branches) = &model.vars[selector].format else { return 0 };
    branches.iter().map(|&branch| least[branch].0).min().unwrap_or(0)
}

/// The bytes that a value takes beyond the fewest that its format can.
fn extra_bytes(Var { format, width, .. }: &Var, value: i128) -> i128 {
    match format {
        _ if is_sign(format) => value,
        Format::Length => (value - 1).max(0),
        _ if format.is_number() => {
            let whole = value.abs() / 10_i128.pow(format.decimals());
            let digits = whole.checked_ilog10().unwrap_or(0) as usize + 1;
            digits.saturating_sub(*width.max(&1)) as i128 + i128::from(value < 0)
        }
        _ => 0,
    }
}

/// The values that take no more than `extra` such bytes.
fn affordable(Var { format, width, .. }: &Var, extra: i128) -> Range {
    let free = i128::from(format.decimals()) + width.saturating_sub(1) as i128;
    let below = |digits: i128| 10_i128.pow((digits + free).min(37) as u32) - 1;
    match format {
        _ if is_sign(format) => Range::new(0, extra),
        Format::Length => Range::new(0, extra + 1),
        _ if format.is_number() => {
            Range::new(if extra == 0 { 0 } else { -below(extra) }, below(extra + 1))
        }
        _ => Range::ALL,
    }
}

fn is_sign(format: &Format) -> bool {
    format.words().first().is_some_and(String::is_empty)
}

impl Odometer {
    /// Moves to the next path, or the next pass. False once there is none.
    fn advance(&mut self) -> bool {
        while let Some((_, next)) = self.choices.pop() {
            if let Some(next) = next {
                self.choices.push((next, None));
                return true;
            }
        }
        let next_tokens = self.next_tokens.take();
        self.target = match next_tokens {
            _ if std::mem::take(&mut self.cut_for_bytes) => {
                Cost { extra: self.target.extra + 1, ..self.target }
            }
            Some(tokens) => Cost { tokens, extra: 0 },
            None => return false,
        };
        true
    }

    fn add_tokens(&mut self, tokens: i128) -> Walked {
        self.floor.tokens = self.floor.tokens.saturating_add(tokens);
        if self.floor.tokens <= self.target.tokens {
            return Ok(());
        }
        self.put_off(self.floor.tokens);
        Err(self.stop(Cause::TooLarge))
    }

    fn put_off(&mut self, tokens: i128) {
        self.next_tokens = Some(self.next_tokens.map_or(tokens, |next| next.min(tokens)));
    }

    /// The values whose loops this pass has the tokens for. Finding that out only at the loops
    /// would take a path for every pair of two large sizes.
    fn short_enough(&mut self, var: VarId, domain: &Domain) -> Domain {
        let mut short = domain.clone();
        for at in 0..self.counted[var].len() {
            let (block, shift) = self.counted[var][at];
            let (tokens @ 1.., rounds) = self.least[block] else { continue };
            let most = (self.target.tokens - self.floor.tokens) / tokens + rounds - shift;
            if let Some(next) = short.ceiling(most + 1) {
                let more = (next + shift - rounds).saturating_mul(tokens);
                self.put_off(self.floor.tokens.saturating_add(more));
                short.keep(Range::new(-INFINITY, most));
            }
        }
        short
    }
}

impl ValueSource for Odometer {
    const EAGER: bool = true;
    const STEERING: Steering = Steering::Listed;

    fn value(&mut self, state: &State, var: VarId, domain: &Domain, _attempt: u32) -> Walked<i128> {
        let own @ Var { format, .. } = &state.model.vars[var];
        let domain = &self.short_enough(var, domain);
        let mut open = domain.clone();
        open.keep(affordable(own, self.target.extra - self.floor.extra));
        self.cut_for_bytes |= open != *domain;
        if self.depth == self.choices.len() {
            self.choices.push((open.nearest(0).ok_or_else(|| self.stop(Cause::TooLarge))?, None));
        }
        let value = self.choices[self.depth].0;
        self.choices[self.depth].1 = open.next_by_magnitude(value);
        self.depth += 1;
        self.floor.extra += extra_bytes(own, value);
        let is_space = |letter: i128| letter == i128::from(b' ');
        if *format == Format::Char
            && !is_space(value)
            && state.values.columns[var].last().is_some_and(|&before| is_space(before))
        {
            self.add_tokens(1)?;
        }
        if let Format::Selector(branches) = format {
            self.add_tokens(
                self.least[branches[value as usize]].0
                    - cheapest_branch(state.model, var, &self.least),
            )?;
        }
        Ok(value)
    }

    fn start_loop(&mut self, state: &State, block: BlockId) -> Walked {
        if state.model.blocks[block].kind == BlockKind::Branch {
            return Ok(());
        }
        let (tokens, rounds) = self.least[block];
        self.add_tokens((state.cursors[block].count - rounds).saturating_mul(tokens))
    }
}

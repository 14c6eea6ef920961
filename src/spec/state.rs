//! A case under construction, and the value of expressions at its current place.

use super::analysis::{Analysis, Rule};
use super::domain::{Domain, Range};
use super::expr::{Cond, Expr, INFINITY, Place, apply};
use super::model::{BlockId, BlockKind, Model, ROOT, VarId};
use super::prime::is_prime;
use super::seen::Seen;
use super::sets::Sets;
use super::values::Values;

/// Stands for a hidden count while the reader is still counting.
pub(crate) const UNKNOWN: i128 = i128::MIN;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gap {
    /// It names an element that does not exist, so its clause is skipped.
    Missing,
    /// It divides by zero, so its clause fails.
    Undefined,
}

/// Where a block is, in the numbering of [`Values`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    pub round: usize,
    /// The first round, and the number of rounds, of the loop's current run.
    pub start: usize,
    pub count: i128,
}

pub(crate) struct State<'m> {
    pub model: &'m Model,
    pub analysis: &'m Analysis,
    pub values: Values,
    pub cursors: Vec<Cursor>,
    pub totals: Vec<i128>,
    pub groups: Vec<Seen>,
    pub sets: Sets,
    /// For each variable, what its pins make of the elements of its current loop.
    pub pinned: Vec<Vec<Option<i128>>>,
    /// A buffer for one array.
    pub spare: Vec<i128>,
}

/// What a [`State`] owns. It can be kept from one walk of a model to the next.
#[derive(Clone, Default)]
pub(crate) struct Buffers {
    pub values: Values,
    cursors: Vec<Cursor>,
    totals: Vec<i128>,
    groups: Vec<Seen>,
    pinned: Vec<Vec<Option<i128>>>,
    spare: Vec<i128>,
}

impl Buffers {
    /// Gives `walk` a state that is made of these, and takes them back.
    #[inline]
    pub fn lend<T>(
        &mut self,
        model: &Model,
        analysis: &Analysis,
        walk: impl FnOnce(&mut State) -> T,
    ) -> T {
        let Self { values, cursors, totals, groups, pinned, spare } = std::mem::take(self);
        let sets = Sets::default();
        let mut state = if cursors.is_empty() {
            State::new(model, analysis)
        } else {
            State { model, analysis, values, cursors, totals, groups, sets, pinned, spare }
        };
        let walked = walk(&mut state);
        let State { values, cursors, totals, groups, pinned, spare, .. } = state;
        *self = Self { values, cursors, totals, groups, pinned, spare };
        walked
    }
}

impl<'m> State<'m> {
    pub fn new(model: &'m Model, analysis: &'m Analysis) -> Self {
        Self {
            model,
            analysis,
            values: Values::empty(model),
            cursors: vec![Cursor::default(); model.blocks.len()],
            totals: vec![0; model.totals.len()],
            spare: Vec::new(),
            sets: Sets::default(),
            pinned: vec![Vec::new(); model.vars.len()],
            groups: std::iter::repeat_with(Seen::default).take(model.groups).collect(),
        }
    }

    #[inline]
    pub fn index(&self, block: BlockId) -> usize {
        self.cursors[block].round - self.cursors[block].start
    }

    #[inline(always)]
    pub fn eval(&self, expr: &Expr) -> Result<i128, Gap> {
        match expr {
            Expr::Const(value) => Ok(*value),
            Expr::Var(var) => self.stored(*var, self.cursors[self.model.vars[*var].block].round),
            compound => self.eval_compound(compound),
        }
    }

    fn eval_compound(&self, expr: &Expr) -> Result<i128, Gap> {
        let known =
            |value: i128, gap: i128| if value == gap { Err(Gap::Missing) } else { Ok(value) };
        match expr {
            Expr::Const(_) | Expr::Var(_) => self.eval(expr),
            Expr::Binary(operator, left, right) => {
                apply(*operator, self.eval(left)?, self.eval(right)?).ok_or(Gap::Undefined)
            }
            Expr::At(place) => {
                self.stored(place.var, self.locate(self.model.vars[place.var].block, place)?)
            }
            Expr::Index(block) => Ok(self.index(*block) as i128),
            Expr::Remaining(block) => {
                Ok(known(self.cursors[*block].count, UNKNOWN)? - 1 - self.index(*block) as i128)
            }
            // The minimum or maximum of nothing is still infinite.
            Expr::Total(total) => {
                known(self.totals[*total].abs(), INFINITY).map(|_| self.totals[*total])
            }
            Expr::Flag(cond) => Ok(self.holds(cond).into()),
            Expr::Abs(inner) => self.eval(inner).map(i128::abs),
            Expr::FirstOf(options) => {
                options.iter().find_map(|e| self.eval(e).ok()).ok_or(Gap::Missing)
            }
            Expr::Text(_) | Expr::Quoted(_) => Err(Gap::Undefined),
        }
    }

    #[inline]
    fn stored(&self, var: VarId, round: usize) -> Result<i128, Gap> {
        self.values.columns[var]
            .get(round)
            .copied()
            .filter(|&value| value != UNKNOWN)
            .ok_or(Gap::Missing)
    }

    /// The round of `block` that `place` means.
    fn locate(&self, block: BlockId, place: &Place) -> Result<usize, Gap> {
        if block == ROOT
            || !place.steps.iter().any(|(stepped, _)| self.model.encloses(*stepped, block))
        {
            return Ok(self.cursors[block].round);
        }
        let mut rounds =
            self.values.rounds(block, self.locate(self.model.blocks[block].parent, place)?);
        let index = match place.step(block) {
            Some(step) => usize::try_from(self.eval(step)?).map_err(|_| Gap::Missing)?,
            None if self.model.blocks[block].kind == BlockKind::Branch => 0,
            None => return Err(Gap::Missing),
        };
        rounds.nth(index).ok_or(Gap::Missing)
    }

    /// The characters of a string, or of a quoted word.
    pub fn text<'a>(&'a self, expr: &'a Expr) -> Result<&'a [i128], Gap> {
        match expr {
            Expr::Quoted(letters) => Ok(letters),
            Expr::Text(place) => {
                let block = self.model.vars[place.var].block;
                let owner = self.locate(self.model.blocks[block].parent, place)?;
                let begun = self.values.offsets[block].len() > owner + 1;
                let letters = self.values.columns[place.var].get(self.values.rounds(block, owner));
                letters.filter(|_| begun).ok_or(Gap::Missing)
            }
            _ => Err(Gap::Undefined),
        }
    }

    /// Some numbers and strings as one sequence that tells them apart.
    pub fn key(&self, parts: &[Expr]) -> Result<Vec<i128>, Gap> {
        let mut key = Vec::with_capacity(parts.len());
        for part in parts {
            if let Expr::Text(_) = part {
                key.extend(self.text(part)?.iter().chain(&[UNKNOWN]));
            } else {
                key.push(self.eval(part)?);
            }
        }
        Ok(key)
    }

    pub fn holds(&self, cond: &Cond) -> bool {
        let compare =
            |a, b, test: fn(&i128, &i128) -> bool| Ok(test(&self.eval(a)?, &self.eval(b)?));
        let verdict = match cond {
            Cond::AtMost(a, b) => compare(a, b, i128::le),
            Cond::Equal(a, b) => compare(a, b, i128::eq),
            Cond::Unequal(a, b) => compare(a, b, i128::ne),
            Cond::Within(expr, ranges) => {
                self.eval(expr).map(|v| ranges.iter().any(|r| r.contains(v)))
            }
            Cond::Prime(expr) => self.eval(expr).map(is_prime),
            Cond::Same(a, b, same) => self.text(a).and_then(|a| Ok((a == self.text(b)?) == *same)),
            Cond::All(parts) => Ok(parts.iter().all(|part| self.holds(part))),
            Cond::Any(parts) => Ok(parts.iter().any(|part| self.holds(part))),
        };
        verdict.unwrap_or_else(|gap| gap == Gap::Missing)
    }

    /// The values that `var` may take in any round of the loop around it.
    #[inline(always)]
    pub fn steady_domain(&self, var: VarId) -> Domain {
        let solved = &self.analysis.vars[var];
        let mut domain = solved.domain.clone();
        self.narrow(&mut domain, &solved.steady);
        domain
    }

    /// The values that `var` may take here.
    #[inline(always)]
    pub fn domain(&self, var: VarId) -> Domain {
        let mut domain = self.steady_domain(var);
        self.narrow(&mut domain, &self.analysis.vars[var].varying);
        domain
    }

    #[inline]
    pub fn narrow(&self, domain: &mut Domain, rules: &[Rule]) {
        rules.iter().for_each(|rule| self.narrow_by(domain, rule));
    }

    fn narrow_by(&self, domain: &mut Domain, rule: &Rule) {
        match rule {
            Rule::AtLeast(limit) => {
                domain.keep(Range::new(self.eval(limit).unwrap_or(-INFINITY), INFINITY))
            }
            Rule::AtMost(limit) => {
                domain.keep(Range::new(-INFINITY, self.eval(limit).unwrap_or(INFINITY)))
            }
            Rule::Within(ranges) => domain.keep_any(ranges),
            Rule::Congruent { modulus, residue } => {
                if let (Ok(modulus), Ok(residue)) = (self.eval(modulus), self.eval(residue)) {
                    domain.keep_congruent(modulus, residue);
                }
            }
            Rule::Given(cond) if self.holds(cond) => {}
            Rule::Given(_) => domain.keep_any(&[]),
            // As the condition of an `if` that does not apply.
            Rule::Any(options) if matches!(options.first().map(Vec::as_slice), Some([Rule::Given(cond)]) if self.holds(cond)) =>
                {}
            Rule::Any(options) => {
                let mut allowed = smallvec::SmallVec::<[Range; 4]>::new();
                for option in options {
                    let mut part = Domain::from(domain.hull());
                    self.narrow(&mut part, option);
                    allowed.extend_from_slice(part.ranges());
                }
                domain.keep_any(Domain::union(allowed).ranges());
            }
        }
    }
}

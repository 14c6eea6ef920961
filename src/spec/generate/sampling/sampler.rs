//! Draws the values of one case.

use super::edges::TreeShape;
use super::motif::Motif;
use super::palette::{Ranks, ValuePalette};
use super::pattern::{Pattern, echo};
use super::plans::{Deck, SequencePlan};
use super::request::{Aim, Request};
use super::reuse::Original;
use super::shape::Shape;
use crate::spec::domain::{Domain, Range};
use crate::spec::expr::INFINITY;
use crate::spec::generate::held::HELD_VALUE;
use crate::spec::generate::profile::{Profile, VarRole};
use crate::spec::generate::random::RandomStream;
use crate::spec::generate::seed::Version;
use crate::spec::generate::structures::Parents;
use crate::spec::model::{Model, VarId};
use crate::spec::prime::is_prime;
use crate::spec::state::State;

/// Buffers that outlive a case.
pub(super) struct Scratch {
    pub plans: Vec<SequencePlan>,
    pub decks: Vec<Deck>,
    /// The y of each point whose x has been planned.
    pub ordinates: Vec<i128>,
    pub palettes: Vec<Option<ValuePalette>>,
    pub patterns: Vec<Option<Pattern>>,
    /// What each count is meant to come to.
    pub quotas: Vec<i128>,
    /// Whether this round is meant to add to each count, where that matters.
    pub sides: Vec<Option<bool>>,
    /// How far each common factor is above its least.
    pub factors: Vec<i128>,
    /// For each variable of an arrangement, its values in the current run of its loop.
    pub arranged: Vec<Vec<i128>>,
}

impl Scratch {
    pub fn new(model: &Model, profile: &Profile) -> Self {
        let vars = model.vars.len();
        Self {
            plans: vec![SequencePlan::default(); vars],
            decks: vec![Deck::default(); model.blocks.len()],
            ordinates: Vec::new(),
            palettes: vec![None; vars],
            patterns: vec![None; vars],
            quotas: vec![0; model.totals.len()],
            sides: vec![None; model.totals.len()],
            factors: vec![0; profile.goals.factors.len()],
            arranged: vec![Vec::new(); vars],
        }
    }
}

pub(super) struct ValueSampler<'a, 'b> {
    pub profile: &'a Profile,
    pub scratch: &'a mut Scratch,
    pub draw: &'a mut RandomStream<'b>,
    pub request: Request,
    pub motif: Motif,
    pub original: Option<Original>,

    pub retries_left: i128,
    /// The palette that the case's plain values tend to share, so that they meet.
    shared_palette: Option<ValuePalette>,
    /// How many times its even share of a limit one value may take.
    pub stretch: Option<i128>,
}

impl<'a, 'b> ValueSampler<'a, 'b> {
    pub fn new(
        profile: &'a Profile,
        scratch: &'a mut Scratch,
        draw: &'a mut RandomStream<'b>,
        request: Request,
    ) -> Self {
        scratch.palettes.fill(None);
        scratch.patterns.fill(None);
        let retries_left = 300 + 30 * request.budget.min(16 * request.size);
        scratch.ordinates.clear();
        let motif = Motif::choose(draw, &request, &profile.structures);
        Self {
            profile,
            scratch,
            draw,
            request,
            motif,
            original: None,
            retries_left,
            shared_palette: None,
            stretch: None,
        }
    }

    pub fn palette(&mut self, var: VarId) -> ValuePalette {
        let (role, size) = (self.profile.vars[var].role, self.request.size);
        let is_new = self.request.version != Version::G1;
        *self.scratch.palettes[var].get_or_insert_with(|| match (self.request.aim, role) {
            (Aim::Full(shape), _) => shape.palette,
            (Aim::Long, _) => ValuePalette::Uniform,
            (_, VarRole::Value | VarRole::IndexBound) if self.request.probes_values => {
                self.draw.pick(&[ValuePalette::Top(3), ValuePalette::Ends, ValuePalette::Uniform])
            }
            // By chance nearly all intervals are long, and then any two of them overlap.
            _ if is_new && self.profile.structures.is_upper_end[var] && self.draw.one_in(3) => {
                ValuePalette::Bottom(self.draw.pick(&[2, 3, 3, 4, 2 + size / 4]))
            }
            (_, VarRole::Value) if is_new && self.draw.one_in(24) => {
                ValuePalette::digits(self.draw)
            }
            (_, VarRole::Value | VarRole::Letter) if !self.draw.one_in(4) => *self
                .shared_palette
                .get_or_insert_with(|| ValuePalette::choose(self.draw, role, size)),
            _ => ValuePalette::choose(self.draw, role, size),
        })
    }

    /// Rows and tests mostly keep the pattern of the one before.
    pub fn pattern(&mut self, var: VarId) -> Pattern {
        let pattern = match (self.request.aim, self.scratch.patterns[var]) {
            (Aim::Full(shape), _) => shape.pattern,
            (Aim::Long, _) => Pattern::Random,
            (_, Some(kept)) if !self.draw.one_in(3) => kept,
            _ if let Some(pattern) = self.pattern_of_motif(var) => pattern,
            _ => Pattern::choose(self.draw, self.profile.vars[var].role),
        };
        self.scratch.patterns[var].get_or_insert(pattern);
        pattern
    }

    fn pattern_of_motif(&mut self, var: VarId) -> Option<Pattern> {
        let Motif::Pattern(pattern) = self.motif else { return None };
        let takes_it = match pattern {
            Pattern::Points(_) => self.profile.structures.is_abscissa[var],
            Pattern::Reused => {
                matches!(self.profile.vars[var].role, VarRole::Value | VarRole::Pointer)
            }
            _ => !self.draw.one_in(8),
        };
        takes_it.then_some(pattern)
    }

    /// The shape of the tree that a parent array describes, unless it is drawn as other arrays are.
    pub fn tree_of(&mut self, var: VarId) -> Option<(TreeShape, usize)> {
        self.profile.structures.parents[var].filter(|_| self.request.version != Version::G1)?;
        let shape = match self.request.aim {
            Aim::Full(shape) => Some(shape.tree).filter(|&tree| tree != TreeShape::Random)?,
            Aim::Mixed if !self.draw.one_in(3) => TreeShape::choose(self.draw),
            _ => return None,
        };
        Some((shape, 2 + self.draw.index(3)))
    }

    /// Takes the values that are open to this element as the vertices of the tree so far.
    fn parent(&mut self, state: &State, var: VarId, domain: &Domain) -> Option<i128> {
        let (shape, width) = self.scratch.plans[var].tree?;
        let vertices = state.cursors[self.profile.vars[var].sequence?].count + 1;
        let vertex = Some(domain.len()).filter(|&open| open <= 2 * vertices)?;
        let rank = shape.parent(self.draw, vertex as usize, vertices as usize, width) as i128;
        Some(domain.nth(match self.profile.structures.parents[var]? {
            Parents::Before => rank,
            Parents::After => vertex - 1 - rank,
        }))
    }

    pub fn is_held(&self, var: VarId) -> bool {
        self.request.held.meets(self.profile.vars[var].held)
    }

    /// The members within the case's magnitude, or enough to make `needed`. Each retry reaches farther.
    pub fn capped(
        &self,
        state: &State,
        var: VarId,
        domain: &Domain,
        needed: i128,
        attempt: u32,
    ) -> Domain {
        let mut capped = domain.clone();
        let magnitude =
            self.request.magnitude.min(if self.is_held(var) { HELD_VALUE } else { INFINITY });
        if magnitude < INFINITY
            && matches!(self.profile.vars[var].role, VarRole::Value | VarRole::IndexBound)
        {
            let unit = 10_i128.pow(state.model.vars[var].format.decimals());
            let reach = magnitude.saturating_mul(unit << attempt.min(60)).min(INFINITY);
            let simplest = domain.nearest(0).unwrap_or(0);
            let rank = domain.rank(simplest);
            let (low, high) =
                (domain.nth((rank - needed + 1).max(0)), domain.nth(rank + needed - 1));
            capped.keep(Range::new(low.min(simplest - reach), high.max(simplest + reach)));
        }
        capped
    }

    fn planned(&mut self, state: &State, var: VarId, domain: &Domain) -> Option<i128> {
        let block = self.profile.vars[var].sequence?;
        if !self.scratch.plans[var].made {
            let mut values = std::mem::take(&mut self.scratch.plans[var].values);
            let (tree, len) = (self.tree_of(var), state.cursors[block].count as usize);
            if tree.is_none() {
                self.plan(state, var, &state.steady_domain(var), len, true, &mut values);
            }
            self.scratch.plans[var] = SequencePlan { made: true, values, tree, dealt: None };
        }
        let planned = self.scratch.plans[var].values.get(state.index(block)).copied();
        planned.or_else(|| self.parent(state, var, domain)).or_else(|| {
            let reused = self.reused(state, var)?;
            self.capped(state, var, domain, 1, 0).contains(reused).then_some(reused)
        })
    }

    fn fresh(&mut self, state: &State, var: VarId, domain: &Domain, attempt: u32) -> i128 {
        let is_single = self.profile.vars[var].sequence.is_none();
        let palette = match (attempt, self.request.aim) {
            (0, Aim::Full(shape)) if !self.profile.structures.has_sequences => shape.palette,
            (0, Aim::Full(Shape { parameters: Some(palette), .. })) if is_single => palette,
            (0, Aim::Full(_))
                if is_single && state.analysis.vars[var].upper_limits().next().is_none() =>
            {
                ValuePalette::Top(1)
            }
            (0, Aim::Full(_)) if is_single => {
                self.draw.pick(&[ValuePalette::Uniform, ValuePalette::Uniform, ValuePalette::Ends])
            }
            (0, Aim::Mixed) if is_single && self.draw.one_in(8) => match self.earlier(state, var) {
                [] => ValuePalette::Ends,
                earlier if self.is_held(var) => {
                    let held = self.capped(state, var, domain, 1, 0);
                    return held.nearest(echo(self.draw, earlier)).unwrap_or(0);
                }
                earlier => return domain.nearest(echo(self.draw, earlier)).unwrap_or(0),
            },
            (0..3, _) => self.palette(var),
            // A small domain is gone through in order, so that its one good value is found.
            (8.., _) if domain.len() <= 16 => {
                return domain.nth(i128::from(attempt) % domain.len());
            }
            _ => [
                ValuePalette::Uniform,
                ValuePalette::Logarithmic,
                ValuePalette::Uniform,
                ValuePalette::Near(attempt.into()),
            ][attempt as usize % 4],
        };
        palette.draw(
            self.draw,
            &Ranks::of(&self.capped(state, var, domain, 1, attempt.saturating_sub(2))),
        )
    }

    pub fn unconstrained(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        attempt: u32,
    ) -> i128 {
        let about = &self.profile.vars[var];
        let is_sized = match about.role {
            VarRole::Size => attempt < 12,
            VarRole::IndexBound => {
                attempt == 0 && !(self.request.aim == Aim::Mixed && self.draw.one_in(200))
            }
            _ => false,
        };
        if is_sized {
            let size = self.size(state, var, domain);
            return domain.nth(
                (domain.rank(size)
                    + if attempt % 2 == 1 { -1 } else { 1 } * i128::from(attempt / 2))
                .max(0),
            );
        }
        if about.role == VarRole::Size {
            return domain.nth(attempt.saturating_sub(12).into());
        }
        match (attempt == 0).then(|| self.planned(state, var, domain)).flatten() {
            Some(value) if domain.contains(value) => value,
            _ => self.fresh(state, var, domain, attempt),
        }
    }

    /// Moves a value to one that is prime or unused, where its variable must be.
    pub fn conforming(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        mut value: i128,
    ) -> i128 {
        let about = &self.profile.vars[var];
        if about.prime {
            let near = (0..2000).flat_map(|distance| [value - distance, value + distance]);
            value = near
                .into_iter()
                .find(|&near| domain.contains(near) && is_prime(near))
                .unwrap_or(value);
        } else if let Some(seen) =
            about.distinct.map(|group| &state.groups[group]).filter(|seen| seen.has(value))
        {
            let roomy = self.capped(state, var, domain, 2 * seen.len() as i128 + 2, 0);
            let (ranks, tries) = (Ranks::of(&roomy), 8 * seen.len() + 8);
            let mut others = (0..tries).map(|_| ranks.value(self.draw.below(ranks.len)));
            value = others.find(|&other| !seen.has(other)).unwrap_or_else(|| {
                self.retries_left -= tries as i128 / 8;
                value
            });
        }
        value
    }
}

//! Steers single values, so that counts and divisors come out as the clauses demand.

use smallvec::SmallVec;

use super::request::Aim;
use super::sampler::ValueSampler;
use crate::spec::domain::Domain;
use crate::spec::expr::{Cond, Expr, Formula};
use crate::spec::generate::goals::CommonFactor;
use crate::spec::model::{BlockId, VarId};
use crate::spec::state::State;

/// How far to each side a value looks for one that meets its conditions. It spans most gaps between primes.
const NEIGHBOURS: i128 = 300;

impl ValueSampler<'_, '_> {
    /// Decides which counts this round adds to, so that each spreads evenly over the rounds.
    pub(super) fn choose_sides(&mut self, state: &State, block: BlockId) {
        // One ticket serves all, since their conditions may exclude each other.
        let mut ticket = None;
        for tally in self.profile.goals.tallies.iter().filter(|tally| tally.block == block) {
            let total = &state.analysis.totals[tally.total];
            let turns = total.turns.as_ref().and_then(|turns| state.eval(turns).ok()).unwrap_or(0);
            let needed = (self.scratch.quotas[tally.total] - state.totals[tally.total]).max(0);
            let ticket = ticket.get_or_insert_with(|| self.draw.below(turns + 1));
            let counts = (0..needed).contains(ticket) || needed > turns;
            *ticket -= needed;
            self.scratch.sides[tally.total] = (counts || !total.most.is_empty()).then_some(counts);
        }
    }

    /// A value for a variable that has goals.
    pub(super) fn steered(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        attempt: u32,
    ) -> i128 {
        let (goals, mut domain) = (&self.profile.goals, domain.clone());
        let mut sought: SmallVec<[&Cond; 4]> = state.analysis.vars[var].sought.iter().collect();
        for tally in goals.tallies.iter().filter(|_| attempt < 4) {
            let Some(counts) = self.scratch.sides[tally.total] else { continue };
            for goal in tally.sides[usize::from(counts)].iter().filter(|goal| goal.var == var) {
                let mut narrower = domain.clone();
                state.narrow(&mut narrower, &goal.rules);
                if !narrower.is_empty() {
                    domain = narrower;
                    sought.push(&goal.cond);
                }
            }
        }
        let mut value = self.paced(state, var, &domain, attempt);
        for (at, factor) in
            goals.factors.iter().enumerate().filter(|(_, it)| it.vars.contains(&var))
        {
            let mut multiples = domain.clone();
            multiples.keep_congruent(self.factor(state, at, factor, var, &domain), 0);
            if let Some(nearest) = multiples.nearest(value) {
                (domain, value) = (multiples, nearest);
            }
        }
        let value = self.conforming(state, var, &domain, value);
        let seen = self.profile.vars[var].distinct.map(|group| &state.groups[group]);
        let fits = |&value: &i128| {
            seen.is_none_or(|seen| !seen.has(value))
                && sought
                    .iter()
                    .all(|cond| state.holds(&cond.replace(&Expr::Var(var), &value.into())))
        };
        let (rank, members) = (domain.rank(value), domain.len());
        let reach = if self.retries_left > 0 { NEIGHBOURS.min(members) } else { 0 };
        let ranks = (0..reach).flat_map(|step| [rank + step, rank - step - 1]);
        let near = ranks.filter(|rank| (0..members).contains(rank)).map(|rank| domain.nth(rank));
        near.chain(domain.ceiling(1)).find(fits).unwrap_or_else(|| {
            self.retries_left -= reach / 4;
            value
        })
    }

    /// What the operands are multiples of. The first of them chooses it.
    fn factor(
        &mut self,
        state: &State,
        at: usize,
        factor: &CommonFactor,
        var: VarId,
        domain: &Domain,
    ) -> i128 {
        let (model, least) = (state.model, state.eval(&factor.least).unwrap_or(1).max(1));
        let loops = || {
            model
                .ancestry(model.vars[var].block)
                .take_while(|&it| factor.scope.is_some_and(|scope| model.encloses(scope, it)))
        };
        if var == factor.vars[0] && loops().all(|block| state.index(block) == 0) {
            let must_differ =
                self.profile.vars[var].distinct.is_some() || model.vars[var].order.is_some();
            let rounds = loops()
                .filter(|_| must_differ)
                .fold(1, |rounds: i128, it| rounds.saturating_mul(state.cursors[it].count));
            let most = self.capped(state, var, domain, 1, 0).hull().high / rounds.max(1);
            let is_free = !factor.is_exact && self.request.aim == Aim::Mixed && most > least;
            self.scratch.factors[at] =
                if is_free { self.draw.logarithmic(most - least + 1) } else { 0 };
        }
        least + self.scratch.factors[at]
    }
}

//! Shares out a limit on a sum or a count among the values that draw on it.

use super::request::Aim;
use super::sampler::ValueSampler;
use crate::spec::analysis::Rule;
use crate::spec::domain::{Domain, Range};
use crate::spec::generate::seed::Version;
use crate::spec::model::VarId;
use crate::spec::state::State;

impl ValueSampler<'_, '_> {
    /// A value that leaves later ones their part of the limits that they share.
    pub fn paced(&mut self, state: &State, var: VarId, domain: &Domain, attempt: u32) -> i128 {
        let solved = &state.analysis.vars[var];
        if let Some(fair) = self.pace_span(state, var, domain).filter(|_| attempt < 4) {
            self.unconstrained(state, var, &fair, attempt)
        } else if attempt < 4
            && !(solved.shares.is_empty() && self.profile.vars[var].counted.is_empty())
        {
            let mut fair = domain.clone();
            self.pace(state, var, &mut fair);
            self.by_quota(state, var, &mut fair)
                .unwrap_or_else(|| self.unconstrained(state, var, &fair, attempt))
        } else {
            self.unconstrained(state, var, domain, attempt)
        }
    }

    /// Keeps a value from using up a limit that later ones share.
    fn pace(&mut self, state: &State, var: VarId, domain: &mut Domain) {
        let stretch = *self.stretch.get_or_insert_with(|| match self.request.aim {
            Aim::Full(_) if self.profile.is_size(var) => 1,
            Aim::Mixed => self.draw.pick(&[1, 2, 2, 2, 4, 1 << 30]),
            _ => 2,
        });
        let Range { low, high } = domain.hull();
        for share in &state.analysis.vars[var].shares {
            let (Rule::AtLeast(limit) | Rule::AtMost(limit)) = &share.rule else { continue };
            let (Ok(limit), Ok(turns @ 1..)) = (state.eval(limit), state.eval(&share.turns)) else {
                continue;
            };
            let mut part = |room: i128| {
                room.saturating_mul(stretch).saturating_add(self.draw.below(turns + 1))
                    / (turns + 1)
            };
            *domain = domain.preferring(match share.rule {
                Rule::AtMost(_) => Range::new(low, low.saturating_add(part(limit - low))),
                _ => Range::new(high.saturating_sub(part(high - limit)).max(low), high),
            });
        }
    }

    /// Does the same for a sum of `r - l`, of which the solver cannot tell that it only grows.
    fn pace_span(&mut self, state: &State, var: VarId, domain: &Domain) -> Option<Domain> {
        let (id, sign, rest) = self.profile.vars[var].span.as_ref()?;
        let total =
            Some(&state.analysis.totals[*id]).filter(|_| self.request.version != Version::G1)?;
        let Range { low, high } = domain.hull();
        let nearest = if *sign > 0 { low } else { high };
        let least = Some(sign * nearest + state.eval(rest).ok()?).filter(|&least| least >= 0)?;
        let rounds = state.eval(total.turns.as_ref()?).ok()?.max(0) + 1;
        let most = total.most.iter().filter_map(|limit| state.eval(limit).ok()).min()?;
        let room = (most - state.totals[*id] - least.checked_mul(rounds)?).max(0);
        let farthest = nearest + sign * room.min((2 * room + self.draw.below(rounds)) / rounds);
        Some(domain.preferring(Range::new(nearest.min(farthest), nearest.max(farthest))))
    }

    /// Spreads the values that a `count` clause is about evenly over their places.
    fn by_quota(&mut self, state: &State, var: VarId, domain: &mut Domain) -> Option<i128> {
        let mut ticket = None;
        for (id, wanted) in &self.profile.vars[var].counted {
            let total = &state.analysis.totals[*id];
            let (Ok(wanted), Ok(turns)) = (state.eval(wanted), state.eval(total.turns.as_ref()?))
            else {
                continue;
            };
            let ticket = ticket.get_or_insert_with(|| self.draw.below(turns + 1));
            *ticket -= (self.scratch.quotas[*id] - state.totals[*id]).max(0);
            if *ticket < 0 && domain.contains(wanted) {
                return Some(wanted);
            }
            if !total.most.is_empty() && domain.len() > 1 {
                domain.remove(wanted);
            }
        }
        None
    }
}

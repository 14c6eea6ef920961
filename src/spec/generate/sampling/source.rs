//! What the sampler does at each step of the walk.

use super::palette::ValuePalette;
use super::pattern::Pattern;
use super::sampler::ValueSampler;
use crate::spec::domain::Domain;
use crate::spec::expr::{Expr, INFINITY};
use crate::spec::limits;
use crate::spec::model::{BlockId, BlockKind, VarId};
use crate::spec::source::{Cause, Retry, ValueSource, Walked};
use crate::spec::state::State;

impl ValueSource for ValueSampler<'_, '_> {
    fn value(&mut self, state: &State, var: VarId, domain: &Domain, attempt: u32) -> Walked<i128> {
        let solved = &state.analysis.vars[var];
        if attempt == 0
            && let Some(arranged) = self.arranged(state, var, domain)
        {
            return Ok(arranged);
        }
        let dealt = self.scratch.plans[var].dealt;
        if domain.is_empty() || dealt.is_some_and(|dealt| attempt > 0 || !domain.contains(dealt)) {
            return Err(self.stop(Cause::Broken(solved.blame, None)));
        }
        if let Some(dealt) = dealt {
            return Ok(dealt);
        }
        if self.profile.goals.is_steered[var] {
            return Ok(self.steered(state, var, domain, attempt));
        }
        let value = self.paced(state, var, domain, attempt);
        Ok(self.conforming(state, var, domain, value))
    }

    fn fill(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        count: usize,
        out: &mut Vec<i128>,
    ) {
        if !self.scratch.arranged[var].is_empty() {
            out.extend(self.scratch.arranged[var].iter().take_while(|&&it| domain.contains(it)));
        } else if !domain.is_empty()
            && !self.profile.is_size(var)
            && !self.profile.goals.is_steered[var]
        {
            let start = out.len();
            self.plan(state, var, domain, count, false, out);
            // Brackets know nothing of further clauses on the characters.
            if self.profile.vars[var].balanced
                && !out[start..].iter().all(|&value| domain.contains(value))
            {
                out.truncate(start);
            }
        }
    }

    fn start_loop(&mut self, state: &State, block: BlockId) -> Walked {
        if state.cursors[block].count > limits::CASE_VALUES as i128 {
            return Err(self.stop(Cause::TooLarge));
        }
        for &var in &self.profile.sequences[block] {
            let plan = &mut self.scratch.plans[var];
            (plan.made, plan.tree, plan.dealt) = (false, None, None);
            plan.values.clear();
        }
        self.choose_quotas(state, block);
        if !self.profile.tuples[block].is_empty() {
            self.plan_tuples(state, block);
        }
        self.plan_arrangements(state, block)?;
        let edges = self.profile.structures.edges[block].as_ref();
        edges.map_or(Ok(()), |list| self.plan_edges(state, block, list))
    }

    fn start_round(&mut self, state: &State, block: BlockId, attempt: u32) -> Walked {
        if attempt > 0 {
            self.give_up_plans(state, block, attempt);
        }
        if !self.profile.tuples[block].is_empty() {
            self.deal(block);
        }
        self.choose_sides(state, block);
        Ok(())
    }

    fn retry(&mut self, state: &State, what: Retry, attempt: u32) -> bool {
        let most = match what {
            Retry::Value => 40,
            Retry::Either(_) => 3,
            Retry::Round(block) if !self.scratch.decks[block].cards.is_empty() => return true,
            Retry::Round(block)
                if state.model.blocks[block].kind == BlockKind::Branch
                    || state.model.blocks[block].nodes.len() <= 2 =>
            {
                0
            }
            // Late rounds have to avoid what the earlier ones took.
            Retry::Round(block) if !state.model.blocks[block].groups.is_empty() => {
                30 + 8 * state.index(block)
            }
            Retry::Round(_) => 30,
        };
        self.retries_left -= 1;
        (attempt as usize) < most && self.retries_left > 0
    }
}

impl ValueSampler<'_, '_> {
    /// Decides what each of a loop's counts is to come to.
    fn choose_quotas(&mut self, state: &State, block: BlockId) {
        let count = state.cursors[block].count;
        for &id in &state.model.blocks[block].totals {
            let total = &state.analysis.totals[id];
            let values = |limits: &'_ [Expr]| {
                limits.iter().filter_map(|limit| state.eval(limit).ok()).collect::<Vec<_>>()
            };
            let least = values(&total.least).into_iter().fold(0, i128::max);
            let most = values(&total.most)
                .into_iter()
                .min()
                .map_or(least, |most| most.min(least + count.max(self.request.size)));
            self.scratch.quotas[id] =
                if self.draw.one_in(3) { most } else { self.draw.between(least, most) };
        }
    }

    /// A round has failed, and its plan or its palette may be why.
    fn give_up_plans(&mut self, state: &State, block: BlockId, attempt: u32) {
        for &var in self.profile.sequences[block].iter().filter(|var| {
            state.model.blocks[block].graph.as_ref().is_none_or(|graph| !graph.ends.contains(var))
        }) {
            if let Some(planned) = self.scratch.plans[var].values.get_mut(state.index(block)) {
                *planned = -INFINITY;
            }
            self.scratch.plans[var].tree.take_if(|_| attempt >= 3);
        }
        if attempt >= 3 {
            let inner = (0..state.model.vars.len())
                .filter(|&var| state.model.encloses(block, state.model.vars[var].block));
            for var in inner {
                self.scratch.palettes[var] = Some(self.draw.pick(&[
                    ValuePalette::Uniform,
                    ValuePalette::Uniform,
                    ValuePalette::Mixed,
                ]));
                self.scratch.patterns[var] = Some(Pattern::Random);
            }
        }
    }
}

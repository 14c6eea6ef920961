//! The walk that builds a case, and checks each clause unless the analysis has settled it.
//!
//! Reading, generating, enumerating and repairing differ only in the [`ValueSource`] of the values.
//! Tests hold it to a reference walk that knows nothing of the analysis.

mod clauses;

use smallvec::SmallVec;

use super::expr::{Expr, INFINITY};
use super::limits;
use super::model::{Action, ActionKind, BlockId, Fold, Format, NodeKind, ROOT, VarId};
use super::source::{Cause, Retry, Stop, ValueSource, Walked};
use super::state::{Cursor, State, UNKNOWN};
use super::steer::Steering;

/// Builds a whole case in `state`.
pub(crate) fn walk(state: &mut State, source: &mut impl ValueSource) -> Walked {
    state.values.clear();
    state.sets.reset(state.model.sets.len());
    // Rounds and values taken back count too, so that no input can keep a walk going for long.
    Walk { state, source, steps_left: 3 * limits::CASE_VALUES, strayed: false }.block(ROOT)
}

struct Walk<'a, 'm, S> {
    state: &'a mut State<'m>,
    source: &'a mut S,
    steps_left: usize,
    /// A value has left its domain, on which the domains of later ones rely.
    strayed: bool,
}

/// What to go back to, besides the case itself.
struct Mark {
    position: usize,
    totals: SmallVec<[i128; 2]>,
    groups: SmallVec<[usize; 2]>,
    sets: usize,
}

impl<S: ValueSource> Walk<'_, '_, S> {
    fn block(&mut self, block: BlockId) -> Walked {
        let model = self.state.model;
        for node in &model.blocks[block].nodes {
            match &node.kind {
                NodeKind::Value(var) => {
                    self.value(*var, 0)?;
                    continue;
                }
                NodeKind::Either(selector) => {
                    self.either(*selector)?;
                    continue;
                }
                NodeKind::Begin | NodeKind::Silent => {}
                NodeKind::Parts(parts) => self.source.parts(self.state, parts)?,
                NodeKind::Literal(text) => self.source.literal(text)?,
                NodeKind::EndLine => self.source.end_line()?,
                NodeKind::Loop(inner) => {
                    let count = self.state.eval(&model.blocks[*inner].count).unwrap_or(0);
                    self.run_loop(*inner, count.max(0))?;
                }
            }
            for action in &node.actions {
                self.perform(action, &action.over)?;
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: i128) -> Walked {
        let left = usize::try_from(steps).ok().and_then(|steps| self.steps_left.checked_sub(steps));
        self.steps_left = left.ok_or_else(|| self.source.stop(Cause::TooLarge))?;
        Ok(())
    }

    fn value(&mut self, var: VarId, first_attempt: u32) -> Walked<i128> {
        let model = self.state.model;
        let (own, actions) = (&model.vars[var], model.actions_of(var));
        let mut domain = self.state.domain(var);
        let is_steered =
            S::STEERING != Steering::Off && (own.is_steered() || !model.sets.is_empty());
        if is_steered {
            self.state.steer(var, &mut domain, S::STEERING);
        }
        self.spend(1)?;
        let mut attempt = first_attempt;
        loop {
            let mut value = match (&own.format, own.size_of) {
                (_, Some(set)) => self.state.sets.get(set).len() as i128,
                (&Format::Rounds(block), _) if S::COUNTS && !own.is_hidden() => {
                    self.count_rounds(var, block)?
                }
                _ => self.source.value(self.state, var, &domain, attempt)?,
            };
            if S::STEERING == Steering::Nearest && !own.memberships.is_empty() {
                value = self.state.nearest_allowed(var, &domain, value);
            }
            self.state.values.columns[var].push(value);
            self.strayed |= !domain.contains(value);
            let sure = self.state.analysis.vars[var].exact && !self.strayed;
            let tested = actions.iter().try_for_each(|action| match action.kind {
                ActionKind::Check(_) if sure => Ok(()),
                ActionKind::Check(_) => self.perform(action, &action.over),
                _ if action.over.is_empty() && self.is_taken(action) => {
                    Err(self.source.broken(self.state, action))
                }
                _ => Ok(()),
            });
            let Err(stop) = tested else {
                for action in actions.iter().filter(|action| !is_check(action)) {
                    self.perform(action, &action.over)?;
                }
                return Ok(value);
            };
            if own.size_of.is_some() || !self.source.retry(self.state, Retry::Value, attempt) {
                return Err(stop);
            }
            self.state.values.columns[var].pop();
            attempt += 1;
        }
    }

    /// Reads a loop's rounds once to learn how many there are, and takes them back.
    fn count_rounds(&mut self, var: VarId, block: BlockId) -> Walked<i128> {
        let mark = self.mark();
        self.state.values.columns[var].push(UNKNOWN);
        self.open(block, UNKNOWN);
        let mut count = 0;
        while self.source.has_round(self.state, block) {
            self.spend(1)?;
            self.round(block)?;
            count += 1;
        }
        let var = &self.state.model.vars[var];
        self.undo(&mark, var.block, var.node);
        Ok(count)
    }

    fn either(&mut self, selector: VarId) -> Walked {
        let var = &self.state.model.vars[selector];
        let Format::Selector(branches) = &var.format else { return Ok(()) };
        let mark = self.mark();
        let mut farthest: Option<Stop> = None;
        for attempt in 0.. {
            let tried = self.value(selector, attempt).and_then(|chosen| {
                (0..)
                    .zip(branches)
                    .try_for_each(|(at, &branch)| self.run_loop(branch, (at == chosen).into()))
            });
            self.source.end_either(selector);
            let Err(stop) = tried else { return Ok(()) };
            if farthest.as_ref().is_none_or(|farthest| stop.position > farthest.position) {
                farthest = Some(stop);
            }
            self.undo(&mark, var.block, var.node);
            if !self.source.retry(self.state, Retry::Either(selector), attempt) {
                break;
            }
        }
        farthest.map_or(Ok(()), Err)
    }

    fn open(&mut self, block: BlockId, count: i128) {
        let model = self.state.model;
        let start = self.state.values.round_count(block);
        self.state.values.offsets[block].push(start);
        self.state.cursors[block] = Cursor { round: start, start, count };
        for &total in &model.blocks[block].totals {
            self.state.totals[total] = match model.totals[total].fold {
                Fold::Sum | Fold::Gcd => 0,
                Fold::Min => INFINITY,
                Fold::Max => -INFINITY,
            };
        }
        model.blocks[block].groups.iter().for_each(|&group| self.state.groups[group].truncate(0));
    }

    fn run_loop(&mut self, block: BlockId, count: i128) -> Walked {
        self.open(block, count);
        self.source.start_loop(self.state, block)?;
        if count > limits::CASE_VALUES as i128 {
            return Err(self.source.stop(Cause::TooLarge));
        }
        self.spend(count)?;
        if S::STEERING != Steering::Off {
            self.state.pin(block);
        }
        let graph = self.state.model.blocks[block].graph.as_ref();
        let mut positions = Vec::new();
        for _ in self.fill(block, count as usize)..count as usize {
            if graph.is_some() && S::COUNTS {
                positions.push(self.source.position());
            }
            self.round(block)?;
            if S::EAGER {
                self.check_graph(block, &positions, false)?;
                self.check_arrangements(block, false)?;
            }
        }
        self.check_graph(block, &positions, true)?;
        self.check_arrangements(block, true)
    }

    /// The quick way through a plain array. Returns how many of its rounds are done.
    fn fill(&mut self, block: BlockId, count: usize) -> usize {
        let model = self.state.model;
        let [begin, only] = &model.blocks[block].nodes[..] else { return 0 };
        let NodeKind::Value(var) = only.kind else { return 0 };
        let solved = &self.state.analysis.vars[var];
        let claim = match &only.actions[..] {
            [.., Action { kind: ActionKind::Claim(group, key), .. }]
                if key[..] == [Expr::Var(var)] =>
            {
                Some(*group)
            }
            _ => None,
        };
        let plain =
            only.actions[..only.actions.len() - usize::from(claim.is_some())].iter().all(is_check);
        if count == 0
            || !plain
            || model.vars[var].is_steered()
            || !solved.exact
            || self.strayed
            || !solved.varying.is_empty()
            || !begin.actions.is_empty()
        {
            return 0;
        }
        let position = self.source.position();
        let mut values = std::mem::take(&mut self.state.spare);
        values.clear();
        self.source.fill(self.state, var, &self.state.steady_domain(var), count, &mut values);
        if let Some(group) = claim {
            let seen = &mut self.state.groups[group];
            let before = seen.len();
            if !values.iter().all(|&value| seen.add(value)) {
                // Going value by value finds the place of the repeat, or mends it.
                seen.truncate(before);
                values.clear();
                self.source.rewind(position);
            }
        }
        let column = &mut self.state.values.columns[var];
        let start = column.len();
        if start == 0 {
            std::mem::swap(column, &mut values)
        } else {
            column.extend_from_slice(&values)
        }
        let end = column.len();
        self.state.spare = values;
        self.set_round_count(block, end);
        self.state.cursors[block].round = end.saturating_sub(1).max(start);
        end - start
    }

    fn set_round_count(&mut self, block: BlockId, count: usize) {
        if let Some(end) = self.state.values.offsets[block].last_mut() {
            *end = count;
        }
    }

    fn round(&mut self, block: BlockId) -> Walked {
        let round = self.state.values.round_count(block);
        self.set_round_count(block, round + 1);
        self.state.cursors[block].round = round;
        let mark = self.mark();
        let mut attempt = 0;
        loop {
            self.source.start_round(self.state, block, attempt)?;
            match self.block(block) {
                Err(_) if self.source.retry(self.state, Retry::Round(block), attempt) => {
                    self.undo(&mark, block, 0)
                }
                done => return done,
            }
            attempt += 1;
        }
    }

    fn mark(&self) -> Mark {
        Mark {
            position: self.source.position(),
            totals: SmallVec::from_slice(&self.state.totals),
            groups: self.state.groups.iter().map(|seen| seen.len()).collect(),
            sets: self.state.sets.time(),
        }
    }

    fn undo(&mut self, mark: &Mark, block: BlockId, node: usize) {
        let state = &mut *self.state;
        state.values.truncate(state.model, block, state.cursors[block].round, node);
        state.totals.copy_from_slice(&mark.totals);
        state.groups.iter_mut().zip(&mark.groups).for_each(|(seen, &len)| seen.truncate(len));
        state.sets.roll_back(mark.sets);
        self.source.rewind(mark.position);
    }
}

fn is_check(action: &Action) -> bool {
    matches!(action.kind, ActionKind::Check(_))
}

//! Reasons why a search that found nothing has shown little.

use anyhow::Result;

use super::ladder::Ladder;
use super::tally::Tally;
use crate::cases::{self, Case, CaseSource, Cell, Extent};
use crate::judge::probes;
use crate::log::Ending;
use crate::program::{Cancel, End};
use crate::spec::Spec;
use crate::task::Task;
use crate::text::{Grouped, count};

const FEW_INPUTS: u64 = 20;
const DECLINED_FOR_EACH_CASE: u64 = 9;
const CASES_BEFORE_ONE_ANSWER_IS_ODD: u64 = 10;

pub(super) struct Search<'a> {
    pub task: &'a Task,
    pub source: &'a dyn CaseSource,
    pub tally: &'a Tally,
    pub ladder: &'a Ladder,
    pub ending: Ending,
    pub cancel: Cancel,
}

impl Search<'_> {
    pub fn weaknesses(&self) -> Result<Vec<String>> {
        let mut found = Vec::from_iter(self.few_inputs().into_iter().chain(self.one_answer()));
        found.extend(self.much_declined());
        // A generator's sizes are the user's own choice, and a main solution answers full-size cases later.
        let is_short = self.source.traits().author.is_none() && self.task.main_solution().is_none();
        if let Some(spec) = self.task.spec.as_ref().filter(|_| is_short) {
            found.extend(self.sizes_stopped_short(spec)?);
            found.extend(self.values_stopped_short(spec)?);
        }
        Ok(found)
    }

    fn few_inputs(&self) -> Option<String> {
        let (cases, distinct) = (self.tally.cases, self.tally.distinct_inputs());
        let counts =
            format!("only {} in {}", count(distinct, "distinct input"), count(cases, "case"));
        let is_repetitive =
            self.ending == Ending::NoNewInputs || (distinct <= 100 && distinct * 5 <= cases);
        let traits = self.source.traits();
        match traits.author {
            // To have run every value of a type is a proof.
            None if self.task.typed.is_some() && self.ending == Ending::AllInputs => None,
            None if self.task.typed.is_some() && is_repetitive => {
                Some(format!("there were {counts}"))
            }
            Some(_) if is_repetitive && self.task.is_library => {
                Some(format!("there were {counts}"))
            }
            Some(generator) if is_repetitive || (distinct == 1 && cases > 1) => Some(format!(
                "{generator} printed {counts}: does it use the seed that it is given?"
            )),
            None if is_repetitive && traits.patience.is_some() => {
                let is_all_in_reach = self.ladder.frontier().closers.is_empty();
                let advice = if is_all_in_reach {
                    self.task.advice(": --exhaustive would tell whether those are all", "")
                } else {
                    ""
                };
                Some(format!("the spec gave {counts}{advice}"))
            }
            None if self.ending == Ending::AllInputs
                && traits.is_sampled
                && distinct < FEW_INPUTS =>
            {
                Some(format!("the spec allows only {}", count(distinct, "distinct input")))
            }
            _ if self.ending == Ending::Time && distinct < FEW_INPUTS => {
                let time = self.task.advice("--time", "`time`, or set `min_cases`");
                Some(format!("there was time for {counts}: give more {time}"))
            }
            _ => None,
        }
    }

    fn much_declined(&self) -> Option<String> {
        let Tally { cases, declined, largest_size, largest_declined, .. } = *self.tally;
        if declined > DECLINED_FOR_EACH_CASE.saturating_mul(cases)
            && self.ending != Ending::AllInputs
        {
            return Some(self.tally.too_many_declined());
        }
        is_far_below(largest_size.max(1).into(), largest_declined.into())
            .then(|| format!("the oracle declined every case above size {}", Grouped(largest_size)))
    }

    fn one_answer(&self) -> Option<String> {
        let is_by_answers = self.task.checker.is_none() && self.task.interactor.is_none();
        let oracle =
            self.task.oracle.as_ref().filter(|_| is_by_answers && self.task.typed.is_none())?;
        let answer = self.tally.answers.only_one(CASES_BEFORE_ONE_ANSWER_IS_ODD)?;
        (self.tally.distinct.count() > 1)
            .then(|| format!("{oracle} gave one answer on every case, `{answer}`"))
    }

    fn sizes_stopped_short(&self, spec: &Spec) -> Result<Option<String>> {
        // Where one size is held, another may go far without it.
        let reached = self.ladder.largest_in(|held| !held.has_a_size());
        let (reached, top) = (reached.max(1), spec.top_size());
        let case = self.closer(|cell| (cell.magnitude, cell.size))?;
        let Some(case) =
            case.filter(|it| is_far_below(reached.into(), top.into()) && reached <= 2 * it.size)
        else {
            return Ok(None);
        };
        let (reached, top) = (Grouped(reached), Grouped(top));
        let words = |(_, cause)| {
            format!("sizes stopped at {reached}, far below the limit of {top}, as {cause}")
        };
        Ok(self.cause(spec, &case, |extent| extent.is_size)?.map(words))
    }

    fn values_stopped_short(&self, spec: &Spec) -> Result<Option<String>> {
        let case = self.closer(|cell| (cell.size, cell.magnitude))?;
        let Some(case) = case.filter(|_| self.ladder.has_closed_the_largest_values()) else {
            return Ok(None);
        };
        // The other values go on in the lanes that hold this one.
        let culprit = self.cause(spec, &case, |extent| !extent.is_size)?;
        let culprit = culprit.filter(|(it, _)| !it.is_size && is_far_below(it.reached, it.limit));
        Ok(culprit.map(|(Extent { name, reached, limit, .. }, cause)| {
            format!(
                "values stopped at about {reached}, far below the limit of {limit} for {name}, as {cause}"
            )
        }))
    }

    /// The first, in this order, of the cases that closed cells.
    fn closer(&self, order: fn(Cell) -> (u8, u8)) -> Result<Option<Case>> {
        let closers = self.ladder.frontier().closers.iter();
        let closers = closers.filter(|(cell, _)| !cell.held.has_a_size());
        let mut closers = Vec::from_iter(closers);
        closers.sort_by_key(|(cell, _)| order(*cell));
        // A mutant cannot be made again.
        let case = |(_, index): &_| cases::case_at(self.source, *index, &self.cancel).transpose();
        closers.into_iter().find_map(case).transpose()
    }

    /// Names the variable without which the oracle is quick on the case, trying the `likely` ones
    /// first. `None` if the user has set the oracle's limit.
    fn cause(
        &self,
        spec: &Spec,
        case: &Case,
        likely: fn(&Extent) -> bool,
    ) -> Result<Option<(Extent, String)>> {
        let Some(oracle) = &self.task.oracle else { return Ok(None) };
        let slow = self.ladder.gate().slow;
        let mut ask = probes::oracle_probe(self.task, oracle, slow, &self.cancel);
        let whole = ask(&case.input)?;
        if whole.end == End::Declined {
            return Ok(None);
        }
        let mut extents = cases::extents(spec, case);
        extents.sort_by_key(|extent| (!likely(extent), std::cmp::Reverse(extent.reached)));
        let mut culprit = extents.first();
        for extent in &extents {
            let Some(input) = extent.lowered(spec, case) else { continue };
            let answer = ask(&input)?;
            if answer.end.is_by_itself() && answer.time < whole.time * 3 / 4 {
                culprit = Some(extent);
                break;
            }
        }
        let words = |it: &Extent| format!("{oracle} turned slow at {} = {}", it.name, it.reached);
        Ok(culprit.map(|it| (it.clone(), words(it))))
    }
}

fn is_far_below(reached: i128, limit: i128) -> bool {
    limit > reached.saturating_mul(if reached < 100 { 4 } else { 100 })
}

//! Shrinks a confirmed failure by whatever means the task has, and confirms the result.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::{CaseMaker, Seeds};
use super::distinct;
use super::trial::Retrial;
use crate::judge::{Answer, Evidence, Finding, Origin, Prior, Referee, Verdict};
use crate::program::{Cancel, End, ExecutionMode};
use crate::shrink::{Effort, Predicate, Reduction, by_spec, finish, input_size};
use crate::task::{Actor, Role, Seed, Task};

/// How many more of a generator's cases are looked at: on fast paths, and in fresh processes.
const MORE_SEEDS: (u64, u64) = (3000, 300);
/// After an interrupt, how long the best input so far may take to confirm.
const LAST_CHANCE: Duration = Duration::from_millis(600);

pub(crate) struct Reduced {
    /// `None` if nothing smaller fails.
    pub evidence: Option<Evidence>,
    pub runs: u64,
    /// Whether more time would have been of no use.
    pub is_finished: bool,
    pub note: Option<String>,
}

pub(crate) struct Reducer<'a> {
    pub task: &'a Task,
    pub solution: usize,
    pub origin: &'a Origin,
    pub original: &'a Evidence,
    /// Due on an interrupt.
    pub cancel: Cancel,
}

impl Reducer<'_> {
    pub fn reduce(&self, budget: Duration) -> Result<Reduced> {
        let Self { task, solution, original, .. } = *self;
        let in_budget = Cancel { deadline: Some(Instant::now() + budget), ..self.cancel.clone() };
        let mut reduced = Reduced { evidence: None, runs: 0, is_finished: false, note: None };
        let end = original.attempt.execution.end;
        if task.solutions[solution].mode() == ExecutionMode::InProcess
            && matches!(end, End::Timeout | End::Signalled(_))
        {
            let note = "it is not shrunk, since each try would leave a thread behind".to_owned();
            return Ok(Reduced { note: Some(note), ..reduced });
        }
        // If haste led astray, start again the slow way.
        for is_hasty in [true, false] {
            let trial = if is_hasty { Retrial::hasty } else { Retrial::careful };
            let mut trial = trial(task, solution, original, &in_budget);
            let is_fast = is_hasty && self.runs_fast();
            let (input, note) = self.shrink(&mut trial, is_fast, &in_budget)?;
            reduced.runs += trial.runs;
            (reduced.is_finished, reduced.note) = (!in_budget.is_due(), note);
            if input_size(&input) >= input_size(&original.input) {
                // A failure that no fast path shows would never shrink on one.
                if is_hasty
                    && !in_budget.is_due()
                    && trial.first_failing(&[&original.input])?.is_none()
                {
                    continue;
                }
                break;
            }
            reduced.evidence = self.confirm(&input);
            if reduced.evidence.is_some() || in_budget.is_due() {
                break;
            }
        }
        if !reduced.is_finished {
            let cause =
                if self.cancel.is_due() { "was interrupted" } else { "ran out of --shrink-time" };
            reduced.note = Some(format!("shrinking {cause}, so a smaller input may fail too"));
        }
        Ok(reduced)
    }

    fn runs_fast(&self) -> bool {
        let is_fast = |it: &Actor| it.mode() != ExecutionMode::Spawn;
        let mut helpers = self.task.actors().filter(|actor| actor.role != Role::Solution);
        self.task.interactor.is_none()
            && is_fast(&self.task.solutions[self.solution])
            && helpers.all(is_fast)
    }

    /// The smallest input found, and why there may be a smaller one.
    fn shrink(
        &self,
        trial: &mut Retrial,
        is_fast: bool,
        cancel: &Cancel,
    ) -> Result<(Vec<u8>, Option<String>)> {
        let (task, input) = (self.task, &self.original.input);
        let effort = if is_fast { Effort::Thorough } else { Effort::Brief };
        if let Some(spec) = &task.spec {
            let mut reduction = Reduction::new(input.clone(), trial, cancel, effort);
            if finish(by_spec(&mut reduction, spec))? != Some(false) {
                return Ok((reduction.into_best(), None));
            }
        }
        let advice = Some("an input.spec would shrink it further".to_owned());
        let Some(generator) = &task.generator else { return Ok((input.clone(), advice)) };
        let count = if is_fast { MORE_SEEDS.0 } else { MORE_SEEDS.1 };
        let (seed, input) = self.search_seeds(trial, count, cancel)?;
        let mut reduction = Reduction::new(input, trial, cancel, effort);
        let steered = seed.map_or(Ok(false), |seed| generator.shrink_case(seed, &mut reduction));
        let is_steered = finish(steered)? != Some(false);
        Ok((reduction.into_best(), advice.filter(|_| !is_steered)))
    }

    /// The smallest failure among so many more of the generator's cases, and its seed.
    fn search_seeds(
        &self,
        trial: &mut Retrial,
        count: u64,
        cancel: &Cancel,
    ) -> Result<(Option<u64>, Vec<u8>)> {
        let mut best = match self.origin {
            Origin::Seed(Seed::Generator(seed)) => (Some(*seed), self.original.input.clone()),
            _ => (None, self.original.input.clone()),
        };
        let seeds = Seeds::new(self.task, distinct::hash(&best.1), None);
        let number =
            |index| if let Seed::Generator(number) = seeds.at(index) { Some(number) } else { None };
        let numbers: Vec<u64> = (0..count).filter_map(number).collect();
        let (mut maker, mut done) = (CaseMaker::fast(self.task), 0);
        while done < numbers.len() && !cancel.is_due() {
            // The failure in hand matters more than a generator that breaks on some other seed.
            let Ok(inputs) = maker.run_generator(&numbers[done..], cancel) else { break };
            let cases = numbers[done..].iter().zip(&inputs);
            let mut smaller: Vec<_> =
                cases.filter(|(_, it)| input_size(it) < input_size(&best.1)).collect();
            smaller.sort_by_cached_key(|&(_, input)| input_size(input));
            let candidates: Vec<&[u8]> =
                smaller.iter().map(|(_, input)| input.as_slice()).collect();
            if let Some(at) = trial.first_failing(&candidates)? {
                best = (Some(*smaller[at].0), smaller[at].1.clone());
            }
            done += inputs.len();
        }
        Ok(best)
    }

    /// The shrunk input's failure in fresh processes at the real limits, if it is of the same kind.
    fn confirm(&self, input: &[u8]) -> Option<Evidence> {
        let last_chance =
            Cancel { flags: Vec::new(), deadline: Some(Instant::now() + LAST_CHANCE) };
        let cancel = if self.cancel.is_due() { &last_chance } else { &self.cancel };
        let (origin, wanted) = (self.origin, self.original.verdict);
        let mut referee = Referee::new(self.task);
        if referee.refusal(input, origin, cancel).ok()?.is_some() {
            return None;
        }
        let answer = referee.answer(input, origin, self.task.oracle_timeout, cancel).ok()?;
        if matches!(answer, Answer::Beyond | Answer::Cancelled) {
            return None;
        }
        let prior = if wanted == Verdict::Timeout { Prior::Timeout } else { Prior::Doubt };
        match referee
            .examine(self.solution, (input, origin), (&answer, None), prior, cancel)
            .ok()?
        {
            Finding::Failed(it)
                if it.verdict == wanted || [it.verdict, wanted].contains(&Verdict::Flaky) =>
            {
                Some(*it)
            }
            _ => None,
        }
    }
}

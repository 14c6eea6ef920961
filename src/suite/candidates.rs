//! The inputs that a suite is chosen from, each valid and with its answer.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::{Kind, Test, kills};
use crate::cases::{Case, History, Recipe, Shaped};
use crate::digest::quick_hash;
use crate::judge::{Judge, Policy, Reference};
use crate::log::{Failure, TaskLog};
use crate::session::Plan;
use crate::spec::{Shape, Spec, scramble};
use crate::task::{Actor, Expected, Task};
use crate::test_set::{Reach, TestSet};
use crate::text::{Grouped, count};
use crate::vocabulary::Origin;

/// How many of a spec's first inputs, and how many cases of one shape, may be refused.
const TRIES_FOR_THE_LEAST: usize = 300;
const TRIES_FOR_A_SHAPE: u64 = 4;
/// A test of this size can still be read.
const SHORT: u64 = 8;
/// Without shapes, the least and the few largest are taken of so many of a generator's cases.
const CASES_OF_A_GENERATOR: usize = 50;
const LARGEST_OF_THEM: usize = 5;

pub(super) struct Candidates<'t> {
    task: &'t Task,
    plan: &'t Plan,
    judge: Judge<'t>,
    /// It answers what the oracle cannot.
    referee: Option<&'t Actor>,
    seen: FxHashSet<u64>,
    tests: Vec<Test>,
    warnings: Vec<String>,
}

/// The solutions that should be right, and that the search has found no fault with.
pub(super) fn referees(task: &Task, log: &TaskLog) -> impl Iterator<Item = usize> {
    let is_right = |&at: &usize| task.expected(at) == Expected::ACCEPTED && !log.has_failed(at);
    (0..task.solutions.len()).filter(is_right)
}

impl<'t> Candidates<'t> {
    /// With warnings of what is missing.
    pub fn gather(
        task: &'t Task,
        log: &TaskLog,
        plan: &'t Plan,
    ) -> Result<(Vec<Test>, Vec<String>)> {
        let mut all = Self {
            task,
            plan,
            judge: Judge::new(task, plan.cancel()),
            referee: referees(task, log).next().map(|at| &task.solutions[at]),
            seen: FxHashSet::default(),
            tests: Vec::new(),
            warnings: Vec::from_iter(
                task.doubt_of_validity().map(|it| format!("of each test, {it}")),
            ),
        };
        task.spec.iter().try_for_each(|spec| all.add_shapes(spec))?;
        if !all.tests.iter().any(|test| test.kind == Kind::Large) {
            all.add_given()?;
        }
        let failures = log.groups.iter().flat_map(|group| &group.failures);
        failures.into_iter().try_for_each(|failure| all.add_killer(failure))?;
        let borrowed = all.tests.iter().filter(|test| test.is_by_referee).count() as u64;
        all.warnings.extend(all.referee.filter(|_| borrowed > 0).map(|solution| {
            let tests = count(borrowed, "test");
            format!(
                "{} answers {tests} that no oracle does, so it had better be right",
                solution.name
            )
        }));
        Ok((all.tests, all.warnings))
    }

    fn add_shapes(&mut self, spec: &'t Spec) -> Result<()> {
        let (full, shapes) = (Reach::of_spec(spec), spec.shapes());
        let reach = match self.task.oracle.as_ref().filter(|_| self.task.main_solution().is_none())
        {
            Some(oracle) => Reach::of_oracle(self.task, oracle, spec, &self.plan.cancel())?,
            None => full,
        };
        for input in spec.enumerate().take(TRIES_FOR_THE_LEAST).flatten() {
            if self.add(Kind::Edge, "least", Case::new(input, Origin::Enumerated(0)), true)? {
                break;
            }
        }
        let top = if self.referee.is_some() { full } else { reach };
        let mut cases = Shaped::unsparing(spec);
        let mut add = |kind, word, size: u64, shape: Shape| {
            let recipe = Recipe { magnitude: top.magnitude, ..Recipe::new(size, shape, 0) };
            let is_for_oracle = size <= reach.size && top.magnitude == reach.magnitude;
            self.add_shaped(kind, &format!("{word} {shape}"), &mut cases, recipe, is_for_oracle)
        };
        for (word, size, shape) in [("shortest", 1, shapes[1]), ("short", SHORT, shapes[0])] {
            if size < top.size {
                add(Kind::Edge, word, size, shape)?;
            }
        }
        let mut missing = Vec::new();
        for &shape in &shapes {
            let is_there =
                add(Kind::Large, if top == full { "full" } else { "large" }, top.size, shape)?;
            missing.extend((!is_there).then(|| shape.to_string()));
        }
        self.warnings.extend((top != full).then(|| short_of_the_limits(top, full)));
        self.warnings.extend((!missing.is_empty()).then(|| {
            format!(
                "no valid test with an answer was found of these shapes: {}",
                missing.join(", ")
            )
        }));
        Ok(())
    }

    fn add_shaped(
        &mut self,
        kind: Kind,
        label: &str,
        cases: &mut Shaped,
        recipe: Recipe,
        is_for_oracle: bool,
    ) -> Result<bool> {
        let seed = scramble(self.plan.seed.unwrap_or_default());
        for attempt in 0..TRIES_FOR_A_SHAPE {
            let Some(case) = cases.make(Recipe { randomness: seed ^ attempt, ..recipe }) else {
                continue;
            };
            if self.add(
                kind,
                label,
                Case::new(case.input.clone(), case.origin.clone()),
                is_for_oracle,
            )? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The least and the largest of the task's own tests and of its generators' cases.
    fn add_given(&mut self) -> Result<()> {
        let (task, cancel) = (self.task, self.plan.cancel());
        let mut cases = kills::own_tests(task, &cancel).collect::<Result<Vec<_>>>()?;
        if !task.generators.is_empty() {
            let seed = self.plan.seed.unwrap_or_default().to_string();
            let mut series = TestSet::new(task, &seed, false, Some(CASES_OF_A_GENERATOR as u64))?;
            for _ in (0..CASES_OF_A_GENERATOR).take_while(|_| !cancel.is_due()) {
                cases.push(series.next_case()?);
            }
        }
        cases.sort_by_key(|case| case.input.len());
        let largest = cases.split_off(cases.len().saturating_sub(LARGEST_OF_THEM));
        if !self.tests.iter().any(|test| test.kind == Kind::Edge) {
            for case in cases.into_iter().take(1) {
                self.add(Kind::Edge, "least", case, true)?;
            }
        }
        largest
            .into_iter()
            .try_for_each(|case| self.add(Kind::Large, "large", case, true).map(drop))
    }

    fn add_killer(&mut self, failure: &Failure) -> Result<()> {
        let Some(file) = &failure.input_file else { return Ok(()) };
        let input = fs::read(file).with_context(|| format!("cannot read {file}"))?;
        let name = Path::new(&failure.solution).file_stem().unwrap_or_default();
        let (case, label) = (Case::new(input, Origin::File(file.into())), name.display());
        let is_for_oracle = failure.expected.is_some() || self.task.main_solution().is_some();
        if !self.add(Kind::Killer, &format!("kills {label}"), case, is_for_oracle)? {
            let solution = &failure.solution;
            self.warnings.push(format!("{file} kills {solution}, but no answer to it is known"));
        }
        Ok(())
    }

    /// Says whether the input is now among the candidates.
    fn add(&mut self, kind: Kind, words: &str, case: Case, is_for_oracle: bool) -> Result<bool> {
        let hash = quick_hash(&case.input);
        if self.seen.contains(&hash) {
            return Ok(true);
        }
        if self.plan.is_interrupted() || self.judge.refusal(&case)?.is_some() {
            return Ok(false);
        }
        let Some((answer, is_by_referee)) = self.answer(&case, is_for_oracle)? else {
            return Ok(false);
        };
        let history =
            History { answer: Some(answer), is_beyond_oracle: true, ..History::default() };
        let (case, label) = (case.with_history(history), label(words));
        self.tests.push(Test { kind, label, case, is_by_referee, verdicts: Vec::new() });
        Ok(self.seen.insert(hash))
    }

    /// With whether it is the referee's.
    fn answer(&mut self, case: &Case, is_for_oracle: bool) -> Result<Option<(Vec<u8>, bool)>> {
        let (task, policy) = (self.task, Policy::of(self.task));
        if (is_for_oracle || task.interactor.is_some())
            && let Some(answer) = self.judge.answer_to_keep(case, &policy)?
        {
            return Ok(Some((answer, false)));
        }
        // Only an oracle that declines inputs can tell that one is valid.
        let may_referee = !task.declines.any() && task.interactor.is_none();
        let Some(referee) = self.referee.filter(|_| may_referee) else { return Ok(None) };
        let policy = Policy { reference: Reference::Program(referee.clone()), ..policy };
        Ok(self.judge.answer_to_keep(case, &policy)?.map(|answer| (answer, true)))
    }
}

fn short_of_the_limits(top: Reach, full: Reach) -> String {
    let what = match top.size < full.size {
        true => format!("size {} of {}", Grouped(top.size), Grouped(full.size)),
        false => "small values".into(),
    };
    format!("the tests stop at {what}, as the oracle is too slow beyond: add a right solution")
}

/// Words as part of a file's name.
fn label(words: &str) -> String {
    let words = words.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_lowercase().chars().take(48).collect()
}

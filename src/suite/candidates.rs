//! The inputs that a suite is chosen from, each valid and with its answer.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Kind, Test};
use crate::cases::{Case, History, Recipe, Shaped};
use crate::digest::quick_hash;
use crate::judge::{Judge, Policy, Reference};
use crate::log::{Failure, TaskLog};
use crate::session::Plan;
use crate::spec::{Shape, scramble};
use crate::store::files;
use crate::task::{Actor, Task};
use crate::test_set::{Reach, TestSet};
use crate::text::{Grouped, count};
use crate::vocabulary::Origin;

/// How many of a spec's first inputs, and how many cases of one shape, may be refused.
const TRIES_FOR_THE_LEAST: usize = 300;
const TRIES_FOR_A_SHAPE: u64 = 4;
/// A test of this size can still be read.
const SHORT: u64 = 8;
/// Without shapes, the least and the few largest are taken of so many of a generator's cases.
const CASES_OF_A_GENERATOR: u64 = 50;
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

impl<'t> Candidates<'t> {
    pub fn new(task: &'t Task, log: &TaskLog, plan: &'t Plan) -> Self {
        let doubt = task.doubt_of_validity().map(|it| format!("of each test, {it}"));
        Self {
            task,
            plan,
            judge: Judge::new(task, plan.cancel()),
            referee: log.referees().next().map(|at| &task.solutions[at]),
            seen: FxHashSet::default(),
            tests: Vec::new(),
            warnings: Vec::from_iter(doubt),
        }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.tests.iter().any(|test| test.kind == kind)
    }

    /// The tests, and warnings of what is missing.
    pub fn finish(mut self) -> (Vec<Test>, Vec<String>) {
        let borrowed = self.tests.iter().filter(|test| test.is_by_referee).count() as u64;
        if let Some(Actor { name, .. }) = self.referee.filter(|_| borrowed > 0) {
            let tests = count(borrowed, "test");
            self.warnings.push(format!(
                "{name} answers {tests} that no oracle does, so it had better be right"
            ));
        }
        (self.tests, self.warnings)
    }

    /// Where the oracle declines inputs, only it can tell that one is valid.
    fn usable_referee(&self) -> Option<&'t Actor> {
        self.referee.filter(|_| !self.task.declines.any())
    }

    /// The edge cases of the spec, and each shape at the largest size that gets an answer.
    pub fn add_shapes(&mut self) -> Result<()> {
        let task = self.task;
        let Some(spec) = &task.spec else { return Ok(()) };
        let (full, shapes) = (Reach::of_spec(spec), spec.shapes());
        let reach = match task.oracle.as_ref().filter(|_| task.main_solution().is_none()) {
            Some(oracle) => Reach::of_oracle(task, oracle, spec, &self.plan.cancel())?,
            None => full,
        };
        for input in spec.enumerate().take(TRIES_FOR_THE_LEAST).flatten() {
            if self.add(Kind::Edge, "least", Case::new(input, Origin::Enumerated(0)), true)? {
                break;
            }
        }
        let top = if self.usable_referee().is_some() { full } else { reach };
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
        let (word, mut missing) = (if top == full { "full" } else { "large" }, Vec::new());
        for &shape in &shapes {
            if !add(Kind::Large, word, top.size, shape)? {
                missing.push(shape.to_string());
            }
        }
        if top != full {
            self.warnings.push(short_of_the_limits(top, full, task.declines.any()));
        }
        if !missing.is_empty() {
            let shapes = missing.join(", ");
            self.warnings
                .push(format!("no valid test with an answer was found of these shapes: {shapes}"));
        }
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
            // Without its history, which would keep it from the oracle.
            let case = Case::new(case.input.clone(), case.origin.clone());
            if self.add(kind, label, case, is_for_oracle)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The least and the largest of the task's own tests and of its generators' cases.
    pub fn add_given(&mut self, own_tests: &[Case]) -> Result<()> {
        let mut generated = Vec::new();
        if !self.task.generators.is_empty() {
            let seed = self.plan.seed.unwrap_or_default().to_string();
            let mut series = TestSet::new(self.task, &seed, false, Some(CASES_OF_A_GENERATOR))?;
            for _ in (0..CASES_OF_A_GENERATOR).take_while(|_| !self.plan.is_interrupted()) {
                generated.push(series.next_case()?);
            }
        }
        let mut cases = Vec::from_iter(own_tests.iter().chain(&generated));
        cases.sort_by_key(|case| case.input.len());
        let (smaller, largest) = cases.split_at(cases.len().saturating_sub(LARGEST_OF_THEM));
        if let Some(&least) = smaller.first().filter(|_| !self.has(Kind::Edge)) {
            self.add(Kind::Edge, "least", least.clone(), true)?;
        }
        for &case in largest {
            self.add(Kind::Large, "large", case.clone(), true)?;
        }
        Ok(())
    }

    pub fn add_killer(&mut self, failure: &Failure) -> Result<()> {
        let Some(file) = &failure.input_file else { return Ok(()) };
        let input = files::read(file.as_ref())?;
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
        let Some(referee) = self.usable_referee() else { return Ok(None) };
        let policy = Policy { reference: Reference::Program(referee.clone()), ..policy };
        Ok(self.judge.answer_to_keep(case, &policy)?.map(|answer| (answer, true)))
    }
}

fn short_of_the_limits(top: Reach, full: Reach, oracle_declines: bool) -> String {
    let what = match top.size < full.size {
        true => format!("size {} of {}", Grouped(top.size), Grouped(full.size)),
        false => "small values".into(),
    };
    let advice = match oracle_declines {
        true => ", and only it can tell which inputs are valid",
        false => ": add a right solution",
    };
    format!("the tests stop at {what}, as the oracle is too slow beyond{advice}")
}

/// Words as part of a file's name.
fn label(words: &str) -> String {
    let words = words.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_lowercase().chars().take(48).collect()
}

//! Has one solution judged on large cases, against the first solution where that can be trusted.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cases::Case;
use crate::judge::{Evidence, Finding, Judge, Policy, Prior, Reference, Ruling};
use crate::program::{Cancel, Limits};
use crate::task::{Actor, Task};

/// A case may run on past the end of the time for as long as it takes to confirm a timeout, within
/// this range. A longer time widens it.
const OVERTIME: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(10)];

pub(super) struct ScaleFailure {
    /// The one that was measured, or the first.
    pub solution: usize,
    pub evidence: Box<Evidence>,
}

pub(super) struct Measurer<'t> {
    task: &'t Task,
    interrupt: Cancel,
    end: Instant,
    overtime: Duration,
    pub solution: usize,
    actor: Actor,
    /// For a solution on its own. A validator is often slower than the solution, so until it has
    /// refused an input it is asked only about those that fail.
    policy: Policy,
    /// The first solution, and the size up to which its answers are taken as right.
    pub reference: Option<(&'t Actor, u64)>,
}

impl<'t> Measurer<'t> {
    /// `actor` is a build of the task's solution of that number.
    pub fn new(
        task: &'t Task,
        solution: usize,
        actor: Actor,
        limits: Limits,
        (time, interrupt): (Duration, Cancel),
    ) -> Self {
        let policy = Policy {
            reference: Reference::Nothing,
            limits,
            validates_first: false,
            ..Policy::of(task)
        };
        let overtime = limits.time.saturating_mul(3).clamp(OVERTIME[0], time.max(OVERTIME[1]));
        let end = Instant::now() + time;
        Self { task, interrupt, end, overtime, solution, actor, policy, reference: None }
    }

    fn judge(&self) -> Judge<'t> {
        let deadline = Some(self.end.max(Instant::now()) + self.overtime);
        Judge::new(self.task, Cancel { deadline, ..self.interrupt.clone() })
    }

    pub fn name(&self) -> &str {
        &self.actor.name
    }

    /// The finding, and the solution that it is about.
    pub fn measure(&mut self, case: &Case) -> Result<(usize, Finding)> {
        let (mut judge, mut policy) = (self.judge(), self.policy.clone());
        if let Some((first, up_to)) = self.reference.filter(|&(_, up_to)| case.size <= up_to) {
            match judge.judge(case, first, &policy, Prior::Nothing)? {
                Finding::Passed(attempt) => {
                    policy.reference = Reference::Program(first.clone());
                    judge.take_as_answer(case, first, attempt.execution);
                }
                // It is known to break a limit.
                Finding::Failed(_) if up_to < u64::MAX => {}
                finding => return Ok((0, self.note(finding))),
            }
        }
        let finding = judge.judge(case, &self.actor, &policy, Prior::Nothing)?;
        Ok((self.solution, self.note(finding)))
    }

    fn note(&mut self, finding: Finding) -> Finding {
        self.policy.validates_first |= matches!(finding, Finding::Refused);
        finding
    }

    /// Runs a case again for its time alone.
    pub fn time_again(&mut self, case: &Case) -> Result<Option<Duration>> {
        let attempt = self.judge().observe(case, &self.actor, &self.policy)?;
        Ok(matches!(attempt.ruling, Ruling::Right).then_some(attempt.execution.time))
    }
}

//! Shrinks a confirmed failure by whatever means the task has, and confirms the result.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Shrinking, drafted};
use crate::cases;
use crate::judge::{Evidence, Finding, Judge, Policy, Prior, ShrinkPredicate};
use crate::program::{Cancel, End, ExecutionMode};
use crate::shrink::{self, Effort, Predicate, Reduction, Step, input_size};
use crate::task::{Actor, Pace, Task};
use crate::vocabulary::{Role, Verdict};

/// After an interrupt, how long the best input so far may take to confirm.
const LAST_CHANCE: Duration = Duration::from_millis(600);
/// To shrink by much is to shrink by this factor, or to this many bytes.
const LEAST_GAIN: usize = 4;
const SMALL_INPUT: usize = 1000;
const LARGE_INPUT: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Reduced {
    /// `None` if nothing smaller fails.
    pub evidence: Option<Evidence>,
    pub runs: u64,
    /// Whether more time would have been of no use.
    pub is_finished: bool,
    /// Why a smaller input may fail too.
    pub note: Option<String>,
    /// A failure that is smaller still, on an input that may not be valid; and the runs that it took.
    pub guess: Option<(Evidence, u64)>,
}

/// When the search for a smaller input ends, and when all must.
#[derive(Clone, Copy)]
struct Cancels<'c> {
    in_budget: &'c Cancel,
    interrupt: &'c Cancel,
}

impl Reduced {
    pub fn if_by_much(self, found: &Evidence) -> Self {
        let most = SMALL_INPUT.max(found.case.input.len() / LEAST_GAIN);
        match &self.evidence {
            Some(least) if least.verdict == found.verdict && least.case.input.len() <= most => self,
            _ => Self { evidence: None, runs: 0, ..self },
        }
    }
}

/// For what is only warned of, and so is not kept.
pub(crate) fn least(task: &Task, found: Evidence, budget: Duration, cancel: &Cancel) -> Evidence {
    let reduced = reduce(task, &found, Shrinking::OnlyByMuch, budget, cancel).ok();
    let reduced = reduced.map(|it| it.if_by_much(&found));
    reduced.and_then(|it| it.evidence).unwrap_or(found)
}

/// `cancel` is due on an interrupt.
pub(super) fn reduce(
    task: &Task,
    found: &Evidence,
    shrinking: Shrinking,
    budget: Duration,
    cancel: &Cancel,
) -> Result<Reduced> {
    if found.solution.mode() == ExecutionMode::InProcess
        && matches!(found.attempt.execution.end, End::Timeout | End::Signalled(_))
    {
        let note = "it is not shrunk, since each try would leave a thread behind".to_owned();
        return Ok(Reduced { note: Some(note), ..Reduced::default() });
    }
    let within = |time| Cancel { deadline: Some(Instant::now() + time), ..cancel.clone() };
    let cancels = Cancels { in_budget: &within(budget), interrupt: cancel };
    // Steering can spend any time on a large case, and a draft may need little.
    let leaves_time =
        task.spec.is_none() && !task.generators.is_empty() && found.case.input.len() > LARGE_INPUT;
    let own_means =
        Cancels { in_budget: &within(budget / (1 + u32::from(leaves_time))), ..cancels };
    let mut reduced = match shrinking {
        Shrinking::OnlyByDraft => Reduced { is_finished: true, ..Reduced::default() },
        _ => by(task, found, own_means, |reduction| cases::shrink(task, &found.case, reduction))?,
    };
    if shrinking != Shrinking::OnlyByMuch {
        by_draft(task, found, cancels, &mut reduced);
    }
    if !reduced.is_finished {
        let late = task.advice("ran out of --shrink-time", "ran out of time");
        let cause = if cancel.is_due() { "was interrupted" } else { late };
        reduced.note = Some(format!("shrinking {cause}, so a smaller input may fail too"));
    }
    Ok(reduced)
}

/// `means` say whether they were more than luck.
fn by(
    task: &Task,
    found: &Evidence,
    Cancels { in_budget, interrupt }: Cancels,
    means: impl Fn(&mut Reduction) -> Step,
) -> Result<Reduced> {
    let (mut reduced, original) = (Reduced::default(), &found.case.input);
    // If haste led astray, start again the slow way.
    for pace in [Pace::Fast, Pace::Fresh] {
        let mut predicate = ShrinkPredicate::like(task, found, pace, in_budget);
        let is_fast = pace == Pace::Fast && runs_fast(task, found);
        let effort = if is_fast { Effort::Thorough } else { Effort::Brief };
        let mut reduction = Reduction::new(original.clone(), &mut predicate, in_budget, effort);
        let had_means = shrink::finish(means(&mut reduction))?;
        let input = reduction.into_best();
        reduced.runs += predicate.runs;
        reduced.is_finished = !in_budget.is_due();
        reduced.note = (had_means == Some(false) && !task.is_library)
            .then(|| "an input.spec would shrink it further".into());
        // A typed case is ordered by its value, and not by its text.
        let is_smaller = input_size(&input) < input_size(original)
            || (task.typed.is_some() && input != *original);
        let is_settled = if is_smaller {
            reduced.evidence = confirm(task, found, input, interrupt);
            reduced.evidence.is_some()
        } else {
            // A failure that no fast path shows would never shrink on one.
            pace == Pace::Fresh || predicate.first_failing(&[original])?.is_some()
        };
        if is_settled || in_budget.is_due() {
            break;
        }
    }
    Ok(reduced)
}

/// Goes on from a generator's least case. Only a validator makes the result more than a guess.
fn by_draft(task: &Task, found: &Evidence, cancels: Cancels, reduced: &mut Reduced) {
    let own = reduced.evidence.as_ref().unwrap_or(found);
    let Some(conjecture) = drafted::conjecture(task, &own.case.input, cancels.in_budget) else {
        return;
    };
    // An input that no generator printed may break a helper, and the failure in hand matters more.
    let Ok(further) = by(task, own, cancels, |it| drafted::shrink(task, &conjecture, it)) else {
        return;
    };
    if !task.validators.is_empty() {
        let evidence = further.evidence.or(reduced.evidence.take());
        *reduced = Reduced { evidence, runs: reduced.runs + further.runs, ..further };
        return;
    }
    let [own, other] =
        [own, further.evidence.as_ref().unwrap_or(own)].map(|it| input_size(&it.case.input));
    let is_shorter = (other.tokens, other.bytes) < (own.tokens, own.bytes);
    reduced.guess = further.evidence.filter(|_| is_shorter).map(|guess| (guess, further.runs));
}

fn runs_fast(task: &Task, found: &Evidence) -> bool {
    let helpers = task.actors().filter(|actor| actor.role != Role::Solution);
    let is_fast = |it: &Actor| task.mode_of(it) != ExecutionMode::Spawn;
    helpers.chain([&found.solution]).chain(found.policy.oracle()).all(is_fast)
}

/// The shrunk input's failure in fresh processes at the real limits, if it is of the same kind.
fn confirm(task: &Task, found: &Evidence, input: Vec<u8>, cancel: &Cancel) -> Option<Evidence> {
    let last_chance = Cancel { flags: Vec::new(), deadline: Some(Instant::now() + LAST_CHANCE) };
    let mut judge = Judge::new(task, if cancel.is_due() { last_chance } else { cancel.clone() });
    let policy = Policy { validates_first: true, ..found.policy.clone() };
    let prior = if found.verdict == Verdict::Timeout { Prior::Timeout } else { Prior::Doubt };
    match judge.judge(&found.case.shrunk_to(input), &found.solution, &policy, prior).ok()? {
        Finding::Failed(it)
            if it.verdict == found.verdict
                || [it.verdict, found.verdict].contains(&Verdict::Flaky) =>
        {
            Some(*it)
        }
        _ => None,
    }
}

//! A batch on its way through a screener: its rules, its cases, and what comes of them.

use std::time::Duration;

use super::Answers;
use crate::cases::{Case, CaseResult, Fate};
use crate::judge::Suspect;
use crate::task::{Fault, Verdicts};
use crate::vocabulary::Origin;

/// About what it takes to make a byte of input. Reading the clock for each case would cost more.
const NANOS_PER_BYTE: u64 = 8;

/// How one batch is screened.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    /// The solutions that are still being tested.
    pub open: &'a [bool],
    /// For each, the verdicts that raise no suspicion. It is empty unless verdicts are expected.
    pub ignored: &'a [Verdicts],
    /// If it is below the time limit, a solution that takes longer is put off, and not judged.
    pub patience: Duration,
    /// A wrong answer or a crash does not end the batch.
    pub keep_going: bool,
    pub slow_oracle: Duration,
    pub oracle_limit: Duration,
    /// The oracle has before, so its next timeout needs no second opinion.
    pub has_turned_slow: bool,
}

impl<'a> Rules<'a> {
    /// With this much time for the oracle, and no lower mark for slowness.
    pub const fn plain(open: &'a [bool], keep_going: bool, time: Duration) -> Self {
        Self {
            open,
            ignored: &[],
            patience: Duration::MAX,
            keep_going,
            slow_oracle: time,
            oracle_limit: time,
            has_turned_slow: false,
        }
    }
}

/// A case on its way through. It is run only while its fate is to be compared.
pub(crate) struct Slot {
    pub case: Case,
    pub result: CaseResult,
    pub(super) is_validated: bool,
}

/// What came of a batch. It reaches as far as its shortest stage does.
#[derive(Default)]
pub(crate) struct Screening {
    /// How many slots have their final results.
    pub reach: usize,
    pub next: Next,
    /// In the order of their slots.
    pub anomalies: Vec<(usize, Anomaly)>,
    pub answers: Answers,
    /// Each solution's time, where verdicts are expected.
    pub spent: Vec<Duration>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Next {
    #[default]
    GoOn,
    /// What was seen may close a cell or a solution, so further work could be wasted.
    Wait,
    Stop,
}

/// Something wrong with a case.
pub(crate) enum Anomaly {
    Suspect(Box<Suspect>),
    OracleTimeout(Box<Case>),
    /// A solution has outrun the patience.
    Unfinished(usize, Box<Case>),
    /// Only of an oracle that is a solution too.
    OracleCrash(Box<Case>),
    /// The set-up is at fault, unless the case turns out to lie beyond the oracle.
    Fault(anyhow::Error),
}

/// One pass over a batch. The cases and their results are apart, so that a stage can read the
/// one while it writes the other.
pub(super) struct Round<'b> {
    pub cases: Vec<&'b Case>,
    pub results: Vec<&'b mut CaseResult>,
    pub rules: Rules<'b>,
    pub found: Screening,
}

impl Slot {
    pub fn new(hash: u64, case: Case) -> Self {
        let nanos = case.input.len() as u64 * NANOS_PER_BYTE;
        let Case { cell, size, parent, .. } = case;
        let tokens = case.first_tokens();
        let result =
            CaseResult { cell, size, parent, tokens, hash, nanos, ..CaseResult::default() };
        Self { case, result, is_validated: false }
    }

    /// Stands for an index that has no case.
    pub fn empty(fate: Fate) -> Self {
        let case = Case::new(Vec::new(), Origin::Given);
        Self { case, result: CaseResult { fate, ..CaseResult::default() }, is_validated: true }
    }
}

impl Screening {
    pub(super) fn cut(&mut self, reach: usize, next: Next) {
        if reach < self.reach || (reach == self.reach && self.next == Next::GoOn) {
            (self.reach, self.next) = (reach, next);
        }
    }

    pub(super) fn blame(&mut self, at: usize, case: &Case, fault: Fault) {
        self.anomalies.push((at, Anomaly::Fault(fault.on(&case.origin, &case.input))));
        self.cut(at + 1, Next::Wait);
    }
}

impl Round<'_> {
    /// Whether a slot is within reach, and nothing has stood in its way so far.
    pub(super) fn is_live(&self, at: usize) -> bool {
        at < self.found.reach
            && self.results[at].fate == Fate::Compared
            && self.found.anomalies.iter().all(|(other, _)| *other != at)
    }

    pub(super) fn blame(&mut self, at: usize, fault: Fault) {
        self.found.blame(at, self.cases[at], fault);
    }
}

//! Keeps a slow solution from taking the search's time from the others, where verdicts are expected.

use std::time::Duration;

use crate::log::{Entrant, TaskLog};
use crate::task::Verdicts;
use crate::vocabulary::Verdict;

/// So far a solution may run ahead of its share. The first cases are the most telling, so each has
/// all of a short search's share at once.
const MOST_IN_ADVANCE: Duration = Duration::from_secs(30);

pub(super) struct Shares {
    spent: Vec<Duration>,
    /// All workers' time so far, and what they have in all; `None` if the cases are counted out.
    worked: Duration,
    time: Option<Duration>,
}

impl Shares {
    pub fn new(solutions: usize, time: Option<Duration>) -> Self {
        Self { spent: vec![Duration::ZERO; solutions], worked: Duration::ZERO, time }
    }

    /// Takes in a worker's time, and each solution's part of it.
    pub fn add(&mut self, worked: Duration, spent: &[Duration]) {
        self.spent.iter_mut().zip(spent).for_each(|(sum, spent)| *sum += *spent);
        self.worked += worked.max(spent.iter().sum());
    }

    pub fn charge(&mut self, solution: usize, time: Duration) {
        self.spent[solution] += time;
        self.worked += time;
    }

    /// The solutions that have had more than their share, and sit cases out. It is never all.
    pub fn resting(&self, log: &TaskLog, open: &[bool]) -> Vec<usize> {
        let Some(time) = self.time else { return Vec::new() };
        let open = Vec::from_iter((0..open.len()).filter(|&at| open[at]));
        let whole = self.worked.max(time.min(MOST_IN_ADVANCE * open.len() as u32));
        let shares: u32 = open.iter().map(|&at| log.share_of(at)).sum();
        open.into_iter().filter(|&at| self.spent[at] * shares > whole * log.share_of(at)).collect()
    }
}

/// For each solution, the verdicts that it is known to get and that say nothing new.
pub(super) fn ignored(log: &TaskLog) -> Vec<Verdicts> {
    let of = |(solution, entrant): (usize, &Entrant)| {
        let groups = log.groups.iter().filter(|it| it.solution == solution && it.least().tolerated);
        // A flaky solution's single executions look like any other failure.
        let known = groups.flat_map(|group| match group.verdict {
            Verdict::Flaky => vec![Verdict::WrongAnswer, Verdict::Crash],
            verdict => vec![verdict],
        });
        known.filter(|&verdict| !entrant.expected.is_settled_by(verdict)).collect()
    };
    log.summary.entrants.iter().enumerate().map(of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::Expected;

    #[test]
    fn a_solution_rests_once_it_has_had_its_share_and_a_survivor_has_a_larger_one() {
        let mut log = TaskLog::default();
        let expected = [Expected::ACCEPTED, Expected::ACCEPTED, Expected::REJECTED];
        log.summary.entrants = expected.map(|it| Entrant::new("", it)).into();
        let mut shares = Shares::new(3, Some(Duration::from_secs(12)));
        let mut after = |seconds: [u64; 3], open: [bool; 3]| {
            shares.add(Duration::ZERO, &seconds.map(Duration::from_secs));
            shares.resting(&log, &open)
        };
        assert_eq!(after([0, 2, 2], [true; 3]), [0; 0]);
        assert_eq!(after([0, 1, 1], [true; 3]), [1]);
        assert_eq!(after([0, 0, 0], [true, true, false]), [0; 0]);
        assert_eq!(after([0, 0, 99], [true; 3]), [2]);
        assert_eq!(after([0, 0, 0], [false, false, true]), [0; 0]);
    }
}

//! Keeps a slow solution from taking the search's time from the others, where verdicts are expected.

use std::time::Duration;

use crate::cases::Case;
use crate::log::TaskLog;
use crate::session::Session;

/// So far a solution may run ahead of its share. The first cases are the most telling, so each has
/// all of a short search's share at once.
const MOST_IN_ADVANCE: Duration = Duration::from_secs(30);
/// A search waits out the time limit if it has room for so many. If not, it waits for one part in so
/// many of its time, but for no less than this.
const LIMITS_IN_A_SEARCH: u32 = 10;
const PATIENCE: (u32, Duration) = (50, Duration::from_millis(250));
/// A solution that is known to be wrong is the likeliest to fail.
const SHARE_OF_A_SURVIVOR: u32 = 4;
const MOST_PUT_OFF: usize = 4;

#[derive(Default)]
pub(super) struct Shares {
    spent: Vec<Duration>,
    /// All workers' time so far, and what they have in all; `None` if it is not shared out.
    worked: Duration,
    time: Option<Duration>,
    /// How long a solution is waited for on one case.
    pub patience: Duration,
    /// For each solution, the first few and the last of the cases on which it took longer.
    pub put_off: Vec<(usize, Case)>,
    /// The solution of each such case that has yet to be counted.
    pub unfinished: Vec<usize>,
}

impl Shares {
    pub fn of(session: &Session) -> Self {
        let (task, plan) = (session.task(), session.plan);
        let is_shared = task.has_expectations() && plan.cases.is_none() && !plan.exhaustive;
        let time = session.time_left().filter(|_| is_shared);
        let short = time.filter(|&time| time / LIMITS_IN_A_SEARCH < task.limits.time);
        Self {
            spent: vec![Duration::ZERO; task.solutions.len()],
            time: time.map(|time| time.saturating_mul(plan.jobs as u32)),
            patience: short.map_or(Duration::MAX, |time| PATIENCE.1.max(time / PATIENCE.0)),
            ..Self::default()
        }
    }

    pub fn put_off(&mut self, solution: usize, case: Case) {
        self.unfinished.push(solution);
        let mut own = self.put_off.iter_mut().filter(|(at, _)| *at == solution);
        match own.nth(MOST_PUT_OFF - 1) {
            Some((_, last)) => *last = case,
            None => self.put_off.push((solution, case)),
        }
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
        let share = |at| if log.survives(at) { SHARE_OF_A_SURVIVOR } else { 1 };
        let shares: u32 = open.iter().map(|&at| share(at)).sum();
        open.into_iter().filter(|&at| self.spent[at] * shares > whole * share(at)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::Entrant;
    use crate::task::Expected;

    #[test]
    fn a_solution_rests_once_it_has_had_its_share_and_a_survivor_has_a_larger_one() {
        let mut log = TaskLog::default();
        let expected = [Expected::ACCEPTED, Expected::ACCEPTED, Expected::REJECTED];
        log.summary.entrants = expected.map(|it| Entrant::new("", it)).into();
        let mut shares = Shares {
            spent: vec![Duration::ZERO; 3],
            time: Some(Duration::from_secs(12)),
            ..Shares::default()
        };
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

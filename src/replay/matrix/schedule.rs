//! Whose turn it is in a matrix, and on what terms.

use std::time::Duration;

use super::agenda::Agenda;
use super::turn::Haste;
use super::{Matrix, State, Turn};
use crate::session::Session;
use crate::vocabulary::Verdict;

/// A test is slow if it takes one part in this many of the time limit. None is given up sooner than this.
pub(super) const HASTE: u32 = 10;
const LEAST_TIME: Duration = Duration::from_millis(250);
/// The tests were made to kill the wrong solutions, and the accepted ones are known to pass them.
const SHARE_OF_A_SURVIVOR: u32 = 16;

impl Matrix<'_> {
    pub(super) fn next_turn(&mut self, session: &mut Session) -> Option<Turn> {
        let (left, jobs) = (session.time_left().unwrap_or(Duration::MAX), session.plan.jobs);
        let (log, states) = (session.log(), &self.states);
        // Only a survivor is worth running over the time for.
        let has_time = |(at, agenda): &(usize, &Agenda)| agenda.pace < left || log.survives(*at);
        let agendas = self.agendas.iter().enumerate().filter(has_time);
        let is_free = |test: usize| !matches!(states[test], State::BeingRead);
        let mut candidates = Vec::from_iter(
            agendas
                .filter_map(|(at, agenda)| Some((at, agenda, agenda.next(&self.tests, is_free)?))),
        );
        // A turn that ends in a timeout is long, so such turns leave half of the workers to other survivors.
        let slow: usize =
            self.agendas.iter().filter(|it| it.wants_large).map(|it| it.running).sum();
        if slow * 2 >= jobs
            && candidates.iter().any(|(at, it, _)| log.survives(*at) && !it.wants_large)
        {
            candidates.retain(|(_, agenda, _)| !agenda.wants_large);
        }
        let need = |(at, agenda, _): &(usize, &Agenda, usize)| {
            let share = if log.survives(*at) { SHARE_OF_A_SURVIVOR } else { 1 };
            let turn =
                if agenda.wants_large { self.task.limits.time } else { agenda.pace + LEAST_TIME };
            let begun = turn.saturating_mul(agenda.running as u32);
            (agenda.spent + agenda.pace + LEAST_TIME).saturating_add(begun) / share
        };
        let (solution, _, place) = candidates.into_iter().min_by_key(need)?;
        self.agendas[solution].running += 1;
        Some(Turn { solution, test: self.agendas[solution].pending.remove(place)? })
    }

    pub(super) fn haste(&self, Turn { solution, test }: Turn, session: &mut Session) -> Haste {
        let (has_clock, log) = (session.time_left().is_some(), session.log());
        let is_saved = self.tests[test].source.was_saved_for(&self.task.solutions[solution].name);
        let may_put_off = !is_saved && self.agendas[solution].may_put_off(&self.tests, test);
        let has_survivors = (0..self.agendas.len()).any(|at| log.survives(at));
        let time = (self.task.limits.time / HASTE).max(LEAST_TIME);
        if has_clock && has_survivors && may_put_off && time < self.task.limits.time {
            Haste::GiveUpAfter(time)
        } else if log.expected(solution).includes(Verdict::Timeout)
            || log.group(solution, Verdict::Timeout).is_some()
        {
            Haste::BelieveATimeout
        } else {
            Haste::None
        }
    }
}

//! Runs every solution on every test, as far as the time goes, for a task that expects verdicts.
//!
//! Each solution has an [`agenda`] of its own, and the one that has had the least of its share of the
//! time goes next. So neither a slow solution nor a hundred large tests keep another waiting.

mod agenda;
mod listing;
mod outcome;
mod prepare;
mod schedule;
mod turn;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::Result;

pub(crate) use listing::Test;

use crate::cases::Case;
use crate::failure::ConfirmedFailure;
use crate::session::Session;
use crate::task::Task;
use agenda::Agenda;
use listing::Source;
use prepare::{Examiner, Prepared, Ready};
use turn::Judged;

const TICK: Duration = Duration::from_millis(50);
/// Beyond this, a test is read or made again for each solution.
const MOST_BYTES_KEPT: usize = 512 << 20;

pub(crate) struct Matrix<'t> {
    task: &'t Task,
    tests: Vec<Test<'t>>,
    states: Vec<State>,
    has_run: Vec<bool>,
    /// One for each solution.
    agendas: Vec<Agenda>,
    /// The most that any solution has taken on a test.
    longest: Duration,
    /// Large inputs that fail, and that have been recorded as they are.
    pub held: Vec<ConfirmedFailure>,
}

enum State {
    Unread,
    BeingRead,
    Ready(Arc<Ready>),
}

/// One solution on one test.
#[derive(Clone, Copy)]
struct Turn {
    solution: usize,
    test: usize,
}

enum News {
    /// The state that a test has come to; its turn goes on.
    Read(usize, State),
    Over(Turn, Duration, thread::Result<Result<Judged>>),
}

impl<'t> Matrix<'t> {
    pub fn new(session: &mut Session<'t>) -> Self {
        let task = session.task();
        session.summary().replayed = 0;
        session.summary().samples.clear();
        session.summary().entrants.iter_mut().for_each(|entrant| entrant.tests = 0);
        let agendas = (0..task.solutions.len()).map(|at| Agenda::new(task.expected(at))).collect();
        let (tests, states, has_run, longest, held) = Default::default();
        Self { task, tests, states, has_run, agendas, longest, held }
    }

    /// They come after those that it has.
    pub fn add(&mut self, tests: impl IntoIterator<Item = Test<'t>>) {
        let first = self.tests.len();
        self.tests.extend(tests);
        self.states.resize_with(self.tests.len(), || State::Unread);
        self.has_run.resize(self.tests.len(), false);
        for (agenda, solution) in self.agendas.iter_mut().zip(&self.task.solutions) {
            agenda.add(&solution.name, &self.tests, first..self.tests.len());
        }
    }

    /// Gives one solution a case to run before all others.
    pub fn add_first(&mut self, solution: usize, case: Case) {
        self.agendas[solution].pending.push_front(self.tests.len());
        self.agendas[solution].pace = Duration::ZERO;
        self.tests.push(Test::of_search(case));
        self.states.push(State::Unread);
        self.has_run.push(false);
    }

    pub fn is_finished(&self) -> bool {
        self.agendas.iter().all(|agenda| agenda.pending.is_empty())
    }

    /// How many tests a solution has not come to, and how many it has had in all. Shapes do not count.
    pub fn left_for(&self, solution: usize) -> (usize, usize) {
        let left = self.agendas[solution].pending.iter().map(|&at| &self.tests[at].source);
        let put_off = left.clone().filter(|it| matches!(it, Source::Searched(_))).count();
        let given = self.tests.iter().filter(|test| test.source.is_given()).count();
        (left.filter(|it| it.is_given()).count() + put_off, given + put_off)
    }

    /// Goes on until all is run or the session's time is up. What has begun by then gets its verdict.
    pub fn run(&mut self, session: &mut Session) -> Result<()> {
        for (agenda, is_open) in self.agendas.iter_mut().zip(session.open_solutions()) {
            if !is_open {
                agenda.close();
            }
        }
        thread::scope(|scope| {
            let result = self.dispatch(session, scope);
            if result.is_err() {
                self.agendas.iter_mut().for_each(Agenda::close);
            }
            result
        })?;
        self.keep_small(session)
    }

    fn dispatch<'s>(&mut self, session: &mut Session, scope: &'s Scope<'s, '_>) -> Result<()>
    where
        't: 's,
    {
        let ((sender, news), mut running) = (mpsc::channel(), 0);
        loop {
            while running < session.plan.jobs
                && !session.cancel().is_due()
                && let Some(turn) = self.next_turn(session)
            {
                self.start(turn, session, scope, sender.clone());
                running += 1;
            }
            if running == 0 {
                return Ok(());
            }
            match news.recv_timeout(TICK) {
                Ok(News::Read(test, state)) => self.store(test, state),
                Ok(News::Over(turn, took, judged)) => {
                    running -= 1;
                    self.agendas[turn.solution].end_turn(&self.tests[turn.test], took);
                    let judged = judged.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
                    self.take_in(session, turn, judged)?;
                    self.forget_if_done(turn.test);
                }
                Err(_) => {}
            }
            session.tick();
            if session.is_save_due() {
                session.save()?;
            }
        }
    }

    fn start<'s>(
        &mut self,
        turn @ Turn { solution, test }: Turn,
        session: &mut Session,
        scope: &'s Scope<'s, '_>,
        news: Sender<News>,
    ) where
        't: 's,
    {
        let (task, source) = (self.task, self.tests[test].source.clone());
        let referee = session.log().referees().next().map(|at| &task.solutions[at]);
        let mut cancel = session.plan.cancel();
        cancel.flags.push(Arc::clone(&self.agendas[solution].is_closed));
        let ready = match &self.states[test] {
            State::Ready(ready) => Some(Arc::clone(ready)),
            _ => None,
        };
        if ready.is_none() {
            self.states[test] = State::BeingRead;
        }
        let haste = self.haste(turn, session);
        let known = session.log().ignored(solution);
        scope.spawn(move || {
            let (examiner, started) = (Examiner { task, source, referee, cancel }, Instant::now());
            let work =
                || match ready.map_or_else(|| read(&examiner, test, &news), |it| Ok(Ok(it)))? {
                    Ok(ready) => examiner
                        .judge(&ready, solution, haste, known)
                        .or_else(|fault| examiner.excuse(fault).map(Judged::LeftOut)),
                    Err(judged) => Ok(judged),
                };
            let judged = panic::catch_unwind(AssertUnwindSafe(work));
            _ = news.send(News::Over(turn, started.elapsed(), judged));
        });
    }

    fn store(&mut self, test: usize, state: State) {
        if let State::Ready(ready) = &state {
            self.tests[test].bytes = ready.case.input.len() as u64;
        }
        self.states[test] = state;
        let bytes = |state: &State| if let State::Ready(it) = state { it.bytes() } else { 0 };
        if self.states.iter().map(bytes).sum::<usize>() > MOST_BYTES_KEPT {
            self.states[test] = State::Unread;
        }
    }

    fn forget_if_done(&mut self, test: usize) {
        let is_wanted = self.agendas.iter().any(|agenda| agenda.pending.contains(&test));
        if !is_wanted && matches!(self.states[test], State::Ready(_)) {
            self.states[test] = State::Unread;
        }
    }
}

/// Makes a test ready for all solutions; or else says what has become of the turn.
fn read(
    examiner: &Examiner,
    test: usize,
    news: &Sender<News>,
) -> Result<Result<Arc<Ready>, Judged>> {
    let ready = match examiner.prepare()? {
        // What was cut short would lack its answer.
        _ if examiner.cancel.is_due() => Err(Judged::Unjudged),
        Prepared::Ready(ready) => Ok(Arc::from(ready)),
        Prepared::LeftOut(words) => return Ok(Err(Judged::LeftOut(words))),
    };
    let state = ready.as_ref().map_or(State::Unread, |ready| State::Ready(Arc::clone(ready)));
    _ = news.send(News::Read(test, state));
    Ok(ready)
}

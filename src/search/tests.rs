//! The coordinator and the queue, on scripted programs.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::ladder::Ladder;
use super::queue::{Queue, WorkerPolicy};
use super::*;
use crate::cases::{Case, CaseResult, CaseSource, Cursor, Drawn, IsWanted, Traits};
use crate::log::Status;
use crate::program::{Cancel, End, Execution};
use crate::session::Plan;
use crate::store::Frontier;
use crate::task::scripted::{self, Cue, actor, ends, prints};
use crate::task::{Pace, Task};
use crate::vocabulary::{Origin, Role};

/// The numbers below `end`, each its own size.
#[derive(Default)]
struct Counting {
    end: u64,
    /// Each number comes for this many more indices.
    repeats: u64,
    /// Every other index gives 0.
    has_zeros: bool,
    /// Every other index gives no case, as a failed mutation does.
    has_blanks: bool,
    traits: Traits,
    learnt: Mutex<Vec<(u64, u64)>>,
}

impl CaseSource for Counting {
    fn traits(&self) -> Traits {
        self.traits.clone()
    }

    fn cursor(&self, _: Pace) -> Box<dyn Cursor + '_> {
        Box::new(self)
    }

    fn learn(&self, index: u64, result: &CaseResult) {
        self.learnt.lock().unwrap().push((index, result.size));
    }
}

impl Cursor for &Counting {
    fn draw(&mut self, indices: Range<u64>, _: IsWanted, _: &Cancel) -> Result<Vec<Drawn>> {
        let case = |at| Case::sized(format!("{at}\n").into(), Origin::Enumerated(at), at);
        let last = (indices.end > self.end).then_some(Drawn::End);
        Ok((indices.start..indices.end.min(self.end))
            .map(|index| if self.has_zeros && index % 2 == 0 { 0 } else { index })
            .map(|index| Some(index).filter(|it| !self.has_blanks || it % 2 == 0))
            .map(|index| index.map(|it| case(it / (self.repeats + 1))).into())
            .chain(last)
            .collect())
    }
}

fn below(end: u64) -> Counting {
    Counting { end, ..Counting::default() }
}

fn plan(jobs: usize) -> Plan {
    Plan { jobs, time: None, shrink_time: None, diagnose: false, ..Plan::default() }
}

fn search(source: &Counting, plan: &Plan, change: impl FnOnce(&mut Task)) -> RunLog {
    let corpus = tempfile::tempdir().unwrap();
    let mut task = scripted::task(corpus.path());
    change(&mut task);
    let job = Job { tasks: &[task], plan, out: None, observer: &mut |_| () };
    Session::run(job, Purpose::Search, |session| {
        coordinator::search(session, source, &mut Vec::new())
    })
}

fn wrong_on(numbers: &'static [u64]) -> impl Fn(Cue) -> Execution {
    |cue| prints(cue.number + u64::from(numbers.contains(&cue.number)))
}

fn inputs(log: &RunLog) -> Vec<&str> {
    log.failures().map(|failure| &*failure.input.text).collect()
}

#[test]
fn every_case_counts_once_and_the_source_learns_of_them_in_order() {
    for jobs in [1, 5] {
        let source = below(2000);
        let log = search(&source, &plan(jobs), |_| ());
        assert_eq!((log.status(), log.cases()), (Status::Passed, 2000));
        assert_eq!(log.tasks[0].summary.ending, Some(Ending::AllInputs));
        assert!(source.learnt.into_inner().unwrap().into_iter().eq((0..2000).zip(0..)));
    }
    let log = search(&below(2000), &Plan { cases: Some(333), ..plan(3) }, |_| ());
    assert_eq!((log.cases(), log.tasks[0].summary.ending), (333, Some(Ending::Cases)));
}

#[test]
fn a_generators_repeats_are_cases_so_that_the_count_of_any_run_leads_to_its_failure_again() {
    let counts = |jobs, cases| {
        let traits = Traits { patience: Some(1000), ..Traits::default() };
        let source = Counting { repeats: 1, traits, ..below(24_000) };
        let log = search(&source, &Plan { cases, ..plan(jobs) }, |task| {
            task.solutions = vec![actor(Role::Solution, wrong_on(&[11_500]))];
        });
        (log.status(), log.cases(), log.tasks[0].summary.distinct)
    };
    let runs = [counts(1, None), counts(3, None), counts(3, Some(23_001))];
    assert_eq!(runs, [(Status::Failed, 23_001, 11_501); 3]);
}

#[test]
fn a_search_does_not_end_for_lack_of_new_inputs_while_it_puts_off_the_costly_ones() {
    let traits = Traits { is_sampled: true, patience: Some(1), ..Traits::default() };
    let source = Counting { has_zeros: true, traits, ..below(u64::MAX) };
    let log = search(&source, &Plan { cases: Some(6), ..plan(1) }, |task| {
        task.oracle = Some(actor(Role::Oracle, |cue: Cue| {
            let time = Duration::from_millis(if cue.number == 0 { 0 } else { 300 });
            thread::sleep(time);
            Execution { time, ..prints(cue.number) }
        }));
    });
    assert_eq!((log.cases(), log.tasks[0].summary.ending), (6, Some(Ending::Cases)));
}

#[test]
fn indices_without_a_case_do_not_keep_a_search_of_repeats_going() {
    let traits = Traits { is_sampled: true, patience: Some(10), ..Traits::default() };
    let source = Counting { repeats: 10_000, has_blanks: true, traits, ..below(10_000) };
    let log = search(&source, &plan(1), |_| ());
    assert_eq!((log.cases(), log.tasks[0].summary.ending), (1, Some(Ending::NoNewInputs)));
}

#[test]
fn the_first_failure_by_index_is_reported_even_if_a_later_one_is_met_sooner() {
    let (met, later_is_met) = mpsc::channel();
    let later_is_met = Mutex::new(later_is_met);
    // Each worker's first chunk is one case, so the second has to be another worker's.
    let solution = move |cue: Cue| {
        match cue {
            Cue { number: 0, turn: 0, .. } => later_is_met.lock().unwrap().recv().unwrap(),
            Cue { number: 1, .. } => met.send(()).unwrap(),
            _ => {}
        }
        wrong_on(&[0, 1])(cue)
    };
    let log =
        search(&below(99), &plan(2), |task| task.solutions = vec![actor(Role::Solution, solution)]);
    assert_eq!((inputs(&log), log.cases()), (vec!["0"], 1));
}

#[test]
fn a_failed_solution_is_closed_and_the_others_go_on() {
    let log = search(&below(500), &plan(2), |task| {
        task.solutions.insert(0, actor(Role::Solution, wrong_on(&[40, 90])));
    });
    assert_eq!((inputs(&log), log.cases()), (vec!["40"], 500));
    assert!(log.tasks[0].has_failed(0) && !log.tasks[0].has_failed(1));
}

#[test]
fn going_on_counts_every_hit() {
    let log = search(&below(500), &Plan { keep_going: true, ..plan(3) }, |task| {
        task.solutions = vec![actor(Role::Solution, wrong_on(&[7, 8, 9, 250, 499]))];
    });
    assert_eq!((log.groups().map(|it| it.hits()).sum::<u64>(), log.cases()), (5, 500));
}

#[test]
fn where_the_oracle_turns_slow_its_crashes_and_answers_above_count_for_nothing() {
    let traits = Traits { slow_oracle: Some(Duration::from_secs(60)), ..Traits::default() };
    let log = search(&Counting { traits, ..below(200) }, &plan(4), |task| {
        task.oracle = Some(actor(Role::Oracle, |cue| match cue.number {
            ..20 => prints(cue.number),
            20..30 => ends(End::Timeout),
            30..40 => ends(End::Exited(1)),
            _ => prints(0),
        }));
    });
    let summary = &log.tasks[0].summary;
    assert_eq!(
        (log.status(), summary.cases, summary.oracle_slow_at),
        (Status::Passed, 20, Some(21))
    );
}

#[test]
fn a_wrong_answer_that_cannot_be_confirmed_weakens_the_pass() {
    let log = search(&below(50), &plan(1), |task| {
        task.solutions = vec![actor(Role::Solution, wrong_on(&[7]))];
        let oracle = |cue: Cue| if cue.is_fast { prints(cue.number) } else { ends(End::Timeout) };
        task.oracle = Some(actor(Role::Oracle, oracle));
    });
    assert_eq!(log.status(), Status::Passed);
    assert!(log.tasks[0].summary.weaknesses[0].reason.contains("input number 8"));
}

#[test]
fn a_fault_ends_the_search_after_the_cases_before_it() {
    let log = search(&below(500), &plan(3), |task| {
        let oracle =
            |cue: Cue| if cue.number == 123 { ends(End::Exited(9)) } else { prints(cue.number) };
        task.oracle = Some(actor(Role::Oracle, oracle));
    });
    assert_eq!((log.status(), log.cases()), (Status::Error, 123));
    assert!(log.error.unwrap().contains("exited with status 9 (input number 124)"));
}

#[test]
fn an_interrupted_search_has_no_ending() {
    let plan = plan(2);
    let interrupt = Arc::clone(&plan.interrupt);
    let solution = move |cue: Cue| {
        interrupt.fetch_or(cue.number == 50, Ordering::Relaxed);
        prints(cue.number)
    };
    let log = search(&below(u64::MAX), &plan, |task| {
        task.solutions = vec![actor(Role::Solution, solution)]
    });
    assert_eq!((log.status(), log.tasks[0].summary.ending), (Status::Interrupted, None));
    assert!(log.cases() <= 50);
}

fn policy(committed: u64, wanted: u64) -> WorkerPolicy {
    let gate = Ladder::new(Traits::default(), Duration::ZERO, Frontier::default()).gate().clone();
    WorkerPolicy {
        resting: Vec::new(),
        ignored: Vec::new(),
        patience: Duration::MAX,
        gate,
        open: Vec::new(),
        keep_going: false,
        is_paused: false,
        committed,
        wanted,
    }
}

#[test]
fn the_queue_goes_on_from_what_is_committed_and_hands_out_no_more_than_is_wanted() {
    let queue = Queue::new(policy(100, 7), 1, Cancel::default());
    assert_eq!([queue.claim(5), queue.claim(5)], [Some(100..105), Some(105..107)]);
    thread::scope(|scope| {
        let waiting = scope.spawn(|| queue.claim(5));
        queue.publish(policy(107, 2));
        assert_eq!(waiting.join().unwrap(), Some(107..109));
    });
}

#[test]
fn the_queue_keeps_workers_near_the_coordinator_and_stopping_wakes_them() {
    let queue = Queue::new(policy(0, 1000), 1, Cancel::default());
    let (claimed, claims) = mpsc::channel();
    thread::scope(|scope| {
        let queue = &queue;
        scope.spawn(move || {
            std::iter::from_fn(|| queue.claim(1)).try_for_each(|it| claimed.send(it.start))
        });
        scope.spawn(|| queue.wait_for_commit(999));
        let first: Vec<_> = claims.iter().take(8).collect();
        queue.publish(policy(2, 998));
        let then: Vec<_> = claims.iter().take(2).collect();
        queue.stop();
        assert_eq!((first, then), (Vec::from_iter(0..8), vec![8, 9]));
        assert_eq!(claims.iter().count(), 0);
    });
}

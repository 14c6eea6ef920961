//! The judge, on scripted programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::cases::{History, Traits};
use crate::program::ExecutionMode;
use crate::task::scripted::{self, Cue, actor, ends, prints};
use crate::vocabulary::Origin;

fn task(solution: impl Fn(Cue) -> Execution + Send + Sync + 'static) -> Task {
    Task { solutions: vec![actor(Role::Solution, solution)], ..scripted::task("unused".as_ref()) }
}

fn with_oracle(task: Task, oracle: impl Fn(Cue) -> Execution + Send + Sync + 'static) -> Task {
    Task { oracle: Some(actor(Role::Oracle, oracle)), ..task }
}

fn seven() -> Case {
    Case::new(b"7\n".to_vec(), Origin::Given)
}

fn words(finding: Result<Finding>) -> String {
    match finding {
        Ok(Finding::Passed(_)) => "passed".into(),
        Ok(Finding::Failed(evidence)) => evidence.verdict.to_string(),
        Ok(Finding::Unanswered) => "unanswered".into(),
        Ok(Finding::Refused) => "refused".into(),
        Ok(Finding::Declined) => "declined".into(),
        Ok(Finding::Unjudged) => "unjudged".into(),
        Ok(Finding::Cancelled) => "cancelled".into(),
        Err(error) => error.to_string().lines().next().unwrap().into(),
    }
}

fn judged(task: &Task, case: &Case) -> String {
    let mut judge = Judge::new(task, Cancel::default());
    words(judge.judge(case, &task.solutions[0], &Policy::of(task), Prior::Nothing))
}

/// What the judge makes of the first suspicion that a screener has of the case.
fn confirmed(task: &Task) -> String {
    let time = task.oracle_timeout;
    let rules = Rules::plain(&[true], false, time);
    let mut screener = Screener::new(task, Traits::default(), Cancel::default());
    let screening = screener.screen(&mut [Slot::new(0, seven())], rules).unwrap();
    let Some((_, Anomaly::Suspect(suspect))) = screening.anomalies.first() else {
        return "no suspicion".into();
    };
    words(Judge::new(task, Cancel::default()).confirm(suspect))
}

#[test]
fn each_way_to_end_has_its_verdict() {
    assert_eq!(judged(&task(|_| prints(7)), &seven()), "passed");
    assert_eq!(judged(&task(|_| prints(8)), &seven()), "wrong answer");
    for (end, verdict) in [
        (End::Exited(1), "crash"),
        (End::Signalled(11), "crash"),
        (End::Timeout, "timeout"),
        (End::MemoryLimit, "memory limit"),
        (End::OutputLimit, "output limit"),
        (End::Cancelled, "cancelled"),
    ] {
        assert_eq!(judged(&task(move |_| ends(end)), &seven()), verdict);
    }
}

#[test]
fn one_timeout_is_forgiven_and_one_wrong_answer_is_not() {
    let once =
        |first: Execution| task(move |cue| if cue.turn == 0 { first.clone() } else { prints(7) });
    assert_eq!(judged(&once(ends(End::Timeout)), &seven()), "passed");
    assert_eq!(judged(&once(prints(8)), &seven()), "flaky");
}

#[test]
fn an_oracle_that_crashes_or_wavers_is_blamed() {
    let crashing = with_oracle(task(|_| prints(7)), |_| ends(End::Exited(3)));
    assert!(judged(&crashing, &seven()).starts_with("the oracle oracle exited with status 3"));
    let wavering = with_oracle(task(|_| prints(7)), |cue| prints(cue.turn as u64));
    assert!(judged(&wavering, &seven()).contains("two different answers"));
}

#[test]
fn beyond_the_oracle_a_stored_answer_counts_and_without_one_only_a_crash_fails() {
    let beyond = |execution: Execution| {
        with_oracle(task(move |_| execution.clone()), |_| ends(End::Timeout))
    };
    let answered =
        seven().with_history(History { answer: Some(b"7".into()), ..History::default() });
    assert_eq!(judged(&beyond(prints(7)), &answered), "passed");
    assert_eq!(judged(&beyond(prints(8)), &answered), "wrong answer");
    assert_eq!(judged(&beyond(ends(End::Exited(1))), &seven()), "crash");
    // A checker may need the answer, so it is not asked.
    let checker = Some(actor(Role::Checker, |_| ends(End::Exited(1))));
    assert_eq!(judged(&Task { checker, ..beyond(prints(8)) }, &seven()), "unanswered");
}

#[test]
fn an_invalid_case_fails_nobody_whenever_the_validator_is_asked() {
    let validators = vec![
        actor(Role::Validator, |_| ends(End::Exited(0))),
        actor(Role::Validator, |_| ends(End::Exited(1))),
    ];
    let task = Task { validators, ..task(|_| prints(8)) };
    for validates_first in [true, false] {
        let policy = Policy { validates_first, ..Policy::of(&task) };
        let mut judge = Judge::new(&task, Cancel::default());
        assert_eq!(
            words(judge.judge(&seven(), &task.solutions[0], &policy, Prior::Nothing)),
            "refused"
        );
    }
}

#[test]
fn a_checker_overrules_comparing_and_must_accept_the_oracle() {
    let checked = |least: u64, output: u64| {
        let rule = move |cue: Cue| ends(End::Exited((cue.number < least).into()));
        let checker = Some(actor(Role::Checker, rule));
        judged(&Task { checker, ..task(move |_| prints(output)) }, &seven())
    };
    assert_eq!([checked(7, 9), checked(7, 6)], ["passed", "wrong answer"]);
    assert!(checked(8, 6).starts_with("the checker rejects the answer of the oracle"));
}

#[test]
fn the_oracle_is_asked_once_for_several_solutions() {
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&asked);
    let task = with_oracle(task(|_| prints(7)), move |cue| {
        counter.fetch_add(1, Ordering::Relaxed);
        prints(cue.number)
    });
    let mut judge = Judge::new(&task, Cancel::default());
    for solution in [&task.solutions[0], &actor(Role::Solution, |_| prints(7))] {
        assert_eq!(
            words(judge.judge(&seven(), solution, &Policy::of(&task), Prior::Nothing)),
            "passed"
        );
    }
    assert_eq!(asked.load(Ordering::Relaxed), 1);
}

#[test]
fn a_fast_path_that_differs_from_a_fresh_process_is_dropped() {
    let false_alarm = task(|cue| prints(7 + u64::from(cue.is_fast)));
    assert_eq!(confirmed(&false_alarm), "passed");
    assert_eq!(false_alarm.solutions[0].mode(), ExecutionMode::Spawn);

    let hidden = task(|cue| prints(7 + u64::from(!cue.is_fast)));
    assert_eq!(confirmed(&hidden), "wrong answer");

    let misled = with_oracle(task(|_| prints(7)), |cue| prints(7 + u64::from(cue.is_fast)));
    assert_eq!(confirmed(&misled), "passed");
    assert_eq!(misled.oracle.unwrap().mode(), ExecutionMode::Spawn);
    assert_eq!(misled.solutions[0].mode(), ExecutionMode::ForkServer);
}

#[test]
fn a_wrong_answer_is_not_called_flaky_because_the_oracle_has_turned_slow() {
    let task = with_oracle(task(|_| prints(8)), |cue| {
        if cue.turn == 0 { prints(7) } else { ends(End::Timeout) }
    });
    task.actors().for_each(|actor| actor.demote(ExecutionMode::ForkServer, ""));
    assert_eq!(confirmed(&task), "unanswered");
}

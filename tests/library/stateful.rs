use std::thread;
use std::time::Duration;

use gainsay::{Verdict, stateful, stateful_with};
use serde::{Deserialize, Serialize};

use crate::typed::{assert_says, briefly};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Op {
    Push(u8),
    RemoveAt(usize),
}

fn start() -> (Vec<u8>, Vec<u8>) {
    (Vec::new(), Vec::new())
}

fn in_bounds(len: usize, op: Op) -> Option<Op> {
    match op {
        Op::RemoveAt(any) => any.checked_rem(len).map(Op::RemoveAt),
        other => Some(other),
    }
}

#[test]
fn the_step_that_fails_is_named() {
    let task = stateful("bounded", start, |real, model, x: &u8| {
        real.extend((real.len() < 2).then_some(*x));
        model.push(*x);
        assert_eq!(real, model);
    });
    let words = ["step 3, 0: it panicked", "1. 0\n", "3. 0\n", "right: [0, 0, 0]"];
    assert_says(&briefly(task).unwrap_err(), Some(Verdict::Crash), &words);
}

#[test]
fn operations_are_chosen_to_suit_the_model_and_shown_as_they_were_taken() {
    let task = |remove: fn(&mut Vec<u8>, usize) -> u8| {
        stateful_with(
            "list",
            start,
            |model, op| in_bounds(model.len(), *op),
            move |real, model, op| {
                match *op {
                    Op::Push(x) => [&mut *real, &mut *model].into_iter().for_each(|it| it.push(x)),
                    Op::RemoveAt(at) => _ = (remove(real, at), model.remove(at)),
                }
                real == model
            },
        )
        .length("", ..50)
    };
    assert_eq!(briefly(task(Vec::remove)).unwrap(), 1000);
    let error = briefly(task(Vec::swap_remove)).unwrap_err();
    assert_says(&error, Some(Verdict::WrongAnswer), &["step 4, RemoveAt(0): the step fails"]);
}

#[test]
fn a_step_that_never_ends_is_named_too() {
    let task = stateful("hang", start, |real, _, (): &()| {
        real.push(0);
        while real.len() == 2 {
            thread::park();
        }
    });
    let error = briefly(task.timeout(Duration::from_millis(100))).unwrap_err();
    assert_says(&error, Some(Verdict::Timeout), &["step 2, (): it was still running"]);
}

#[test]
fn a_choice_that_panics_or_skips_everything_is_the_tests_fault() {
    let step = |_: &mut Vec<u8>, _: &mut Vec<u8>, _: &u8| true;
    let panics = stateful_with("p", start, |model, at: &usize| Some(model[*at]), step);
    assert_says(&briefly(panics).unwrap_err(), None, &["`choose` panicked"]);
    let skips = stateful_with("s", start, |model, at: &usize| model.get(*at).copied(), step);
    assert_says(&briefly(skips).unwrap_err(), None, &["nothing was tested"]);
}

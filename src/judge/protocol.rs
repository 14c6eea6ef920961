//! How checkers, validators and interactors are called, and what their results mean.

use std::collections::BTreeMap;

use super::Ruling;
use super::exception::has_crashed;
use super::executors::Question;
use super::score::Score;
use crate::program::{Call, End, Execution};
use crate::task::{Actor, Fault, Protocol};
use crate::text::Excerpt;
use crate::vocabulary::{Role, Verdict};

const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
const ANSWER: &str = "answer.txt";
const FEEDBACK: &str = "feedback/";
const MESSAGES: [&str; 3] =
    ["feedback/judgemessage.txt", "feedback/teammessage.txt", "feedback/judgeerror.txt"];
const NEXT_PASS: &str = "feedback/nextpass.in";
const SCORE: &str = "feedback/score.txt";
const MULTIPLIER: &str = "feedback/score_multiplier.txt";

/// The files that a checker or an interactor finds in its folder.
pub(super) type Files<'a> = Vec<(&'a str, &'a [u8])>;
/// What a Kattis judge has left in its feedback folder.
pub(super) type Feedback = BTreeMap<String, Vec<u8>>;

/// What one execution of a checker or an interactor says.
pub(super) enum Reply {
    Ruled(Ruling),
    Scored(Score),
    /// Right so far, and the solution is to run again on this input.
    NextPass(Vec<u8>, Feedback),
}

/// A reply without its words.
enum Mark {
    Right,
    Wrong,
    /// A share of full marks.
    Share(f64),
    Points(f64),
    /// testlib's `_pc`, which is short of full marks by its very name.
    Partial(f64),
    NextPass,
}

/// The error goes on from "exited with status N".
type Reading = Result<Mark, &'static str>;

impl Protocol {
    pub(super) fn files<'a>(
        self,
        question: &Question<'a>,
        output: &'a [u8],
        feedback: &'a Feedback,
    ) -> Files<'a> {
        let last = if self == Self::Kattis { (FEEDBACK, &[][..]) } else { (OUTPUT, output) };
        let mut files =
            vec![(INPUT, question.input), (ANSWER, question.answer.unwrap_or_default()), last];
        files.extend(feedback.iter().map(|(name, bytes)| (&**name, &**bytes)));
        files
    }

    pub(super) fn checker_call<'a>(
        self,
        files: &'a Files<'a>,
        question: &Question,
        output: &'a [u8],
    ) -> Call<'a> {
        let call = Call { files, ..Call::default() };
        match self {
            // By this a checker knows the oracle, which may print less than a solution must.
            Self::Testlib if question.is_of_the_answer => {
                Call { args: &[INPUT, ANSWER, ANSWER], ..call }
            }
            Self::Testlib => Call { args: &[INPUT, OUTPUT, ANSWER], ..call },
            Self::Cms => Call { args: &[INPUT, ANSWER, OUTPUT], ..call },
            Self::Kattis => kattis_call(files, output),
        }
    }

    pub(super) fn interactor_call<'a>(self, files: &'a Files<'a>, has_answer: bool) -> Call<'a> {
        let args: &[_] = if has_answer { &[INPUT, OUTPUT, ANSWER] } else { &[INPUT, OUTPUT] };
        match self {
            Self::Kattis => kattis_call(files, &[]),
            _ => Call { args, files, collect: Some(OUTPUT), ..Call::default() },
        }
    }

    /// What a checker or an interactor made of a solution.
    pub(super) fn reply(self, judge: &Actor, execution: &Execution) -> Reply {
        let reading = match (self, execution.end) {
            (_, End::Cancelled) => return Reply::Ruled(Ruling::Cancelled),
            (Self::Testlib, End::Exited(status)) => testlib(judge, status, execution),
            (Self::Kattis, End::Exited(status)) => kattis(status, execution),
            (Self::Cms, End::Exited(0)) => {
                share(&execution.stdout).ok_or(", but printed no score from 0 to 1")
            }
            (Self::Cms, End::Exited(42 | 43)) => Err(MAY_BE_KATTIS),
            _ => Err(""),
        };
        let wrong = |words| Reply::Ruled(Ruling::Wrong(Verdict::WrongAnswer, Some(words)));
        let scored = |points, is_partial| {
            let words = words(judge, execution);
            Reply::Scored(Score { judge: judge.clone(), points, is_partial, words })
        };
        match reading {
            Ok(Mark::Right | Mark::Share(1.0)) => Reply::Ruled(Ruling::Right),
            Ok(Mark::Share(share)) if self == Self::Kattis => {
                let words = words(judge, execution).map(|it| format!(", and says: {it}"));
                let words = words.unwrap_or_default();
                wrong(format!(
                    "{judge} gives it a multiplier of {share}, where full marks are 1{words}"
                ))
            }
            Ok(Mark::Wrong | Mark::Share(_)) => wrong(match words(judge, execution) {
                Some(words) => format!("{judge} says: {words}"),
                None => format!("{judge} rejects it"),
            }),
            Ok(Mark::Points(points)) => scored(points, false),
            Ok(Mark::Partial(points)) => scored(points, true),
            Ok(Mark::NextPass) => {
                let mut feedback = execution.collected.clone().unwrap_or_default();
                Reply::NextPass(feedback.remove(NEXT_PASS).unwrap_or_default(), feedback)
            }
            Err(why) => {
                let mut fault = Fault::of(judge, execution);
                fault.what += why;
                fault.stderr.extend(messages(execution).flatten());
                Reply::Ruled(Ruling::Fault(Box::new(fault)))
            }
        }
    }

    /// `None` if the validator accepts, and its words if it refuses.
    pub(super) fn refusal(
        self,
        validator: &Actor,
        run: &Execution,
    ) -> Result<Option<Fault>, Fault> {
        if run.end == End::Exited(if self == Self::Kattis { 42 } else { 0 }) {
            return Ok(None);
        }
        if has_crashed(validator, run) {
            let mut fault = Fault::of(validator, run);
            if matches!(run.end, End::Exited(_) | End::Signalled(libc::SIGABRT)) {
                fault.what += " on an error of its own; to refuse an input, it must fail an \
                               assertion or exit by itself";
            }
            return Err(fault);
        }
        let hint = match run.end {
            End::Exited(42) => " (with status 42: it may need --protocol kattis)",
            End::Exited(0) => " (with status 0, where kattis expects 42)",
            _ => "",
        };
        let stderr = [&*run.stdout, &run.stderr].concat();
        Ok(Some(Fault { what: format!("{validator} refuses it{hint}"), stderr }))
    }
}

fn kattis_call<'a>(files: &'a Files<'a>, stdin: &'a [u8]) -> Call<'a> {
    Call {
        args: &[INPUT, ANSWER, FEEDBACK],
        stdin,
        files,
        collect: Some(FEEDBACK),
        ..Call::default()
    }
}

const MAY_BE_KATTIS: &str = ": it may need --protocol kattis";

fn testlib(judge: &Actor, status: i32, execution: &Execution) -> Reading {
    let stderr = String::from_utf8_lossy(&execution.stderr);
    let said = |start| stderr.lines().rev().find_map(|line| line.strip_prefix(start));
    // `_pc(n)` exits with n, or with 50 + n under TESTSYS, so its status may be any other result's.
    let partial = stderr.rsplit_once("partially correct (").and_then(|(_, rest)| {
        let points: i32 = rest.split_once(')')?.0.parse().ok()?;
        [0, 50].contains(&status.wrapping_sub(points).rem_euclid(256)).then_some(points)
    });
    if let Some(points) = partial {
        return Ok(Mark::Partial(points.into()));
    }
    match status {
        0 => Ok(Mark::Right),
        1 | 2 if has_crashed(judge, execution) => Err(""),
        1 | 2 | 4 | 8 => Ok(Mark::Wrong),
        7 => {
            let unfinished = || Some(stderr.rsplit_once("points ")?.1);
            let points = said("points ").or_else(unfinished).and_then(|it| number(it.as_bytes()));
            points.map(Mark::Points).ok_or(", but gave no number of points")
        }
        // These are the statuses under EJUDGE and CONTESTER.
        0xAC if said("ok").is_some() => Ok(Mark::Right),
        5 | 0xAA | 0xAB if said("wrong ").is_some() => Ok(Mark::Wrong),
        42 | 43 => Err(MAY_BE_KATTIS),
        _ => Err(""),
    }
}

fn kattis(status: i32, execution: &Execution) -> Reading {
    let file = |name| file(execution, name);
    match (status, file(NEXT_PASS), file(SCORE), file(MULTIPLIER)) {
        (42, Some(_), ..) => Ok(Mark::NextPass),
        (42, _, None, None) => Ok(Mark::Right),
        (42, _, Some(_), Some(_)) => Err(", but wrote both score.txt and score_multiplier.txt"),
        (42, _, Some(score), _) => {
            number(score).map(Mark::Points).ok_or(", but score.txt holds no number")
        }
        (42, _, _, Some(multiplier)) => {
            share(multiplier).ok_or(", but score_multiplier.txt holds no number from 0 to 1")
        }
        (43, Some(_), ..) => Err(", but wrote nextpass.in, which goes only with 42"),
        (43, ..) => Ok(Mark::Wrong),
        _ => Err(", where kattis expects 42 or 43"),
    }
}

/// What a testlib interactor wrote for the checker.
pub(super) fn result_file(interactor: &Execution) -> &[u8] {
    file(interactor, OUTPUT).unwrap_or_default()
}

fn file<'a>(execution: &'a Execution, name: &str) -> Option<&'a [u8]> {
    execution.collected.as_ref()?.get(name).map(Vec::as_slice)
}

fn messages(execution: &Execution) -> impl Iterator<Item = &[u8]> {
    MESSAGES.into_iter().filter_map(|name| file(execution, name))
}

fn words(judge: &Actor, execution: &Execution) -> Option<String> {
    let stdout = if judge.role == Role::Checker { &*execution.stdout } else { &[] };
    let mut places = messages(execution).chain([&*execution.stderr, stdout]);
    places.find(|words| !words.trim_ascii().is_empty()).map(|words| Excerpt::tail(words, 4).text)
}

fn number(text: &[u8]) -> Option<f64> {
    let word = text.trim_ascii().split(u8::is_ascii_whitespace).next()?;
    str::from_utf8(word).ok()?.parse().ok().filter(|it: &f64| it.is_finite())
}

fn share(text: &[u8]) -> Option<Mark> {
    number(text).filter(|share| (0.0..=1.0).contains(share)).map(Mark::Share)
}

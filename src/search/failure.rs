//! Puts the evidence of a failure into the report's terms.

use std::time::{Duration, Instant};

use super::plan::unless_interrupted;
use crate::judge::{Attempt, Bench, Evidence, Question, Ruling, Verdict, ending};
use crate::program::{Cancel, End, Speaker, sanitizer_finding};
use crate::report::{Excerpt, Failure, printable};
use crate::task::Task;

const INPUT_LINES: usize = 14;
const OUTPUT_LINES: usize = 6;
const DIALOGUE_LINES: usize = 14;
/// The sanitizers find most things at once, and must not wait out an endless loop.
const DIAGNOSIS_TIME: Duration = Duration::from_secs(5);
const DIAGNOSIS_TIME_FOR_TIMEOUT: Duration = Duration::from_millis(500);

/// The failure, as yet with no seed, no file and no replay command.
pub(crate) fn describe(task: &Task, solution: usize, evidence: &Evidence) -> Failure {
    let Evidence { attempt, answer, other, .. } = evidence;
    let execution = &attempt.execution;
    let was_compared = matches!(attempt.ruling, Ruling::Wrong(Verdict::WrongAnswer, None));
    let compared = answer.as_deref().filter(|_| was_compared);
    let difference =
        compared.and_then(|answer| task.comparison.difference(answer, &execution.stdout));
    let mut message = match (&attempt.ruling, compared.zip(difference.as_ref())) {
        (Ruling::Wrong(_, Some(words)), _) => words.clone(),
        (_, Some((answer, difference))) => difference.describe(answer, &execution.stdout),
        _ => how_it_ended(task, attempt),
    };
    if was_compared && execution.stdout.is_empty() && task.solutions[solution].program().is_some() {
        message += ". If it writes to a named file, set output_file in gainsay.toml";
    }
    if let Some(other) = other {
        let then = match other.verdict() {
            None => "passed".into(),
            Some(Verdict::WrongAnswer) => "gave another wrong answer".into(),
            Some(_) => ending(&other.execution),
        };
        message = format!("two executions differ. One {then}; the other: {message}");
    }
    let output = |bytes: &[u8], mark| Excerpt::new(bytes, OUTPUT_LINES, mark);
    let input = Excerpt::new(&evidence.input, INPUT_LINES, None);
    let finding =
        sanitizer_finding(&execution.stderr).filter(|_| task.solutions[solution].sanitized);
    let has_stderr = finding.is_none() && !execution.stderr.trim_ascii().is_empty();
    Failure {
        task: task.name.clone(),
        solution: task.solutions[solution].name.clone(),
        verdict: evidence.verdict,
        seed: None,
        shrink_runs: 0,
        input_file: None,
        hits: 1,
        message: printable(message.as_bytes()),
        unshrunk_tokens: input.tokens,
        input,
        expected: answer.as_ref().map(|it| output(it, difference.clone().map(|it| it.expected))),
        output: output(&execution.stdout, difference.map(|it| it.output)),
        other_output: other.as_ref().map(|other| output(&other.execution.stdout, None)),
        stderr: has_stderr.then(|| Excerpt::tail(&execution.stderr, OUTPUT_LINES)),
        dialogue: task.interactor.as_ref().map(|_| dialogue(&attempt.dialogue)),
        diagnosis: finding.map(|finding| printable(finding.as_bytes())),
        note: None,
        replay: String::new(),
    }
}

fn how_it_ended(task: &Task, attempt: &Attempt) -> String {
    let megabytes = |bytes: u64| bytes as f64 / f64::from(1 << 20);
    match attempt.execution.end {
        End::Timeout => {
            let hint = if task.interactor.is_some() { ": does it flush its output?" } else { "" };
            format!(
                "it was still running after {}{hint}",
                humantime::format_duration(task.limits.time)
            )
        }
        End::MemoryLimit => format!("it needed more than {} MiB", megabytes(task.limits.memory)),
        End::OutputLimit => format!("it printed more than {} MiB", megabytes(task.limits.output)),
        _ => format!("it {}", ending(&attempt.execution)),
    }
}

fn dialogue(turns: &[(Speaker, Vec<u8>)]) -> Excerpt {
    let mut text = Vec::new();
    for (speaker, said) in turns {
        let arrow = if *speaker == Speaker::Solution { b"< " } else { b"> " };
        for line in said.strip_suffix(b"\n").unwrap_or(said).split(|&byte| byte == b'\n') {
            text.extend([arrow, line, b"\n"].concat());
        }
    }
    Excerpt::tail(&text, DIALOGUE_LINES)
}

/// The first thing that the sanitizers find when a C or C++ solution runs on the failing input.
pub(crate) fn diagnose(
    task: &Task,
    solution: usize,
    evidence: &Evidence,
    cancel: &Cancel,
) -> Option<String> {
    let actor = Some(task.solutions[solution].clone())
        .filter(|it| !it.sanitized && it.program().is_some())?;
    // The failure stands without a diagnosis, so a machine that lacks the sanitizers is no error.
    let twin = unless_interrupted(cancel, move || actor.with_sanitizers())?.ok()??;
    let task = Task { solutions: vec![twin], checker: None, ..task.clone() };
    let time = match evidence.verdict {
        Verdict::Timeout => DIAGNOSIS_TIME_FOR_TIMEOUT,
        _ => DIAGNOSIS_TIME + evidence.attempt.execution.time * 10,
    };
    let cancel = Cancel { deadline: Some(Instant::now() + time), ..cancel.clone() };
    let question = Question { input: &evidence.input, answer: None };
    let attempt = Bench::fresh(&task).attempt(0, &[question], &task.limits, &cancel).ok()?.pop()?;
    sanitizer_finding(&attempt.execution.stderr).map(|finding| printable(finding.as_bytes()))
}

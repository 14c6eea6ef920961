//! Puts the evidence of a failure into the log's terms.

use std::path::Path;
use std::sync::Arc;

use super::hint::hint;
use crate::judge::{Attempt, Evidence, Ruling};
use crate::log::{Failure, Guess, Whole};
use crate::program::{End, Speaker, sanitizer_finding};
use crate::task::{CompareMode, Comparison, IGNORE_CASE_HINT, Task, ending};
use crate::text::{Excerpt, mebibytes, printable};
use crate::vocabulary::Verdict;

const INPUT_LINES: usize = 14;
const OUTPUT_LINES: usize = 6;
const DIALOGUE_LINES: usize = 14;
const MISSING_FILE: [&str; 3] =
    ["FileNotFound", "NoSuchFileException", "No such file or directory"];

/// The failure, as yet with no seed, no file and no replay command.
pub(super) fn describe(task: &Task, evidence: &Evidence) -> Failure {
    let Evidence { solution, attempt, answer, other, .. } = evidence;
    let execution = &attempt.execution;
    let was_compared = matches!(attempt.ruling, Ruling::Wrong(Verdict::WrongAnswer, None));
    let answer_and_output = answer.as_deref().map(|answer| (answer, &*execution.stdout));
    let difference = answer_and_output.and_then(|(answer, output)| match attempt.ruling {
        _ if was_compared => task.comparison.difference(answer, output),
        // Where a checker rejects an output that looks like the answer, the spacing must be why.
        Ruling::Wrong(Verdict::WrongAnswer, _) if Comparison::default().matches(answer, output) => {
            Comparison { mode: CompareMode::Exact, ignore_case: false }.difference(answer, output)
        }
        _ => None,
    });
    let first_difference = difference.as_ref().zip(answer_and_output);
    let hint = first_difference
        .filter(|_| was_compared && other.is_none())
        .and_then(|(it, (answer, output))| hint(task, answer, output, it.expected.start));
    let first_difference = first_difference.map(|(it, (answer, output))| {
        let words = it.describe(answer, output);
        words.trim_end_matches(task.advice("", IGNORE_CASE_HINT)).to_owned()
    });
    let mut message = match (&attempt.ruling, first_difference) {
        (Ruling::Wrong(_, Some(words)), Some(difference)) => format!("{words}\n{difference}"),
        (Ruling::Wrong(_, Some(words)), None) => words.clone(),
        (_, Some(difference)) => difference,
        _ => how_it_ended(task, attempt),
    };
    let stderr = String::from_utf8_lossy(&execution.stderr);
    let lacks_a_file = || MISSING_FILE.iter().any(|sign| stderr.contains(sign));
    if evidence.verdict == Verdict::Crash && solution.program().is_some() && lacks_a_file() {
        message +=
            ". If it reads a named file, pass --input-file or set input_file in gainsay.toml";
    }
    if was_compared && execution.stdout.is_empty() && solution.program().is_some() {
        message += ". If it writes to a named file, set output_file in gainsay.toml";
    }
    if attempt.verdict() == Some(Verdict::Crash)
        && let Some(shortfall) = solution.program().and_then(|it| it.stack_shortfall(&task.limits))
    {
        message += &format!("; {shortfall}");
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
    let input = Excerpt::new(&evidence.case.input, INPUT_LINES, None);
    let finding = sanitizer_finding(&execution.stderr).filter(|_| solution.sanitized);
    let has_stderr = finding.is_none() && !execution.stderr.trim_ascii().is_empty();
    Failure {
        task: task.name.clone(),
        solution: solution.name.clone(),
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
        stderr: has_stderr.then(|| Excerpt::last_words(&execution.stderr, OUTPUT_LINES)),
        dialogue: task.interactor.as_ref().map(|_| dialogue(&attempt.dialogue, DIALOGUE_LINES)),
        diagnosis: finding.map(|finding| printable(finding.as_bytes())),
        note: None,
        replay: String::new(),
        shrinking: false,
        tolerated: task.expect.get(&solution.name).is_some_and(|it| it.tolerates(evidence.verdict)),
        hint,
        guess: None,
        whole: task.is_library.then(|| {
            let (input, answer) = (evidence.case.input.clone(), answer.clone());
            Arc::new(Whole { input, answer, execution: execution.clone() })
        }),
    }
}

pub(super) fn describe_guess(
    task: &Task,
    evidence: &Evidence,
    shrink_runs: u64,
    file: Option<&Path>,
) -> Guess {
    let Failure { message, input, expected, output, stderr, dialogue, .. } =
        describe(task, evidence);
    let input_file = file.map(|file| file.display().to_string());
    Guess { input_file, shrink_runs, message, input, expected, output, stderr, dialogue }
}

fn how_it_ended(task: &Task, attempt: &Attempt) -> String {
    match attempt.execution.end {
        End::Timeout => {
            let hint = if task.interactor.is_some() { ": does it flush its output?" } else { "" };
            format!("it was still running after {:?}{hint}", task.limits.time)
        }
        End::MemoryLimit => format!("it needed more than {} MiB", mebibytes(task.limits.memory)),
        End::OutputLimit => {
            let how = task.advice("it printed", "its answer has");
            format!("{how} more than {} MiB", mebibytes(task.limits.output))
        }
        End::Signalled(_) if task.is_library => {
            String::from_utf8_lossy(&attempt.execution.stderr).trim_end().to_owned()
        }
        _ => format!("it {}", ending(&attempt.execution)),
    }
}

pub(crate) fn dialogue(turns: &[(Speaker, Vec<u8>)], most_lines: usize) -> Excerpt {
    let mut text = Vec::new();
    for (speaker, said) in turns {
        let arrow = if *speaker == Speaker::Solution { b"< " } else { b"> " };
        for line in said.strip_suffix(b"\n").unwrap_or(said).split(|&byte| byte == b'\n') {
            text.extend([arrow, line, b"\n"].concat());
        }
    }
    Excerpt::tail(&text, most_lines)
}

//! Tells a program that broke from one that said no, by what its runtime printed.
//!
//! Both often end with the same status. A failed assertion says no, and so does an input that ends
//! too soon.

use std::fs;

use crate::program::{End, Execution};
use crate::task::Actor;

/// What C and C++ runtimes say before they abort for a reason other than the program's `assert`.
const NATIVE_BREAKAGES: [&str; 9] = [
    "terminate called",
    "terminating due to uncaught exception",
    "terminating with uncaught exception",
    "*** stack smashing detected",
    "*** buffer overflow detected",
    "free(): ",
    "double free or corruption",
    "/include/c++/",
    "has overflowed its stack",
];
/// How the panics start that Rust itself raises.
const RUST_BREAKAGES: [&str; 5] =
    ["index out of bounds", "called `", "attempt to ", "range start index", "range end index"];

/// Whether the way in which it ended can be understood only from its standard error.
pub(super) fn is_ambiguous(end: End) -> bool {
    matches!(end, End::Exited(1 | 2 | 101))
}

pub(super) fn has_crashed(actor: &Actor, execution: &Execution) -> bool {
    let stderr = String::from_utf8_lossy(&execution.stderr);
    match execution.end {
        End::Exited(1) => in_python(&stderr) || in_java(&stderr) || in_javascript(&stderr),
        End::Exited(2) => in_go(&stderr),
        End::Exited(101) => in_rust(&stderr, actor),
        // A shell reports an abort so.
        End::Signalled(libc::SIGABRT) | End::Exited(134) => {
            NATIVE_BREAKAGES.iter().any(|words| stderr.contains(words))
        }
        // And so a command that it cannot run, or one that another fatal signal ended.
        End::Exited(126 | 127 | 132 | 135..=137 | 139) => !stderr.trim().is_empty(),
        End::Exited(_) => false,
        _ => true,
    }
}

/// Only the last exception of a chain counts. Its name follows its last frame.
fn in_python(stderr: &str) -> bool {
    let is_frame = |line: &&str| line.starts_with("  File \"") && line.contains("\", line ");
    let after_frames: Vec<_> = stderr.lines().rev().take_while(|line| !is_frame(line)).collect();
    let has_frames = after_frames.len() < stderr.lines().count();
    let last =
        after_frames.iter().rev().find(|line| line.starts_with(|it: char| !it.is_whitespace()));
    let name = last.and_then(|line| line.split(':').next());
    has_frames && !matches!(name, Some("AssertionError" | "EOFError"))
}

fn in_java(stderr: &str) -> bool {
    let Some((_, report)) = stderr.split_once("Exception in thread \"") else { return false };
    let thrown = report.split_once("\" ").map_or(report, |(_, thrown)| thrown);
    match thrown.split([':', '\n']).next() {
        Some("java.lang.AssertionError" | "java.io.EOFException") => false,
        Some("kotlin.io.ReadAfterEOFException") => false,
        // Kotlin's `require` and `check` throw these, from the program's own code.
        Some("java.lang.IllegalArgumentException" | "java.lang.IllegalStateException") => {
            let frame = thrown.lines().find_map(|line| line.strip_prefix("\tat "));
            !frame.is_some_and(|frame| frame.contains(".kt:") && !frame.starts_with("kotlin."))
        }
        // That is how a `Scanner` meets the end.
        Some("java.util.NoSuchElementException") => !thrown.contains("java.util.Scanner."),
        _ => true,
    }
}

/// Node.js quotes the line that threw, with carets below it, and then names the error.
fn in_javascript(stderr: &str) -> bool {
    let is_carets = |line: &&str| line.trim().starts_with('^') && line.trim().ends_with('^');
    let report = stderr.lines().skip_while(|line| !is_carets(line)).skip(1);
    let mut report = report.skip_while(|line| line.is_empty());
    report.next().is_some_and(|name| !name.starts_with("AssertionError"))
        && report.any(|line| line.starts_with("    at "))
}

/// Go has no assertion but the program's own `panic`.
fn in_go(stderr: &str) -> bool {
    let starts = ["panic: runtime error", "panic: assignment to entry in nil map", "fatal error: "];
    stderr.contains("\ngoroutine ")
        && stderr.lines().any(|line| starts.iter().any(|start| line.starts_with(start)))
}

fn in_rust(stderr: &str, actor: &Actor) -> bool {
    let Some((_, report)) = stderr.split_once(" panicked at ") else { return false };
    let (place, message) = report.split_once('\n').unwrap_or((report, ""));
    // An assertion with a message of its own looks like any other panic, except in the source.
    match code_at(place, actor) {
        _ if message.starts_with("assertion ") => false,
        Some(code) => !code.split('!').next().is_some_and(|name| {
            matches!(name.rsplit("::").next(), Some("assert" | "assert_eq" | "assert_ne"))
        }),
        None => RUST_BREAKAGES.iter().any(|words| message.starts_with(words)),
    }
}

/// The rest of the line from a place such as `valid.rs:3:5:`, in one of the program's sources.
fn code_at(place: &str, actor: &Actor) -> Option<String> {
    let mut parts = place.trim_end_matches(':').rsplitn(3, ':');
    let mut index = || parts.next()?.parse::<usize>().ok()?.checked_sub(1);
    let (column, line) = (index()?, index()?);
    let name = parts.next()?;
    let file = actor.program()?.dependencies().into_iter().find(|file| file.ends_with(name))?;
    Some(fs::read_to_string(file).ok()?.lines().nth(line)?.chars().skip(column).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_python_exception_counts() {
        let trace = |code: &str, last: &str| {
            format!(
                "Traceback (most recent call last):\n  File \"v.py\", line 1\n    {code}\n{last}\n"
            )
        };
        let (refusal, slip) =
            (trace("f()", "AssertionError: 7\nis odd"), trace("x", "NameError: x"));
        assert!(!in_python(&refusal) && !in_python("n is too large\n") && in_python(&slip));
        assert!(in_python(&format!("{refusal}\nDuring handling:\n\n{slip}")));
        assert!(!in_python(&format!("{slip}\nDuring handling:\n\n{refusal}")));
        assert!(in_python(&trace("raise AssertionError(x)", "NameError: x")));
    }
}

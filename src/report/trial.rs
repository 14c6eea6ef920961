//! What `replay --debug` shows of an execution.

use super::{Palette, labelled, marked};
use crate::failure::dialogue;
use crate::judge::Ruling;
use crate::program::End;
use crate::replay::Trial;
use crate::task::ending;
use crate::text::{Excerpt, indented, legible, printable};
use crate::vocabulary::Verdict;

const MOST_LINES: usize = 40;

impl Trial<'_> {
    pub fn title(&self) -> String {
        legible(&format!("{} on {}, built for debugging\n", self.solution.name, self.case.origin))
    }

    /// All of it. Its colours stay, and any other control character is escaped.
    pub fn stderr(&self) -> String {
        let mut pieces = self.attempt.execution.stderr.split(|&byte| byte == 0x1b);
        let mut text = printable(pieces.next().unwrap_or_default());
        for piece in pieces {
            let code = piece.strip_prefix(b"[").unwrap_or_default();
            let end = code.iter().find(|byte| !byte.is_ascii_digit() && **byte != b';');
            text += if end == Some(&b'm') { "\x1b" } else { "\\x1b" };
            text += &printable(piece);
        }
        let is_open = !text.is_empty() && !text.ends_with('\n');
        let reset = if text.contains('\x1b') { "\x1b[0m" } else { "" };
        text + reset + if is_open { "\n" } else { "" }
    }

    pub fn outcome(&self, palette: Palette) -> String {
        let (execution, name) = (&self.attempt.execution, legible(&self.solution.name));
        let was_compared = matches!(self.attempt.ruling, Ruling::Wrong(Verdict::WrongAnswer, None));
        let compared = self.answer.filter(|_| was_compared);
        let difference =
            compared.and_then(|answer| self.task.comparison.difference(answer, &execution.stdout));
        let excerpt = |bytes, mark| Excerpt::new(bytes, MOST_LINES, mark);
        let mark = difference.clone().map(|it| it.expected);
        let parts = [
            Some(("input", excerpt(&self.case.input, None))),
            self.answer.map(|answer| ("expected", excerpt(answer, mark))),
            Some(match self.task.interactor {
                Some(_) => ("dialogue", dialogue(&self.attempt.dialogue, MOST_LINES)),
                None => {
                    ("output", excerpt(&execution.stdout, difference.clone().map(|it| it.output)))
                }
            }),
        ];
        let mut text = String::from("\n");
        for (label, excerpt) in parts.iter().flatten() {
            text += &labelled(label, &marked(excerpt, palette), palette);
        }
        text.extend(self.oracle_fault.map(|fault| labelled("note", fault, palette)));
        let (title, words) = match &self.attempt.ruling {
            Ruling::Right if self.is_checked => (palette.good(format!("{name}: right")), None),
            Ruling::Right => (format!("{name}: ended well, with no answer to compare"), None),
            Ruling::Wrong(verdict, words) => {
                let difference = difference.zip(compared);
                let words = (words.clone())
                    .or(difference.map(|(it, answer)| it.describe(answer, &execution.stdout)))
                    .or((execution.end != End::Exited(0))
                        .then(|| format!("it {}", ending(execution))));
                (palette.bad(format!("{name}: {verdict} in the debug build")), words)
            }
            _ => (format!("{name}: not judged; it {}", ending(execution)), None),
        };
        let words = words.map(|words| indented(&printable(words.as_bytes()), 2) + "\n");
        format!("{text}\n{title}\n{}", words.unwrap_or_default())
    }
}

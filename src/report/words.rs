//! Failures and summaries as text for a person.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use super::table;
use crate::log::{Failure, Group, Guess, RunLog, SampleResult, Standing, Status, Summary, TaskLog};
use crate::text::{Excerpt, Grouped, count, indented, legible};

/// The width of the labels before a failure's parts.
const MARGIN: usize = 13;

/// What stands above a [`Guess`].
pub(super) const GUESS_TITLE: &str = "A smaller input, which is only a guess: it is like the generator's cases, but may not be valid";

/// Whether text gets colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Palette {
    Plain,
    Coloured,
}

impl Palette {
    fn paint(self, style: Style, text: impl Display) -> String {
        match self {
            Self::Plain => text.to_string(),
            Self::Coloured => format!("{style}{text}{style:#}"),
        }
    }

    pub fn bad(self, text: impl Display) -> String {
        self.paint(AnsiColor::Red.on_default().bold(), text)
    }

    pub fn odd(self, text: impl Display) -> String {
        self.paint(AnsiColor::Yellow.on_default().bold(), text)
    }

    pub fn good(self, text: impl Display) -> String {
        self.paint(AnsiColor::Green.on_default().bold(), text)
    }

    pub fn faint(self, text: impl Display) -> String {
        self.paint(Style::new().dimmed(), text)
    }
}

/// Such as "4.2 s", "12 min 5 s" or "8 h 0 min".
pub(super) fn span_of_time(seconds: f64) -> String {
    match seconds.round() as u64 {
        ..100 => format!("{seconds:.1} s"),
        whole @ ..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

/// A label, and a text of any number of lines beside it.
pub(crate) fn labelled(label: &str, text: &str, palette: Palette) -> String {
    let label = palette.faint(format!("  {label:0$}", MARGIN - 2));
    format!("{label}{}\n", indented(text, MARGIN).get(MARGIN..).unwrap_or_default())
}

/// A failure on one screen.
pub(crate) fn describe_failure(failure: &Failure, palette: Palette) -> String {
    let solution = legible(&failure.solution);
    let title = palette.bad(format!("{solution}: {}", failure.verdict));
    let own = details(&failure.message, failure.parts(), failure.facts(), palette);
    let guess = failure.guess.as_ref().map(|guess| {
        let details = details(&guess.message, guess.parts(), guess.facts(), palette);
        format!("\n{}\n{details}", palette.odd(GUESS_TITLE))
    });
    format!("{title}\n{own}{}", guess.unwrap_or_default())
}

/// A failure that is tolerated, on one line.
pub(super) fn mention_failure(failure: &Failure, palette: Palette) -> String {
    let Failure { solution, verdict, input, .. } = failure;
    let words = format!("{solution}: {verdict}, on {}", count(input.tokens, "token"));
    labelled("found", &legible(&words), palette)
}

fn details(message: &str, parts: Parts, facts: Facts, palette: Palette) -> String {
    let mut text = format!("{}\n\n", indented(message, 2));
    for (label, excerpt) in parts {
        text += &labelled(label, &marked(excerpt, palette), palette);
    }
    text.push('\n');
    for (label, fact) in facts {
        text += &labelled(label, &fact, palette);
    }
    text
}

/// The texts to show of a failure, with their labels.
pub(super) type Parts<'f> = Vec<(&'static str, &'f Excerpt)>;
/// What else is known of it, with labels.
pub(super) type Facts = Vec<(&'static str, String)>;

fn present<T>(all: impl IntoIterator<Item = (&'static str, Option<T>)>) -> Vec<(&'static str, T)> {
    all.into_iter().filter_map(|(label, it)| Some((label, it?))).collect()
}

impl Guess {
    pub(super) fn parts(&self) -> Parts<'_> {
        present([
            ("input", Some(&self.input)),
            ("dialogue", self.dialogue.as_ref()),
            ("expected", self.expected.as_ref()),
            ("output", Some(&self.output).filter(|_| self.dialogue.is_none())),
            ("stderr", self.stderr.as_ref()),
        ])
    }

    pub(super) fn facts(&self) -> Facts {
        let (tokens, runs) = (count(self.input.tokens, "token"), count(self.shrink_runs, "run"));
        present([
            ("shrunk", Some(format!("to {tokens}, in {runs}"))),
            ("guess", self.input_file.as_deref().map(legible)),
        ])
    }
}

impl Failure {
    pub(crate) fn parts(&self) -> Parts<'_> {
        let output = Some(&self.output).filter(|_| self.dialogue.is_none());
        let parts = [
            ("input", Some(&self.input)),
            ("dialogue", self.dialogue.as_ref()),
            ("expected", self.expected.as_ref()),
            ("output", output),
            ("or else", self.other_output.as_ref().filter(|_| output.is_some())),
            ("stderr", self.stderr.as_ref()),
        ];
        present(parts)
    }

    pub(crate) fn facts(&self) -> Facts {
        let shrunk = (self.shrink_runs > 0).then(|| {
            let (from, runs) =
                (count(self.unshrunk_tokens, "token"), count(self.shrink_runs, "run"));
            if self.input.tokens == self.unshrunk_tokens {
                return format!("to {from}, in {runs}");
            }
            format!("from {from} to {}, in {runs}", self.input.tokens)
        });
        let facts = [
            ("hint", self.hint.as_deref()),
            ("sanitizer", self.diagnosis.as_deref()),
            ("seed", self.seed.as_deref()),
            ("shrunk", shrunk.as_deref()),
            ("note", self.note.as_deref()),
            ("saved", self.input_file.as_deref()),
            ("replay", Some(&*self.replay).filter(|replay| !replay.is_empty())),
        ];
        present(facts.map(|(label, fact)| (label, fact.map(legible))))
    }
}

/// How often a kind of failure was met, if more than once.
pub(super) fn hits(group: &Group) -> Option<String> {
    let hits = group.hits();
    (hits > 1).then(|| {
        format!("{}, {} kept", count(hits, "hit"), count(group.failures.len() as u64, "input"))
    })
}

/// The excerpt, with carets under its mark.
pub(crate) fn marked(excerpt: &Excerpt, palette: Palette) -> String {
    let text = &excerpt.text;
    if excerpt.bytes == 0 {
        return palette.faint("(nothing)");
    }
    let Some((mark, inside)) =
        excerpt.mark.as_ref().and_then(|it| Some((it, text.get(it.clone())?)))
    else {
        return text.clone();
    };
    let (before, after) = (&text[..mark.start], &text[mark.end..]);
    let (rest_of_line, later_lines) = after.split_at(after.find('\n').unwrap_or(after.len()));
    let line_start = before.rsplit('\n').next().unwrap_or_default();
    let padding: String =
        line_start.chars().map(|it| if it == '\t' { '\t' } else { ' ' }).collect();
    let carets = palette.bad("^".repeat(inside.chars().count().max(1)));
    format!("{before}{}{rest_of_line}\n{padding}{carets}{later_lines}", palette.bad(inside))
}

pub(super) fn describe_sample(sample: &SampleResult, palette: Palette) -> String {
    let SampleResult { input_file, solution, verdict, seconds } = sample;
    let verdict = verdict.map_or(palette.good("right"), |verdict| palette.bad(verdict));
    let (file, solution) = (legible(input_file), legible(solution));
    labelled("sample", &format!("{solution} on {file}: {verdict}, in {seconds:.3} s"), palette)
}

/// How far a task has come: cases, rate and size.
pub(super) fn progress(task: &Summary) -> String {
    if task.cases == 0 && task.replayed > 0 && !task.entrants.is_empty() {
        return format!("{} in {:.1} s", count(task.replayed, "stored case"), task.seconds);
    }
    let rate = Grouped((task.cases as f64 / task.seconds.max(1e-3)) as u64);
    let mut text = format!("{} in {:.1} s ({rate}/s)", count(task.cases, "case"), task.seconds);
    if !task.sizes.is_empty() && task.largest_size > 0 {
        let _ = write!(text, ", sizes up to {}", Grouped(task.largest_size));
    }
    text
}

/// What was run of one task.
pub(crate) fn describe_task(task: &Summary) -> String {
    let mut text = format!("{}: {}", legible(&task.name), progress(task));
    if !task.sizes.is_empty() {
        let _ = write!(text, ", {} distinct", Grouped(task.distinct));
        if task.replayed > 0 {
            let _ = write!(text, ", after {}", count(task.replayed, "stored case"));
        }
    }
    if task.skipped > 0 {
        let _ = write!(text, ", {} skipped", Grouped(task.skipped));
        if task.declined > 0 {
            let _ = write!(text, " ({} declined by the oracle)", Grouped(task.declined));
        }
    }
    let passes =
        [(task.limit_cases, "at the limits"), (task.sanitized_cases, "under the sanitizers")];
    let passes = passes.into_iter().filter(|&(cases, _)| cases > 0);
    let passes = Vec::from_iter(passes.map(|(cases, how)| format!("{} {how}", Grouped(cases))));
    if !passes.is_empty() {
        let _ = write!(text, "\n  and {}", passes.join(", "));
    }
    text.extend(oracles_reach(task).map(|reach| format!("\n  the oracle {reach}")));
    text
}

pub(super) fn oracles_reach(task: &Summary) -> Option<String> {
    let place = match task.oracle_slow_at? {
        0 => "at large values".into(),
        size => format!("at size {}", Grouped(size)),
    };
    Some(format!("turned slow {place}, so larger cases like that were skipped"))
}

/// A line for each kind of failure and for each solution that has none, and then the status.
pub(super) fn summary(log: &RunLog, palette: Palette) -> String {
    let mut text = String::new();
    let has_several = log.tasks.len() > 1;
    let name = |task: &str, solution: &str| {
        legible(&if has_several { format!("{task} {solution}") } else { solution.into() })
    };
    let plain_tasks = || log.tasks.iter().filter(|task| !task.has_expectations());
    for group in plain_tasks().flat_map(|task| &task.groups) {
        let least = group.least();
        let _ = write!(
            text,
            "{} {}: {}",
            palette.bad("FAILED"),
            name(&least.task, &least.solution),
            least.verdict
        );
        if let Some(file) = &least.input_file {
            let _ = write!(text, " on {}", legible(file));
        }
        text.extend(hits(group).map(|hits| format!(" ({hits})")));
        text.push('\n');
    }
    if log.complete == Some(true) {
        text += "the run is complete: the spec allows no other input\n";
    }
    let mut weak_passes = String::new();
    for own @ TaskLog { summary: task, .. } in plain_tasks() {
        for (solution, standing) in log.standings(own) {
            let (name, cases) = (name(&task.name, solution), count(task.cases, "case"));
            let all = if log.complete == Some(true) { "all " } else { "" };
            let passed = format!("{} {name}: {all}{cases}", palette.good("passed"));
            let weaknesses = legible(&Vec::from_iter(task.weaknesses_of(solution)).join("; "));
            let _ = match standing {
                Standing::Passed if weaknesses.is_empty() => writeln!(text, "{passed}"),
                Standing::Passed => writeln!(
                    weak_passes,
                    "{passed}; {} {weaknesses}",
                    palette.odd("warning: a weak pass, as")
                ),
                Standing::Open if log.status() == Status::Failed => {
                    writeln!(text, "{} {name}", palette.odd("not judged"))
                }
                Standing::Open | Standing::Failed => Ok(()),
            };
        }
    }
    for task in log.tasks.iter().filter(|task| task.has_expectations()) {
        text += &table::describe(log, task, |solution| name(&task.summary.name, solution), palette);
    }
    // These come last, since the last line is all that many read.
    text += &weak_passes;
    if log.status() == Status::Interrupted {
        let _ =
            writeln!(text, "{} after {}", palette.odd("interrupted"), count(log.cases(), "case"));
    }
    text
}

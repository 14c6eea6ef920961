//! Shows a run as it goes: a progress bar on a terminal, and plain lines elsewhere.

use std::io::{self, Write};
use std::time::Duration;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::failure::{describe_failure, mention_failure};
use super::summary::{describe_sample, describe_task, progress, summary};
use super::{Palette, labelled};
use crate::log::{Failure, Group, RunLog, Summary};
use crate::session::Event;
use crate::text::{count, legible};

const BAR_STEPS: u64 = 1000;
const SPINNER_TICK: Duration = Duration::from_millis(100);
/// Plain progress lines come after this many seconds, and then ever more rarely.
const FIRST_LINE_AFTER: f64 = 5.0;
const LONGEST_SILENCE: f64 = 600.0;

/// Shows on a terminal that a task is being built, until it is dropped.
pub(crate) fn spinner(task: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} {elapsed}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.expect("the template is well formed"))
        .with_message(format!("compiling {}", legible(task)));
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(SPINNER_TICK);
    }
    spinner
}

/// A closed pipe loses the text, and nothing else: the run goes on, and its status is true. Any other
/// failure to write is an error at the end.
pub(crate) struct Terminal {
    /// Standard output is kept for the JSON log, and all text goes to standard error.
    json: bool,
    palette: Palette,
    bar: Option<ProgressBar>,
    next_line_at: f64,
    shown: Vec<Failure>,
    /// Programs' notes that have been printed.
    notes: Vec<String>,
    write_error: Option<io::Error>,
}

impl Palette {
    pub fn for_stream(stream: &impl RawStream) -> Self {
        if AutoStream::choice(stream) == ColorChoice::Never { Self::Plain } else { Self::Coloured }
    }
}

impl Terminal {
    pub fn new(json: bool) -> Self {
        let palette = if json {
            Palette::for_stream(&io::stderr())
        } else {
            Palette::for_stream(&io::stdout())
        };
        Self {
            json,
            palette,
            bar: None,
            next_line_at: 0.0,
            shown: Vec::new(),
            notes: Vec::new(),
            write_error: None,
        }
    }

    pub fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Started { task, seed } => self.introduce(task, seed),
            Event::Progress { task, spent } => self.show_progress(task, spent),
            Event::Shrinking { solution, verdict, origin } => {
                self.say(&legible(&format!("{solution}: {verdict} on {origin}; shrinking\n")));
            }
            Event::Failed(failure) if failure.tolerated => {
                self.say(&mention_failure(failure, self.palette));
            }
            Event::Failed(failure) => self.show_failure(failure),
            Event::Diagnosed(failure) => {
                let diagnosis = failure.diagnosis.as_deref().unwrap_or_default();
                self.say(&labelled("sanitizer", diagnosis, self.palette));
            }
            Event::Scaled(scaling) => self.say(&scaling.describe(self.palette)),
            Event::Sampled(sample) => self.say(&describe_sample(sample, self.palette)),
            Event::Warning(warning) => self.complain(Palette::odd, "warning:", warning),
            Event::Ended(task) => {
                self.show_notes(task);
                self.say(&format!("\n{}\n", describe_task(task)));
            }
        }
    }

    /// Prints the summary, and the JSON if that was asked for.
    pub fn finish(mut self, log: &RunLog) -> io::Result<()> {
        let kind = |it: &Failure| (it.task.clone(), it.solution.clone(), it.verdict);
        for least in log.tasks.iter().flat_map(|task| log.unexpected(task)).map(Group::least) {
            if !self.shown.iter().any(|it| kind(it) == kind(least) && it.size() <= least.size()) {
                self.show_failure(least);
            }
        }
        self.say(&summary(log, self.palette));
        if let Some(error) = &log.error_message() {
            self.complain(Palette::bad, "error:", error);
        }
        if self.json {
            self.print(&log.to_json());
        }
        self.write_error.map_or(Ok(()), Err)
    }

    fn introduce(&mut self, task: &Summary, seed: Option<u64>) {
        let mut text = task.name.clone();
        text.extend(seed.map(|seed| format!(", seed {seed}")));
        if task.cases > 0 {
            text += &format!(", resumed after {}", count(task.cases, "case"));
        }
        let mut text = legible(&text) + "\n";
        let mut line =
            |label: &str, about: &str| text += &labelled(label, &legible(about), self.palette);
        task.spec.iter().for_each(|spec| line("spec", spec));
        for program in &task.programs {
            line(&program.role.to_string(), &format!("{} ({})", program.name, program.mode));
        }
        self.say(&text);
        self.show_notes(task);
        self.next_line_at = task.seconds + FIRST_LINE_AFTER;
    }

    fn show_notes(&mut self, task: &Summary) {
        for program in &task.programs {
            for note in program.notes.iter().map(|note| format!("{}: {note}", program.name)) {
                if !self.notes.contains(&note) {
                    self.say(&labelled("note", &legible(&note), self.palette));
                    self.notes.push(note);
                }
            }
        }
    }

    fn show_progress(&mut self, task: &Summary, spent: Option<f64>) {
        self.show_notes(task);
        if !ProgressDrawTarget::stderr().is_hidden() {
            let bar = self.bar.get_or_insert_with(|| {
                let template =
                    if spent.is_some() { "[{bar:24}] {wide_msg}" } else { "{spinner} {wide_msg}" };
                let style =
                    ProgressStyle::with_template(template).expect("the template is well formed");
                ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("=> "))
            });
            bar.set_position((spent.unwrap_or(0.0).min(1.0) * BAR_STEPS as f64) as u64);
            bar.set_message(progress(task));
        } else if task.seconds >= self.next_line_at {
            self.next_line_at =
                task.seconds + task.seconds.clamp(FIRST_LINE_AFTER, LONGEST_SILENCE);
            let _ = writeln!(io::stderr(), "  {}", progress(task));
        }
    }

    fn show_failure(&mut self, failure: &Failure) {
        self.say(&format!("\n{}", describe_failure(failure, self.palette)));
        self.shown.push(failure.clone());
    }

    fn say(&mut self, text: &str) {
        self.clear_bar();
        if self.json {
            let _ = io::stderr().write_all(text.as_bytes());
        } else {
            self.print(text);
        }
    }

    fn print(&mut self, text: &str) {
        let written = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        if let Some(error) = written.err().filter(|it| it.kind() != io::ErrorKind::BrokenPipe) {
            self.write_error = Some(error);
        }
    }

    fn complain(
        &mut self,
        style: fn(Palette, &'static str) -> String,
        title: &'static str,
        text: &str,
    ) {
        self.clear_bar();
        let _ =
            writeln!(io::stderr(), "{} {text}", style(Palette::for_stream(&io::stderr()), title));
    }

    fn clear_bar(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}

//! What `scale` measured of one solution, in words.

use super::{Palette, labelled};
use crate::log::{ScalePoint, Scaling};
use crate::text::{Grouped, count, legible, mebibytes, short_time};
use crate::vocabulary::Verdict;

pub(super) const COLUMNS: [&str; 5] = ["size", "slowest", "median", "memory", "slowest shape"];

impl ScalePoint {
    /// One for each of [`COLUMNS`].
    pub(super) fn cells(&self) -> [String; 5] {
        let shape = self.verdict.map_or(self.shape.clone(), |it| format!("{}: {it}", self.shape));
        let memory = self.memory.map(memory).unwrap_or_default();
        [
            Grouped(self.size).to_string(),
            short_time(self.seconds),
            self.median_seconds.map(short_time).unwrap_or_default(),
            memory,
            shape,
        ]
    }
}

impl Scaling {
    /// The conclusions, with labels.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let margin = |verdict, peak: String, share: f64, limit: String| match self.points.last() {
            Some(last) if last.verdict == Some(verdict) => {
                format!("over the limit of {limit} at size {}", Grouped(last.size))
            }
            _ if share < 0.01 => format!("at most {peak}, under 1% of the limit of {limit}"),
            _ => format!("at most {peak}, {:.0}% of the limit of {limit}", share * 100.0),
        };
        let slowest = self.points.iter().map(|point| point.seconds).fold(0.0, f64::max);
        let of_time = margin(
            Verdict::Timeout,
            short_time(slowest),
            slowest / self.time_limit,
            short_time(self.time_limit),
        );
        let mut facts = vec![("time", format!("{}; {of_time}", self.time.words))];
        if let Some(peak) = self.points.iter().filter_map(|point| point.memory).max() {
            let share = peak as f64 / self.memory_limit as f64;
            let of_memory =
                margin(Verdict::MemoryLimit, memory(peak), share, memory(self.memory_limit));
            facts.push(("memory", format!("{}; {of_memory}", self.memory.words)));
        }
        facts.push(("worst", self.worst_shape.clone().unwrap_or("no shape stands out".into())));
        if self.sanitized_cases > 0 {
            facts.push((
                "sanitized",
                format!("{} at full size", count(self.sanitized_cases, "case")),
            ));
        }
        facts
    }

    pub(super) fn describe(&self, palette: Palette) -> String {
        let row = |[size, slowest, median, memory, shape]: [String; 5]| {
            format!("{size:>12} {slowest:>10} {median:>10} {memory:>11}   {shape}")
        };
        let mut lines = vec![
            String::new(),
            legible(&self.solution),
            palette.faint(row(COLUMNS.map(String::from))),
        ];
        lines.extend(self.points.iter().map(|point| match point.verdict {
            Some(_) => palette.bad(row(point.cells())),
            None => row(point.cells()),
        }));
        let facts = self.facts().into_iter().map(|(label, fact)| labelled(label, &fact, palette));
        lines.join("\n") + "\n\n" + &facts.collect::<String>()
    }
}

fn memory(bytes: u64) -> String {
    let mebibytes = mebibytes(bytes);
    format!("{mebibytes:.0$} MiB", usize::from(mebibytes < 100.0))
}

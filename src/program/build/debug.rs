//! A build for debugging meets the code that its author keeps for their own machine.

use std::path::Path;

use super::{Job, check_name, string_literals};
use crate::program::launch::Launch;

/// For C and C++.
pub(super) const FLAGS: [&str; 2] = ["-DLOCAL", "-g"];

/// Such code often reads and writes files. Those that the source names stand for its streams.
pub(super) fn prepare(job: &Job<'_>, launch: &mut Launch) {
    let text = String::from_utf8_lossy(&job.text);
    let named = |start: &str, extensions: &[&str]| {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let fits = |name: &&str| {
            let lower = name.to_lowercase();
            let file = Path::new(&lower).file_name().unwrap_or_default().to_string_lossy();
            let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
            let is_named_so = extensions.contains(&extension) && !stem.is_empty()
                || extension == "txt" && stem.starts_with(start);
            is_named_so && check_name(name).is_ok() && !name.contains([' ', '\\'])
        };
        lines.flat_map(string_literals).find(fits).map(String::from)
    };
    launch.input_file = named("in", &["in", "inp"]);
    launch.output_file = named("out", &["out"]);
    launch.environment.push(("LOCAL", "1".into()));
}

//! JavaScript, on Node.js.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Built, Job, run_tool, string_literals};
use crate::program::launch::{Launch, Runtime};
use crate::program::start_up::StartUp;

/// What Node tries after the name of a module.
const ENDINGS: [&str; 4] = ["", ".js", ".json", "/index.js"];

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let node = job.language.find_compiler(&job.source.base)?;
    run_tool(job.command(&node).args(&job.flags).arg("--check").arg(job.source.short_path()))
        .with_context(|| job.does_not_compile())?;
    let start = |rest: &[OsString]| {
        let flags = job.flags.iter().map(OsString::from);
        [node.clone().into()].into_iter().chain(flags).chain(rest.iter().cloned()).collect()
    };
    let launch = Launch {
        fresh: start(&[job.source.file.clone().into()]),
        start_up: StartUp::of(start(&["-e".into(), "0".into()])),
        // With colours forced, `console.log` paints its numbers.
        environment: vec![("FORCE_COLOR", "0".into()), ("ONLINE_JUDGE", "1".into())],
        runtime: Runtime::Node,
        ..Launch::default()
    };
    Ok(Built { launch, dependencies: modules(&job.source.file), ..Built::default() })
}

/// The files that a script names by relative paths, as in `require("./lib")`, and theirs in turn.
fn modules(script: &Path) -> Vec<PathBuf> {
    let mut found = Vec::from_iter(script.canonicalize());
    let mut next = 0;
    while let Some(file) = found.get(next).cloned() {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
        let imports = text.lines().filter(|it| it.contains("require(") || it.contains("from "));
        let names = imports.flat_map(string_literals);
        for name in names.filter(|it| it.starts_with("./") || it.starts_with("../")) {
            let paths = ENDINGS.map(|ending| file.with_file_name(format!("{name}{ending}")));
            let module = paths.iter().find(|it| it.is_file()).and_then(|it| it.canonicalize().ok());
            found.extend(module.filter(|it| !found.contains(it)));
        }
        next += 1;
    }
    found.into_iter().skip(1).collect()
}

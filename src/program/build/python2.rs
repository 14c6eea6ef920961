//! Python 2, which has no fast path.

use std::ffi::OsString;

use anyhow::{Context, Result};

use super::{Built, Job, run_tool};
use crate::program::launch::Launch;
use crate::program::start_up::StartUp;

const CHECK: &str = "import sys; compile(open(sys.argv[1], 'rU').read(), sys.argv[1], 'exec')";

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let named = job.language.find_compiler(&job.source.base)?;
    // A version manager's shim is slow to start, and may have no interpreter behind it.
    let interpreter =
        run_tool(job.command(&named).args(["-c", "import sys; print sys.executable"]))
            .context("Python 2 does not start: set `compiler` under [languages.python2]")?;
    let interpreter = interpreter.trim_end();
    run_tool(job.command(interpreter.as_ref()).args(["-c", CHECK]).arg(job.source.short_path()))
        .with_context(|| job.does_not_compile())?;
    let words = [interpreter, "-B"].into_iter().chain(job.flags.iter().map(String::as_str));
    let mut fresh = Vec::from_iter(words.map(OsString::from));
    fresh.push(job.source.file.clone().into());
    let start_up = StartUp::without_source(&fresh, &job.source.file);
    Ok(Built { launch: Launch { fresh, start_up, ..Launch::default() }, ..Built::default() })
}

//! Python.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Built, Job, key_of, run_tool, unpack};
use crate::program::cache::CacheEntry;
use crate::program::execution::ExecutionMode;
use crate::program::launch::{Launch, Runtime};
use crate::program::source::SourceKind;
use crate::program::start_up::StartUp;
use crate::program::toolchain::find_tool;

const FILES: [(&str, &str); 13] = embed!["python":
    "gainsay_channel.py",
    "gainsay_choices.py",
    "gainsay_entropy.py",
    "gainsay_fork.py",
    "gainsay_imports.py",
    "gainsay_inspect.py",
    "gainsay_main.py",
    "gainsay_recursion.py",
    "gainsay_rewind.py",
    "gainsay_script.py",
    "gainsay_state.py",
    "gainsay_streams.py",
    "gainsay_trial.py"
];

/// What the interpreter tells of itself and of the script.
struct Facts {
    interpreter: PathBuf,
    /// Such as `cpython`, or `old` before Python 3.7.
    implementation: String,
    /// The modules beside the script that it imports.
    local_files: Vec<PathBuf>,
}

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let Facts { interpreter, implementation, local_files } = inspect(job)?;
    let runtime = compiled_runtime(job, &interpreter)?;
    let mut start: Vec<OsString> = vec![interpreter.into()];
    start.extend(job.flags.iter().map(Into::into));
    let start_up = StartUp::of([&start[..], &["-c".into(), "".into()]].concat());
    let script = OsString::from(&job.source.file);
    let through_runtime = [runtime.path.join("gainsay_main.py").into(), script.clone()];
    let server = [&start[..], &through_runtime].concat();
    let is_supported = implementation != "old";
    let is_seeded = job.options.generator && is_supported;
    let fresh = if is_seeded { server.clone() } else { [start, vec![script]].concat() };
    let mut environment = vec![
        ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ("PYTHONUNBUFFERED", "".into()),
        ("PYTHONINSPECT", "".into()),
        ("ONLINE_JUDGE", "1".into()),
    ];
    environment.extend(is_seeded.then(|| ("GAINSAY_GENERATOR", "1".into())));
    environment.extend(job.options.lenient.then(|| ("GAINSAY_LENIENT", "1".into())));
    // Rewinding relies on reference counts to close a script's files in time.
    let rewind = (implementation == "cpython").then_some(ExecutionMode::Rewind);
    Ok(Built {
        launch: Launch {
            fresh,
            server,
            environment,
            runtime: Runtime::Python,
            start_up,
            ..Launch::default()
        },
        fast_modes: is_supported
            .then_some(ExecutionMode::ForkServer)
            .into_iter()
            .chain(rewind)
            .collect(),
        notes: Vec::from_iter((!is_supported).then(|| "no fast path before Python 3.7".into())),
        dependencies: job.absolute(&local_files),
        _entries: vec![runtime],
        ..Built::default()
    })
}

/// Also checks the script's syntax.
fn inspect(job: &Job<'_>) -> Result<Facts> {
    let base = &job.source.base;
    let named = match &job.source.kind {
        SourceKind::Code { interpreter: Some(name) } => {
            find_tool(name, base).with_context(|| format!("`{name}` was not found: install it"))?
        }
        _ => job.language.find_compiler(base)?,
    };
    let sources = job.cache.find_or_make("python", &key_of(&FILES), |it| unpack(&FILES, it))?;

    let mut command = job.command(&named);
    command.arg(sources.path.join("gainsay_inspect.py")).arg(job.source.short_path());
    let facts = run_tool(&mut command).with_context(|| job.does_not_compile())?;
    let mut facts = facts.split_terminator('\0');
    let (Some(interpreter), Some(implementation)) = (facts.next(), facts.next()) else {
        bail!("{} is not a Python 3 interpreter", named.display());
    };
    Ok(Facts {
        // A version manager's shim takes many times longer to start than the interpreter behind it.
        interpreter: Some(PathBuf::from(interpreter)).filter(|it| it.is_file()).unwrap_or(named),
        implementation: implementation.into(),
        local_files: facts.map(PathBuf::from).collect(),
    })
}

/// The bytecode is made here, so that the entry's seal covers it.
fn compiled_runtime(job: &Job<'_>, interpreter: &Path) -> Result<CacheEntry> {
    let key = key_of(&FILES).with_tool(interpreter).with_all(&job.flags);
    job.cache.find_or_make("bytecode", &key, |folder| {
        unpack(&FILES, folder)?;
        let mut compile = job.command(interpreter);
        compile.args(&job.flags).args(["-I", "-m", "compileall", "-q"]).arg(folder);
        // Without it, a server only starts more slowly.
        let _ = run_tool(&mut compile);
        Ok(())
    })
}

//! Go, as a single file with the packages of its module.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::inputs::{Inputs, paths_in};
use super::{BINARY, BuildRecord, Built, Job, run_tool};
use crate::program::launch::Runtime;

const SETTINGS: [&str; 7] =
    ["GOVERSION", "GOROOT", "GOFLAGS", "GOARCH", "GOAMD64", "GOEXPERIMENT", "GOMOD"];
/// Has `go list` print the files of each package that is not the library's, a line for each.
const FILES: &str = r#"{{if not .Standard}}{{$dir := .Dir}}
{{range .GoFiles}}{{$dir}}/{{.}}
{{end}}{{range .CgoFiles}}{{$dir}}/{{.}}
{{end}}{{range .SFiles}}{{$dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$dir}}/{{.}}
{{end}}{{if .CgoFiles}}uses C
{{end}}{{if and (not .DepOnly) (ne .Name "main")}}is a library
{{end}}{{end}}"#;

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let compiler = job.language.find_compiler(&job.source.base)?;
    // Go looks for the module from its working folder.
    let folder = job.source.folder();
    let mut flags = job.language.flags(folder);
    if job.options.debug && !flags.iter().any(|flag| flag.starts_with("-tags")) {
        flags.push("-tags=LOCAL".into());
    }
    let go = |verb: &str| {
        let mut command = Command::new(&compiler);
        command.current_dir(folder).arg(verb);
        command
    };
    let sources = sources(job)?;
    let settings = run_tool(go("env").args(SETTINGS))?;
    // A new file in a package is part of it, so the list is asked for each time.
    let list = run_tool(go("list").args(&flags).args(["-deps", "-f", FILES]).args(&sources))
        .with_context(|| job.does_not_compile())?;
    let says = |words: &str| list.lines().any(|line| line == words);
    ensure!(
        !says("is a library"),
        "{} is not in `package main`",
        job.source.short_path().display()
    );

    let own = job.source.file.canonicalize()?;
    let files = list.lines().map(PathBuf::from).filter(|file| file.is_absolute());
    let includes: Vec<_> = files.filter(|it| it.canonicalize().is_ok_and(|it| it != own)).collect();
    // The module's file sets the version of the language, and with it the meaning of a loop.
    let module = settings.lines().last().map(PathBuf::from);
    let key = job.key(&compiler).with(&settings).with_contents(module.as_slice());
    let key = key.with_paths(&includes);
    let (entry, record) = job.compile_once(&key, |into| {
        run_tool(go("build").arg("-o").arg(into.join(BINARY)).args(&flags).args(&sources))
            .with_context(|| job.does_not_compile())?;
        let is_known = !says("uses C") && paths_in(&flags, folder).is_empty();
        Ok(BuildRecord { includes, inputs: is_known.then(Inputs::default), ..Default::default() })
    })?;
    let mut built = job.executable(entry, record);
    built.launch.runtime = Runtime::Go;
    built.launch.environment.push(("ONLINE_JUDGE", "1".into()));
    Ok(built)
}

/// The files of the main package, as paths from their folder.
fn sources(job: &Job<'_>) -> Result<Vec<PathBuf>> {
    let name = job.source.file.file_name().unwrap_or_default();
    let is_ignored = |name: &str| name.starts_with(['_', '.']) || name.ends_with("_test.go");
    ensure!(
        !is_ignored(&name.to_string_lossy()),
        "Go builds no file whose name starts with `_` or `.`, or ends in `_test.go`: rename {}",
        name.display()
    );
    let beside =
        job.source.extras.companions.iter().filter(|it| it.parent() == Some(job.source.folder()));
    let names = [name].into_iter().chain(beside.filter_map(|it| it.file_name()));
    Ok(names.map(|name| Path::new(".").join(name)).collect())
}

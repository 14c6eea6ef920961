//! What this repository's own tests and fuzz targets need. None of it is a promise to anyone else.
//!
//! The functions that take bytes panic if those show a bug.

use std::path::Path;
use std::time::{Duration, Instant};

use super::Task;
use crate::ctd::Script;
use crate::draft::{SampleInput, draft};
use crate::report::{Palette, describe_failure};
use crate::setup::{Config, bundled};
use crate::spec::{CaseSeed, Spec};
use crate::statement;
use crate::store::{Record, RunState, files};

/// The bundled task of this name.
pub fn bundled(name: &str) -> Task {
    let task = bundled::find(name).expect("no such task");
    let with_solver = Task::new(name).spec(task.spec).solution(task.solver);
    with_solver.oracle(task.oracle).oracle_limit(task.oracle_limit)
}

/// The names of the bundled tasks.
pub fn bundled_names() -> impl Iterator<Item = &'static str> {
    bundled::names()
}

/// Any text is refused, or else is a spec that accepts all that it generates.
pub fn use_spec(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (text, clauses) = text.split_once("--where").unwrap_or((&text, ""));
    let Ok(spec) = Spec::compile("spec", text, clauses) else { return };
    let mut generator = spec.generator();
    for size in [1, 3, 9] {
        let mut input = Vec::new();
        if generator.write(CaseSeed::g1(size, size), &mut input).is_ok()
            && let Err(fault) = spec.read_strictly(&input)
        {
            panic!("{fault}, in the generated input\n{}", String::from_utf8_lossy(&input));
        }
    }
}

/// Any input is refused, or else is written in a layout that reads back as the same input.
pub fn read_input(spec: &Spec, bytes: &[u8]) {
    let strictly = spec.read_strictly(bytes);
    match spec.read(bytes) {
        Ok(case) => assert_eq!(spec.read_strictly(&spec.write(&case)), Ok(case)),
        Err(fault) => assert_eq!(strictly, Err(fault)),
    }
}

/// Any bytes are refused or understood as each of the files that gainsay keeps, and as a seed.
pub fn read_stored(bytes: &[u8]) {
    let path = Path::new("stored.json");
    let _ = files::parse_versioned::<Record>(bytes, path);
    if let Ok(Ok(RunState { log, .. })) = files::parse_versioned(bytes, path) {
        log.to_json();
        log.failures().for_each(|failure| drop(describe_failure(failure, Palette::Plain)));
    }
    let text = String::from_utf8_lossy(&files::tidy(bytes)).into_owned();
    let _ = Config::parse(&text);
    if let Ok(seed) = text.trim().parse::<CaseSeed>() {
        assert_eq!(
            seed.to_string().parse::<CaseSeed>().map(|again| again.to_string()),
            Ok(seed.to_string())
        );
    }
}

/// Any samples, which `~` separates, are refused or get a draft.
pub fn draft_from(bytes: &[u8]) {
    let sample = |bytes: &[u8]| SampleInput { name: "sample".to_owned(), bytes: bytes.to_vec() };
    let _ = draft(&Vec::from_iter(bytes.split(|&byte| byte == b'~').map(sample)));
}

/// Any text is refused, or else gives a spec that compiles.
pub fn read_statement(bytes: &[u8]) {
    if let Ok(statement) = statement::read(bytes)
        && let Err(error) = Spec::new(&statement.spec)
    {
        panic!("{error}, in the spec\n{}", statement.spec);
    }
}

/// Any text is refused, or else is a `.ctd` script that ends, or stops when it is told to, on each
/// of the inputs that follow it after a `~`.
pub fn run_script(bytes: &[u8]) {
    let mut pieces = bytes.split(|&byte| byte == b'~');
    let Some(Ok(script)) = pieces.next().map(Script::parse) else { return };
    let deadline = Instant::now() + Duration::from_millis(50);
    for input in pieces.chain([&[][..]]).take_while(|_| Instant::now() < deadline) {
        let _ = script.check(input, 1 << 20, &|| Instant::now() >= deadline);
    }
}

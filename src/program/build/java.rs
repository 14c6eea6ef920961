//! Java.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::class_file::main_method;
use super::inputs::{Inputs, paths_in};
use super::jvm::{self, CLASSES, JAVAC_FLAGS, Jvm, LOCALE};
use super::{BuildRecord, Built, Job, run_tool};
use crate::program::seal::files_under;
use crate::program::toolchain::find_tool;

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let compiler = job.language.find_compiler(&job.source.base)?;
    let beside = compiler.canonicalize()?.with_file_name("java");
    let java = Some(beside).filter(|it| it.is_file()).or_else(|| find_tool("java", Path::new(".")));
    let java = java.context("`java` was not found: install a JDK")?;
    let jvm = Jvm { java, javac: Some(compiler.clone()), libraries: Vec::new() };
    jvm::build(job, &jvm, &job.key(&compiler), |folder| compile(job, &compiler, folder))
}

fn compile(job: &Job<'_>, compiler: &Path, folder: &Path) -> Result<BuildRecord> {
    let text = job.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&job.text);
    let text = String::from_utf8_lossy(text);
    let stem = job.source.file.file_stem().unwrap_or_default().to_string_lossy();
    // javac wants the file to be named after its public class.
    let name = public_class(&text).unwrap_or_else(|| stem.to_string());
    let (copy, classes) = (folder.join(format!("{name}.java")), folder.join(CLASSES));
    fs::write(&copy, text.as_bytes())?;
    fs::create_dir(&classes)?;

    let mut command = job.command(compiler);
    command.envs([LOCALE]).args(JAVAC_FLAGS).args(&job.flags).arg("-d").arg(&classes);
    command.arg("-cp").arg(&classes).arg("-sourcepath").arg(job.source.folder());
    let shown = job.source.short_path().to_string_lossy();
    run_tool(command.arg(&copy))
        .map_err(|error| anyhow!(error.to_string().replace(&*copy.to_string_lossy(), &shown)))
        .with_context(|| job.does_not_compile())?;

    let mut found = files_under(&classes);
    found.sort();
    let source_of =
        |class: &Path| job.source.short_path().with_file_name(class.with_extension("java"));
    let is_from_elsewhere = |class: &Path| {
        let source = job.source.base.join(source_of(class));
        source.is_file() && source != job.source.file && !declares(&text, class)
    };
    let mains = found.iter().filter_map(|class| {
        let is_classic = main_method(&fs::read(classes.join(class)).ok()?)?;
        let is_named = |wanted: &str| class.file_stem().is_some_and(|stem| stem == wanted);
        Some(((!is_from_elsewhere(class), is_classic, is_named(&name), is_named("Main")), class))
    });
    let (_, main) = mains.max().with_context(|| format!("{shown} has no `main` method"))?;
    let includes: Vec<_> =
        found.iter().filter(|it| is_from_elsewhere(it)).map(|it| source_of(it)).collect();
    Ok(BuildRecord {
        main_class: jvm::class_name(main),
        inputs: inputs(job, &includes),
        includes,
        ..BuildRecord::default()
    })
}

/// A new source beside these takes the place of the library's class of that name.
fn inputs(job: &Job<'_>, includes: &[PathBuf]) -> Option<Inputs> {
    if !paths_in(&job.flags, &job.source.base).is_empty() {
        return None;
    }
    let mut inputs = Inputs::default();
    for source in includes.iter().map(PathBuf::as_path).chain([job.source.short_path()]) {
        let bytes = fs::read(job.source.base.join(source)).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let words = text.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '$'));
        inputs.names.extend(words.map(|word| format!("{word}.java").into()));
        inputs.folders.extend(source.parent().map(Into::into));
    }
    Some(inputs)
}

const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];

fn public_class(text: &str) -> Option<String> {
    let words = top_level_words(text);
    let mut after_public = words.iter().skip_while(|word| *word != "public");
    after_public.find(|word| TYPE_KEYWORDS.contains(&word.as_str()))?;
    after_public.next().cloned()
}

fn declares(text: &str, class: &Path) -> bool {
    top_level_words(text).windows(2).any(|pair| {
        TYPE_KEYWORDS.contains(&pair[0].as_str())
            && class.file_stem().is_some_and(|it| *it == *pair[1])
    })
}

/// The words that are outside all braces, comments and literals.
fn top_level_words(mut text: &str) -> Vec<String> {
    let (mut depth, mut kept) = (0, String::new());
    while let Some(first) = text.chars().next() {
        let spans = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = spans.into_iter().find(|(open, _)| text.starts_with(open)) {
            text = skip_past(&text[open.len()..], close, !open.starts_with('/'));
            kept.push(' ');
            continue;
        }
        depth += i32::from(first == '{') - i32::from(first == '}');
        let in_word = depth == 0 && (first.is_alphanumeric() || matches!(first, '_' | '$'));
        kept.push(if in_word { first } else { ' ' });
        text = &text[first.len_utf8()..];
    }
    kept.split_whitespace().map(String::from).collect()
}

fn skip_past<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut rest = text.chars();
    while !rest.as_str().is_empty() && !rest.as_str().starts_with(close) {
        if rest.next() == Some('\\') && has_escapes {
            rest.next();
        }
    }
    rest.as_str().strip_prefix(close).unwrap_or_default()
}

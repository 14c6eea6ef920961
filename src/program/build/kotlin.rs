//! Kotlin, on the JVM.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::class_file::main_method;
use super::inputs::{Inputs, paths_in};
use super::jvm::{self, CLASSES, Jvm, LOCALE};
use super::{BuildRecord, Built, Job, output_of, run_tool};
use crate::program::seal::files_under;

const COMPILER_FLAGS: [&str; 4] = [
    "-J-XX:TieredStopAtLevel=1",
    "-nowarn",
    // The defaults make classes at run time, which is slow.
    "-Xlambdas=class",
    "-Xstring-concat=inline",
];
/// Has the compiler's JVM print its settings and stop. Java 8 goes on, to print a version.
const SHOW_SETTINGS: [&str; 4] = [
    "-J-XshowSettings:properties",
    "-J-XX:+IgnoreUnrecognizedVMOptions",
    "-J--dry-run",
    "-version",
];
const LIBRARIES: [&str; 3] =
    ["kotlin-stdlib.jar", "kotlin-stdlib-jdk7.jar", "kotlin-stdlib-jdk8.jar"];

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let compiler = job.language.find_compiler(&job.source.base)?;
    let jvm = installation(job, &compiler)?;
    let tools = jvm.libraries.iter().chain([&jvm.java]);
    let key = tools.fold(job.key(&compiler), |key, tool| key.with_tool(tool));
    jvm::build(job, &jvm, &key.with_all(COMPILER_FLAGS), |it| compile(job, &compiler, it))
}

/// `kotlinc` is a script, often behind a version manager's own, so only it knows where Kotlin is.
fn installation(job: &Job<'_>, compiler: &Path) -> Result<Jvm> {
    let output = output_of(job.command(compiler).envs([LOCALE]).args(SHOW_SETTINGS))?;
    let settings = String::from_utf8_lossy(&output.stderr);
    let path = |name: &str| {
        settings.lines().find_map(|line| line.trim_start().strip_prefix(name)).map(PathBuf::from)
    };
    let found = || {
        let (jar, home) = (path("java.class.path = ")?, path("java.home = ")?);
        let libraries = LIBRARIES.iter().map(|name| jar.with_file_name(name));
        let libraries: Vec<_> = libraries.filter(|it| it.is_file()).collect();
        // Java 8 has its home in a folder of the JDK.
        let javac = ["bin/javac", "../bin/javac"].map(|name| home.join(name));
        let javac = javac.into_iter().find(|it| it.is_file());
        (!libraries.is_empty()).then(|| Jvm { java: home.join("bin/java"), javac, libraries })
    };
    found().with_context(|| {
        format!(
            "{} does not say where its {} is: set `compiler` under [languages.kotlin] in \
             gainsay.toml to the `kotlinc` of Kotlin for the JVM",
            compiler.display(),
            LIBRARIES[0]
        )
    })
}

fn compile(job: &Job<'_>, compiler: &Path, folder: &Path) -> Result<BuildRecord> {
    let (source, classes) = (job.source.short_path(), folder.join(CLASSES));
    let companions = &job.source.extras.companions;
    let mut command = job.command(compiler);
    command.envs([LOCALE]).args(COMPILER_FLAGS).args(&job.flags);
    run_tool(command.arg("-d").arg(&classes).arg(source).args(companions))
        .with_context(|| job.does_not_compile())?;

    let is_main = |class: &PathBuf| {
        fs::read(classes.join(class)).is_ok_and(|bytes| main_method(&bytes) == Some(true))
    };
    // A file's own functions are in a class whose name ends so.
    let is_of_file = |class: &Path| class.to_string_lossy().ends_with("Kt.class");
    let mains = files_under(&classes).into_iter().filter(is_main);
    let (_, main) = (mains.map(|class| (is_of_file(&class), class)).max())
        .with_context(|| format!("{} has no `main` function", source.display()))?;
    Ok(BuildRecord {
        main_class: jvm::class_name(&main),
        includes: companions.clone(),
        inputs: paths_in(&job.flags, &job.source.base).is_empty().then(Inputs::default),
        ..BuildRecord::default()
    })
}

//! What Java and Kotlin share: a folder of classes, and a JVM that stays warm.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{BuildRecord, Built, HAS_SERVERS, Job, key_of, run_tool, unpack};
use crate::program::cache::{CacheEntry, Key};
use crate::program::execution::ExecutionMode;
use crate::program::launch::{Launch, Runtime};
use crate::program::start_up::StartUp;

/// The folder of an entry that holds the program.
pub(super) const CLASSES: &str = "classes";
const FILES: [(&str, &str); 12] = embed!["java":
    "Channel.java",
    "ClassFile.java",
    "Classes.java",
    "Code.java",
    "Execution.java",
    "Hooks.java",
    "Initialisers.java",
    "Program.java",
    "Server.java",
    "Statics.java",
    "Streams.java",
    "ThreadClock.java"
];
pub(super) const JAVAC_FLAGS: [&str; 7] = [
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:+UseSerialGC",
    "-J-Xshare:auto",
    "-encoding",
    "UTF-8",
    "-nowarn",
    "-XDstringConcat=inline", // the default makes classes at run time, which is slow
];
const JVM_FLAGS: [&str; 6] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-DONLINE_JUDGE=true",
];
const SERVER_FLAGS: [&str; 2] = [
    // A validator's verdict is read from its exception's trace.
    "-XX:-OmitStackTraceInFastThrow",
    // Else Java 17 makes a class for each method that the server calls by reflection.
    "-Dsun.reflect.inflationThreshold=2147483647",
];
const DEBUG_FLAGS: [&str; 2] = ["-DLOCAL=true", "-ea"];
/// Under the C locale a JVM cannot open a path with accents. It also fixes the decimal point.
pub(super) const LOCALE: (&str, &str) = ("LC_ALL", "C.UTF-8");

pub(super) struct Jvm {
    pub java: PathBuf,
    /// Our server needs it.
    pub javac: Option<PathBuf>,
    /// The language's own.
    pub libraries: Vec<PathBuf>,
}

pub(super) fn build(
    job: &Job<'_>,
    jvm: &Jvm,
    key: &Key,
    compile: impl FnOnce(&Path) -> Result<BuildRecord>,
) -> Result<Built> {
    let javac = jvm.javac.as_ref().filter(|_| HAS_SERVERS && !job.options.fresh);
    let (program, server) = std::thread::scope(|scope| {
        let server = javac.map(|javac| scope.spawn(|| build_server(job, javac)));
        let program = job.compile_once(key, compile);
        (program, server.and_then(|thread| thread.join().ok()?.ok()))
    });
    let (entry, record) = program?;

    let start = |classes: &Path, rest: &[OsString]| {
        let mut words = vec![jvm.java.clone().into_os_string()];
        words.extend(JVM_FLAGS.map(Into::into));
        words.extend(DEBUG_FLAGS.iter().filter(|_| job.options.debug).map(Into::into));
        let class_path = [classes].into_iter().chain(jvm.libraries.iter().map(PathBuf::as_path));
        let class_path = Vec::from_iter(class_path.map(Path::as_os_str)).join(OsStr::new(":"));
        words.extend(["-cp".into(), class_path]);
        [&words, rest].concat()
    };
    let (classes, main) = (entry.path.join(CLASSES), OsString::from(record.main_class));
    let fresh = start(&classes, std::slice::from_ref(&main));
    let environment = vec![(LOCALE.0, LOCALE.1.into())];
    let start_up = StartUp::of(start(&classes, &["-version".into()]));
    let mut built = Built {
        launch: Launch { fresh, environment, runtime: Runtime::Jvm, start_up, ..Launch::default() },
        dependencies: job.absolute(&record.includes),
        _entries: vec![entry],
        ..Built::default()
    };
    match server {
        Some(server) => {
            let arguments = ["gainsay.Server".into(), classes.into(), main];
            let rest = [&SERVER_FLAGS.map(OsString::from)[..], &arguments].concat();
            built.launch.server = start(&server.path, &rest);
            built.fast_modes.push(ExecutionMode::WarmJvm);
            built._entries.push(server);
        }
        None if jvm.javac.is_none() => built.notes.push("no fast path: that needs a JDK".into()),
        None => built.notes.push("no fast path: our runtime does not compile here".into()),
    }
    Ok(built)
}

/// From the path of its file in the folder of classes.
pub(super) fn class_name(file: &Path) -> String {
    file.with_extension("").to_string_lossy().replace('/', ".")
}

fn build_server(job: &Job<'_>, javac: &Path) -> Result<CacheEntry> {
    job.cache.find_or_make("java", &key_of(&FILES).with_tool(javac), |folder| {
        unpack(&FILES, folder)?;
        let mut command = job.command(javac);
        command.envs([LOCALE]).args(JAVAC_FLAGS).arg("-d").arg(folder);
        run_tool(command.args(FILES.map(|(name, _)| folder.join(name)))).map(drop)
    })
}

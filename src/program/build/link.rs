//! Links a C or C++ object: with our runtime for the fast paths, and as the user would.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::shim::{Addition, Shim};
use super::{
    BINARY, BuildOptions, BuildRecord, HAS_SERVERS, Job, OBJECT, PLAIN_BINARY, junk, listing,
    output_of,
};
use crate::program::seal::files_under;
use crate::program::toolchain::find_tool;
use crate::sync::lock;

/// Before glibc 2.34, a static program that starts a thread crashes without this.
const WHOLE_THREAD_LIBRARY: &str = "-Wl,--whole-archive,-lpthread,--no-whole-archive";

/// Whether the program gets the ordinary build too, and a static one that is as harsh.
pub(super) fn wants_plain(job: &Job<'_>) -> bool {
    // A generator has one build in every mode, so that a seed gives one case.
    let BuildOptions { generator, sanitize, debug, fresh, lenient, .. } = *job.options;
    !generator && !sanitize && !debug && (fresh || !lenient)
}

/// Turns the folder's object into executables, and lists the libraries that went in.
pub(super) fn link(
    job: &Job<'_>,
    compiler: &Path,
    flags: &[String],
    shim: &Result<Shim>,
    folder: &Path,
) -> Result<(BuildRecord, Vec<PathBuf>)> {
    let linker = Linker { job, compiler, flags, folder, read: Mutex::default() };
    let (object, has_plain) = (folder.join(OBJECT), wants_plain(job));
    let record = std::thread::scope(|scope| {
        let plain = has_plain.then(|| scope.spawn(|| linker.attempt(&object, &[], PLAIN_BINARY)));
        let record = linker.link_with_runtime(&object, shim)?;
        plain.map(|thread| thread.join().ok().context("cannot link")?).transpose()?;
        anyhow::Ok(BuildRecord { has_plain, ..record })
    })?;
    for file in files_under(folder).iter().filter(|it| it.extension() == object.extension()) {
        std::fs::remove_file(folder.join(file))?;
    }
    let mut libraries = linker.read.into_inner()?;
    libraries.retain(|file| !job.cache.holds(file));
    Ok((record, libraries))
}

struct Linker<'a> {
    job: &'a Job<'a>,
    compiler: &'a Path,
    flags: &'a [String],
    folder: &'a Path,
    read: Mutex<Vec<PathBuf>>,
}

impl Linker<'_> {
    /// Tries the links from the one that allows the fastest mode to the plainest.
    fn link_with_runtime(&self, object: &Path, shim: &Result<Shim>) -> Result<BuildRecord> {
        let (job, mut record) = (self.job, BuildRecord::default());
        let shim = match shim {
            Ok(shim) => shim,
            Err(error) => {
                record.notes.push(format!("no fast path: {error}"));
                return self.attempt(object, &[], BINARY).map(|()| record);
            }
        };
        if job.options.debug {
            // A linker's error is clearest without our arguments.
            let linked = self.attempt(object, &[&shim.fixed_streams()], BINARY);
            return linked.or_else(|_| self.attempt(object, &[], BINARY)).map(|()| record);
        }
        let seeded = if job.options.generator { shim.seeded_entropy() } else { Vec::new() };
        let linkers = [quick_linker(job), Vec::new()];
        let link_with = |object: &Path, server: &[_]| {
            let mut linkers = linkers.iter().skip(linkers[0].is_empty().into());
            // Of two weak definitions of `time`, the first is taken.
            linkers.any(|linker| self.attempt(object, &[&seeded, server, linker], BINARY).is_ok())
        };
        let is_harsh = wants_plain(job);
        // Only the rewinder's runtime makes up for what a static link hides.
        if HAS_SERVERS && !job.options.sanitize && (shim.can_rewind() || !is_harsh) {
            let addition = if is_harsh { Addition::Junk } else { Addition::Nothing };
            let mut server = shim.static_server(job, addition);
            if ["thread", "future", "mutex"].iter().any(|word| job.mentions(word)) {
                server.push(WHOLE_THREAD_LIBRARY.into());
            }
            let harsh = is_harsh.then(|| junk::prepare(job, object));
            record.can_fork = match &harsh {
                None => link_with(object, &server),
                Some(Ok((object, stubs))) => {
                    link_with(object, &[&server[..], &[stubs.into()]].concat())
                }
                Some(Err(_)) => false,
            };
            record.can_rewind = record.can_fork && shim.can_rewind();
            match harsh {
                Some(Err(error)) => record.notes.push(format!("cannot rewind: {error:#}")),
                _ if record.can_fork => {}
                _ => record.notes.push("cannot rewind: it does not link statically".into()),
            }
        }
        record.can_fork = record.can_fork || link_with(object, &shim.fork_server());
        if !record.can_fork {
            self.attempt(object, &[], BINARY)?;
            record.notes.push("no fast path: our runtime does not link".into());
        }
        Ok(record)
    }

    fn attempt(&self, object: &Path, extra: &[&[OsString]], name: &str) -> Result<()> {
        let link = |trace: Option<&str>| {
            let mut command = self.job.command(self.compiler);
            command.arg(object).args(extra.concat()).args(self.flags).args(trace);
            output_of(command.args(["-lm", "-pthread", "-o"]).arg(self.folder.join(name)))
        };
        match link(Some(listing::TRACE)) {
            Ok(output) => {
                let files = listing::linked_files(&output, &self.job.source.base);
                lock(&self.read).extend(files);
                Ok(())
            }
            // The user may see this error, which the list would bury.
            Err(error) if extra.is_empty() => Err(link(None).err().unwrap_or(error)),
            Err(error) => Err(error),
        }
    }
}

/// These link in less than half the time of the default one.
fn quick_linker(job: &Job<'_>) -> Vec<OsString> {
    let is_installed = |name: &&str| find_tool(&format!("ld.{name}"), &job.source.base).is_some();
    let linker = ["gold", "lld"].into_iter().find(is_installed).filter(|_| HAS_SERVERS);
    linker.map(|name| format!("-fuse-ld={name}").into()).into_iter().collect()
}

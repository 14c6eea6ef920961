//! Links a C or C++ object: with our runtime for the fast paths, and as the user would.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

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
        let plainly = || self.attempt(object, &[], BINARY);
        let shim = match shim {
            Ok(shim) => shim,
            Err(error) => {
                record.notes.push(format!("no fast path: {error}"));
                return plainly().map(|()| record);
            }
        };
        if job.options.debug {
            // A linker's error is clearest without our arguments.
            let linked = self.attempt(object, &[&shim.fixed_streams()], BINARY);
            return linked.or_else(|_| plainly()).map(|()| record);
        }
        // Only the rewinder's runtime makes up for what a static link hides.
        if HAS_SERVERS && !job.options.sanitize && (shim.can_rewind() || !wants_plain(job)) {
            match self.link_statically(object, shim) {
                Ok(()) => {
                    let can_rewind = shim.can_rewind();
                    return Ok(BuildRecord { can_fork: true, can_rewind, ..record });
                }
                Err(error) => record.notes.push(format!("cannot rewind: {error:#}")),
            }
        }
        record.can_fork = self.links_with(object, shim, &shim.fork_server());
        if !record.can_fork {
            plainly()?;
            record.notes.push("no fast path: our runtime does not link".into());
        }
        Ok(record)
    }

    fn link_statically(&self, object: &Path, shim: &Shim) -> Result<()> {
        let job = self.job;
        let (object, mut server) = if wants_plain(job) {
            let (object, stubs) = junk::prepare(job, object)?;
            (object, [shim.static_server(job, Addition::Junk), vec![stubs.into()]].concat())
        } else {
            (object.to_owned(), shim.static_server(job, Addition::Nothing))
        };
        if ["thread", "future", "mutex"].iter().any(|word| job.mentions(word)) {
            server.push(WHOLE_THREAD_LIBRARY.into());
        }
        ensure!(self.links_with(&object, shim, &server), "it does not link statically");
        Ok(())
    }

    /// Tries a quick linker, and then the default one.
    fn links_with(&self, object: &Path, shim: &Shim, server: &[OsString]) -> bool {
        let seeded = if self.job.options.generator { shim.seeded_entropy() } else { Vec::new() };
        // Of two weak definitions of `time`, the first is taken.
        let links = |linker: &[_]| self.attempt(object, &[&seeded, server, linker], BINARY).is_ok();
        quick_linker(self.job).is_some_and(|linker| links(&[linker])) || links(&[])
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
fn quick_linker(job: &Job<'_>) -> Option<OsString> {
    let is_installed = |name: &&str| find_tool(&format!("ld.{name}"), &job.source.base).is_some();
    let linker = ["gold", "lld"].into_iter().find(is_installed).filter(|_| HAS_SERVERS);
    linker.map(|name| format!("-fuse-ld={name}").into())
}

//! A precompiled `bits/stdc++.h`, which takes most of the time out of compiling.
//!
//! Making it takes longer than a few plain compiles, so nobody waits for it: it is made in the
//! background, at the lowest priority, and finishes by itself even if the run ends first.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::inputs::Inputs;
use super::{Job, listing};
use crate::program::cache::{CacheEntry, Key};
use crate::program::seal;

const KIND: &str = "header";
/// The headers that went in, and their state at the time.
const INPUTS: &str = "inputs.json";
/// GCC reads this file whenever it finds the precompiled one unfit, such as after a `#define`.
const FORWARDER: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";
/// A failure is published too, without the `.gch`, so that it is not tried again and again.
const SCRIPT: &str = r#"draft=$1 entry=$2; shift 2
nice -n 19 "$@" "$draft/all.h" -o "$draft/all.gch" && mv "$draft/all.gch" "$draft/bits/stdc++.h.gch" &&
    wc -c <"$draft/bits/stdc++.h.gch" >"$draft/size"
[ -e "$entry" ] || mv "$draft" "$entry"; rm -rf "$draft""#;

pub(super) struct PrecompiledHeader(CacheEntry);

impl PrecompiledHeader {
    pub fn find_or_start(job: &Job<'_>, compiler: &Path, flags: &[String]) -> Option<Self> {
        let real_name = compiler.canonicalize().ok()?;
        let is_gcc = cfg!(target_os = "linux") && !real_name.to_string_lossy().contains("clang");
        // A forced include comes first, and then GCC would not use the precompiled header.
        let has_forced_include = flags.iter().any(|flag| flag.starts_with("-include"));
        if !is_gcc || has_forced_include {
            return None;
        }
        let key =
            Key::default().with_tool(compiler).with_all(flags).with_variables(listing::VARIABLES);
        let found =
            job.cache.find(KIND, &key).filter(|it| is_sound(&it.path) && is_current(job, &it.path));
        if found.is_none() {
            let _ = start(job, compiler, flags, &key);
        }
        found.map(Self)
    }

    /// Goes on the include path.
    pub fn folder(&self) -> &Path {
        &self.0.path
    }
}

/// It is too large to read for a checksum, so this goes by its size and its time of writing.
fn is_sound(folder: &Path) -> bool {
    let (header, size) = (folder.join("bits/stdc++.h.gch"), folder.join("size"));
    let is_as_made = || {
        let (header, made) = (header.metadata().ok()?, size.metadata().ok()?.modified().ok()?);
        let size: u64 = fs::read_to_string(&size).ok()?.trim().parse().ok()?;
        Some(header.len() == size && header.modified().ok()? <= made)
    };
    is_as_made().unwrap_or(!header.exists() && !size.exists())
}

fn is_current(job: &Job<'_>, folder: &Path) -> bool {
    let text = fs::read(folder.join(INPUTS)).unwrap_or_default();
    serde_json::from_slice::<(Inputs, String)>(&text)
        .is_ok_and(|(inputs, state)| state_of(job, &inputs) == state)
}

fn state_of(job: &Job<'_>, inputs: &Inputs) -> String {
    inputs.state(Key::default(), &job.source.base).hex()
}

fn start(job: &Job<'_>, compiler: &Path, flags: &[String], key: &Key) -> Result<()> {
    let lock = job.cache.maker_lock(KIND, key)?;
    lock.try_lock()?;
    job.cache.remove_if_unused(&job.cache.path(KIND, key));
    // Another compile is reading the old one, and a later compile will try again.
    ensure!(!job.cache.path(KIND, key).exists(), "in use");
    let draft = job.cache.draft()?;
    fs::create_dir(draft.path().join("bits"))?;
    fs::write(draft.path().join("bits/stdc++.h"), FORWARDER)?;
    fs::write(draft.path().join("all.h"), "#include <bits/stdc++.h>\n")?;
    let mut command = job.command(compiler);
    command.args(flags).args(["-w", "-x", "c++"]).arg(draft.path().join("all.h"));
    let inputs = listing::headers(command).context("its headers are not known")?;
    ensure!(!inputs.changed_since(SystemTime::now(), &job.source.base), "just saved");
    fs::write(draft.path().join(INPUTS), serde_json::to_vec(&(&inputs, state_of(job, &inputs)))?)?;
    seal::write(draft.path())?;
    let mut maker = job
        .command(Path::new("/bin/sh"))
        .args(["-c", SCRIPT, "precompile"])
        .args([draft.path(), &job.cache.path(KIND, key), compiler])
        .args(flags)
        .args(["-w", "-c", "-x", "c++-header"])
        .stdin(lock) // it holds the lock for as long as it lives
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    let _ = draft.keep();
    std::thread::Builder::new().spawn(move || maker.wait())?;
    Ok(())
}

//! A working folder, which holds only what the current call put there.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::execution::{Call, End, Execution, Limits};
use super::launch::Launch;
use super::process::Janitor;

/// How much is kept of the output of an execution that broke a limit.
const OUTPUT_START: usize = 64 << 10;

pub(super) struct Folder(TempDir);

impl Folder {
    pub fn new() -> Result<Self> {
        let parent = Janitor::get()?.folder();
        let folder = tempfile::Builder::new().prefix("work-").tempdir_in(parent);
        folder.map(Self).with_context(|| format!("cannot make a folder in {}", parent.display()))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn prepare(&self, launch: &Launch, call: &Call<'_>) -> Result<()> {
        let input = launch.input_file.as_deref().map(|name| (name, call.stdin));
        let own = launch.working_files.iter().map(|(name, bytes)| (&**name, &**bytes));
        let mut files = own.chain(call.files.iter().copied()).chain(input);
        self.empty()
            .and_then(|()| files.try_for_each(|(name, bytes)| self.write(name, bytes)))
            .with_context(|| format!("cannot write to the folder {}", self.path().display()))
    }

    fn empty(&self) -> io::Result<()> {
        for item in fs::read_dir(self.path())? {
            let path = item?.path();
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
        }
        Ok(())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if let Some((folder, _)) = name.rsplit_once('/') {
            fs::create_dir_all(self.path().join(folder))?;
        }
        if name.ends_with('/') { Ok(()) } else { fs::write(self.path().join(name), bytes) }
    }

    /// The size of the named file that stands for standard output.
    pub fn output_size(&self, launch: &Launch) -> u64 {
        let metadata = |name| self.path().join(name).metadata().ok();
        launch.output_file.as_ref().and_then(metadata).map_or(0, |metadata| metadata.len())
    }

    /// Adds the files that the program wrote. One that did not write the named output file, as an
    /// oracle often does not, keeps its standard output.
    pub fn collect(&self, launch: &Launch, call: &Call<'_>, limits: &Limits, into: &mut Execution) {
        let open = |name: &str| {
            let path = self.path().join(name);
            path.is_file().then(|| File::open(path).ok()).flatten()
        };
        if let Some(file) = launch.output_file.as_deref().and_then(open) {
            let _ = read_output(&file, limits, into);
        }
        let read = |name: String| {
            let mut bytes = Vec::new();
            open(&name)?.take(limits.output).read_to_end(&mut bytes).ok().map(|_| (name, bytes))
        };
        into.collected =
            call.collect.map(|name| self.names_under(name).into_iter().filter_map(read).collect());
    }

    fn names_under(&self, name: &str) -> Vec<String> {
        if !name.ends_with('/') {
            return vec![name.to_owned()];
        }
        let items = fs::read_dir(self.path().join(name)).into_iter().flatten().flatten();
        let names = items.flat_map(|item| {
            let slash = if item.file_type().is_ok_and(|it| it.is_dir()) { "/" } else { "" };
            self.names_under(&format!("{name}{}{slash}", item.file_name().display()))
        });
        names.collect()
    }
}

/// Takes a file as the execution's output, and judges its size.
pub(super) fn read_output(file: &File, limits: &Limits, into: &mut Execution) -> io::Result<()> {
    use std::os::unix::fs::FileExt;

    let size = file.metadata()?.len();
    if size > limits.output && into.end != End::Cancelled {
        into.end = End::OutputLimit;
    }
    into.stdout = vec![0; kept_output(into.end, size as usize)];
    file.read_exact_at(&mut into.stdout, 0)
}

/// How many bytes to keep of an output of this size.
pub(super) fn kept_output(end: End, size: usize) -> usize {
    if end.is_by_itself() { size } else { size.min(OUTPUT_START) }
}

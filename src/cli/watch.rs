//! `gainsay run --watch`

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::context::Context;
use super::{Exit, remark};
use crate::log::RunLog;
use crate::session::Observer;
use crate::setup::Watched;
use crate::sync::lock;
use crate::task::Task;

const POLL: Duration = Duration::from_millis(100);

/// Searches again on each save, until a signal comes. `search` tells of each task that it builds.
pub(super) fn watch(
    context: &Context,
    json: bool,
    mut watched: Watched,
    search: impl Fn(Observer, &dyn Fn(&Task)) -> Result<RunLog>,
) -> Exit {
    watched.take_change();
    let watched = Mutex::new(watched);
    let is_stopped = || context.interrupt.load(Ordering::Relaxed);
    loop {
        let (exit, saved) = thread::scope(|scope| {
            let watcher = scope.spawn(|| await_save(context, &watched));
            let exit = context.report(json, |observer| {
                match search(observer, &|task| lock(&watched).add_dependencies(task)) {
                    Err(_) if is_stopped() => Ok(RunLog::default()),
                    result => result
                        .inspect_err(|error| lock(&watched).add_suspects(&format!("{error:#}"))),
                }
            });
            if !is_stopped() {
                remark("\nwaiting for a save; Ctrl-C ends");
            }
            (exit, watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        // In this order, a signal is either seen here or stops the next search.
        context.interrupt.store(false, Ordering::SeqCst);
        match saved.filter(|_| context.signal_status().is_none()) {
            Some(path) => {
                remark(&format!("\n---- {} has changed ----\n", from_here(&path).display()))
            }
            None => return exit,
        }
    }
}

/// Stops the search at the first change, and gives the file once the editor is done with it.
fn await_save(context: &Context, watched: &Mutex<Watched>) -> Option<PathBuf> {
    let mut saved = None;
    while context.signal_status().is_none() {
        thread::sleep(POLL);
        match lock(watched).take_change() {
            Some(path) => {
                context.interrupt.store(true, Ordering::Relaxed);
                saved.get_or_insert(path);
            }
            None if saved.is_some() => break,
            None => {}
        }
    }
    saved
}

fn from_here(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

//! `gainsay run --watch`

use std::fs::{self, File};
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::folder::{BUG, Folder, SPEC, c_sum, eventually};

struct Watcher<'a> {
    folder: &'a Folder,
    child: Child,
    /// How much of the log has been matched.
    read: usize,
}

impl<'a> Watcher<'a> {
    fn start(folder: &'a Folder, flags: &str) -> Self {
        let log = File::create(folder.path("log")).unwrap();
        let mut command = folder.command(&format!("run --watch --jobs 1 --no-diagnosis {flags}"));
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { folder, child, read: 0 }
    }

    /// Waits for each of these to be printed, in order.
    #[track_caller]
    fn prints(&mut self, all: &[&str]) {
        for words in all {
            eventually(words, || {
                let at = self.folder.read("log")[self.read..].find(words);
                at.map(|at| self.read += at + words.len()).is_some()
            });
        }
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn each_save_runs_again_whatever_the_file_and_however_it_is_saved() {
    let folder = Folder::solving("\n#include \"lib/extra.h\"\n").with("lib/extra.h", "not C");
    let mut watcher = Watcher::start(&folder, "--cases 50");
    watcher.prints(&["error:", "waiting"]);
    folder.write("lib/extra.h", BUG);
    watcher.prints(&["extra.h has changed", "FAILED sol.c", "waiting"]);

    folder.write("draft", c_sum(""));
    fs::rename(folder.path("sol.c"), folder.path("backup")).unwrap();
    fs::rename(folder.path("draft"), folder.path("sol.c")).unwrap();
    watcher.prints(&["sol.c has changed", "passed sol.c", "waiting"]);

    folder.write("input.spec", "n |");
    watcher.prints(&["error: input.spec:1", "waiting"]);
    folder.write("input.spec", SPEC);
    watcher.prints(&["passed sol.c", "waiting"]);
    folder.write("gainsay.toml", "where = 'n <= 7'\n");
    watcher.prints(&["where n <= 7", "waiting"]);
    folder.write("sol2.c", c_sum(""));
    watcher.prints(&["passed sol2.c", "waiting"]);
    // Its own corpus and log are no reason to run.
    assert_eq!(folder.read("log").matches("has changed").count(), 6);
}

#[test]
fn a_save_ends_a_run_in_flight_and_a_signal_ends_the_watch() {
    let folder = Folder::solving("pause();");
    let mut watcher = Watcher::start(&folder, "--time 1h --timeout 1h");
    watcher.prints(&["brute.c"]);
    folder.write("sol.c", c_sum(BUG));
    watcher.prints(&["interrupted", "FAILED sol.c: wrong answer", "waiting"]);
    kill_process(Pid::from_child(&watcher.child), Signal::TERM).unwrap();
    assert_eq!(watcher.child.wait().unwrap().code(), Some(128 + 15));
}

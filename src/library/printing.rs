//! Keeps what functions print in a search apart from what they print on the failing case.
//!
//! Stable Rust cannot give a thread an output of its own. So a search can be silenced only through
//! the process's file descriptors, and only where no other test's result is being written to them.

use std::cell::RefCell;
use std::{env, fmt, thread};

use super::command::is_doctest;
use crate::program::{Muted, catch_panic};

/// The coordinator shrinks on this stack, and so runs a strategy's code.
const STACK_BYTES: usize = 16 << 20;

/// Runs a search with nothing printed, if that can be done.
pub(super) fn quietly<T: Send>(search: impl FnOnce() -> T + Send) -> T {
    if !can_be_quiet() {
        return search();
    }
    let muted = Muted::begin();
    let result = outside_the_capture(|| catch_panic(search));
    drop(muted);
    result.unwrap_or_else(|unheard| panic!("{unheard}"))
}

pub(super) fn announce_last_case(name: &str) {
    if !can_be_quiet() {
        println!("\n{name}: anything printed below this line is from the failing case");
    }
}

/// Whether this test has the process to itself, and its user has not asked to see everything.
fn can_be_quiet() -> bool {
    if env::var_os("NEXTEST_EXECUTION_MODE").is_some_and(|it| it == "process-per-test")
        || is_doctest()
    {
        return true;
    }
    let arguments =
        Vec::from_iter(env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()));
    let arguments = Vec::from_iter(arguments.iter().flat_map(|it| it.splitn(2, '=')));
    let has = |flag| arguments.contains(&flag);
    let by_flag = arguments.windows(2).find(|pair| pair[0] == "--test-threads");
    let threads = by_flag.map(|pair| pair[1].to_owned()).or(env::var("RUST_TEST_THREADS").ok());
    let has_one_name = arguments.iter().filter(|it| !it.starts_with('-')).count() == 1;
    let is_alone =
        threads.as_deref() == Some("1") || (has("--exact") && !has("--skip") && has_one_name);
    let shows_all = has("--nocapture")
        || has("--no-capture")
        || env::var_os("RUST_TEST_NOCAPTURE").is_some_and(|it| it != "0");
    is_alone && !shows_all
}

/// Runs `work` on a thread whose printing, like that of the threads it starts, the harness does not keep.
fn outside_the_capture<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    /// A thread inherits the capture from its parent, which has none while `print!` formats.
    struct WhileFormatted<F>(RefCell<Option<F>>);
    impl<F: FnOnce()> fmt::Display for WhileFormatted<F> {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.take().into_iter().for_each(|start| start());
            Ok(())
        }
    }
    thread::scope(|scope| {
        let mut started = None;
        let start = || {
            started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        };
        print!("{}", WhileFormatted(RefCell::new(Some(start))));
        let result = started.expect("cannot start a thread").join();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

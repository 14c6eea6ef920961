//! Lets the tests pass on a machine that has only Rust and the C compiler that Rust links with.

use std::io::Write;

/// Ends a test early, and says so, if a compiler is missing. In CI that is a failure.
macro_rules! requires {
    ($($tool:expr),+) => {
        if !($(crate::tools::is_installed($tool))&&+) {
            return;
        }
    };
}

pub fn is_installed(tool: &str) -> bool {
    let is_there = which::which(tool).is_ok();
    assert!(is_there || std::env::var_os("CI").is_none(), "CI must run every test: install {tool}");
    if !is_there {
        // Written directly, because the harness hides what a passing test prints.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "SKIPPED {test}: {tool} is not installed");
    }
    is_there
}

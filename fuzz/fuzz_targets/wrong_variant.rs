//! Fuzzes a wrong solution, and so must fail: `scripts/fuzz-wrong.sh` runs it.

#![no_main]

#[allow(dead_code)]
#[path = "../../tests/library/wrong/mod.rs"]
mod wrong;

use std::env;
use std::sync::LazyLock;

use gainsay::{Task, internals};

static TASK: LazyLock<Task> = LazyLock::new(|| {
    let [task, variant, corpus] =
        ["TASK", "VARIANT", "CORPUS"].map(|name| env::var(name).expect(name));
    let variant = wrong::variants(&task).iter().find(|known| known.name == variant);
    internals::bundled(&task).solution(variant.expect("no such variant").solve).corpus(corpus)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TASK.fuzz(bytes));

#![no_main]

use std::sync::LazyLock;

use gainsay::{Task, internals};

static TASK: LazyLock<Task> = LazyLock::new(|| internals::bundled("move-to-front"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TASK.fuzz(bytes));

#![no_main]

use std::sync::LazyLock;

use gainsay::{Task, internals};

static TASK: LazyLock<Task> = LazyLock::new(|| internals::bundled("tournament-bribes"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TASK.fuzz(bytes));

#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;

type Case = Vec<(i8, Option<String>, Result<f64, BTreeMap<char, u128>>)>;

// Any value is made, written, read back, and found to agree with itself.
static TASK: LazyLock<gainsay::Task<Case>> =
    LazyLock::new(|| gainsay::compare("typed", Case::clone, Case::clone));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TASK.fuzz(bytes));

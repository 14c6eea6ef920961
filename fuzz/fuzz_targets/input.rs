#![no_main]

use std::sync::LazyLock;

use gainsay::{Spec, internals};

const TEXTS: [&str; 6] = [
    include_str!("../seeds/spec/arrays.spec"),
    include_str!("../seeds/spec/graphs.spec"),
    include_str!("../seeds/spec/hidden.spec"),
    include_str!("../seeds/spec/matrix.spec"),
    include_str!("../seeds/spec/queries.spec"),
    include_str!("../seeds/spec/strings.spec"),
];

static SPECS: LazyLock<[Spec; TEXTS.len()]> =
    LazyLock::new(|| TEXTS.map(|text| Spec::new(text).unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for spec in &*SPECS {
        internals::read_input(spec, bytes);
    }
});

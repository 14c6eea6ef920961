#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gainsay::internals::read_statement(bytes));

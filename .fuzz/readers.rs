//! The fuzz target. Its body is among the tests, so that they keep it compiling.

#![no_main]

#[path = "../tests/commands/readers.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|data: &[u8]| readers::read_somehow(data));

#![no_main]

#[path = "../tests/commands/readers.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|data: &[u8]| readers::read_somehow(data));

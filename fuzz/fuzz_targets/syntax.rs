//! Every parser of `src/syntax`, on the same text.

#![no_main]

// Compiled in here, since the library keeps its parsers private.
#[expect(dead_code, reason = "the rules use more of it than the fuzzer does")]
#[path = "../../src/syntax/mod.rs"]
mod syntax;

#[path = "../../src/syntax/exercise.rs"]
mod exercise;

// The names that `exercise` expects beside it.
use syntax::{budget, command_line, cron, duration, kubelet, label, quantity, resource, spelling, taint, template};

libfuzzer_sys::fuzz_target!(|text: &str| exercise::exercise(text));

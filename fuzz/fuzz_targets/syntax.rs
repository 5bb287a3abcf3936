//! Every parser of the model's `syntax`, and the outline of a Go template, on the same text.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    model::syntax::exercise::exercise(text);
    model::go_template::outline(text, ",");
});

//! Any payload gets a well-formed answer.

#![no_main]

use node_autoscaling_policy::{ObjectRef, validate};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|payload: &[u8]| {
    // A member that the policy ignores holds the answer to every lookup, so that it is fuzzed too.
    let lookup = |_: ObjectRef<'_>| {
        let mut payload: Value = serde_json::from_slice(payload).map_err(|error| error.to_string())?;
        Ok(payload.get_mut("lookedUp").map(Value::take))
    };
    corpus::Answer::parse_shallow(&validate(payload, &lookup)).unwrap().check_form().unwrap();
});

//! Any settings get a verdict, and a refusal gets a short, printable reason.

#![no_main]

libfuzzer_sys::fuzz_target!(|payload: &[u8]| {
    let answer: serde_json::Value =
        serde_json::from_slice(&node_autoscaling_policy::validate_settings(payload)).unwrap();
    let message = answer["message"].as_str().unwrap_or_default();
    assert_eq!(answer["valid"], message.is_empty());
    assert!(message.len() < 500 && message.bytes().all(|byte| matches!(byte, b' '..=b'~')));
});

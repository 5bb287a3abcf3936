//! The benchmark's two baselines.

#![cfg(target_arch = "wasm32")]

use kubewarden_policy_sdk::request::ValidationRequest;
use kubewarden_policy_sdk::{accept_request, wapc_guest};

#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    wapc_guest::register_function("validate", |payload| {
        if cfg!(feature = "sdk-parse") {
            std::hint::black_box(ValidationRequest::<serde_json::Value>::new(payload)?);
        }
        accept_request()
    });
}

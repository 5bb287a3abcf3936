//! Hosts for the built `policy.wasm`: wasmtime here, and a real API server in [`harness`].

pub mod harness;
mod process;
mod review;
mod wapc;

pub use process::{Daemon, free_ports, stdout_of, wait_until};
pub use review::{admission_response, answer_of};
pub use wapc::{Call, Guest, Lookup, no_lookups};

/// The module that `make` builds.
pub fn policy_path() -> std::path::PathBuf {
    let path = corpus::project_path("policy.wasm");
    assert!(path.exists(), "{} is missing; run `make` first", path.display());
    path
}

/// The module, compiled once per process.
pub fn policy() -> &'static Guest {
    static POLICY: std::sync::OnceLock<Guest> = std::sync::OnceLock::new();
    POLICY.get_or_init(|| Guest::load(&policy_path()).expect("policy.wasm should compile"))
}

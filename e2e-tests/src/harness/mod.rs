//! What the tests behind a real API server share: that server, and ways to put the chart or `deploy/` behind it.

pub mod api;
mod api_server;
pub mod audit_log;
pub mod deploy_folders;
mod environment;
pub mod guide;
mod helm;
pub mod imitation;
pub mod install;
mod kubectl;
pub mod kubewarden_stand_in;
mod minimal_crd;
pub mod node_settings;
pub mod objects;
pub mod plan;
pub mod programs;
mod registry;
pub mod scenarios;
pub mod storage;
pub mod webhook;
pub mod why;

pub use api_server::*;
pub use environment::{case_count, number_from, seed, seeded};
pub use helm::Helm;
pub use kubectl::{Kubectl, Run};
pub use minimal_crd::minimal_crd;
pub use registry::Registry;

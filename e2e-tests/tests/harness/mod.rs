//! What the tests behind a real API server share: that server, and ways to put the chart or `deploy/` behind it.

#![allow(dead_code, unused_imports, unused_macros, reason = "each test uses a part")]

pub(crate) mod api;
mod api_server;
pub(crate) mod audit_log;
pub(crate) mod deploy_folders;
mod environment;
pub(crate) mod guide;
mod helm;
pub(crate) mod imitation;
pub(crate) mod install;
mod kubectl;
pub(crate) mod kubewarden_stand_in;
mod minimal_crd;
pub(crate) mod objects;
pub(crate) mod plan;
pub(crate) mod programs;
mod registry;
#[macro_use]
pub(crate) mod scenarios;
pub(crate) mod webhook;
pub(crate) mod why;

pub(crate) use api_server::*;
pub(crate) use environment::number_from;
pub(crate) use helm::Helm;
pub(crate) use kubectl::{Kubectl, Run};
pub(crate) use minimal_crd::minimal_crd;
pub(crate) use registry::Registry;

//! What the `cluster` and `controllers` tests share: a real API server, and ways to put `deploy/` behind it.

#![allow(dead_code, reason = "each of the two tests uses a part")]

mod api_server;
pub(crate) mod deploy_folders;
pub(crate) mod guide;
mod kubectl;
pub(crate) mod kubewarden_stand_in;
mod minimal_crd;
pub(crate) mod webhook;

pub(crate) use api_server::*;
pub(crate) use kubectl::{Kubectl, Run};
pub(crate) use minimal_crd::minimal_crd;

//! An admission policy for Cluster API node groups that cluster-autoscaler or Karpenter scales.
//!
//! [`validate`] and [`validate_settings`] speak Kubewarden's protocol. [`Policy`] gives the same
//! findings as data, for tools that present them in their own way.
//!
//! ```
//! use node_autoscaling_policy::{ObjectRef, Outcome, Policy};
//! use serde_json::json;
//!
//! let request = json!({
//!     "operation": "CREATE",
//!     "kind": { "group": "cluster.x-k8s.io", "version": "v1beta2", "kind": "MachineDeployment" },
//!     "object": { "spec": { "replicas": "3" } },
//! });
//! let nothing_else_exists = |_: ObjectRef<'_>| Ok(None);
//! let decision = Policy::new(&json!({}))?.evaluate(&request.to_string(), &nothing_else_exists)?;
//!
//! let finding = decision.findings().next().unwrap();
//! assert_eq!((finding.rule, finding.outcome), ("field-invalid", Outcome::Denied));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod decision;
mod engine;
#[cfg(feature = "guest")]
mod guest;
mod protocol;
mod rule_info;
mod rules;
#[cfg(feature = "schema")]
mod schema;
mod settings;
mod totals;

pub use decision::{Decision, Finding, Outcome, Source, Subject};
pub use engine::{Admitted, Depth, Lookup, ObjectRef, Policy, RequestError, User, Write};
pub use protocol::{validate, validate_settings};
pub use rule_info::{RuleInfo, rules};
#[cfg(feature = "schema")]
pub use schema::settings_schema;
pub use settings::SettingsError;
pub use totals::Census;

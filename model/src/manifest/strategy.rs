//! How a MachineDeployment replaces its machines.

use std::fmt;

use serde_json::Value;

use super::fields::{Spelled, as_count, first_set};
use crate::text::Escaped;

/// The strategy of a MachineDeployment, a pool entry or a worker class.
#[derive(Clone, Copy)]
pub struct RolloutStrategy<'v> {
    pub written: Spelled<'v>,
}

/// The bounds of a rolling update, with Cluster API's defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct RollingUpdate {
    pub max_surge: IntOrPercent,
    pub max_unavailable: IntOrPercent,
}

/// A number of machines or a share of them, as it is written. It may be neither, as when it is a `${VAR}`.
#[derive(Clone, Debug, PartialEq)]
pub struct IntOrPercent(Value);

impl<'v> RolloutStrategy<'v> {
    /// `holder` is a MachineDeployment's `spec`, a pool entry or a worker class.
    pub fn of(holder: &'v Value) -> Self {
        Self { written: first_set(holder, &["/rollout/strategy", "/strategy", "/rolloutStrategy"]) }
    }

    /// Whether an outdated machine stays until someone deletes it.
    pub fn is_on_delete(self) -> bool {
        self.written.value["type"] == "OnDelete"
    }

    pub fn rolling_update(self) -> RollingUpdate {
        let setting = |name: &str, default: i32| match &self.written.value["rollingUpdate"][name] {
            Value::Null => IntOrPercent(default.into()),
            written => IntOrPercent(written.clone()),
        };
        RollingUpdate { max_surge: setting("maxSurge", 1), max_unavailable: setting("maxUnavailable", 0) }
    }
}

impl RollingUpdate {
    /// How many machines a group of this size may have beyond its count.
    pub fn surge(&self, replicas: Option<i32>) -> Option<i32> {
        self.max_surge.of(replicas, f64::ceil)
    }

    /// How many machines a group of this size may lack.
    pub fn unavailable(&self, replicas: Option<i32>) -> Option<i32> {
        self.max_unavailable.of(replicas, f64::floor)
    }
}

impl IntOrPercent {
    fn of(&self, total: Option<i32>, round: fn(f64) -> f64) -> Option<i32> {
        let Some(text) = self.0.as_str() else { return as_count(&self.0) };
        let Some(percent) = text.strip_suffix('%') else { return text.parse().ok() };
        let percent: u16 = percent.parse().ok()?;
        Some(round(f64::from(percent) * f64::from(total?) / 100.0) as i32)
    }
}

impl fmt::Display for IntOrPercent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::String(text) => Escaped(text, 20).fmt(f),
            other => other.fmt(f),
        }
    }
}

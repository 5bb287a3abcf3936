//! The ports that a pod takes on its Node.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct HostPort {
    number: u64,
    protocol: String,
    /// Empty for every address.
    address: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ContainerPort {
    // Either number may be a placeholder.
    host_port: Value,
    container_port: Value,
    protocol: String,
    #[serde(rename = "hostIP")]
    host_ip: String,
}

impl ContainerPort {
    /// On the host's network, the API server takes a container's port for the host's.
    fn number(&self, is_on_host_network: bool) -> Option<&Value> {
        let given = |number: &&Value| !number.is_null() && **number != 0;
        Some(&self.host_port).filter(given).or(is_on_host_network.then_some(&self.container_port).filter(given))
    }

    pub(super) fn on_host(&self, is_on_host_network: bool) -> Option<HostPort> {
        Some(HostPort {
            number: self.number(is_on_host_network)?.as_u64()?,
            protocol: if self.protocol.is_empty() { "TCP" } else { &self.protocol }.to_owned(),
            address: if self.host_ip == "0.0.0.0" { "" } else { &self.host_ip }.to_owned(),
        })
    }

    pub(super) fn is_placeholder(&self, is_on_host_network: bool) -> bool {
        self.number(is_on_host_network).is_some_and(|number| !number.is_u64())
    }
}

impl HostPort {
    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        self.number == other.number
            && self.protocol == other.protocol
            && (self.address == other.address || self.address.is_empty() || other.address.is_empty())
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.protocol)
    }
}

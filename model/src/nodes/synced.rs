//! The labels that Cluster API copies from a Machine to its Node.

use super::Conventions;
use crate::syntax::label;

/// The domains that it always copies, and whether their subdomains count.
pub const SYNCED_DOMAINS: [(&str, bool); 3] =
    [("node-role.kubernetes.io", false), ("node-restriction.kubernetes.io", true), (OPEN_DOMAIN, true)];

/// The synced domain that has no meaning of its own.
pub const OPEN_DOMAIN: &str = "node.cluster.x-k8s.io";

pub fn is_synced(key: &str, conventions: &dyn Conventions) -> bool {
    is_in_synced_domain(key) || conventions.syncs_label(key)
}

pub fn is_in_synced_domain(key: &str) -> bool {
    let prefix = label::prefix(key);
    let covers =
        |(domain, subdomains): &(&str, bool)| prefix == *domain || (*subdomains && label::is_under(prefix, domain));
    SYNCED_DOMAINS.iter().any(covers)
}

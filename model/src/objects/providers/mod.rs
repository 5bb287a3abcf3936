//! What the policy knows of each provider: one file each, and a line in [`PROVIDERS`].

mod aws;
mod azure;
mod boot_commands;
mod eks;
mod gcp;
mod group_manager;
mod hypershift;
mod k0s;
mod k3s;
mod kubeadm;
mod node_fields;
mod notes;
mod others;
mod provider;
pub(super) mod rancher;
mod rke2;
mod talos;
mod talos_node;

pub use group_manager::GroupManager;
pub use node_fields::{NodeFields, Snippet};
pub(super) use provider::Reading;
pub use provider::{ProvidedKind, Provider, Role, Wrapping};
pub use rancher::ENTRY_FIELDS as RANCHER_ENTRY_FIELDS;

use super::infrastructure::{InfrastructureKind, PoolKind};
use super::reference::Reference;

pub const PROVIDERS: &[&Provider] = &[
    &kubeadm::PROVIDER,
    &rke2::PROVIDER,
    &k3s::PROVIDER,
    &k0s::PROVIDER,
    &talos::PROVIDER,
    &eks::PROVIDER,
    &aws::PROVIDER,
    &azure::PROVIDER,
    &gcp::PROVIDER,
    &rancher::PROVIDER,
    &others::PROVIDER,
];

pub fn kinds() -> impl Iterator<Item = &'static ProvidedKind> {
    PROVIDERS.iter().flat_map(|provider| provider.kinds)
}

pub fn accounts() -> impl Iterator<Item = &'static str> {
    PROVIDERS.iter().flat_map(|provider| provider.accounts).copied()
}

/// Looks at the first part of `group` only, as the rest depends on the settings.
pub fn find(group: &str, kind: &str) -> Option<(&'static ProvidedKind, Wrapping)> {
    let (name, wrapping) = match kind.strip_suffix("Template") {
        Some(name) => (name, Wrapping::Template),
        None => (kind, Wrapping::Plain),
    };
    let is_wanted = |it: &&ProvidedKind| it.name == name && group.split('.').next() == Some(it.role.group().0);
    Some((kinds().find(is_wanted).filter(|it| it.has_template || wrapping == Wrapping::Plain)?, wrapping))
}

pub(super) fn infrastructure_kind(reference: &Reference<'_>) -> InfrastructureKind {
    InfrastructureKind {
        pool: pool_kind(reference.kind),
        publishes_capacity: publishes_capacity(reference.group.unwrap_or_default(), reference.kind),
    }
}

/// A class refers to the pool's template kind.
fn pool_kind(kind: &str) -> Option<&'static PoolKind> {
    let name = kind.strip_suffix("Template").unwrap_or(kind);
    PROVIDERS.iter().flat_map(|provider| provider.pools).find(|pool| pool.name == name)
}

fn publishes_capacity(group: &str, kind: &str) -> bool {
    PROVIDERS.iter().flat_map(|provider| provider.capacity_publishers).any(|publisher| {
        match publisher.split_once('.') {
            Some((name, prefix)) => name == kind && group.split('.').next() == Some(prefix),
            None => *publisher == kind,
        }
    })
}

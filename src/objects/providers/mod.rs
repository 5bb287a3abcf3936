//! What the policy knows of each provider: one file each, and a line in [`PROVIDERS`].

mod k3s;
mod kubeadm;
mod rke2;

use super::Object;
use super::keys::Keys;
use super::metadata::Metadata;
use crate::document::Field;

pub(crate) const PROVIDERS: &[&Provider] = &[&kubeadm::PROVIDER, &rke2::PROVIDER, &k3s::PROVIDER];

pub(crate) struct Provider {
    /// The default accounts of its managers that write objects which the policy judges.
    pub accounts: &'static [&'static str],
    pub kinds: &'static [ProvidedKind],
}

/// A kind, and its template kind, which has the same name with `Template` after it.
pub(crate) struct ProvidedKind {
    pub name: &'static str,
    pub role: Role,
    /// The served versions, in the order in which a lookup tries them.
    pub versions: &'static [&'static str],
    /// Adds what the kind's `spec` says to the view.
    read: for<'a> fn(&Field<'a, '_>, &'a Keys, &mut Object<'a>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Bootstrap,
    ControlPlane,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wrapping {
    Plain,
    /// Holds the object that it stamps out under `spec.template`.
    Template,
}

impl Role {
    /// The first part of the API group.
    pub(crate) fn group_prefix(self) -> &'static str {
        match self {
            Self::Bootstrap => "bootstrap",
            Self::ControlPlane => "controlplane",
        }
    }
}

pub(crate) fn kinds() -> impl Iterator<Item = &'static ProvidedKind> {
    PROVIDERS.iter().flat_map(|provider| provider.kinds)
}

pub(crate) fn accounts() -> impl Iterator<Item = &'static str> {
    PROVIDERS.iter().flat_map(|provider| provider.accounts).copied()
}

/// Looks at the first part of `group` only, as the rest depends on the settings.
pub(crate) fn find(group: &str, kind: &str) -> Option<(&'static ProvidedKind, Wrapping)> {
    let (prefix, _) = group.split_once('.')?;
    let (name, wrapping) = match kind.strip_suffix("Template") {
        Some(name) => (name, Wrapping::Template),
        None => (kind, Wrapping::Plain),
    };
    Some((kinds().find(|it| it.name == name && it.role.group_prefix() == prefix)?, wrapping))
}

impl ProvidedKind {
    pub(super) fn read_into<'a>(
        &self,
        root: &Field<'a, '_>,
        wrapping: Wrapping,
        keys: &'a Keys,
        object: &mut Object<'a>,
    ) {
        let unwrapped = match wrapping {
            Wrapping::Plain => root.clone(),
            Wrapping::Template => root.at(&["spec", "template"]),
        };
        if self.role == Role::ControlPlane {
            object.control_plane.push(Metadata::read(&unwrapped));
        }
        (self.read)(&unwrapped.get("spec"), keys, object);
    }
}

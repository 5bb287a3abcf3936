//! A control plane of any provider.

use super::fields::Located;
use super::object::AnyObject;
use super::reference::ObjectReference;

pub struct ControlPlaneSpec<'v> {
    written: Located<'v>,
}

impl<'v> ControlPlaneSpec<'v> {
    /// Where providers and their API versions refer to the template of the machines.
    pub const INFRASTRUCTURE: &'static [&'static str] = &[
        "/machineTemplate/spec/infrastructureRef",
        "/machineTemplate/infrastructureRef",
        "/infrastructureRef",
        "/infrastructureTemplate",
    ];

    pub fn of(control_plane: AnyObject<'v>) -> Self {
        Self { written: control_plane.spec() }
    }

    pub fn infrastructure(&self) -> ObjectReference<'v> {
        ObjectReference::new(self.written.first_set(Self::INFRASTRUCTURE))
    }

    /// A hosted control plane has none.
    pub fn has_machines(&self) -> bool {
        self.infrastructure().is_set()
    }
}

/// The count of a control plane that declares none, by its kind or its template's. Only kubeadm's is known.
pub fn default_replicas(kind: &str) -> Option<i32> {
    is_kubeadm(kind).then_some(1)
}

/// Whether a kind of control plane, of bootstrap config or of their templates is kubeadm's.
pub fn is_kubeadm(kind: &str) -> bool {
    kind.starts_with("Kubeadm")
}

//! The parts of a topology that have machines.

/// Whose templates are patched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateHolder {
    ControlPlane,
    MachineDeployment,
    MachinePool,
}

impl TemplateHolder {
    pub const WORKERS: [Self; 2] = [Self::MachineDeployment, Self::MachinePool];

    /// Its name under the variable `builtin`.
    pub fn builtin_name(self) -> &'static str {
        match self {
            Self::ControlPlane => "controlPlane",
            Self::MachineDeployment => "machineDeployment",
            Self::MachinePool => "machinePool",
        }
    }

    /// Its name under `matchResources`, in a patch's selector.
    pub(super) fn selector_name(self) -> &'static str {
        match self {
            Self::ControlPlane => "controlPlane",
            Self::MachineDeployment => "machineDeploymentClass",
            Self::MachinePool => "machinePoolClass",
        }
    }

    /// Where it is written, as a pointer from a Cluster's `topology` or from a class's `spec`. Workers are a list.
    pub fn field(self) -> &'static str {
        match self {
            Self::ControlPlane => "/controlPlane",
            Self::MachineDeployment => "/workers/machineDeployments",
            Self::MachinePool => "/workers/machinePools",
        }
    }
}

//! A MachineDeployment, a MachineSet or a MachinePool.

use super::class::TemplateRole;
use super::fields::Located;
use super::object::AnyObject;
use super::reference::ObjectReference;
use super::strategy::RolloutStrategy;

pub struct NodeGroupSpec<'v> {
    written: Located<'v>,
}

impl<'v> NodeGroupSpec<'v> {
    pub const VERSION: &'static str = "/template/spec/version";
    pub const BOOTSTRAP: &'static str = "/template/spec/bootstrap/configRef";
    pub const INFRASTRUCTURE: &'static str = "/template/spec/infrastructureRef";

    pub fn of(group: AnyObject<'v>) -> Self {
        Self { written: group.spec() }
    }

    /// For a MachinePool, the reference is to the object itself.
    pub fn template(&self, role: TemplateRole) -> ObjectReference<'v> {
        ObjectReference::new(self.written.at(match role {
            TemplateRole::Bootstrap => Self::BOOTSTRAP,
            TemplateRole::Infrastructure => Self::INFRASTRUCTURE,
        }))
    }

    pub fn strategy(&self) -> RolloutStrategy<'v> {
        RolloutStrategy::of(self.written.value)
    }
}

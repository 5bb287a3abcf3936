//! Why a difference may replace no machine after all.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    // The two values may come to the same.
    Placeholder,
    UnreadableRequirement,
    MayBeDefault,
    OnlyOrder,
    ClassMayAgree,
    ConfigsMayBeAlike,
    MayBeOverwritten,

    // The API version changes too.
    Converted,
    FieldMoved,
    KubeletMoved,

    // It rests on a controller whose rules are not known.
    PoolProviderDecides,
    ControlPlaneProviderDecides,
    RancherDecides,
    CloudDecides,
    UnknownDriftRules,

    // It rests on other objects.
    TemplatesDecide,
    TemplateOutOfSight,
    IfInUse,
    TemplatePutBack,
    ClassKeepsTemplate,
    LeavesFreeze,

    // It rests on the machines that run.
    ComesSooner,
    NearExpiry,
    OneKindOfMachine,
    OnDelete,
    HoldEnds,
}

/// The words that follow "which may replace machines:".
impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Placeholder => "it rests on a ${VAR}, whose value is not known",
            Self::UnreadableRequirement => "it holds a ${VAR}, or cannot be read",
            Self::MayBeDefault => "it may be the provider's default",
            Self::OnlyOrder => "only its order differs",
            Self::ClassMayAgree => "the class may have the same value",
            Self::ConfigsMayBeAlike => "the two configs may be alike",
            Self::MayBeOverwritten => "a patch whose result is not known writes there too",
            Self::Converted => "the provider converts between its API versions",
            Self::FieldMoved => "the new API version moves or drops this field",
            Self::KubeletMoved => "in karpenter.sh/v1 it belongs to the NodeClass",
            Self::PoolProviderDecides => "a MachinePool's provider decides what replaces its machines",
            Self::ControlPlaneProviderDecides => "the control plane's provider decides whether it does",
            Self::RancherDecides => "Rancher decides whether it does",
            Self::CloudDecides => "that depends on what the cloud finds for it",
            Self::UnknownDriftRules => "this provider's rules for drift are not known",
            Self::TemplatesDecide => "that depends on the class's templates and patches",
            Self::TemplateOutOfSight => "the manifests do not have both templates to compare",
            Self::IfInUse => "that depends on which Clusters use it",
            Self::TemplatePutBack => "the topology controller puts a new template in its place",
            Self::ClassKeepsTemplate => "the class goes on using this template",
            Self::LeavesFreeze => "it names a pool or cluster that is not frozen",
            Self::ComesSooner => "the rollout comes sooner, unless it is over",
            Self::NearExpiry => "it replaces the machines whose certificates expire that soon",
            Self::OneKindOfMachine => {
                "the first machine goes by initConfiguration, and the others by joinConfiguration"
            }
            Self::OnDelete => "under OnDelete, each waits until someone deletes it",
            Self::HoldEnds => "it lets through the changes that were waiting",
        })
    }
}

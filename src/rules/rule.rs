//! What a rule says about itself. The engine, the schema, the reference and the linter all read this.

use model::objects::kind::Kind;
use model::objects::providers::Role;
use model::objects::reference::Relation;

use super::context::Context;
use super::report::Report;
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    Fix,
    Deny,
    Warn,
    Ignore,
}

/// What a rule can be run on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    NodeGroup,
    PoolEntry,
    /// A pool entry that an update takes out of its Cluster. The object is the Cluster, and the old one the entry.
    RemovedEntry,
    /// An object of any kind that is being deleted under a freeze.
    Deletion,
    Scale,
    Machine,
    /// All of it but its pool entries. So too for a ClusterClass.
    Cluster,
    ClusterClass,
    ControlPlane,
    BootstrapConfig,
    InfrastructurePool,
    NodePool,
    Workload,
}

pub(crate) struct Rule {
    pub id: &'static str,
    /// A line that sums the rule up, an empty line, and why it matters, in Markdown.
    pub description: &'static str,
    pub default: Action,
    /// It is run on nothing else.
    pub judges: &'static [Target],
    /// An object is looked up only if an active rule needs it. A rule that judges pool entries always needs the class.
    pub needs: &'static [Relation],
    /// For a rule that has nothing to find until a setting is given.
    pub is_turned_on: fn(&Settings) -> bool,
    /// Where it denies `exempt.controllers` too, though one denial stalls a controller's whole Cluster.
    pub binds_controllers_on: &'static [Target],
    /// Whether only the linter runs it, as a cluster cannot tell a manifest from a stored object.
    pub is_for_manifests_only: bool,
    pub run: fn(&Context<'_, '_>, &mut Report<'_>),
}

/// Defines a [`Rule`]. Its doc comment is published as its description.
macro_rules! rule {
    (
        $(#[doc = $line:literal])+
        $name:ident = $run:ident { id: $id:literal, default: $default:ident, judges: [$($target:ident),+]
            $(, needs: [$($relation:ident),+])? $(, turned_on_by: $is_on:expr)? $(, is: $flag:ident)? }
    ) => {
        $(#[doc = $line])+
        pub(crate) const $name: $crate::rules::Rule = $crate::rules::Rule {
            id: $id,
            description: concat!($($line, "\n"),+),
            default: $crate::rules::Action::$default,
            judges: &[$($crate::rules::Target::$target),+],
            $(needs: &[$(model::objects::reference::Relation::$relation),+],)?
            $(is_turned_on: $is_on,)?
            run: $run,
            ..$crate::rules::rule::rule!(@base $($flag)?)
        };
    };
    (@base) => { $crate::rules::Rule::PLAIN };
    (@base $flag:ident) => { $crate::rules::Rule::$flag };
}
pub(super) use rule;

impl Rule {
    pub(super) const PLAIN: Self = Self {
        id: "",
        description: "",
        default: Action::Ignore,
        judges: &[],
        needs: &[],
        is_turned_on: |_| true,
        binds_controllers_on: &[],
        is_for_manifests_only: false,
        run: |_, _| {},
    };
    pub(super) const FOR_MANIFESTS_ONLY: Self = Self { is_for_manifests_only: true, ..Self::PLAIN };
    pub(super) const BINDING_ON_CONTROLLERS: Self =
        Self { binds_controllers_on: &[Target::NodeGroup, Target::PoolEntry], ..Self::PLAIN };

    pub(crate) fn is_fix(&self) -> bool {
        self.default == Action::Fix
    }

    pub(crate) fn uses(&self, relation: Relation) -> bool {
        self.needs.contains(&relation) || (relation == Relation::Class && self.judges.contains(&Target::PoolEntry))
    }

    /// The actions that settings may choose.
    pub(crate) fn actions(&self) -> [Action; 3] {
        [if self.is_fix() { Action::Fix } else { Action::Deny }, Action::Warn, Action::Ignore]
    }
}

impl Action {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Fix => "fix",
            Self::Deny => "deny",
            Self::Warn => "warn",
            Self::Ignore => "ignore",
        }
    }
}

impl Target {
    pub(crate) fn of(kind: Kind) -> Self {
        match kind {
            Kind::Group(_) => Self::NodeGroup,
            Kind::Scale(_) | Kind::NodePoolScale => Self::Scale,
            Kind::Machine => Self::Machine,
            Kind::Cluster => Self::Cluster,
            Kind::ClusterClass => Self::ClusterClass,
            Kind::NodePool => Self::NodePool,
            Kind::Workload(_) => Self::Workload,
            Kind::Provided(provided, _) => match provided.role {
                Role::Bootstrap => Self::BootstrapConfig,
                Role::ControlPlane => Self::ControlPlane,
                Role::InfrastructurePool => Self::InfrastructurePool,
                Role::Cluster(_) => Self::Cluster,
            },
        }
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::NodeGroup => "node groups",
            Self::PoolEntry => "pool entries",
            Self::RemovedEntry => "removed pool entries",
            Self::Deletion => "deletions",
            Self::Scale => "`/scale`",
            Self::Machine => "Machines",
            Self::Cluster => "Clusters",
            Self::ClusterClass => "ClusterClasses",
            Self::ControlPlane => "control planes",
            Self::BootstrapConfig => "bootstrap configs",
            Self::InfrastructurePool => "infrastructure pools",
            Self::NodePool => "NodePools",
            Self::Workload => "workloads",
        }
    }
}

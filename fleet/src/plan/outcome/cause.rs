//! Why something happens to a group. `wording.rs` has the words for each cause.
//!
//! A cause holds names and counts. It holds a field's value only inside a [`ValueChange`], which keeps none that may
//! be a secret.

use model::Change;
use model::go_template::{FieldChain, NotUnderstood};
use model::manifest::gitops::GitOpsMark;
use model::rollout::machine_pool::VersionIgnored;
use model::rollout::upgrade::Refusal;
use model::rollout::{Difference, Doubt, ValueChange, worth_showing};

use super::effect::Effect;
use super::node_pool_cause::{NodePoolBlocker, NodePoolCause};
pub use super::subject::{FieldEdit, KindAndName};
use crate::{Place, Sourced};

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The group comes or goes.
    Existence(Existence),
    /// Machines are added or deleted.
    Count {
        direction: Direction,
        reason: CountReason,
    },
    Limit(LimitEdit),
    /// Machines are replaced, unless there is a doubt.
    Rollout {
        trigger: Trigger,
        doubt: Option<Uncertainty>,
    },
    InPlace(InPlaceEdit),
    Blocked(Blocker),
    Unknown(Unforeseeable),
    /// One that only Karpenter has.
    NodePool(NodePoolCause),
    /// What follows from a pool entry's move to another worker class.
    OtherWorkerClass {
        names: Change<String>,
        consequence: Box<Cause>,
    },
}

/// How two templates differ: the most certain edit, and then each other one whose value may be printed.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldEdits {
    /// Never empty.
    pub shown: Vec<FieldEdit>,
    /// How many more there are than fit in a message.
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Existence {
    NewObject(KindAndName),
    NewTopology,
    NewEntry,
    NewRancherPool,
    /// The object left the manifests.
    Pruned(KindAndName),
    PrunedNodePool(KindAndName),
    RemovedTopology,
    /// `successor` is a new entry of the same worker class.
    RemovedEntry {
        successor: Option<String>,
    },
    RemovedRancherPool,
    /// The object left the manifests, and has a mark against pruning.
    Kept {
        object: KindAndName,
        mark: GitOpsMark,
    },
    /// The same, but only Helm honours the mark, and nothing shows that Helm installed the object.
    MayBeKept {
        object: KindAndName,
        mark: GitOpsMark,
    },
    /// A Namespace left the manifests, which may be of another cluster than the object.
    NamespaceMayGo(KindAndName),
    /// The object has changed, and has a mark for which it is then deleted and made again.
    Recreated {
        object: KindAndName,
        mark: GitOpsMark,
    },
    /// The same, for a mark that does so only because the update is refused.
    Forced {
        object: KindAndName,
        mark: GitOpsMark,
    },
    /// The object is new in the manifests, and the dump has it.
    AlreadyRuns(KindAndName),
    /// The object seems new, but some of the base was not read.
    MayBeNew(KindAndName),
    /// The object seems gone, but some of the new manifests were not read.
    MayBeGone(KindAndName),
}

/// Which way a count goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Up,
    Down,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CountReason {
    /// `replicas` is edited, and its old value is what runs.
    Edited(ValueChange),
    /// `replicas` is edited, and another count runs.
    EditedWhileOtherRuns {
        change: ValueChange,
        running: i32,
    },
    /// `replicas` is declared, and how many run is not known.
    RunningUnknown(ValueChange),
    /// What the new `replicas` comes to is not known.
    ResultUnknown(ValueChange),
    /// `replicas` is as it was, and the apply writes it over what has scaled the group since.
    Reapplied {
        declared: i32,
        running: i32,
    },
    Removed {
        default: i32,
    },
    /// The policy moves the running count into new limits.
    RaisedToMin(i32),
    LoweredToMax(i32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum LimitEdit {
    /// `running_below` is the running count, if that is below the new min.
    Min { change: ValueChange, running_below: Option<i32> },
    /// `running_above` is the running count, if that is above the new max.
    Max { change: ValueChange, running_above: Option<i32> },
}

/// What starts a rollout.
#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    /// A field of the group itself.
    Field(FieldEdit),
    /// A field of an object that the group refers to.
    InObject {
        object: KindAndName,
        edit: FieldEdit,
    },
    /// The group refers to another template, which the manifests have beside the old one.
    Reference {
        reference: FieldEdit,
        edits: FieldEdits,
    },
    /// The Cluster names another class.
    OtherClass(ValueChange),
    ClassComesOrGoes,
    /// The class names another template. `edits` are how that differs, if the manifests have both.
    OtherTemplate {
        template: KindAndName,
        edits: Option<FieldEdits>,
    },
    /// The manifests now have a template that the class names.
    TemplateArrives(KindAndName),
    /// The manifests no longer have a template that the class names.
    TemplateLeaves(KindAndName),
    InTemplate {
        template: KindAndName,
        edits: FieldEdits,
    },
    /// The class's patches make another template. `result` is how that differs, if it is known.
    Patches {
        input: PatchInput,
        result: Option<PatchResult>,
    },
}

/// What has changed among the things that patches rest on.
#[derive(Clone, Debug, PartialEq)]
pub enum PatchInput {
    NewOrChangedPatch { name: String },
    DroppedPatch { name: String },
    Variable { chain: FieldChain, change: ValueChange },
    Order,
}

/// The fields of a patched template that differ.
#[derive(Clone, Debug, PartialEq)]
pub struct PatchResult {
    pub template_kind: String,
    pub edits: FieldEdits,
}

/// Why a trigger may replace no machine after all.
#[derive(Clone, Debug, PartialEq)]
pub enum Uncertainty {
    /// One that comes of comparing two objects.
    Doubt(Doubt),
    UnresolvedPatch {
        name: String,
        why: WhyUnresolved,
    },
    /// The manifests lack the class, or its worker class, on at least one side.
    ClassOutOfSight {
        name: String,
    },
    /// Cluster API refuses the step from the base's version, and no dump shows that this is the one that runs.
    MayBeRefused(Refusal),
}

/// Why the result of a patch is not known.
#[derive(Clone, Debug, PartialEq)]
pub enum WhyUnresolved {
    External,
    NotUnderstood(NotUnderstood),
    NotYaml,
    /// It branches on a value that holds a `${VAR}`.
    RestsOnPlaceholder,
    MissingVariable {
        name: String,
    },
    /// Its path is not in the template.
    DoesNotApply,
}

/// A change that leaves the machines where they are.
#[derive(Clone, Debug, PartialEq)]
pub enum InPlaceEdit {
    Field(FieldEdit),
    Label(FieldEdit),
    Annotation(FieldEdit),
    InClass(FieldEdit),
    /// `replicas` is edited, and comes to the count that runs.
    SameCount(ValueChange),
    /// A MachineSet replaces none of its machines.
    OfMachineSet(FieldEdit),
    /// The time of a rollout moves back from one that has passed.
    RolloutOver(FieldEdit),
    /// A MachinePool's version, which replaces nothing in this cloud's pool.
    PoolVersion {
        edit: FieldEdit,
        pool: KindAndName,
        why: VersionIgnored,
    },
    InBootstrapTemplate {
        template: KindAndName,
        edits: FieldEdits,
    },
    /// Most providers refuse such an edit.
    InMachineTemplate {
        template: KindAndName,
        edits: FieldEdits,
    },
    /// The class names another template, with the same content.
    EqualTemplate(KindAndName),
    /// The entry names another worker class, with the same templates.
    EqualWorkerClass(ValueChange),
    /// The class gives a variable another default, and the Cluster has stored the old one.
    DefaultKept {
        variable: String,
    },
}

/// What keeps a change from taking effect.
#[derive(Clone, Debug, PartialEq)]
pub enum Blocker {
    Paused(KindAndName),
    OnDelete,
    UpgradeDeferred,
    NotApplied(GitOpsMark),
    MissingTemplate(KindAndName),
    MissingClass(KindAndName),
    MissingTemplateOfClass(KindAndName),
    MissingWorkerClass {
        class: KindAndName,
        name: String,
    },
    /// One of the class's patches compares values of two types, which is an error in Go.
    PatchFails {
        name: String,
    },
    TopologyComesOrGoes,
    UpgradeRefused(Refusal),
    NodePool(NodePoolBlocker),
    /// This project's policy denies the object.
    Denied {
        rule: &'static str,
    },
}

/// A change whose outcome cannot be worked out.
#[derive(Clone, Debug, PartialEq)]
pub enum Unforeseeable {
    // What was held back goes ahead, and the manifests do not show what that is.
    Resumed(KindAndName),
    NoLongerOnDelete,
    NoLongerDeferred,
    TemplateArrives(KindAndName),

    InPlaceExtension,
    OtherClusterName,
    /// Its environment has gone, and a new one has an object of its name.
    OtherEnvironment,
    OtherRelease,
    FirstMachineMayStay,
    /// An edit to a control plane that a cloud runs.
    MayReachNodes(FieldEdit),

    // A class or a template that no group in sight uses.
    UnusedChanges(KindAndName),
    UnusedLeaves(KindAndName),

    // The object cannot be compared.
    Nameless,
    UnknownController,
    /// `error` is the reader's, which never quotes the object.
    UnreadableObject {
        error: String,
    },
}

impl Cause {
    /// What it does, if nothing holds it up.
    pub fn effect(&self) -> Effect {
        match self {
            Self::Existence(existence) => existence.effect(),
            Self::Count { direction: Direction::Up, .. } => Effect::Grow,
            Self::Count { direction: Direction::Down, .. } => Effect::Shrink,
            Self::Count { direction: Direction::Unknown, .. } => Effect::Unknown,
            Self::Limit(_) => Effect::Limits,
            Self::Rollout { doubt: None, .. } => Effect::Replace,
            Self::Rollout { doubt: Some(_), .. } | Self::Unknown(_) => Effect::Unknown,
            Self::InPlace(_) => Effect::InPlace,
            Self::Blocked(_) => Effect::Stalls,
            Self::NodePool(cause) => cause.effect(),
            Self::OtherWorkerClass { consequence, .. } => consequence.effect(),
        }
    }

    /// Whether the API server finds the update invalid, or may.
    pub(in crate::plan) fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::Unknown(Unforeseeable::OtherClusterName)
                | Self::Rollout { doubt: Some(Uncertainty::MayBeRefused(_)), .. }
                | Self::Blocked(
                    Blocker::MissingWorkerClass { .. }
                        | Blocker::TopologyComesOrGoes
                        | Blocker::UpgradeRefused(_)
                        | Blocker::NodePool(NodePoolBlocker::OtherTypeOfNodeClass | NodePoolBlocker::StaticOrDynamic)
                )
        )
    }

    pub(in crate::plan) fn rollout(trigger: Trigger, doubt: Option<Doubt>) -> Self {
        Self::Rollout { trigger, doubt: doubt.map(Uncertainty::Doubt) }
    }

    /// The rollout that a difference in the group itself starts.
    pub(in crate::plan) fn of_difference(difference: &Difference) -> Self {
        Self::rollout(Trigger::Field(difference.into()), difference.doubt)
    }

    /// The rollout that a difference in an object which the group refers to starts.
    pub(in crate::plan) fn of_difference_in(object: KindAndName, difference: &Difference) -> Self {
        Self::rollout(Trigger::InObject { object, edit: difference.into() }, difference.doubt)
    }

    pub(in crate::plan) fn at(self, place: Place) -> Sourced<Self> {
        Sourced { value: self, place }
    }
}

impl Existence {
    pub(in crate::plan) fn effect(&self) -> Effect {
        match self {
            Self::NewObject(_) | Self::NewTopology | Self::NewEntry | Self::NewRancherPool => Effect::Create,
            Self::Pruned(_)
            | Self::PrunedNodePool(_)
            | Self::Recreated { .. }
            | Self::Forced { .. }
            | Self::RemovedTopology
            | Self::RemovedEntry { .. }
            | Self::RemovedRancherPool => Effect::Delete,
            Self::Kept { .. } => Effect::InPlace,
            Self::AlreadyRuns(_)
            | Self::MayBeNew(_)
            | Self::MayBeGone(_)
            | Self::MayBeKept { .. }
            | Self::NamespaceMayGo(_) => Effect::Unknown,
        }
    }

    pub(in crate::plan) fn at(self, place: Place) -> Sourced<Self> {
        Sourced { value: self, place }
    }
}

impl FieldEdits {
    /// `None` if there is no difference.
    pub(in crate::plan) fn of(differences: &[Difference]) -> Option<Self> {
        const MOST_SHOWN: usize = 20;
        let mut all = worth_showing(differences);
        let shown: Vec<_> = all.by_ref().take(MOST_SHOWN).map(FieldEdit::from).collect();
        (!shown.is_empty()).then(|| Self { shown, left_out: all.count() })
    }
}

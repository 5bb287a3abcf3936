//! The words for causes and paces. Karpenter's are in `node_pool_wording.rs`, and no other part of the plan makes a
//! sentence, or reads one.

use std::fmt::{Display, Formatter, Result};

use model::document::{Step, pointer};
use model::manifest::gitops::{GitOpsMark, Tool};
use model::manifest::{DEFER_UPGRADE, HOLD_UPGRADE_SEQUENCE, RollingUpdate};
use model::rollout::machine_pool::VersionIgnored;
use model::rollout::shown_key;
use model::rollout::upgrade::Refusal;
use model::text::{Escaped, Quoted, printable};

use super::cause::{
    Blocker, Cause, CountReason, Existence, FieldEdit, FieldEdits, InPlaceEdit, KindAndName, LimitEdit, PatchInput,
    PatchResult, Trigger, Uncertainty, Unforeseeable, WhyUnresolved,
};
use super::effect::Effect;
use super::group_change::GroupChange;
use super::pace::Pace;

// A user's text is cut after this many characters.
const LONGEST_KIND: usize = 64;
const LONGEST_PATH: usize = 120;

impl GroupChange {
    /// The words for one of its causes. An edit in place is marked where the effects do not say that there is one.
    pub fn message(&self, cause: &Cause) -> String {
        if cause.effect() == Effect::InPlace && !self.effects.contains(&Effect::InPlace) {
            format!("in place: {cause}")
        } else {
            cause.to_string()
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Existence(existence) => existence.fmt(f),
            Self::Count { reason, .. } => reason.fmt(f),
            Self::Limit(edit) => edit.fmt(f),
            Self::Rollout { trigger, doubt: None } => trigger.fmt(f),
            Self::Rollout { trigger, doubt: Some(doubt) } => {
                write!(f, "{trigger}, which may replace machines: {doubt}")
            }
            Self::InPlace(edit) => edit.fmt(f),
            Self::Blocked(blocker) => blocker.fmt(f),
            Self::Unknown(unforeseeable) => unforeseeable.fmt(f),
            Self::NodePool(cause) => cause.fmt(f),
            Self::OtherWorkerClass { names, consequence } => {
                write!(f, "class changes from {} to {}: {consequence}", Quoted(&names.before), Quoted(&names.after))
            }
        }
    }
}

/// As in `KubeadmConfigTemplate "workers"`.
impl Display for KindAndName {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{} {}", printable(&self.kind, LONGEST_KIND), Quoted(&self.name))
    }
}

/// As in `files[0].content changes`.
impl Display for FieldEdit {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut path = String::new();
        for name in pointer::steps(&self.pointer) {
            // With no parent, a label's plain key is written as a field is, which suits a sentence: `labels.team`.
            Step::of_member(&name, "", shown_key(&name)).append_to(&mut path);
        }
        write!(f, "{} {}", Escaped(&path, LONGEST_PATH), self.change)
    }
}

impl Display for FieldEdits {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut parts: Vec<_> = self.shown.iter().map(FieldEdit::to_string).collect();
        parts.extend((self.left_out > 0).then(|| format!("{} more", self.left_out)));
        f.write_str(&parts.join(", and "))
    }
}

impl Display for Existence {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const PRUNED: &str = "left the manifests, and is deleted if your GitOps tool prunes";
        match self {
            Self::NewObject(object) => write!(f, "{object} is new"),
            Self::NewTopology => f.write_str("the topology is new"),
            Self::NewEntry => f.write_str("the entry is new"),
            Self::NewRancherPool => f.write_str("the pool is new"),
            Self::Pruned(object) => write!(f, "{object} {PRUNED}"),
            Self::PrunedNodePool(pool) => write!(f, "{pool} {PRUNED}; no budget holds its Nodes back"),
            Self::RemovedTopology => f.write_str("the topology was removed"),
            Self::RemovedEntry { successor: None } => f.write_str("the entry was removed"),
            Self::RemovedEntry { successor: Some(name) } => {
                write!(f, "the entry was removed; {} is new, so this looks like a rename", Quoted(name))
            }
            Self::RemovedRancherPool => f.write_str("the pool was removed"),
            Self::Kept { object, mark: GitOpsMark { key, value, .. } } => {
                write!(f, "{object} left the manifests, and stays, as it has {key}: {value}")
            }
            Self::MayBeKept { object, mark: GitOpsMark { key, value, .. } } => write!(
                f,
                "{object} left the manifests, and has {key}: {value}; Helm would keep it, but Argo CD and Flux's \
                 Kustomizations would prune it"
            ),
            Self::NamespaceMayGo(namespace) => {
                write!(f, "{namespace} left the manifests, and takes the group along if both are of one cluster")
            }
            Self::Recreated { object, mark } => write!(
                f,
                "{object} has changed, and {} deletes it and makes it again, as it has Force=true and {}",
                name_of(mark.tool),
                mark.value
            ),
            Self::Forced { object, mark: GitOpsMark { tool, key, value } } => write!(
                f,
                "the update of {object} is refused, so {} deletes it and makes it again, as it has {key}: {value}",
                name_of(*tool)
            ),
            Self::AlreadyRuns(object) => write!(f, "{object} is not in the base, but the cluster has it already"),
            Self::MayBeNew(object) => write!(f, "{object} is not in the base, but may be in what could not be read"),
            Self::MayBeGone(object) => {
                write!(f, "{object} is not among the manifests, but may be in what could not be read")
            }
        }
    }
}

fn name_of(tool: Tool) -> &'static str {
    match tool {
        Tool::Flux => "Flux",
        Tool::ArgoCd => "Argo CD",
        Tool::Helm => "Helm",
    }
}

impl Display for CountReason {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Edited(change) => write!(f, "replicas {change}"),
            Self::EditedWhileOtherRuns { change, running } => write!(f, "replicas {change}, while {running} run"),
            Self::RunningUnknown(change) => {
                write!(f, "replicas {change}, and how many run is not known without --live")
            }
            Self::ResultUnknown(change) => write!(f, "replicas {change}, and the count that follows is not known"),
            Self::Reapplied { declared, running } => {
                write!(f, "the apply sets replicas to {declared} again, while {running} run")
            }
            Self::Removed { default } => write!(f, "replicas is removed, which gives a count of {default}"),
            Self::RaisedToMin(min) => write!(f, "the policy moves a count below {min} into the new limits"),
            Self::LoweredToMax(max) => write!(f, "the policy moves a count above {max} into the new limits"),
        }
    }
}

impl Display for LimitEdit {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Min { change, running_below: None } => write!(f, "min {change}"),
            Self::Min { change, running_below: Some(count) } => {
                write!(f, "min {change}; {count} run, and no more come until pods need them")
            }
            Self::Max { change, running_above: None } => write!(f, "max {change}"),
            Self::Max { change, running_above: Some(count) } => {
                write!(f, "max {change}; {count} run, and stay until the autoscaler finds them idle")
            }
        }
    }
}

impl Display for Trigger {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Field(edit) => edit.fmt(f),
            Self::InObject { object, edit } => write!(f, "in {object}, {edit}"),
            Self::Reference { reference, edits } => write!(f, "{reference}, where {edits}"),
            Self::OtherClass(change) => write!(f, "the class {change}"),
            Self::ClassComesOrGoes => f.write_str("the class comes or goes"),
            Self::OtherTemplate { template, edits: None } => write!(f, "the class now refers to {template}"),
            Self::OtherTemplate { template, edits: Some(edits) } => {
                write!(f, "the class now refers to {template}, where {edits}")
            }
            Self::TemplateArrives(template) => write!(f, "the class gains its {template}"),
            Self::TemplateLeaves(template) => write!(f, "the class loses its {template}"),
            Self::InTemplate { template, edits } => write!(f, "in the class's {template}, {edits}"),
            Self::Patches { input, result: None } => input.fmt(f),
            Self::Patches { input, result: Some(PatchResult { template_kind, edits }) } => {
                write!(f, "{input}, so in the {} {edits}", printable(template_kind, LONGEST_KIND))
            }
        }
    }
}

impl Display for PatchInput {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::NewOrChangedPatch { name } => write!(f, "the patch {} is new or changed", Quoted(name)),
            Self::DroppedPatch { name } => write!(f, "the patch {} no longer applies", Quoted(name)),
            Self::Variable { chain, change } => {
                let names: Vec<_> = chain.iter().map(|name| shown_key(name)).collect();
                write!(f, "the variable {} {change}", Quoted(&names.join(".")))
            }
            Self::Order => f.write_str("the patches change their order"),
        }
    }
}

impl Display for Uncertainty {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Doubt(doubt) => doubt.fmt(f),
            Self::UnresolvedPatch { name, why } => write!(f, "the patch {} {why}", Quoted(name)),
            Self::ClassOutOfSight { name } => {
                write!(f, "the manifests do not have its templates in ClusterClass {} on both sides", Quoted(name))
            }
            Self::MayBeRefused(refusal) => write!(
                f,
                "{}, but it may have refused the base's version too; give the Cluster to --live, to show which version runs",
                Blocker::UpgradeRefused(*refusal)
            ),
        }
    }
}

/// The end of a sentence that starts with the patch.
impl Display for WhyUnresolved {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::External => f.write_str("is external"),
            Self::NotUnderstood(what) => write!(f, "has {what}, which is not understood"),
            Self::NotYaml => f.write_str("renders to something that is not YAML"),
            Self::RestsOnPlaceholder => f.write_str("rests on a ${VAR}"),
            Self::MissingVariable { name } => write!(f, "needs the variable {}, which has no value", Quoted(name)),
            Self::DoesNotApply => f.write_str("does not apply to the template as the manifests have it"),
        }
    }
}

impl Display for InPlaceEdit {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const LATER: &str = "only later machines get it";
        match self {
            Self::Field(edit) => edit.fmt(f),
            Self::Label(edit) => write!(f, "label {edit}"),
            Self::Annotation(edit) => write!(f, "annotation {edit}"),
            Self::InClass(edit) => write!(f, "in the class, {edit}"),
            Self::SameCount(change) => write!(f, "replicas {change}, and the count stays"),
            Self::OfMachineSet(edit) => write!(f, "{edit}; {LATER}"),
            Self::RolloutOver(edit) => write!(f, "{edit}, and the rollout for the later time has begun already"),
            Self::PoolVersion { edit, pool, why: VersionIgnored::RefreshDisabled } => {
                write!(f, "{edit}, but {pool} has its instance refresh disabled")
            }
            Self::PoolVersion { edit, pool, .. } => write!(f, "{edit}, but {pool} keeps the image that it names"),
            Self::InBootstrapTemplate { template, edits } => write!(f, "in {template}, {edits}; {LATER}"),
            Self::InMachineTemplate { template, edits } => {
                write!(f, "in {template}, {edits}; {LATER}, if its provider allows the edit")
            }
            Self::EqualTemplate(template) => write!(f, "the class now refers to {template}, which comes to the same"),
            Self::EqualWorkerClass(change) => write!(f, "class {change}, which has the same templates"),
            Self::DefaultKept { variable } => write!(
                f,
                "the variable {} has another default, but the Cluster keeps the one that it stored",
                Quoted(variable)
            ),
        }
    }
}

impl Display for Blocker {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const MISSING: &str = "is not among the manifests";
        const STOPS: &str = "so Cluster API stops work on this Cluster";
        match self {
            Self::Paused(object) => write!(f, "{object} is paused"),
            Self::OnDelete => f.write_str("under OnDelete, each machine stays until someone deletes it"),
            Self::UpgradeDeferred => write!(f, "{DEFER_UPGRADE} or {HOLD_UPGRADE_SEQUENCE} holds it back"),
            Self::NotApplied(GitOpsMark { key, value, .. }) => {
                write!(f, "Flux does not update an object that has {key}: {value}")
            }
            Self::MissingTemplate(template) => write!(f, "{template} {MISSING}, so no machine can be made"),
            Self::MissingClass(class) => write!(f, "{class} {MISSING}, {STOPS}"),
            Self::MissingTemplateOfClass(template) => write!(f, "the class's {template} {MISSING}, {STOPS}"),
            Self::MissingWorkerClass { class, name } => {
                write!(f, "{class} has no worker class {}, so Cluster API refuses the change", Quoted(name))
            }
            Self::PatchFails { name } => write!(
                f,
                "the patch {} compares values of two types, {STOPS}; a variable's number is a float: write 3.0 for 3",
                Quoted(name)
            ),
            Self::UpgradeRefused(refusal) => f.write_str(match refusal {
                Refusal::Incomplete => "Cluster API refuses a version without its patch number",
                Refusal::SkipsMinor => "Cluster API refuses an upgrade that skips a minor version",
                Refusal::Downgrade => "Cluster API refuses to lower a topology's version",
                Refusal::NotInClass => "Cluster API refuses a version that is not among the class's kubernetesVersions",
            }),
            Self::TopologyComesOrGoes => {
                f.write_str("Cluster API refuses to add a topology to a Cluster, or to take one away")
            }
            Self::NodePool(blocker) => blocker.fmt(f),
            Self::Denied { rule } => {
                write!(f, "the policy denies the object by {rule}, so this happens only once it is admitted")
            }
        }
    }
}

impl Display for Unforeseeable {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const UNUSED: &str =
            "and may be used by groups that are not among the manifests; give those too, or use --live";
        match self {
            Self::Resumed(object) => write!(f, "{object} is no longer paused, so earlier changes may roll out now"),
            Self::NoLongerOnDelete => {
                f.write_str("the strategy is no longer OnDelete, so machines of earlier templates are replaced now")
            }
            Self::NoLongerDeferred => {
                f.write_str("its upgrade is no longer deferred, so one that waits replaces its machines now")
            }
            Self::TemplateArrives(template) => {
                write!(f, "{template} is new in the manifests, so a rollout that waited for it starts now")
            }
            Self::FirstMachineMayStay => {
                f.write_str("the first machine goes by initConfiguration, so it stays if it still runs")
            }
            Self::MayReachNodes(edit) => write!(f, "{edit}; the cloud decides what that does to the cluster's Nodes"),
            Self::UnusedChanges(object) => write!(f, "{object} has changed, {UNUSED}"),
            Self::UnusedLeaves(object) => write!(f, "{object} left the manifests, {UNUSED}"),
            Self::InPlaceExtension => f.write_str("a runtime extension may update the machines in place instead"),
            Self::OtherClusterName => f.write_str(
                "clusterName cannot change: the update is refused, unless the group is deleted and made again",
            ),
            Self::OtherEnvironment => f.write_str(
                "its environment is gone, and this one is new; unless both are one cluster, its machines there are deleted",
            ),
            Self::OtherRelease => f.write_str("it moves to another Helm release, and the old one's removal may delete it"),
            Self::Nameless => f.write_str("it has no name, so nothing says which object it is"),
            Self::UnknownController => f.write_str("it has changed, and what its controller then does is not known"),
            Self::UnreadableObject { error } => f.write_str(error),
        }
    }
}

/// The words that follow "3 machines replaced,".
impl Display for Pace {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::OneAtATime => f.write_str("1 at a time"),
            Self::ByProvider => f.write_str("at the provider's pace"),
            Self::Rolling { settings: RollingUpdate { max_surge, max_unavailable }, at_once } => {
                let settings = format!("maxSurge {max_surge}, maxUnavailable {max_unavailable}");
                match at_once {
                    Some(count) => write!(f, "up to {count} at a time ({settings})"),
                    None => f.write_str(&settings),
                }
            }
            Self::Budgets(budgets) => budgets.fmt(f),
        }
    }
}

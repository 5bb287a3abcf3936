//! The sentences for what was assumed.

use model::text::counted;

use super::{autoscaler, observed, shortened};
use crate::autoscaler::ASSUMED_MINOR;
use crate::why::reasons::Assumption;

pub(crate) fn assumption(assumption: &Assumption<'_>) -> String {
    match *assumption {
        Assumption::DumpCountsOverManifest => {
            "Where a group is in a dump and in a manifest, the dump counts. Leave it out to ask about the manifest."
                .to_owned()
        }
        Assumption::NodesLeftOut { count } => {
            format!(
                "The answer leaves out {} whose annotations name another Cluster or namespace.",
                counted(count, "Node")
            )
        }
        Assumption::NodesMatchedByName => "Nodes were matched to groups by the names of their MachineSets. \
             To be sure, add a dump of machinedeployments and machinesets."
            .to_owned(),
        Assumption::DefaultAutoscaler => format!(
            "cluster-autoscaler is not in the input, so version 1.{ASSUMED_MINOR} with its default flags is assumed. \
             Add its Deployment to be sure."
        ),
        Assumption::OlderPodAtWork(fault) => format!(
            "An older Pod of the autoscaler is taken to be at work. Without it: {}",
            shortened(&autoscaler::fault(fault).message)
        ),
        Assumption::SwitchReadAsTrue { name } => {
            format!("The autoscaler reads --{name} as true, and passes over the word after it. Write --{name}=false.")
        }
        Assumption::StatusNotSeen { name } => shortened(&format!(
            "The autoscaler's status was not seen. --status-config-map-name puts it in the ConfigMap {name}."
        )),
        Assumption::GroupIsLinux => {
            "Where nothing gives a group's operating system, it is taken to be Linux.".to_owned()
        }
        Assumption::Unreadable { kind, cause } => shortened(&format!(
            "What rests on {} is unknown, as those could not be read: {cause}",
            observed::objects_of(kind)
        )),
        Assumption::ManagedFromElsewhere => {
            "Cluster API has made these Nodes, and its objects are in another cluster. Name that with --management-context.".to_owned()
        }
        Assumption::NodesAreEmpty => {
            "The input holds no Pods, so every Node counts as empty. Add pods to the dump.".to_owned()
        }
        Assumption::PolicyIsInstalled => {
            "Groups from manifests are taken to get the labels and taints that this policy generates for the \
             autoscaler. If it is not installed, give a dump of the groups."
                .to_owned()
        }
    }
}

//! The sentences for why there is no answer.

use std::fmt;

use model::text::keep_start;

use crate::why::reasons::WhyError;

const MAX_NAMED: usize = 10;
const MAX_LIST_BYTES: usize = 2000;

impl fmt::Display for WhyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchCluster { wanted, clusters } => {
                write!(f, "no group of the Cluster {wanted} is in the input, which has {}", list(clusters))
            }
            Self::NodesOfAnotherCluster { of_nodes, of_groups } => write!(
                f,
                "the Nodes are of the Cluster {of_nodes}, but the groups are of {}. \
                 Add its groups, or give their namespace with --namespace",
                list(of_groups)
            ),
            Self::SeveralClusters { clusters, can_be_named } => {
                let remedy = if *can_be_named { "pick one with --cluster" } else { "keep only one of" };
                write!(f, "the input has several Clusters; {remedy}: {}", list(clusters))
            }
            Self::NoSuchSubject { subject, namespace: None } => write!(f, "there is no {subject}"),
            Self::NoSuchSubject { subject, namespace: Some(namespace) } => {
                write!(f, "there is no {subject} in the namespace {namespace}")
            }
            Self::GroupGivenTwice { kind, name } => {
                write!(f, "{kind} {name} is in the input twice; give only one environment's files")
            }
            Self::TooManyPairs { pods, groups, most } => write!(
                f,
                "{pods} kinds of waiting pod against {groups} groups are over {most} pairs; \
                 give fewer workloads at a time"
            ),
        }
    }
}

impl std::error::Error for WhyError {}

fn list(names: &[String]) -> String {
    let list = match names.len() {
        0 => "none".to_owned(),
        1..=MAX_NAMED => names.join(", "),
        _ => format!("{}, and more", names[..MAX_NAMED].join(", ")),
    };
    keep_start(&list, MAX_LIST_BYTES)
}

//! Under any lists of domains, one step of advice gives a label that is accepted, and reaches the Node.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

const DOMAINS: [&str; 8] = [
    "acme.io",
    "kubernetes.io",
    "node.kubernetes.io",
    "node-role.kubernetes.io",
    "node-restriction.kubernetes.io",
    "x-k8s.io",
    "node.cluster.x-k8s.io",
    "karpenter.sh",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    MachineTemplate,
    Kubelet,
    NodePool,
}

impl Place {
    fn object_with(self, key: &str) -> Value {
        let labelled = json!({ "template": { "metadata": { "labels": { key: "a" } } } });
        let flags = json!({ "nodeRegistration": { "kubeletExtraArgs": { "node-labels": format!("{key}=a") } } });
        let (api_version, kind, spec) = match self {
            Self::MachineTemplate => ("cluster.x-k8s.io/v1beta2", "MachineDeployment", labelled),
            Self::NodePool => ("karpenter.sh/v1", "NodePool", labelled),
            Self::Kubelet => {
                let spec = json!({ "template": { "spec": { "joinConfiguration": flags } } });
                ("bootstrap.cluster.x-k8s.io/v1beta1", "KubeadmConfigTemplate", spec)
            }
        };
        json!({ "apiVersion": api_version, "kind": kind, "spec": spec })
    }

    /// As Cluster API, kubelet and Karpenter have it, for the domains here.
    fn takes_to_node(self, key: &str) -> bool {
        let domain = key.split_once('/').map_or("", |(domain, _)| domain);
        match self {
            Self::MachineTemplate => domain.starts_with("node-r") || domain == "node.cluster.x-k8s.io",
            Self::Kubelet => !domain.ends_with("kubernetes.io") || domain == "node.kubernetes.io",
            Self::NodePool => domain != "karpenter.sh",
        }
    }
}

/// Where the first remedy of a denial puts the label. `None` if it says to remove it.
fn follow(denial: &str, place: Place, key: &str) -> Option<(Place, String)> {
    let key_after = |words: &str| {
        let word = denial.split_once(words)?.1.split(' ').next()?;
        Some(word.trim_end_matches(['.', ',']).to_owned())
    };
    let moves = [
        ("Rename it to ", place),
        ("Move it to kubelet's node-labels, as ", Place::Kubelet),
        ("Move it to the machine template's labels, as ", Place::MachineTemplate),
    ];
    let as_it_is = denial.contains("Move it to the labels of the machine template");
    let moved = moves.into_iter().find_map(|(words, place)| Some((place, key_after(words)?)));
    assert!(moved.is_some() || as_it_is || denial.contains("Remove it"), "{denial} cannot be followed");
    moved.or(as_it_is.then(|| (Place::MachineTemplate, key.to_owned())))
}

fn settings() -> impl Strategy<Value = Value> {
    (subsequence(&DOMAINS[..], 0..3), subsequence(&DOMAINS[..], 0..3), any::<[bool; 2]>()).prop_map(
        |(allowed, mut denied, [unprefixed, synced])| {
            denied.retain(|domain| !allowed.contains(domain));
            let lists = json!({ "allowedDomains": allowed, "deniedDomains": denied, "allowUnprefixed": unprefixed, "requireSynced": synced });
            json!({ "nodeLabels": lists })
        },
    )
}

#[test]
fn one_step_of_advice_gives_a_label_that_works() {
    let places = select(&[Place::MachineTemplate, Place::Kubelet, Place::NodePool]);
    let mut ways = BTreeSet::new();
    for (settings, place, domain) in crate::samples((settings(), places, select(&DOMAINS[..])), 2000) {
        let key = format!("{domain}/team");
        let answer = crate::decide(&place.object_with(&key), None, &settings);
        for (new_place, new_key) in answer.denials().into_iter().filter_map(|denial| follow(denial, place, &key)) {
            let story = format!("under {settings}, {:?} leads to {new_key} in {new_place:?}", answer.message);
            assert_eq!(crate::decide(&new_place.object_with(&new_key), None, &settings).message, None, "{story}");
            assert!(new_place.takes_to_node(&new_key), "{story}");
            ways.insert(format!("{place:?} to {new_place:?}"));
        }
    }
    assert_eq!(ways.len(), 5, "only {ways:?} were advised");
}

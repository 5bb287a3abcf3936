//! Where a label can go so that it is accepted, and reaches the Node.

use model::nodes::synced::{OPEN_DOMAIN, SYNCED_DOMAINS, is_synced};
use model::syntax::known_domain::KnownDomain;
use model::syntax::{kubelet, label};
use model::text::Escaped;

use crate::rules::karpenter::labels::is_refused_by_karpenter;
use crate::settings::Settings;

/// Open to kubelet, and to every version of Karpenter.
pub(super) const KUBELETS_DOMAIN: &str = "node.kubernetes.io";

/// What takes a label to the Node.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Carrier {
    /// Cluster API, from a Machine.
    Machine,
    /// Kubelet, beside which there may be a machine template.
    Kubelet {
        has_machine_template: bool,
    },
    NodePool,
}

const KUBELET: Carrier = Carrier::Kubelet { has_machine_template: true };

/// Whether both lists of domains pass the key.
pub(crate) fn is_allowed(key: &str, settings: &Settings) -> bool {
    let lists = &settings.node_labels;
    KnownDomain::of(key).is_none_or(|domain| lists.denier_of(domain).is_none() && lists.allows(domain))
}

/// A remedy for a label that cannot stay as it is.
pub(crate) fn way_to_node(key: &str, carrier: Carrier, settings: &Settings) -> String {
    let elsewhere = match carrier {
        Carrier::Machine => Some((KUBELET, "kubelet's node-labels")),
        Carrier::Kubelet { has_machine_template: true } => Some((Carrier::Machine, "the machine template's labels")),
        _ => None,
    };
    let moved = || elsewhere.and_then(|(other, place)| Some((working_key(key, other, settings)?, place)));
    match (working_key(key, carrier, settings), moved()) {
        (Some(new), _) => format!("Rename it to {}.", Escaped(&new, label::MAX_KEY)),
        (None, Some((new, place))) => format!("Move it to {place}, as {}.", Escaped(&new, label::MAX_KEY)),
        (None, None) => "Remove it, as no allowed domain can reach a Node from here.".to_owned(),
    }
}

/// The key itself, or its name in the first domain that the settings allow and the carrier takes.
pub(super) fn working_key(key: &str, carrier: Carrier, settings: &Settings) -> Option<String> {
    let name = label::name(key);
    let allowed = settings.node_labels.allowed_domains.iter().map(|domain| domain.0.as_str());
    let usual = [if carrier == Carrier::Machine { OPEN_DOMAIN } else { KUBELETS_DOMAIN }];
    let domains = allowed.chain(usual).chain(SYNCED_DOMAINS.map(|(domain, _)| domain));
    let mut keys =
        [key.to_owned()].into_iter().chain(domains.map(|domain| format!("{domain}/{name}"))).chain([name.to_owned()]);
    keys.find(|key| is_allowed(key, settings) && carrier.takes(key, settings))
}

impl Carrier {
    fn takes(self, key: &str, settings: &Settings) -> bool {
        match self {
            Self::Machine => is_synced(key, settings),
            Self::Kubelet { .. } => kubelet::label_error(key, "").is_none(),
            Self::NodePool => !is_refused_by_karpenter(key, settings),
        }
    }
}

//! Where the pod's volumes are, or can be made, against the Node's labels.

use std::rc::Rc;

use super::filter::{Filter, Misfit, Objection};
use super::node_affinity::mismatches;
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::scheduling::{Expression, NodeAffinity};
use crate::why::claims::VolumeNeed;
use crate::why::reasons::{VolumeReason, VolumeTie};
use crate::why::workload_cluster::WorkloadCluster;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, _: &'c WorkloadCluster<'c>) -> Option<Box<dyn Filter + 'c>> {
    (!pod.volumes.is_empty()).then(|| Box::new(VolumeFilter { needs: Rc::clone(&pod.volumes) }) as _)
}

struct VolumeFilter<'c> {
    needs: Rc<[VolumeNeed<'c>]>,
}

impl Filter for VolumeFilter<'_> {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        for need in self.needs.iter() {
            let each: Option<Vec<_>> = need.choices.iter().map(|choice| first_mismatch(choice, node)).collect();
            // If one choice may match, the Node may pass.
            let Some((asked, is_certain)) = each.into_iter().flatten().min_by_key(|(_, is_certain)| *is_certain) else {
                continue;
            };
            let (claim, tie) = (need.claim, need.tie);
            let reason = if is_certain {
                VolumeReason::Elsewhere { claim, tie, asked }
            } else {
                VolumeReason::MayBeElsewhere { claim, tie, asked }
            };
            raise(Objection { misfit: Misfit::Other(reason.into()), is_certain });
        }
    }

    /// Each pod takes one of the volumes that were made beforehand.
    fn most_pods_on(&self, node: &NodeInfo<'_>) -> Option<usize> {
        let of_free_volumes =
            self.needs.iter().filter(|need| need.is_for_each_pod && matches!(need.tie, VolumeTie::FreeVolumes));
        of_free_volumes.map(|need| need.choices.iter().filter(|it| first_mismatch(it, node).is_none()).count()).min()
    }

    fn required(&self) -> Vec<&Expression> {
        let sole_choices =
            self.needs.iter().filter_map(|need| if let [only] = &need.choices[..] { Some(only) } else { None });
        sole_choices.flat_map(NodeAffinity::required).collect()
    }
}

/// With whether it is certain.
fn first_mismatch<'a>(affinity: &'a NodeAffinity, node: &NodeInfo<'_>) -> Option<(&'a Expression, bool)> {
    let mut first = None;
    mismatches(affinity, node, |asked, is_certain| _ = first.get_or_insert((asked, is_certain)));
    first
}

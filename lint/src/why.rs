//! `--why`: why a pod gets no Node, and why a Node stays.

use fleet::cluster::{ClusterState, KINDS};
use fleet::{Pick, Side};
use model::document::Arena;
use node_autoscaling_policy::{Policy, User};

use crate::read::InputError;
use crate::report::Report;
use crate::store::{Kinds, Store};

/// The kinds to keep from a folder.
pub fn kinds_for_why(policy: &Policy) -> Kinds {
    Kinds::of(policy).and(KINDS)
}

/// Whether to keep an object of a dump.
pub fn is_wanted_for_why(kinds: &Kinds, api_version: &str, kind: &str) -> bool {
    // A provider has an object for each Machine, and no group refers to one.
    ClusterState::reads(api_version, kind).is_some() || (kinds.may_matter(api_version) && !kind.ends_with("Machine"))
}

/// `cluster` picks the groups of one Cluster.
pub fn why(policy: &Policy, mut store: Store, user: &User, cluster: Pick<'_>) -> Report {
    let kinds = kinds_for_why(policy);
    store.head.complete_cluster(&|_, _| true);
    let mut report = store.head.start_report(&kinds);
    report.unread_kinds.retain(|unread| unread.near_miss_of.is_some());

    let snapshot = store.snapshot(Side::Head, policy, user);
    let arena = Arena::new();
    let groups = snapshot.detailed_groups(&arena);
    store.report_gaps(&snapshot, &groups, &mut report);
    // A missing `---` hides a group or a pod.
    for manifest in store.head.iter() {
        if let Some(warning) = manifest.text_warnings(&kinds).first() {
            report.notes.push(InputError { place: manifest.diagnostic_of(warning).place, message: warning.message() });
        }
    }

    // What could not be read may be the very group that takes a pod, or the pod that holds a Node.
    if !snapshot.gaps.may_hide_objects() {
        match fleet::why::answer(&snapshot, &groups.groups, &cluster.into()) {
            Ok(answer) => {
                let places = store.places(answer.places());
                report.checked = answer.pods.len() + answer.nodes.len();
                report.why = Some(answer.located(&|place| places[place].clone()));
            }
            Err(error) => report.errors.push(InputError::in_file("the input", error.to_string())),
        }
    }
    if report.checked == 0 {
        let cause = if report.errors.is_empty() {
            "the input holds no waiting Pod, no workload without Pods, and no Node"
        } else {
            "an answer from a part of the input could be wrong"
        };
        report.nothing_checked = Some(cause.to_owned());
    }
    // A line of a dump may hold a secret.
    report.errors.iter_mut().chain(&mut report.notes).for_each(|error| error.place.excerpt = None);
    report
}

//! `--why`: why a pod gets no Node, and why a Node stays.

use std::collections::BTreeMap;

use fleet::Side;
use fleet::cluster::{ClusterState, KINDS};
use fleet::why::{Only, Question};
use model::document::Arena;
use node_autoscaling_policy::{Policy, User};

use crate::read::InputError;
use crate::report::{Report, UnreadKind, some_of};
use crate::store::{Kinds, Store, UnreadWorkload};

const MAX_NAMES: usize = 5;

/// The kinds to keep from a folder.
pub(crate) fn kinds_for_why(policy: &Policy) -> Kinds {
    Kinds::of(policy).and(KINDS)
}

/// Whether to keep an object of a dump.
pub fn is_wanted_for_why(kinds: &Kinds, api_version: &str, kind: &str) -> bool {
    // A provider has an object for each Machine, and no group refers to one.
    ClusterState::reads(api_version, kind).is_some() || (kinds.may_matter(api_version) && !kind.ends_with("Machine"))
}

pub fn why<'q>(policy: &Policy, mut store: Store, user: &User, question: impl Into<Question<'q>>) -> Report {
    let (kinds, question) = (kinds_for_why(policy), question.into());
    store.head.complete_cluster(&|_, _| true);
    let mut report = store.head.start_report(&kinds);
    report.unread_kinds.retain(|unread| unread.near_miss_of.is_some());
    if !matches!(question.only, Only::Named(_)) {
        // First, as the text shows only so many notes.
        report.notes.splice(..0, notes_on_unread(&store.head.unread_workloads));
    }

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
        match fleet::why::answer(&snapshot, &groups.groups, &question) {
            Ok(answer) => {
                let places = store.places(answer.places());
                report.checked = answer.pods.len() + answer.nodes.len();
                report.why = Some(answer.located(&|place| places[place].clone()));
            }
            Err(error) => report.errors.push(InputError::in_file("the input", error.to_string())),
        }
    }
    if report.checked == 0 {
        let cause = match (&question.only, question.namespace) {
            _ if !report.errors.is_empty() => "an answer from a part of the input could be wrong",
            (Only::Named(_), _) => "it has no pod that waits for a Node",
            (Only::Manifests, _) => "the manifests hold no workload of a kind that is understood",
            (Only::Everything, Some(_)) => "no pod was seen to wait in this namespace",
            (Only::Everything, None) => "the input holds no waiting Pod, no workload without Pods, and no Node",
        };
        report.nothing_checked = Some(cause.to_owned());
    }
    // A line of a dump may hold a secret.
    report.errors.iter_mut().chain(&mut report.notes).for_each(|error| error.place.excerpt = None);
    report
}

/// One for each kind, at its first object.
fn notes_on_unread(workloads: &[UnreadWorkload]) -> Vec<InputError> {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for workload in workloads {
        by_kind.entry(UnreadKind::full_name(&workload.group, &workload.object.kind)).or_default().push(workload);
    }
    let note = |(kind, workloads): (String, Vec<&UnreadWorkload>)| {
        let names = some_of(workloads.iter().map(|it| it.object.full_name()), MAX_NAMES);
        let message = format!(
            "the kind {kind} is not understood, so it is unknown whether the pods of {names} would run. \
             They are judged once they exist"
        );
        InputError { place: workloads[0].place.clone(), message }
    };
    by_kind.into_iter().map(note).collect()
}

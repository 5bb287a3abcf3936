//! `--why`: why a pod gets no Node, and why a Node stays.

mod dumps;

pub use dumps::Dumps;
use node_autoscaling_policy::fleet::{self, Fleet, Reader};
use node_autoscaling_policy::why::{Added, Input, KINDS};
use node_autoscaling_policy::{Policy, why};

use crate::lookups::{Catalog, NotesMissing};
use crate::manifests::{Kinds, Manifest, Manifests, User};
use crate::read::{InputError, Place};
use crate::report::Report;

/// The kinds to keep from a folder.
pub fn kinds_for_why(policy: &Policy) -> Kinds {
    Kinds::of(policy).and(&KINDS)
}

/// `cluster` picks the groups of one Cluster.
pub fn why(policy: &Policy, mut manifests: Manifests, mut dumps: Dumps, user: &User, cluster: Option<&str>) -> Report {
    let all_kinds = kinds_for_why(policy);
    let mut report = manifests.start_report(&all_kinds);
    report.unread_kinds.retain(|unread| unread.near_miss_of.is_some());
    let catalog = Catalog { manifests: &manifests, previous: &Manifests::default(), user };
    let (kinds, mut holders) = (Kinds::of(policy), Vec::new());
    for manifest in manifests.iter() {
        match add_to_input(manifest, catalog.id(manifest), &mut dumps.input) {
            Ok(None | Some(Added::Group)) => holders.extend(kinds.reads(manifest).then(|| catalog.id(manifest))),
            Ok(_) => {}
            Err(error) => report.errors.push(error),
        }
    }
    let objects = NotesMissing::new(catalog);
    let Fleet { groups, errors } = Reader::new(policy, &objects).with_nodes().fleet(holders);
    let error = |(object, error)| InputError { place: catalog.manifest(object).place(""), message: format!("{error}") };
    report.errors.extend(errors.into_iter().map(error));
    report.add_notes(objects.notes());
    // A missing `---` hides a group or a pod.
    for manifest in manifests.iter() {
        let first = manifest.text_warnings(&all_kinds).into_iter().next();
        report
            .notes
            .extend(first.map(|it| InputError { place: manifest.diagnostic_of(it).place, message: it.message() }));
    }

    // What could not be read may be the very group that takes a pod, or the pod that holds a Node.
    if report.errors.is_empty() {
        match why::answer(policy, &catalog, &groups, &dumps.input, cluster) {
            Ok(answer) => {
                let in_dumps = dumps.locate(answer.places());
                let locate = |place: &fleet::Place| {
                    let in_dump = in_dumps.get(&place.object).and_then(|places| places.get(&place.pointer)).cloned();
                    in_dump.unwrap_or_else(|| Place { excerpt: None, ..catalog.place(place) })
                };
                report.checked = answer.pods.len() + answer.nodes.len();
                report.why = Some(answer.located(&locate));
            }
            Err(message) => report.errors.push(InputError::in_file("the input", message)),
        }
    }
    report.nothing_checked = (report.checked == 0).then(|| match report.errors.is_empty() {
        true => "the input holds no waiting Pod, no workload without Pods, and no Node".to_owned(),
        false => "an answer from a part of the input could be wrong".to_owned(),
    });
    // A line of a dump may hold a secret.
    report.errors.iter_mut().chain(&mut report.notes).for_each(|error| error.place.excerpt = None);
    report
}

/// `None` for a kind that is not read.
fn add_to_input(manifest: &Manifest, id: fleet::ObjectId, input: &mut Input) -> Result<Option<Added>, InputError> {
    let Some(kind) = Input::reads(manifest.api_version(), manifest.kind()) else { return Ok(None) };
    let mut json = manifest.node.to_json();
    if let Some(metadata) = json["metadata"].as_object_mut() {
        metadata.insert("namespace".to_owned(), manifest.namespace().into());
    }
    let added = input.add(id, kind, &json.to_string());
    added.map(Some).map_err(|error| InputError { place: manifest.place(&error.pointer), message: error.message })
}

//! `--list`: every node group, pool entry and NodePool, as the policy sees it.

mod row;
mod totals;

use node_autoscaling_policy::Policy;
use node_autoscaling_policy::fleet::{Fleet, Reader};

use crate::judge::MAX_FINDINGS_PER_OBJECT;
use crate::lookups::{Catalog, NotesMissing};
use crate::manifests::{Kinds, Manifests, User};
use crate::read::InputError;
use crate::report::{Inventory, Report};

pub fn list(policy: &Policy, mut manifests: Manifests, user: &User) -> Report {
    let kinds = Kinds::of(policy);
    let mut report = manifests.start_report(&kinds);
    let catalog = Catalog { manifests: &manifests, previous: &Manifests::default(), user };
    let objects = NotesMissing::new(catalog);
    let read = manifests.iter().filter(|it| kinds.reads(it)).map(|it| catalog.id(it));
    let Fleet { groups, errors } = Reader::new(policy, &objects).fleet(read);
    let error = |(object, error)| InputError { place: catalog.manifest(object).place(""), message: format!("{error}") };
    report.errors.extend(errors.into_iter().map(error));
    report.add_notes(objects.notes());
    // A missing `---` hides a group from the list too.
    for manifest in manifests.iter() {
        let warnings = manifest.text_warnings(&kinds).into_iter().take(MAX_FINDINGS_PER_OBJECT);
        report.findings.extend(warnings.map(|warning| manifest.diagnostic_of(warning)));
    }

    let mut groups: Vec<_> = groups.into_iter().map(|group| row::of(group, &catalog)).collect();
    groups.sort_by(|a, b| (&a.namespace, &a.cluster, &a.name).cmp(&(&b.namespace, &b.cluster, &b.name)));
    report.inventory = Some(Inventory { totals: totals::of(&groups), groups });
    report
}

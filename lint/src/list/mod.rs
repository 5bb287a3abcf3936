//! `--list`: every node group, pool entry and NodePool, as the policy sees it.

mod row;
mod totals;

use fleet::Side;
use node_autoscaling_policy::{Policy, User};

use crate::judge::MAX_FINDINGS_PER_OBJECT;
use crate::report::{Inventory, Report};
use crate::store::{Kinds, Store};

pub fn list(policy: &Policy, mut store: Store, user: &User) -> Report {
    let kinds = Kinds::of(policy);
    let mut report = store.head.start_report(&kinds);
    let snapshot = store.snapshot(Side::Head, policy, user);
    let groups = snapshot.groups();
    store.report_gaps(&snapshot, &groups, &mut report);
    // A missing `---` hides a group from the list too.
    for manifest in store.head.iter() {
        let warnings = manifest.text_warnings(&kinds).into_iter().take(MAX_FINDINGS_PER_OBJECT);
        report.findings.extend(warnings.map(|warning| manifest.diagnostic_of(&warning)));
    }

    let mut groups: Vec<_> = groups.groups.into_iter().map(|group| row::of(group, &store)).collect();
    groups.sort_by(|a, b| (&a.namespace, &a.cluster, &a.name).cmp(&(&b.namespace, &b.cluster, &b.name)));
    report.inventory = Some(Inventory { totals: totals::of(&groups), groups });
    report
}

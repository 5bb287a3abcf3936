//! Follows a changed ClusterClass to the Clusters that use it.

mod breakage;
mod cause;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use breakage::Breakage;
use cause::Causes;
use fleet::{Lookups, Object, ObjectId};
use model::Change;
use node_autoscaling_policy::{Finding, Outcome};

use crate::judge::{MAX_FINDINGS_PER_OBJECT, diagnostic, evaluate, rests_on_placeholder};
use crate::report::{Level, Report};
use crate::store::{Kinds, Store};

pub(crate) struct ClassChanges<'m> {
    store: &'m Store,
    breakages: Vec<Breakage<'m>>,
    /// Those that a Cluster was judged with.
    used_classes: HashSet<ObjectId>,
}

/// What a Cluster would be told if its class had not changed.
struct WithOldClass<'m> {
    classes: Change<Object<'m>>,
    findings: HashSet<Comparable>,
}

/// What tells one of a Cluster's findings from another.
#[derive(PartialEq, Eq, Hash)]
struct Comparable {
    rule: &'static str,
    pointer: String,
    is_denial: bool,
}

impl<'m> ClassChanges<'m> {
    pub(crate) fn new(store: &'m Store) -> Self {
        Self { store, breakages: Vec::new(), used_classes: HashSet::new() }
    }

    /// Takes out the findings that the object has only because its class changed. `document` is its position in the
    /// report.
    pub(crate) fn take_caused(
        &mut self,
        findings: &mut Vec<&Finding>,
        cluster: Object<'m>,
        old: Option<Object<'m>>,
        lookups: &Lookups<'m>,
        document: usize,
    ) {
        self.used_classes.extend(lookups.class().map(|class| class.id()));
        let updated_with_class = old.zip(lookups.class()).filter(|_| !findings.is_empty());
        let Some(before) = updated_with_class.and_then(|(old, class)| with_old_class(cluster, old, class)) else {
            return;
        };
        let store = self.store;
        let caused = findings.extract_if(.., |finding| !before.findings.contains(&comparable(finding)));
        let causes = LazyCell::new(|| Causes::new(store, cluster, before.classes));
        self.breakages.extend(caused.map(|finding| Breakage {
            class: store.manifest(before.classes.after.id()),
            pointer: causes.of(finding),
            finding: diagnostic(finding, store.manifest(cluster.id()), lookups, store),
            document: Some(document),
        }));
    }

    /// Adds what the changed classes break, once every manifest has been judged.
    pub(crate) fn report(mut self, pairs: &[Change<Option<Object<'m>>>], kinds: &Kinds, report: &mut Report) {
        self.follow_changed_classes(pairs, kinds, report);
        breakage::report(self.breakages, report);
    }

    /// A changed class also reaches the Clusters that were not given with it.
    fn follow_changed_classes(&mut self, pairs: &[Change<Option<Object<'m>>>], kinds: &Kinds, report: &mut Report) {
        let store = self.store;
        let is = |kind, object: &Object<'_>| object.key().kind == kind && kinds.reads(store.manifest(object.id()));
        let inherited = |class: Object<'_>| ["workers", "controlPlane"].map(|field| class.field(&["spec", field]));
        let updated = pairs.iter().filter_map(|pair| Some(Change { before: pair.before?, after: pair.after? }));
        let changed: Vec<_> = updated
            .filter(|class| is("ClusterClass", &class.after) && inherited(class.before) != inherited(class.after))
            .collect();
        if changed.is_empty() {
            return;
        }

        let new_classes: HashMap<_, _> = changed.iter().map(|class| (class.before.id(), class.after)).collect();
        let may_be_deleted = pairs.iter().filter_map(|pair| pair.after).any(|object| is("Cluster", &object));
        let only_in_base = pairs.iter().filter(|pair| pair.after.is_none()).filter_map(|pair| pair.before);
        for cluster in only_in_base.filter(|object| is("Cluster", object)) {
            self.try_with_new_class(cluster, &new_classes, may_be_deleted);
        }

        let unused = changed.iter().map(|class| class.after.id()).filter(|class| !self.used_classes.contains(class));
        let note =
            "this class has changed, but no Cluster was judged with it; that takes its Clusters and `lookups: true`";
        report.add_notes(unused.map(|class| (store.manifest(class).place(""), note.to_owned())));
    }

    /// Judges a Cluster of the base with what its class has become.
    fn try_with_new_class(
        &mut self,
        cluster: Object<'m>,
        new_classes: &HashMap<ObjectId, Object<'m>>,
        may_be_deleted: bool,
    ) -> Option<()> {
        let in_base = Lookups::new(cluster);
        let before: HashSet<_> = evaluate(cluster, Some(cluster), &in_base).ok()?.findings().map(comparable).collect();
        let old_class = in_base.class()?;
        let class = *new_classes.get(&old_class.id())?;
        let lookups = Lookups::near(cluster, [class, cluster]);
        let decision = evaluate(cluster, Some(cluster), &lookups).ok()?;
        self.used_classes.insert(class.id());

        let (store, manifest) = (self.store, self.store.manifest(cluster.id()));
        let is_new_denial = |it: &&Finding| it.outcome == Outcome::Denied && !before.contains(&comparable(it));
        let denials = decision.findings().filter(is_new_denial).filter(|it| !rests_on_placeholder(it, manifest));
        let causes = LazyCell::new(|| Causes::new(store, cluster, Change { before: old_class, after: class }));
        for denial in denials.take(MAX_FINDINGS_PER_OBJECT) {
            let mut finding = diagnostic(denial, manifest, &lookups, store);
            if may_be_deleted {
                finding.level = Level::Warn;
                finding.excuse = Some("these Clusters are only in the base, so they are taken to be deleted");
            }
            let pointer = causes.of(denial);
            self.breakages.push(Breakage { class: store.manifest(class.id()), pointer, finding, document: None });
        }
        Some(())
    }
}

/// `None` unless the Cluster was there before, and what it uses of its class has changed.
fn with_old_class<'m>(cluster: Object<'m>, old: Object<'m>, class: Object<'m>) -> Option<WithOldClass<'m>> {
    let old_class = old.find(class.key()).filter(|old_class| !old_class.is_same_class_for(class, cluster))?;
    let decision = evaluate(cluster, Some(old), &Lookups::near(cluster, [old])).ok()?;
    let findings = decision.findings().map(comparable).collect();
    Some(WithOldClass { classes: Change { before: old_class, after: class }, findings })
}

fn comparable(finding: &Finding) -> Comparable {
    Comparable { rule: finding.rule, pointer: finding.pointer.clone(), is_denial: finding.outcome == Outcome::Denied }
}

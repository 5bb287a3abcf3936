//! Follows a changed ClusterClass to the Clusters that use it.

mod breakage;
mod cause;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ptr;

use breakage::Breakage;
use cause::Causes;
use node_autoscaling_policy::fleet::Reader;
use node_autoscaling_policy::{Finding, Outcome};

use crate::judge::{Judge, MAX_FINDINGS_PER_OBJECT, diagnostic, rests_on_placeholder};
use crate::lookups::{Catalog, Related, used_class};
use crate::manifests::{Kinds, Manifest};
use crate::read::Node;
use crate::report::{Level, Report};

pub(crate) struct ClassChanges<'m> {
    judge: Judge<'m>,
    catalog: &'m Catalog<'m>,
    fleet: Reader<'m>,
    breakages: Vec<Breakage<'m>>,
    /// Those that a Cluster was judged with.
    used_classes: HashSet<*const Manifest>,
}

/// What a Cluster would be told if its class had not changed.
struct WithOldClass<'m> {
    /// The old and the new.
    classes: [&'m Manifest; 2],
    findings: HashSet<(&'static str, String, bool)>,
}

impl<'m> ClassChanges<'m> {
    pub(crate) fn new(judge: Judge<'m>, catalog: &'m Catalog<'m>) -> Self {
        let fleet = Reader::new(judge.policy, catalog);
        Self { judge, catalog, fleet, breakages: Vec::new(), used_classes: HashSet::new() }
    }

    /// Takes out the findings that the object has only because its class changed. `document` is its position in the
    /// report.
    pub(crate) fn take_caused(
        &mut self,
        findings: &mut Vec<&Finding>,
        manifest: &Manifest,
        old: Option<&Manifest>,
        related: &Related<'m>,
        document: usize,
    ) {
        self.used_classes.extend(related.class().map(ptr::from_ref));
        let updated_with_class = old.zip(related.class()).filter(|_| !findings.is_empty());
        let Some(before) = updated_with_class.and_then(|(old, class)| self.with_old_class(manifest, old, class)) else {
            return;
        };
        let caused = findings.extract_if(.., |finding| !before.findings.contains(&comparable(finding)));
        let causes = LazyCell::new(|| Causes::new(&self.fleet, self.catalog, manifest, before.classes));
        self.breakages.extend(caused.map(|finding| Breakage {
            class: before.classes[1],
            pointer: causes.of(finding),
            finding: diagnostic(finding, manifest, related),
            document: Some(document),
        }));
    }

    /// Adds what the changed classes break, once every manifest has been judged.
    pub(crate) fn report(mut self, old_versions: &[Option<&'m Manifest>], kinds: &Kinds, report: &mut Report) {
        self.follow_changed_classes(old_versions, kinds, report);
        breakage::report(self.breakages, report);
    }

    /// `None` unless the Cluster was there before, and what it uses of its class has changed.
    fn with_old_class(&self, cluster: &Manifest, old: &Manifest, class: &'m Manifest) -> Option<WithOldClass<'m>> {
        let old_class = self.judge.previous.find(&class.identity(), old)?;
        if used_class(old_class, cluster).json == used_class(class, cluster).json {
            return None;
        }
        let decision =
            self.judge.evaluate(cluster, Some(old), &Related::new(cluster, [(self.judge.previous, old)])).ok()?;
        Some(WithOldClass { classes: [old_class, class], findings: decision.findings().map(comparable).collect() })
    }

    /// A changed class also reaches the Clusters that were not given with it.
    fn follow_changed_classes(&mut self, old_versions: &[Option<&'m Manifest>], kinds: &Kinds, report: &mut Report) {
        let (manifests, previous) = (self.judge.manifests, self.judge.previous);
        let is = |kind, it: &Manifest| it.kind() == kind && kinds.reads(it);
        let inherited =
            |class: &Manifest| ["workers", "controlPlane"].map(|it| class.node.at(&["spec", it]).map(Node::to_json));
        let pairs = manifests.iter().zip(old_versions).filter_map(|(new, old)| Some(((*old)?, new)));
        let changed: Vec<_> =
            pairs.filter(|(old, new)| is("ClusterClass", new) && inherited(old) != inherited(new)).collect();
        if changed.is_empty() {
            return;
        }
        let new_classes: HashMap<_, _> = changed.iter().map(|(old, new)| (ptr::from_ref(*old), *new)).collect();
        let paired: HashSet<_> = old_versions.iter().flatten().map(|old| ptr::from_ref(*old)).collect();
        let may_be_deleted = manifests.iter().any(|it| is("Cluster", it));
        for cluster in previous.iter().filter(|it| is("Cluster", it) && !paired.contains(&ptr::from_ref(*it))) {
            self.try_with_new_class(cluster, &new_classes, may_be_deleted);
        }
        let unused = changed.iter().filter(|(_, new)| !self.used_classes.contains(&ptr::from_ref(*new)));
        let note =
            "this class has changed, but no Cluster was judged with it; that takes its Clusters and `lookups: true`";
        report.add_notes(unused.map(|(_, new)| (new.place(""), note.to_owned())));
    }

    /// Judges a Cluster of the base with what its class has become.
    fn try_with_new_class(
        &mut self,
        cluster: &'m Manifest,
        new_classes: &HashMap<*const Manifest, &'m Manifest>,
        may_be_deleted: bool,
    ) -> Option<()> {
        let in_base = Related::new(cluster, [(self.judge.previous, cluster)]);
        let before: HashSet<_> =
            self.judge.evaluate(cluster, Some(cluster), &in_base).ok()?.findings().map(comparable).collect();
        let old_class = in_base.class()?;
        let class = *new_classes.get(&ptr::from_ref(old_class))?;
        let related = Related::new(cluster, [(self.judge.manifests, class), (self.judge.previous, cluster)]);
        let decision = self.judge.evaluate(cluster, Some(cluster), &related).ok()?;
        self.used_classes.insert(class);
        let is_new_denial = |it: &&Finding| it.outcome == Outcome::Denied && !before.contains(&comparable(it));
        let denials = decision.findings().filter(is_new_denial).filter(|it| !rests_on_placeholder(it, cluster));
        let causes = LazyCell::new(|| Causes::new(&self.fleet, self.catalog, cluster, [old_class, class]));
        for denial in denials.take(MAX_FINDINGS_PER_OBJECT) {
            let mut finding = diagnostic(denial, cluster, &related);
            if may_be_deleted {
                finding.level = Level::Warn;
                finding.excuse = Some("these Clusters are only in the base, so they are taken to be deleted");
            }
            let pointer = causes.of(denial);
            self.breakages.push(Breakage { class, pointer, finding, document: None });
        }
        Some(())
    }
}

fn comparable(finding: &Finding) -> (&'static str, String, bool) {
    (finding.rule, finding.pointer.clone(), finding.outcome == Outcome::Denied)
}

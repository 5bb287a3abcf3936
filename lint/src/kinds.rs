//! The kinds that the policy reads, and those that a user might think it reads.

use std::collections::{BTreeMap, HashSet};

use node_autoscaling_policy::Policy;

use crate::manifest::{Manifest, bounded, group_and_version};
use crate::report::UnreadKind;

pub struct Kinds {
    /// Each API group and kind.
    read: Vec<(String, String)>,
}

impl Kinds {
    pub fn of(policy: &Policy) -> Self {
        Self { read: policy.kinds() }
    }

    pub(crate) fn reads(&self, manifest: &Manifest) -> bool {
        let (group, kind) = (manifest.group(), manifest.kind());
        !manifest.api_version().is_empty() && self.read.iter().any(|it| it.1 == kind && it.0 == group)
    }

    /// What is wrong with an object of ours that has only half of its type. A chart's values may have a kind, but no
    /// metadata.
    pub(crate) fn fault_in_type(&self, manifest: &Manifest) -> Option<&'static str> {
        manifest.node.at(&["metadata"])?;
        if manifest.api_version().is_empty() && self.read.iter().any(|(_, kind)| kind == manifest.kind()) {
            return Some("this object has no apiVersion, so kubectl would refuse it");
        }
        let lacks_kind = manifest.kind().is_empty() && self.is_in_family(manifest.group());
        lacks_kind.then_some("this object has no kind, so kubectl would refuse it")
    }

    /// Whether the summary should say that it was not read.
    pub(crate) fn is_worth_naming(&self, manifest: &Manifest) -> bool {
        !manifest.api_version().is_empty()
            && !manifest.kind().is_empty()
            && (self.is_in_family(manifest.group()) || self.near(manifest).is_some())
    }

    /// Cluster API's groups and Karpenter's, with their providers'.
    fn is_in_family(&self, group: &str) -> bool {
        group.ends_with("cluster.x-k8s.io")
            || group.starts_with("karpenter.")
            || (group.contains('.') && self.read.iter().any(|(known, _)| known == group))
    }

    /// The kind that is read, and that the manifest's author may have meant.
    fn near(&self, manifest: &Manifest) -> Option<&(String, String)> {
        let (group, kind) = (manifest.group(), manifest.kind());
        let in_other_group = |(known_group, known_kind): &&(String, String)| {
            // Many projects have a Cluster or a Job of their own, and few have a MachineDeployment.
            let is_distinctive = known_group.contains('.') && known_kind != "Cluster";
            known_kind == kind && (is_distinctive || group.is_empty() || is_typo(group, known_group))
        };
        // Providers' kinds differ at their start, as AROMachinePool and AWSMachinePool do.
        let starts_alike =
            |known: &str| kind.get(..3).zip(known.get(..3)).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        let misspelled = self.read.iter().filter(|it| it.0 == group && starts_alike(&it.1) && is_typo(kind, &it.1));
        self.read.iter().find(in_other_group).or_else(|| misspelled.min_by_key(|it| strsim::osa_distance(kind, &it.1)))
    }

    pub(crate) fn why_unread(&self, manifest: &Manifest) -> String {
        match self.near(manifest) {
            _ if manifest.kind().is_empty() => "it has no kind".to_owned(),
            _ if manifest.api_version().is_empty() => "it has no apiVersion".to_owned(),
            Some((group, kind)) => {
                format!("no rule reads this kind (is {} meant?)", UnreadKind::full_name(group, kind))
            }
            None => "no rule reads this kind".to_owned(),
        }
    }

    /// The kinds among these that are not read and are worth naming.
    pub(crate) fn unread<'m>(&self, manifests: impl Iterator<Item = &'m Manifest>) -> Vec<UnreadKind> {
        let mut unread = BTreeMap::new();
        for manifest in manifests.filter(|it| !self.reads(it) && self.is_worth_naming(it)) {
            let first = || UnreadKind {
                group: bounded(manifest.group()),
                kind: bounded(manifest.kind()),
                count: 0,
                near_miss_of: self.near(manifest).map(|(group, kind)| UnreadKind::full_name(group, kind)),
                place: manifest.place("/kind"),
            };
            unread.entry((manifest.kind(), manifest.group())).or_insert_with(first).count += 1;
        }
        unread.into_values().collect()
    }

    /// For text that does not parse: whether it names a kind that is read, and that kind's group.
    pub(crate) fn are_named_in(&self, text: &str) -> bool {
        let groups: HashSet<_> = values_of("apiVersion", text).map(|it| group_and_version(it).0).collect();
        let kinds: HashSet<_> = values_of("kind", text).map(|it| it.trim_end_matches("List")).collect();
        self.read.iter().any(|(group, kind)| groups.contains(&**group) && kinds.contains(&**kind))
    }
}

/// At most two slips, and fewer in a short word. Case is no slip at all.
fn is_typo(written: &str, known: &str) -> bool {
    let allowed = match known.len() {
        0..=2 => 0,
        3..=9 => 1,
        _ => 2,
    };
    written.len().abs_diff(known.len()) <= allowed
        && strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase()) <= allowed
}

fn values_of<'t>(key: &'static str, text: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(key).skip(1).filter_map(|after| {
        let value = after.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ':' | '"' | '\''));
        value.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '/' | '-')).next()
    })
}

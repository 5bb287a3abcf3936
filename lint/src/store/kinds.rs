//! The kinds that the policy reads, and those that a user might think it reads.

use std::collections::{BTreeMap, HashSet};

use model::syntax::spelling::nearest;
use node_autoscaling_policy::Policy;

use super::manifest::{Manifest, group_and_version};
use super::misplaced_keys;
use crate::read::{InputError, bounded, lookalike};
use crate::report::UnreadKind;

pub struct Kinds {
    /// Each API group and kind.
    read: Vec<(String, String)>,
}

impl Kinds {
    pub fn of(policy: &Policy) -> Self {
        Self { read: policy.kinds() }
    }

    pub(crate) fn and(mut self, more: &[(&str, &str)]) -> Self {
        self.read.extend(more.iter().map(|(group, kind)| ((*group).to_owned(), (*kind).to_owned())));
        self
    }

    /// Whether a node group may be, or refer to, an object of this API version.
    pub(crate) fn may_matter(&self, api_version: &str) -> bool {
        self.is_in_family(group_and_version(api_version).0)
    }

    pub(crate) fn reads(&self, manifest: &Manifest) -> bool {
        let (group, kind) = (manifest.group(), manifest.kind());
        !manifest.api_version().is_empty() && self.read.iter().any(|it| it.1 == kind && it.0 == group)
    }

    /// Why an object of ours cannot be judged.
    pub(crate) fn fault_in_shape(&self, manifest: &Manifest) -> Option<InputError> {
        if self.reads(manifest) {
            let (span, message) = misplaced_keys::find(&manifest.node)?;
            return Some(InputError { place: manifest.place_at(span), message });
        }
        let field = self.missing_half_of_type(manifest)?;
        let message = format!("this object has no {field}, so kubectl would refuse it");
        Some(match misplaced_keys::misspelled(&manifest.node, &[field]) {
            Some((span, key, _)) => InputError {
                place: manifest.place_at(span),
                message: format!("{message}. Write {field:?} for {key:?}"),
            },
            None => InputError { place: manifest.place("/kind"), message },
        })
    }

    /// A chart's values may have a kind, but no metadata.
    fn missing_half_of_type(&self, manifest: &Manifest) -> Option<&'static str> {
        manifest.node.at(&["metadata"])?;
        if manifest.api_version().is_empty() && self.read.iter().any(|(_, kind)| kind == manifest.kind()) {
            return Some("apiVersion");
        }
        (manifest.kind().is_empty() && self.is_in_family(manifest.group())).then_some("kind")
    }

    /// Whether it is read, or would be if it were whole.
    pub(crate) fn is_ours(&self, manifest: &Manifest) -> bool {
        self.reads(manifest) || self.missing_half_of_type(manifest).is_some()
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
            known_kind == kind && (is_distinctive || group.is_empty() || nearest(group, [&**known_group]).is_some())
        };
        // Providers' kinds differ at their start, as AROMachinePool and AWSMachinePool do.
        let starts_alike =
            |known: &str| kind.get(..3).zip(known.get(..3)).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        let in_group = || self.read.iter().filter(|it| it.0 == group && starts_alike(&it.1));
        self.read.iter().find(in_other_group).or_else(|| {
            let meant = nearest(kind, in_group().map(|it| &*it.1))?;
            in_group().find(|it| it.1 == meant)
        })
    }

    /// Whether `known` is in the group that the setting `apiGroup` gives.
    fn follows_api_group(&self, known: &(String, String)) -> bool {
        self.read.iter().any(|(group, kind)| *group == known.0 && kind == "MachineDeployment")
    }

    pub(crate) fn why_unread(&self, manifest: &Manifest) -> String {
        match self.first_unread(manifest).question() {
            _ if manifest.kind().is_empty() => "it has no kind".to_owned(),
            _ if manifest.api_version().is_empty() => "it has no apiVersion".to_owned(),
            Some(question) => format!("no rule reads this kind ({question})"),
            None => "no rule reads this kind".to_owned(),
        }
    }

    fn first_unread(&self, manifest: &Manifest) -> UnreadKind {
        let (group, near) = (manifest.group(), self.near(manifest));
        let is_domain =
            group.contains('.') && group.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'));
        UnreadKind {
            group: bounded(group),
            kind: bounded(manifest.kind()),
            count: 0,
            near_miss_of: near.map(|(group, kind)| UnreadKind::full_name(group, kind)),
            needs_api_group: is_domain && near.is_some_and(|it| it.0 != group && self.follows_api_group(it)),
            place: manifest.place("/kind"),
        }
    }

    /// The kinds among these that are not read and are worth naming.
    pub(crate) fn unread<'m>(&self, manifests: impl Iterator<Item = &'m Manifest>) -> Vec<UnreadKind> {
        let mut unread = BTreeMap::new();
        for manifest in manifests.filter(|it| !self.reads(it) && self.is_worth_naming(it)) {
            unread.entry((manifest.kind(), manifest.group())).or_insert_with(|| self.first_unread(manifest)).count += 1;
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

fn values_of<'t>(key: &'static str, text: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(key).skip(1).filter_map(|after| {
        let is_syntax = |c: char| c.is_whitespace() || matches!(c, ':' | '"' | '\'') || lookalike::is_curly_quote(c);
        let value = after.trim_start_matches(is_syntax);
        value.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '/' | '-')).next()
    })
}

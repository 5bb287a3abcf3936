//! Settings that are valid, and cannot mean what was intended. The module accepts them; the linter points them out.

use model::nodes::start_up_taints::is_start_up_taint;
use model::objects::identity::Identity;
use model::objects::node_pool::cloud::is_given_by_cloud;
use model::syntax::known_domain::KnownDomain;
use model::syntax::{label, template};
use model::text::Quoted;

use super::error::SettingsError;
use super::name_pattern::{NamePattern, common_name};
use super::overrides::{Override, Selector};
use super::top_level::Settings;

/// Many overrides can clash in very many pairs.
const MOST_CLASHES: usize = 20;

impl Settings {
    pub(crate) fn warnings(&self) -> Vec<SettingsError> {
        let mut warnings = self.values_without_effect("", None);
        for (position, it) in self.overrides.iter().enumerate() {
            let pointer = format!("/overrides/{position}");
            let mut merged = self.clone();
            merged.apply(it);
            warnings.extend(impossible_names(&pointer, &it.selector));
            warnings.extend(merged.values_without_effect(&pointer, Some(it)));
            if it.selector.depends_on_user() && (it.replicas.default.is_some() || it.replicas.lower_to_max.is_some()) {
                let cause = "has no effect, as an override that matches on userGroups never changes a fix";
                warnings.push(SettingsError::new(&format!("{pointer}/replicas"), cause));
            }
        }
        let positions = 0..self.overrides.len();
        let pairs = positions.clone().flat_map(|floor| positions.clone().map(move |ceiling| (floor, ceiling)));
        warnings.extend(pairs.filter_map(|(floor, ceiling)| self.clash(floor, ceiling)).take(MOST_CLASHES));
        warnings
    }

    /// Only for the keys that are written at this level: `level` is `None` for the top.
    fn values_without_effect(&self, pointer: &str, level: Option<&Override>) -> Vec<SettingsError> {
        let mut warnings = Vec::new();
        if level.is_none_or(|it| it.replicas.default.is_some())
            && let (Some(default), Some(ceiling)) = (self.replicas.default, self.limits.ceiling())
            && default.0 > ceiling
        {
            let cause = format!("{} is above maxNodes {ceiling}, so groups get {ceiling} instead; lower it", default.0);
            warnings.push(SettingsError::new(&format!("{pointer}/replicas/default"), &cause));
        }
        let labels = &self.node_labels;
        let is_written = level.is_none_or(|it| it.node_labels.allowed_domains.is_some());
        for (at, allowed) in labels.allowed_domains.iter().enumerate().filter(|_| is_written) {
            if let Some(denied) = labels.denied_domains.iter().find(|denied| label::is_under(&allowed.0, &denied.0)) {
                let cause =
                    format!("{} stays denied, as deniedDomains has {} and denied beats allowed", allowed.0, denied.0);
                warnings.push(SettingsError::new(&format!("{pointer}/nodeLabels/allowedDomains/{at}"), &cause));
            }
        }
        let is_written = level.is_none_or(|it| it.nodes.taints.is_some());
        for (at, taint) in self.nodes.taints.iter().enumerate().filter(|_| is_written) {
            if is_start_up_taint(&taint.key, self) {
                let cause =
                    format!("{} is a start-up taint, which is taken off each Node whatever its group says", taint.key);
                warnings.push(SettingsError::new(&format!("{pointer}/nodes/taints/{at}"), &cause));
            }
        }
        let is_written = level.is_none_or(|it| it.nodes.require.is_some());
        for required in self.nodes.required_labels().iter().filter(|it| is_written && !it.allowed.allows_absence()) {
            let is_refused = |domain| labels.denier_of(domain).is_some() || !labels.allows(domain);
            if !is_given_by_cloud(required.key) && KnownDomain::of(required.key).is_some_and(is_refused) {
                let cause =
                    format!("nodeLabels refuses the domain of {}, so no group can have that label", required.key);
                warnings.push(SettingsError::new(&format!("{pointer}/nodes/require/{}", required.position), &cause));
            }
        }
        warnings
    }

    /// Whether some group gets its floor from one override, and a lower ceiling from another.
    fn clash(&self, floor_at: usize, ceiling_at: usize) -> Option<SettingsError> {
        let (with_floor, with_ceiling) = (&self.overrides[floor_at], &self.overrides[ceiling_at]);
        let (floor, ceiling) = (with_floor.limits.min_nodes??.0, with_ceiling.limits.max_nodes??.0);
        let (a, b) = Some((&with_floor.selector, &with_ceiling.selector)).filter(|_| floor > ceiling)?;
        let namespace = name_in_both(&a.namespaces, &b.namespaces)?;
        let (cluster, pool) = (name_in_both(&a.clusters, &b.clusters)?, name_in_both(&a.pools, &b.pools)?);
        let group = Identity {
            kind: "",
            name: "",
            namespace: namespace.as_deref(),
            cluster: cluster.as_deref(),
            pool: pool.as_deref(),
        };
        let user_groups: Vec<_> = [a, b].iter().filter_map(|it| Some(it.user_groups.first()?.0.as_str())).collect();
        let is_changed_after = |at: usize, is_set: fn(&Override) -> bool| {
            let applies = |it: &Override| {
                it.selector.matches_request(&group, &user_groups) && it.selector.matches_pool(group.pool)
            };
            self.overrides[at + 1..].iter().any(|it| is_set(it) && applies(it))
        };
        if is_changed_after(floor_at, |it| it.limits.min_nodes.is_some())
            || is_changed_after(ceiling_at, |it| it.limits.max_nodes.is_some())
        {
            return None;
        }
        let cause = format!(
            "minNodes {floor} is above the maxNodes {ceiling} of overrides[{ceiling_at}], so no limits pass for a group that both match; set both keys in the later of the two"
        );
        Some(SettingsError::new(&format!("/overrides/{floor_at}/limits/minNodes"), &cause))
    }
}

/// `None` if no name passes both lists, and `Some(None)` if both are empty.
fn name_in_both(a: &[NamePattern], b: &[NamePattern]) -> Option<Option<String>> {
    match (a, b) {
        ([], only) | (only, []) => Some(only.first().map(|pattern| pattern.0.clone())),
        _ => a.iter().find_map(|a| b.iter().find_map(|b| common_name(&a.0, &b.0))).map(Some),
    }
}

/// What Kubernetes and Cluster API allow in one kind of name.
struct NameRule {
    list: &'static str,
    of: &'static str,
    has_capitals: bool,
    /// Allowed only inside a name.
    punctuation: &'static str,
    longest: usize,
}

const NAME_RULES: [NameRule; 3] = [
    NameRule { list: "namespaces", of: "namespace", has_capitals: false, punctuation: "-", longest: 63 },
    NameRule { list: "clusters", of: "cluster", has_capitals: false, punctuation: "-.", longest: 253 },
    NameRule { list: "pools", of: "pool", has_capitals: true, punctuation: "-._", longest: 253 },
];

impl NameRule {
    fn may_match(&self, pattern: &str) -> bool {
        let is_plain =
            |c: char| c == '*' || (c.is_ascii_alphanumeric() && (self.has_capitals || !c.is_ascii_uppercase()));
        pattern.chars().all(|c| is_plain(c) || self.punctuation.contains(c))
            && pattern.starts_with(is_plain)
            && pattern.ends_with(is_plain)
            && pattern.replace('*', "").len() <= self.longest
    }
}

fn impossible_names(pointer: &str, selector: &Selector) -> Vec<SettingsError> {
    let mut warnings = Vec::new();
    for (rule, patterns) in NAME_RULES.iter().zip([&selector.namespaces, &selector.clusters, &selector.pools]) {
        for (at, pattern) in patterns.iter().enumerate().filter(|(_, it)| !rule.may_match(&template::as_pattern(&it.0)))
        {
            let case = if rule.has_capitals { "" } else { ", in lower case" };
            let cause = format!(
                "no {} can have the name {}; write one name to an item{case}, with * as the only wildcard",
                rule.of,
                Quoted(&pattern.0)
            );
            warnings.push(SettingsError::new(&format!("{pointer}/match/{}/{at}", rule.list), &cause));
        }
    }
    warnings
}

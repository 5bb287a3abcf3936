//! Settings that are valid one by one, and not together. The chart's `checks.yaml` refuses the same.

use model::text::Quoted;

use super::error::SettingsError;
use super::nodes::{NodeRequirement, RequiredLabel, RequiredTaint};
use super::sections::{Limits, NodeLabels};
use super::top_level::Settings;

impl Settings {
    /// Checks the top level, and each override as it is merged over that.
    pub(crate) fn check_conflicts(&self) -> Result<(), SettingsError> {
        let at =
            |prefix: &str, (path, cause): (String, String)| SettingsError::new(&format!("{prefix}/{path}"), &cause);
        let of_nodes = || requirements(&self.nodes.require).or_else(|| taints(&self.nodes.taints));
        if let Some(conflict) =
            bounds(&self.limits, true).or_else(|| domains(&self.node_labels, true)).or_else(of_nodes)
        {
            return Err(at("", conflict));
        }
        for (position, it) in self.overrides.iter().enumerate() {
            let mut limits = self.limits.clone();
            it.limits.apply_to(&mut limits);
            let empty_match = || {
                let cause = "matches everything; list namespaces, clusters, pools or userGroups, or use the top level";
                it.selector.is_empty().then(|| ("match".to_owned(), cause.to_owned()))
            };
            let both_lists = || {
                it.node_labels.allowed_domains.as_ref().or(it.node_labels.denied_domains.as_ref())?;
                let mut labels = self.node_labels.clone();
                it.node_labels.apply_to(&mut labels);
                domains(&labels, it.node_labels.denied_domains.is_some())
            };
            let conflict = empty_match().or_else(|| bounds(&limits, it.limits.min_nodes.is_some())).or_else(both_lists);
            let conflict = conflict
                .or_else(|| requirements(it.nodes.require.as_ref()?))
                .or_else(|| taints(it.nodes.taints.as_ref()?));
            conflict.map_or(Ok(()), |conflict| Err(at(&format!("/overrides/{position}"), conflict)))?;
        }
        Ok(())
    }
}

// Each gives a path and a cause. The path is that of a key which is written at the level being checked.

fn bounds(limits: &Limits, has_floor: bool) -> Option<(String, String)> {
    let (floor, ceiling) = limits.floor().zip(limits.ceiling()).filter(|(floor, ceiling)| floor > ceiling)?;
    let key = if has_floor { "minNodes" } else { "maxNodes" };
    Some((format!("limits/{key}"), format!("minNodes {floor} is above maxNodes {ceiling}, so no limits could pass")))
}

fn domains(labels: &NodeLabels, has_denied: bool) -> Option<(String, String)> {
    let mut lists = [("deniedDomains", &labels.denied_domains), ("allowedDomains", &labels.allowed_domains)];
    if !has_denied {
        lists.reverse();
    }
    let [(key, written), (other_key, other)] = lists;
    let at = written.iter().position(|domain| other.contains(domain))?;
    let cause = format!("{} is in {other_key} too; remove it from one of the lists", Quoted(&written[at].0));
    Some((format!("nodeLabels/{key}/{at}"), cause))
}

fn requirements(list: &[NodeRequirement]) -> Option<(String, String)> {
    let label = RequiredLabel::all_of(list).into_iter().find(|label| !label.can_be_met())?;
    Some((format!("nodes/require/{}", label.position), format!("no Node can match {label}, so no group could pass")))
}

/// A Node has one taint for each key and effect.
fn taints(list: &[RequiredTaint]) -> Option<(String, String)> {
    let clash = |a: &RequiredTaint, b: &RequiredTaint| {
        a.key == b.key && a.effect == b.effect && a.value.is_some() && b.value.is_some() && a.value != b.value
    };
    let at = (0..list.len()).find(|at| list[..*at].iter().any(|earlier| clash(earlier, &list[*at])))?;
    let cause = "an earlier taint has this key and effect with another value, and no Node can have both";
    Some((format!("nodes/taints/{at}"), cause.to_owned()))
}

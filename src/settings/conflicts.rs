//! Settings that are valid one by one, and not together. The chart's `checks.yaml` refuses the same.

use model::text::Quoted;

use super::error::SettingsError;
use super::sections::{Limits, NodeLabels};
use super::top_level::Settings;

impl Settings {
    /// Checks the top level, and each override as it is merged over that.
    pub(crate) fn check_conflicts(&self) -> Result<(), SettingsError> {
        let at =
            |prefix: &str, (path, cause): (String, String)| SettingsError::new(&format!("{prefix}/{path}"), &cause);
        if let Some(conflict) = bounds(&self.limits, true).or_else(|| domains(&self.node_labels, true)) {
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

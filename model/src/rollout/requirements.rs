//! A NodePool's requirements against its Nodes. Karpenter takes a Node that no longer meets them to have drifted.

use serde_json::Value;

use super::difference::Difference;
use super::doubt::Doubt;
use super::value_change::ValueChange;
use crate::Change;
use crate::document::is_same;
use crate::manifest::{at, items};
use crate::objects::node_pool::{NodePool, Requirement, Requirements};
use crate::syntax::placeholder;
use crate::syntax::requirement::Allowed;

/// As a pointer from the NodePool's `spec`.
pub const FIELD: &str = "/template/spec/requirements";

/// The CRD refuses more, and comparing each with each must stay quick.
const MOST_REQUIREMENTS: usize = 100;

/// A label whose new requirements some Node of the old ones may not meet.
pub struct Narrowed<'a> {
    /// As [`Requirements::current_key`] gives it.
    pub key: &'a str,
    /// Whether no such Node meets them.
    pub rules_out_all: bool,
    /// `None` if the requirements cannot be read.
    allowed: Option<Allowed<'a>>,
    /// Of the first requirement that narrows it.
    position: usize,
}

/// A requirement with its JSON, which shows what the view leaves out, such as a `${VAR}` in the place of its values.
pub(super) struct ListedRequirement<'r, 'a> {
    requirement: &'r Requirement<'a>,
    /// As [`Requirements::current_key`] gives it.
    pub key: &'a str,
    pub position: usize,
    pub json: &'r Value,
}

impl ListedRequirement<'_, '_> {
    /// Under whichever of the label's keys. `minValues` drifts no Node.
    fn says_the_same_as(&self, other: &Self) -> bool {
        self.key == other.key
            && ["operator", "values"].iter().all(|field| is_same(&self.json[field], &other.json[field]))
    }
}

impl Narrowed<'_> {
    /// Whether a Node with this value of the label is known to drift.
    pub fn rules_out(&self, value: Option<&str>) -> bool {
        self.allowed.as_ref().is_some_and(|allowed| match value {
            Some(value) => !allowed.allows(value),
            // Where no value is left, Karpenter goes on as if `DoesNotExist` had been written.
            None => !allowed.allows_absence() && !is_empty(allowed),
        })
    }

    pub fn difference(&self) -> Difference {
        let key = self.key.to_owned();
        let change = match self.allowed {
            None => ValueChange::ChangedFor { key },
            Some(_) if self.rules_out_all => ValueChange::AllowsOnlyOthers { key },
            Some(_) => ValueChange::AllowsFewer { key },
        };
        let doubt = self.allowed.is_none().then_some(Doubt::UnreadableRequirement);
        Difference { field: FIELD, inside: format!("/{}", self.position), change, is_plain_edit: false, doubt }
    }
}

/// One for each such label. `specs` are those of the two pools.
pub fn narrowed<'a>(pools: Change<&NodePool<'a>>, specs: Change<&Value>) -> Vec<Narrowed<'a>> {
    // A pool cannot change its provider, so the new one's aliases hold for both.
    let provider = &pools.after.requirements;
    let lists = pools.zip_with(specs, |pool, spec| list(&pool.requirements, spec, provider));
    let mut found: Vec<Narrowed<'a>> = Vec::new();
    for listed in &lists.after {
        let is_unchanged = lists.before.iter().any(|old| old.says_the_same_as(listed));
        if !is_unchanged && !found.iter().any(|narrowed| narrowed.key == listed.key) {
            found.extend(narrowed_by(listed, lists.as_ref().map(Vec::as_slice), pools));
        }
    }
    found
}

pub(super) fn list<'r, 'a>(
    requirements: &'r Requirements<'a>,
    spec: &'r Value,
    provider: &Requirements<'_>,
) -> Vec<ListedRequirement<'r, 'a>> {
    // The view has only the items that have a key.
    let with_key = items(at(spec, FIELD)).iter().enumerate().filter(|(_, json)| json["key"].is_string());
    let mut list = Vec::new();
    for (requirement, (position, json)) in requirements.iter().zip(with_key).take(MOST_REQUIREMENTS) {
        list.push(ListedRequirement { requirement, key: provider.current_key(requirement.key), position, json });
    }
    list
}

/// `None` if every Node of the old pool meets this requirement, which is new or changed.
fn narrowed_by<'a>(
    changed: &ListedRequirement<'_, 'a>,
    lists: Change<&[ListedRequirement<'_, 'a>]>,
    pools: Change<&NodePool<'a>>,
) -> Option<Narrowed<'a>> {
    let ListedRequirement { key, position, .. } = *changed;
    let Some(Change { before: mut present, after: allowed }) = lists.map(|list| allowed_for(key, list)).both() else {
        return Some(Narrowed { key, rules_out_all: false, allowed: None, position });
    };
    let label = pools.before.template.labels.get(key);
    if let Some(value) = label {
        present = present.intersection(&Allowed::one_of(&[value]));
    }
    // Karpenter gives a Node a label of the user's own only if the NodePool names its key.
    let was_named = label.is_some() || lists.before.iter().any(|old| old.key == key);
    let is_on_no_node = is_empty(&present) || (!was_named && !comes_from_cloud(key));
    // Only some instance types have a label such as that of a GPU's name.
    let is_on_every_node = !present.allows_absence() || pools.after.requirements.is_on_every_node(key);

    let rules_out_all = if is_on_no_node {
        if allowed.allows_absence() {
            return None;
        }
        true
    } else if have_nothing_in_common(&present, &allowed) {
        is_on_every_node || !allowed.allows_absence()
    } else if is_met(changed.requirement, &present, is_on_every_node) {
        return None;
    } else {
        false
    };
    Some(Narrowed { key, rules_out_all, allowed: Some(allowed), position })
}

/// What all the requirements for one label allow together. `None` if one of them cannot be read.
fn allowed_for<'a>(key: &str, list: &[ListedRequirement<'_, 'a>]) -> Option<Allowed<'a>> {
    let mut all = Allowed::default();
    for ListedRequirement { requirement, json, .. } in list.iter().filter(|listed| listed.key == key) {
        let has_only_strings = match &json["values"] {
            Value::Array(values) => values.len() == requirement.values.len(),
            other => other.is_null(),
        };
        if !has_only_strings || placeholder::is_in_value(json) {
            return None;
        }
        all = all.intersection(&requirement.allowed().ok()?);
    }
    Some(all)
}

/// Whether every Node meets the requirement, given the values that are `present` on them.
fn is_met(requirement: &Requirement<'_>, present: &Allowed<'_>, is_on_every_node: bool) -> bool {
    let none_meets = |operator| {
        Allowed::new(operator, &requirement.values).is_ok_and(|opposite| have_nothing_in_common(present, &opposite))
    };
    let are_numbers = || match present.listed() {
        Some(mut values) => values.all(|value| value.parse::<i64>().is_ok()),
        None => !present.allows("not a number"),
    };
    match requirement.operator {
        "In" => none_meets("NotIn"),
        "NotIn" => !requirement.values.iter().any(|value| present.allows(value)),
        "Exists" => is_on_every_node,
        "Gt" => are_numbers() && none_meets("Lte"),
        "Gte" => are_numbers() && none_meets("Lt"),
        "Lt" => are_numbers() && none_meets("Gte"),
        "Lte" => are_numbers() && none_meets("Gt"),
        _ => false,
    }
}

fn is_empty(allowed: &Allowed<'_>) -> bool {
    allowed.count() == Some(0)
}

fn have_nothing_in_common(one: &Allowed<'_>, other: &Allowed<'_>) -> bool {
    is_empty(&one.clone().intersection(other))
}

/// Whether a cloud's provider may set the label by itself.
fn comes_from_cloud(key: &str) -> bool {
    const WORDS: [&str; 10] =
        ["karpenter", "kubernetes", "k8s", "amazonaws", "aws", "azure", "google", "gke", "alibabacloud", "oraclecloud"];
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    domain.split(['.', '-']).any(|word| WORDS.contains(&word))
}

//! Karpenter's drift: the hash of a NodePool's template, and its requirements against a Node's labels.

use serde_json::Value;

use super::content::{Defaults, compare};
use super::difference::{Difference, at};
use super::node_group::{group_of, reference};
use super::placeholders::{PLACEHOLDER, has_placeholder};
use crate::document::is_same;
use crate::objects::node_pool::cloud::is_on_every_node;
use crate::syntax::duration;
use crate::syntax::requirement::{Allowed, normalized_key};
use crate::text::Quoted;

pub const NODE_CLASS: &str = "/template/spec/nodeClassRef";
pub const REQUIREMENTS: &str = "/template/spec/requirements";
const LABELS: &str = "/template/metadata/labels";
const DEFAULT_EXPIRY: &str = "720h";
const KUBELET_MOVES: &str = "in karpenter.sh/v1 it belongs to the NodeClass";

/// The differences that change the hash, and so drift every Node. An empty list or map is not the same as none.
pub fn hashed(old: &Value, new: &Value) -> Vec<Difference> {
    let pair = |field| (at(old, field), at(new, field));
    let mut found = Vec::new();
    for field in [LABELS, "/template/metadata/annotations"] {
        let (from, to) = pair(field);
        found.extend(compare(field, from, to, Defaults::Known));
    }
    for field in ["/template/spec/taints", "/template/spec/startupTaints"] {
        let (from, to) = pair(field);
        let doubt = (has_placeholder(from) || has_placeholder(to)).then_some(PLACEHOLDER);
        found.extend((taints(from) != taints(to)).then(|| Difference::new(field, from, to).doubted(doubt)));
    }
    found.extend(expiry(old, new));
    let (from, to) = pair("/template/spec/terminationGracePeriod");
    found.extend((!is_same_time(from, to)).then(|| Difference::new("/template/spec/terminationGracePeriod", from, to)));

    // v1beta1 may leave out the group and the kind, which the conversion fills in.
    let (from, to) = pair(NODE_CLASS);
    let is_short = [from, to].iter().any(|it| group_of(it).is_empty() || it["kind"].is_null());
    found.extend(reference(NODE_CLASS, from, to).filter(|_| !is_short || from["name"] != to["name"]));
    let (from, to) = pair("/template/spec/kubelet");
    let kubelet = compare("/template/spec/kubelet", from, to, Defaults::Known);
    found.extend(kubelet.into_iter().map(|it| it.doubted(to.is_null().then_some(KUBELET_MOVES))));
    found
}

/// The hash of a list is the exclusive or of its items': order is lost, and two that are alike cancel out.
fn taints(list: &Value) -> Option<String> {
    let as_text = |taint: &Value| {
        ["key", "value", "effect", "timeAdded"].map(|it| taint[it].as_str().unwrap_or_default()).join("\n")
    };
    let texts: Vec<_> = list.as_array()?.iter().map(as_text).collect();
    let mut texts: Vec<_> = texts.iter().map(String::as_str).collect();
    texts.sort_unstable();
    Some(texts.chunk_by(|a, b| a == b).filter(|alike| alike.len() % 2 == 1).map(|alike| alike[0]).collect())
}

/// v1beta1 has it outside the template, and so outside the hash.
fn expiry(old: &Value, new: &Value) -> Option<Difference> {
    const FIELD: &str = "/template/spec/expireAfter";
    let default = Value::from(DEFAULT_EXPIRY);
    let [from, to] = [old, new].map(|spec| {
        [FIELD, "/disruption/expireAfter"]
            .map(|it| at(spec, it))
            .into_iter()
            .find(|it| !it.is_null())
            .unwrap_or(&default)
    });
    let is_outside_hash = [old, new].iter().any(|spec| !at(spec, "/disruption/expireAfter").is_null())
        && [old, new].iter().all(|spec| at(spec, FIELD).is_null());
    (!is_outside_hash && !is_same_time(from, to)).then(|| Difference::new(FIELD, from, to))
}

fn is_same_time(old: &Value, new: &Value) -> bool {
    let [from, to] = [old, new].map(|it| it.as_str().and_then(duration::parse));
    is_same(old, new) || (from.is_some() && from == to)
}

/// A key whose new requirements some Node of the old ones may not meet.
pub struct Narrowed<'v> {
    pub key: &'v str,
    /// Whether no such Node meets them.
    pub rules_out_all: bool,
    /// `None` if the requirements cannot be read.
    allowed: Option<Allowed<'v>>,
    /// Of the first requirement that narrows it.
    position: usize,
}

impl Narrowed<'_> {
    /// Whether a Node with this value of the label drifts.
    pub fn rules_out(&self, value: Option<&str>) -> Option<bool> {
        let allowed = self.allowed.as_ref()?;
        Some(!value.map_or(allowed.allows_absence() || allowed.count() == Some(0), |it| allowed.allows(it)))
    }

    pub fn difference(&self) -> Difference {
        let (key, inside) = (Quoted(self.key), format!("/{}", self.position));
        let (words, doubt) = match self.allowed {
            None => (format!("changes for {key}"), Some("it holds a ${VAR}, or cannot be read")),
            Some(_) if self.rules_out_all => (format!("allows no Node's present value of {key}"), None),
            Some(_) => (format!("allows fewer values of {key}"), None),
        };
        Difference { field: REQUIREMENTS, inside, words, is_plain_edit: false, doubt }
    }
}

pub fn narrowed<'v>(old: &'v Value, new: &'v Value) -> Vec<Narrowed<'v>> {
    let mut found: Vec<Narrowed<'_>> = Vec::new();
    for (position, requirement) in listed(new).iter().enumerate() {
        let key = key_of(requirement);
        let [earlier, requirements] =
            [old, new].map(|spec| listed(spec).iter().filter(|it| key_of(it) == key).collect::<Vec<_>>());
        if earlier.iter().any(|it| is_same(it, requirement)) || found.iter().any(|it| it.key == key) {
            continue;
        }
        let label = at(old, LABELS)[key].as_str();
        let unreadable = Narrowed { key, rules_out_all: false, allowed: None, position };
        let (Some(mut had), Some(allowed)) = (all_of(&earlier), all_of(&requirements)) else {
            found.push(unreadable);
            continue;
        };
        had = label.map_or(had.clone(), |value| had.intersection(&Allowed::one_of(&[value])));
        // Karpenter gives a Node a label of the user's own only if the NodePool names its key.
        let is_absent = had.count() == Some(0) || (earlier.is_empty() && label.is_none() && !comes_from_cloud(key));
        let rules_out_all =
            if is_absent { !allowed.allows_absence() } else { had.clone().intersection(&allowed).count() == Some(0) };
        if rules_out_all || !(is_absent || is_met(requirement, key, &had)) {
            // Only some instance types have a label such as that of a GPU's name.
            let rules_out_all = rules_out_all && (is_absent || is_always_there(key, &had) || !allowed.allows_absence());
            found.push(Narrowed { rules_out_all, allowed: Some(allowed), ..unreadable });
        }
    }
    found
}

/// The CRD refuses more than 100, and comparing each with each must stay quick.
fn listed(spec: &Value) -> &[Value] {
    at(spec, REQUIREMENTS).as_array().map_or(&[], |all| &all[..all.len().min(100)])
}

fn key_of(requirement: &Value) -> &str {
    normalized_key(requirement["key"].as_str().unwrap_or_default())
}

fn values(requirement: &Value) -> Option<Vec<&str>> {
    let list = &requirement["values"];
    if list.is_null() { Some(Vec::new()) } else { list.as_array()?.iter().map(Value::as_str).collect() }
}

fn all_of<'v>(requirements: &[&'v Value]) -> Option<Allowed<'v>> {
    requirements.iter().try_fold(Allowed::default(), |all, it| {
        let one = Allowed::new(it["operator"].as_str()?, &values(it)?).ok().filter(|_| !has_placeholder(it))?;
        Some(all.intersection(&one))
    })
}

/// Whether every Node that `had` allows meets the requirement.
fn is_met(requirement: &Value, key: &str, had: &Allowed<'_>) -> bool {
    let (operator, values) =
        (requirement["operator"].as_str().unwrap_or_default(), values(requirement).unwrap_or_default());
    let is_left_empty_by =
        |opposite| Allowed::new(opposite, &values).is_ok_and(|it| had.clone().intersection(&it).count() == Some(0));
    let is_number =
        || !had.allows("not a number") && had.listed().is_none_or(|mut all| all.all(|it| it.parse::<i64>().is_ok()));
    match operator {
        "In" => is_left_empty_by("NotIn"),
        "NotIn" => !values.iter().any(|value| had.allows(value)),
        "Exists" => is_always_there(key, had),
        "Gt" => is_number() && is_left_empty_by("Lte"),
        "Gte" => is_number() && is_left_empty_by("Lt"),
        "Lt" => is_number() && is_left_empty_by("Gte"),
        "Lte" => is_number() && is_left_empty_by("Gt"),
        _ => false,
    }
}

fn is_always_there(key: &str, had: &Allowed<'_>) -> bool {
    !had.allows_absence() || is_on_every_node(key, None)
}

/// Whether a cloud's provider may set the label by itself.
fn comes_from_cloud(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    ["karpenter", "kubernetes", "k8s", "amazonaws", "aws", "azure", "google", "gke", "alibabacloud", "oraclecloud"]
        .iter()
        .any(|word| domain.split(['.', '-']).any(|part| part == *word))
}

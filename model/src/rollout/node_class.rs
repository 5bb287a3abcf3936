//! Which edits to a NodeClass drift its Nodes. Each cloud's provider decides that for itself.

use serde_json::{Value, json};

use super::content::{FieldDefaults, compare};
use super::difference::Difference;
use super::doubt::Doubt;
use crate::Change;
use crate::manifest::{AnyObject, items, text};

const AMI_TERMS: &str = "amiSelectorTerms";

/// One difference between two versions of a NodeClass.
pub struct NodeClassEdit {
    pub difference: Difference,
    /// False for a field that the provider applies to the Nodes that run, or only to later ones.
    pub drifts: bool,
}

/// What one provider does with each field of `spec`. Those in neither list are hashed, and drift every Node.
struct DriftRules {
    kind: &'static str,
    /// The fields that drift no Node.
    ignored: &'static [&'static str],
    /// The fields that select among the cloud's resources.
    selectors: &'static [&'static str],
    fill_in_defaults: fn(&mut Value),
}

const PROVIDERS: [DriftRules; 2] = [
    DriftRules {
        kind: "EC2NodeClass",
        ignored: &["ipPrefixCount"],
        selectors: &[
            AMI_TERMS,
            "subnetSelectorTerms",
            "securityGroupSelectorTerms",
            "capacityReservationSelectorTerms",
        ],
        fill_in_defaults: fill_in_aws_defaults,
    },
    DriftRules { kind: "AKSNodeClass", ignored: &["tags"], selectors: &[], fill_in_defaults: fill_in_azure_defaults },
];

pub fn edits(classes: Change<AnyObject<'_>>) -> Vec<NodeClassEdit> {
    let rules = PROVIDERS.iter().find(|rules| rules.kind == classes.after.kind());
    let specs = classes.map(|class| as_hashed(class, rules));
    let is_converted = classes.map(AnyObject::api_version).differs();
    let judge = |difference: Difference| {
        let Some(rules) = rules else {
            return NodeClassEdit { difference: difference.with_doubt(Doubt::UnknownDriftRules), drifts: true };
        };
        let field = difference.first_key();
        let drifts = !rules.ignored.contains(&field);
        let difference = if field == AMI_TERMS && pins_other_images(specs.as_ref().map(|spec| items(&spec[field]))) {
            difference
        } else if rules.selectors.contains(&field) {
            difference.with_doubt(Doubt::CloudDecides)
        } else {
            difference.with_doubt_if(is_converted, Doubt::Converted)
        };
        NodeClassEdit { difference, drifts }
    };
    compare("", specs.as_ref(), FieldDefaults::Known).into_iter().map(judge).collect()
}

impl NodeClassEdit {
    /// Its place in the NodeClass, as far as the first list. Lists are sorted, so a position says nothing of the file.
    pub fn pointer(&self) -> String {
        let steps = self.difference.inside.split('/');
        let keys: Vec<_> = steps.take_while(|step| step.parse::<usize>().is_err()).collect();
        format!("/spec{}", keys.join("/"))
    }
}

/// Its `spec` as the provider hashes it.
fn as_hashed(class: AnyObject<'_>, rules: Option<&DriftRules>) -> Value {
    let mut spec = Value::Object(class.spec().value.as_object().cloned().unwrap_or_default());
    if let Some(rules) = rules {
        (rules.fill_in_defaults)(&mut spec);
    }
    sort_lists(&mut spec);
    spec
}

fn fill_in_aws_defaults(spec: &mut Value) {
    let metadata_options = json!({
        "httpEndpoint": "enabled",
        "httpProtocolIPv6": "disabled",
        "httpPutResponseHopLimit": 1,
        "httpTokens": "required",
    });
    fill_in(spec, &json!({ "metadataOptions": {} }));
    fill_in(&mut spec["metadataOptions"], &metadata_options);
    // The family is hashed as it is resolved, so an alias can stand for it.
    let of_alias = items(&spec[AMI_TERMS]).iter().find_map(|term| term["alias"].as_str()?.split('@').next());
    let family = spec["amiFamily"].as_str().or(of_alias).map(str::to_lowercase);
    spec["amiFamily"] = family.into();
}

fn fill_in_azure_defaults(spec: &mut Value) {
    fill_in(spec, &json!({ "osDiskSizeGB": 128, "imageFamily": "Ubuntu" }));
}

fn fill_in(value: &mut Value, defaults: &Value) {
    let Some(members) = value.as_object_mut() else { return };
    for (key, default) in defaults.as_object().into_iter().flatten() {
        if members.get(key).is_none_or(Value::is_null) {
            members.insert(key.clone(), default.clone());
        }
    }
}

/// The hash takes every list for a set.
fn sort_lists(value: &mut Value) {
    match value {
        Value::Array(items) => {
            items.iter_mut().for_each(sort_lists);
            items.sort_by_cached_key(Value::to_string);
        }
        Value::Object(members) => members.values_mut().for_each(sort_lists),
        _ => {}
    }
}

/// Whether both lists pin their images in the same way, by id or by a dated alias, and share none.
fn pins_other_images(terms: Change<&[Value]>) -> bool {
    let are_pinned_by = |key: &str| {
        let is_pinned = |term: &Value| term[key].is_string() && !text(&term[key]).ends_with("@latest");
        terms.all(|terms| !terms.is_empty() && terms.iter().all(is_pinned))
    };
    (are_pinned_by("id") || are_pinned_by("alias")) && !terms.before.iter().any(|term| terms.after.contains(term))
}

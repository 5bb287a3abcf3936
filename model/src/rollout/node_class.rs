//! Which edits to a NodeClass drift its Nodes. Each cloud's provider decides that for itself.

use serde_json::{Value, json};

use super::content::{FieldDefaults, compare};
use super::difference::Difference;
use super::doubt::Doubt;
use crate::Change;
use crate::manifest::{AnyObject, items, text};
use crate::syntax::{duration, placeholder};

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
    /// Fills in the defaults, and gives one spelling to the values that have several.
    normalize: fn(&mut Value),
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
        normalize: normalize_aws,
    },
    DriftRules { kind: "AKSNodeClass", ignored: &["tags"], selectors: &[], normalize: normalize_azure },
];

pub fn edits(classes: Change<AnyObject<'_>>) -> Vec<NodeClassEdit> {
    let rules = PROVIDERS.iter().find(|rules| rules.kind == classes.after.kind());
    let specs = classes.map(|class| as_hashed(class, rules));
    let is_converted = classes.map(AnyObject::api_version).differs();
    let judge = |difference: Difference| {
        let values = specs.as_ref().map(|spec| spec.pointer(&difference.inside).unwrap_or(&Value::Null));
        let mut difference = difference.with_items(values);
        let Some(rules) = rules else {
            return NodeClassEdit { difference: difference.with_doubt(Doubt::UnknownDriftRules), drifts: true };
        };
        // Both providers keep optional fields behind pointers, so the hash tells `false` or 0 from none.
        difference.doubt.take_if(|doubt| *doubt == Doubt::MayBeDefault);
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

/// The `kubernetes.io/os` of every Node of the class, where its provider tells that by the family of the image.
pub fn operating_system(class: AnyObject<'_>) -> Option<&'static str> {
    let spec = class.spec().value;
    let family = match class.kind() {
        "EC2NodeClass" => aws_family(spec)?,
        "AKSNodeClass" => text(&spec["imageFamily"]).to_ascii_lowercase(),
        _ => return None,
    };
    (!placeholder::is_in(&family)).then(|| if family.starts_with("windows") { "windows" } else { "linux" })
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
        (rules.normalize)(&mut spec);
    }
    sort_lists(&mut spec);
    spec
}

fn normalize_aws(spec: &mut Value) {
    let metadata_options = json!({
        "httpEndpoint": "enabled",
        "httpProtocolIPv6": "disabled",
        "httpPutResponseHopLimit": 1,
        "httpTokens": "required",
    });
    fill_in(spec, &json!({ "metadataOptions": {} }));
    fill_in(&mut spec["metadataOptions"], &metadata_options);
    // The family is hashed as it is resolved, so an alias can stand for it.
    spec["amiFamily"] = aws_family(spec).into();
    for device in spec.get_mut("blockDeviceMappings").and_then(Value::as_array_mut).into_iter().flatten() {
        // This one is no pointer, so the hash skips it when it is false.
        if let Some(fields) = device.as_object_mut() {
            fields.retain(|key, value| key != "rootVolume" || *value != false);
        }
        if let Some(size) = device.pointer_mut("/ebs/volumeSize")
            && let Some(shorter) = in_larger_unit(text(size))
        {
            *size = shorter.into();
        }
    }
}

/// In lower case, as an alias has it.
fn aws_family(spec: &Value) -> Option<String> {
    let of_alias = items(&spec[AMI_TERMS]).iter().find_map(|term| term["alias"].as_str()?.split('@').next());
    spec["amiFamily"].as_str().or(of_alias).map(str::to_ascii_lowercase)
}

/// A volume's size is hashed as Go prints it, which is `1Ti` for `1024Gi`. The CRD allows no other units.
fn in_larger_unit(size: &str) -> Option<String> {
    [("Gi", 1024, "Ti"), ("G", 1000, "T")].into_iter().find_map(|(unit, in_larger, larger)| {
        let count: u64 = size.strip_suffix(unit)?.parse().ok()?;
        count.is_multiple_of(in_larger).then(|| format!("{}{larger}", count / in_larger))
    })
}

fn normalize_azure(spec: &mut Value) {
    const QUOTA_PERIOD: &str = "100ms";
    fill_in(spec, &json!({ "osDiskSizeGB": 128, "imageFamily": "Ubuntu" }));
    // The API server fills in only a section that is there.
    if let Some(gpu) = spec.get_mut("gpu") {
        fill_in(gpu, &json!({ "mode": "Driver" }));
    }
    if let Some(kubelet) = spec.get_mut("kubelet") {
        if duration::parse(text(&kubelet["cpuCFSQuotaPeriod"])) == duration::parse(QUOTA_PERIOD) {
            kubelet["cpuCFSQuotaPeriod"] = QUOTA_PERIOD.into();
        }
        let defaults = json!({
            "containerLogMaxFiles": 5,
            "containerLogMaxSize": "50Mi",
            "cpuCFSQuota": true,
            "cpuCFSQuotaPeriod": QUOTA_PERIOD,
            "cpuManagerPolicy": "none",
            "topologyManagerPolicy": "none",
        });
        fill_in(kubelet, &defaults);
    }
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

/// Whether both lists pin their images in the same way, by id, by a dated alias or by a whole name, and share none.
fn pins_other_images(terms: Change<&[Value]>) -> bool {
    ["id", "alias", "name"].into_iter().any(|key| {
        let is_pinned = |term: &Value| match term[key].as_str() {
            // A variable may hold a wildcard.
            Some(name) if key == "name" => !name.contains(['*', '?']) && !placeholder::is_in(name),
            Some(image) => !image.ends_with("@latest"),
            None => false,
        };
        terms.all(|terms| !terms.is_empty() && terms.iter().all(is_pinned))
            && !terms.before.iter().any(|old| terms.after.iter().any(|new| new[key] == old[key]))
    })
}

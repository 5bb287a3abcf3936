//! Which edits to a NodeClass drift its Nodes. Each cloud's provider decides that for itself.

use model::rollout::{self, Defaults, Difference};
use serde_json::{Value, json};

use crate::plan::change::Effect;
use crate::plan::documents::{Document, items, text};
use crate::plan::draft::{Draft, sentence};

const CLOUD_DECIDES: &str = "that depends on what the cloud finds for it";
const PROVIDER_DECIDES: &str = "this provider's rules for drift are not known";
const CONVERTED: &str = "the provider converts between its API versions";

struct Provider {
    kind: &'static str,
    /// The fields of `spec` that drift no Node. Those in neither list are hashed, and drift them all.
    ignored: &'static [&'static str],
    /// The fields that select among the cloud's resources.
    selectors: &'static [&'static str],
    fill_in_defaults: fn(&mut Value),
}

const PROVIDERS: [Provider; 2] = [
    Provider {
        kind: "EC2NodeClass",
        ignored: &["ipPrefixCount"],
        selectors: &[
            "amiSelectorTerms",
            "subnetSelectorTerms",
            "securityGroupSelectorTerms",
            "capacityReservationSelectorTerms",
        ],
        fill_in_defaults: |spec| {
            let options = json!({
                "httpEndpoint": "enabled", "httpProtocolIPv6": "disabled", "httpPutResponseHopLimit": 1, "httpTokens": "required",
            });
            fill_in(spec, &json!({ "metadataOptions": {} }));
            fill_in(&mut spec["metadataOptions"], &options);
            // The family is hashed as it is resolved, so an alias can stand for it.
            let alias = items(&spec["amiSelectorTerms"]).iter().find_map(|it| it["alias"].as_str()?.split('@').next());
            let family = spec["amiFamily"].as_str().or(alias).map(str::to_lowercase);
            spec["amiFamily"] = family.into();
        },
    },
    Provider {
        kind: "AKSNodeClass",
        ignored: &["tags"],
        selectors: &[],
        fill_in_defaults: |spec| fill_in(spec, &json!({ "osDiskSizeGB": 128, "imageFamily": "Ubuntu" })),
    },
];

fn fill_in(value: &mut Value, defaults: &Value) {
    let (Some(members), Some(defaults)) = (value.as_object_mut(), defaults.as_object()) else { return };
    for (key, default) in defaults {
        if members.get(key).is_none_or(Value::is_null) {
            members.insert(key.clone(), default.clone());
        }
    }
}

/// A reference of v1beta1 may have only a name, and was then to AWS's kind.
pub(super) fn completed(reference: &Value) -> Value {
    let mut reference = reference.clone();
    if reference["group"].is_null() && reference["apiVersion"].is_null() && reference["kind"] != "AKSNodeClass" {
        fill_in(&mut reference, &json!({ "group": "karpenter.k8s.aws", "kind": "EC2NodeClass" }));
    }
    reference
}

pub(super) fn compare([old, new]: [&Document; 2], draft: &mut Draft) {
    let provider = PROVIDERS.iter().find(|it| it.kind == new.kind());
    let [before, after] = [old, new].map(|class| {
        let mut spec = Value::Object(class.spec().as_object().cloned().unwrap_or_default());
        provider.into_iter().for_each(|it| (it.fill_in_defaults)(&mut spec));
        sort_lists(&mut spec);
        spec
    });
    let within = format!("in {}, ", new.title());
    for difference in rollout::compare("", &before, &after, Defaults::Known) {
        let field = difference.inside.split('/').nth(1).unwrap_or_default();
        // The lists were sorted, so a position in one says nothing of the file.
        let named: Vec<_> = difference.inside.split('/').take_while(|step| step.parse::<usize>().is_err()).collect();
        let place = new.place(format!("/spec{}", named.join("/")));
        let doubt = match provider {
            Some(provider) if provider.ignored.contains(&field) => {
                draft.add(Effect::InPlace, place, format!("{within}{}", sentence(&difference)));
                continue;
            }
            Some(_) if field == "amiSelectorTerms" && names_other_images(&before[field], &after[field]) => None,
            Some(provider) if provider.selectors.contains(&field) => Some(CLOUD_DECIDES),
            Some(_) => (!old.has_version_of(new)).then_some(CONVERTED),
            None => Some(PROVIDER_DECIDES),
        };
        draft.replace(place, &within, &Difference::doubted(difference, doubt));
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
fn names_other_images(old: &Value, new: &Value) -> bool {
    let (old, new) = (items(old), items(new));
    ["id", "alias"].into_iter().any(|by| {
        let is_pinned = |term: &Value| term[by].is_string() && !text(&term[by]).ends_with("@latest");
        !old.is_empty()
            && !new.is_empty()
            && old.iter().chain(new).all(is_pinned)
            && !old.iter().any(|it| new.contains(it))
    })
}

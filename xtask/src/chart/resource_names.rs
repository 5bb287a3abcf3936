//! Which names `limits.maxResources` and `limits.total` take, so that Helm refuses each that the policy would.

use anyhow::{Context, Result};
use model::syntax::resource;
use node_autoscaling_policy::settings_schema;
use serde_json::{Map, Value, json};

pub(super) fn table() -> Result<Value> {
    let quota_prefixes = resource::QUOTA_PREFIXES.map(regex_lite::escape).join("|");
    // A name that matches all of these may be a device plugin's, or a size of huge pages.
    let mut may_exist = vec![format!("/|^{}", resource::HUGE_PAGES_PREFIX)];
    may_exist.extend(patterns_of_a_key()?);
    Ok(json!({ "quotaPrefix": format!("^({quota_prefixes})"), "mayExist": may_exist, "spellings": spellings() }))
}

/// The known resource for each word, which is in lower case and has no punctuation.
fn spellings() -> Map<String, Value> {
    let mut spellings = Map::new();
    for (word, known) in resource::spellings() {
        let letters = word.replace(|it: char| it.is_ascii_punctuation(), "").to_ascii_lowercase();
        spellings.entry(letters).or_insert(known.into());
    }
    spellings
}

/// A resource's name has the syntax of a taint's key, for which the settings' schema has patterns.
fn patterns_of_a_key() -> Result<Vec<String>> {
    let schema = settings_schema();
    let key = &schema["properties"]["scaleFromZero"]["properties"]["ignoreTaints"]["items"];
    let patterns = json!([key["pattern"], key["allOf"][0]["pattern"]]);
    serde_json::from_value(patterns).context("the schema of scaleFromZero.ignoreTaints lacks a key's patterns")
}

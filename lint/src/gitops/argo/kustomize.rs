//! What Argo CD writes into a kustomization with `kustomize edit`.

use serde_json::{Map, Value, json};

use super::build_variables::BuildVariables;
use crate::gitops::json::{filled, into_map, items, list_at, members, merge, scalar_text, text};

/// A source's `kustomize` options, in the form of kustomization.yaml.
pub(super) fn fields(options: &Value, variables: &BuildVariables<'_>) -> Map<String, Value> {
    let pairs = |field: &str, is_expanded: bool| -> Map<_, _> {
        let value_of = |value| if is_expanded { variables.expand(&scalar_text(value)) } else { scalar_text(value) };
        members(&options[field]).map(|(key, value)| (key.clone(), value_of(value).into())).collect()
    };
    let images = items(&options["images"]).iter().map(|it| image(&variables.expand(text(it))));
    let replicas = items(&options["replicas"]).iter().map(|it| {
        let count = text(&it["count"]).parse::<i64>().map_or_else(|_| it["count"].clone(), Value::from);
        json!({ "name": it["name"], "count": count })
    });
    let mut fields = into_map(json!({
        "namePrefix": filled(&options["namePrefix"]),
        "nameSuffix": filled(&options["nameSuffix"]),
        "namespace": filled(&options["namespace"]),
        "images": images.collect::<Value>(),
        "replicas": replicas.collect::<Value>(),
        "commonAnnotations": pairs("commonAnnotations", options["commonAnnotationsEnvsubst"] == true),
        "patches": items(&options["patches"]),
        "components": items(&options["components"]),
    }));
    let labels = pairs("commonLabels", true);
    if options["labelWithoutSelector"] == true && !labels.is_empty() {
        let entry = json!({ "pairs": labels, "includeTemplates": options["labelIncludeTemplates"] == true });
        fields.insert("labels".to_owned(), json!([entry]));
    } else {
        fields.insert("commonLabels".to_owned(), labels.into());
    }
    fields.retain(|_, value| value.is_string() || !items(value).is_empty() || members(value).next().is_some());
    fields
}

/// Reads `[name=]image[:tag][@digest]`.
fn image(argument: &str) -> Value {
    let (replaced, reference) = argument.split_once('=').map_or((None, argument), |(name, new)| (Some(name), new));
    let (reference, digest) = reference.split_once('@').map_or((reference, None), |(it, digest)| (it, Some(digest)));
    // A colon before a slash is a registry's port.
    let tagged = reference.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (name, tag) = tagged.map_or((reference, None), |(name, tag)| (name, Some(tag)));
    let fields =
        [("name", replaced.or(Some(name))), ("newName", replaced.map(|_| name)), ("newTag", tag), ("digest", digest)];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// An image or a count replaces the one of its name. Other lists grow, and maps are merged.
pub(super) fn edited(existing: Value, fields: &Map<String, Value>) -> Value {
    let mut kustomization = into_map(existing);
    for (key, value) in fields {
        let Value::Array(entries) = value else {
            merge(kustomization.entry(key).or_insert(Value::Null), value);
            continue;
        };
        let list = list_at(&mut kustomization, key);
        for entry in entries {
            match key.as_str() {
                "images" | "replicas" => replace_named(list, entry),
                "components" if list.contains(entry) => {}
                _ => list.push(entry.clone()),
            }
        }
    }
    kustomization.into()
}

/// A field that is `*` keeps the value that it had.
fn replace_named(list: &mut Vec<Value>, entry: &Value) {
    let old = list.iter().position(|it| it["name"] == entry["name"]).map(|at| list.remove(at)).unwrap_or_default();
    let fields = members(entry).map(|(key, value)| (key, if value == "*" { &old[key] } else { value }));
    list.push(fields.filter(|(_, value)| !value.is_null()).map(|(key, value)| (key, value.clone())).collect());
}

//! The labels and taints that a ClusterClass's patches write into its templates.

use super::Object;
use super::keys::Keys;
use super::kubelet::Kubelet;
use super::providers;
use crate::document::{Field, Json, Path, WrongTypes, yaml};
use crate::syntax::template;

pub(super) fn read<'a>(patches: &Field<'a, '_>, keys: &Keys) -> Vec<Kubelet<'a>> {
    let mut kubelets = Vec::new();
    let mut yaml = yaml::Reader::default();
    for definition in patches.named_items("name").flat_map(|patch| patch.get("definitions").items()) {
        let [api_version, kind] = ["apiVersion", "kind"].map(|name| definition.at(&["selector", name]).string());
        let Some((provided, wrapping)) = api_version.zip(kind).and_then(|(group, kind)| providers::find(group, kind))
        else {
            continue;
        };
        for patch in definition.get("jsonPatches").items() {
            let pointer = patch.get("path").string().unwrap_or_default();
            let Some((path, value)) = written_value(&patch, &mut yaml) else { continue };
            // The provider reads a template that holds nothing but what this patch adds.
            let (Some(added), unjudged) = (Json::nested(pointer, value), WrongTypes::default()) else { continue };
            let mut template = Object::default();
            provided.read_into(&Field::root(&added, &unjudged), wrapping, keys, &mut template);
            kubelets.extend(template.kubelets.into_iter().filter_map(|kubelet| kubelet.moved_to(&path)));
        }
    }
    kubelets
}

/// What a patch writes, as far as the class itself says.
fn written_value<'a>(patch: &Field<'a, '_>, yaml: &mut yaml::Reader) -> Option<(Path<'a>, Json<'a>)> {
    let value = patch.get("value");
    if let Some(json) = value.json() {
        return Some((value.path, json.clone()));
    }
    let field = patch.at(&["valueFrom", "template"]);
    let text = template::with_plain_placeholders(field.string()?)?;
    Some((field.path, yaml.documents(&text).ok()?.pop()?))
}

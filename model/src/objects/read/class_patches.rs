//! The labels and taints that a ClusterClass's patches write into its templates.

use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes};
use crate::go_template;
use crate::objects::Object;
use crate::objects::providers::{self, Reading};

/// What a patch writes, as far as the class itself says.
struct PatchOutput<'a, 'v> {
    path: Path<'a>,
    value: Json<'v>,
    /// False if parts of it depend on conditions.
    is_exact: bool,
}

pub(super) fn read<'a>(patches: &Field<'a, '_>, reading: &Reading<'_>, class: &mut Object<'a>) {
    for definition in patches.named_items("name").flat_map(|patch| patch.get("definitions").items()) {
        let selector = definition.get("selector");
        let api_version = selector.get("apiVersion").string();
        let kind = selector.get("kind").string();
        let Some((provided, wrapping)) = api_version.zip(kind).and_then(|(group, kind)| providers::find(group, kind))
        else {
            continue;
        };
        for patch in definition.get("jsonPatches").items() {
            let pointer = patch.text("path").unwrap_or_default();
            // Only the labels and taints outlive a patch, so many patches take no more memory than one.
            let arena = Arena::new();
            let Some(PatchOutput { path, value, is_exact }) = written(&patch, reading, &arena) else { continue };
            // The provider reads a template that holds nothing but what this patch adds.
            let Some(added) = Json::nested(pointer, value, &arena) else { continue };
            let unjudged = WrongTypes::default();
            let mut template = Object::default();
            provided.read_into(
                &Field::root(Path::root(&arena), &added, Keep::Everything, &unjudged),
                wrapping,
                reading,
                &mut template,
            );

            let sets_part_of_an_item = pointer.rsplit('/').nth(1).is_some_and(|step| step.parse::<u32>().is_ok());
            let kubelets = template.kubelets.into_iter();
            let kubelets = kubelets.map(|it| if is_exact && !sets_part_of_an_item { it } else { it.into_uncertain() });
            class.kubelets.extend(kubelets.filter_map(|kubelet| kubelet.moved_to(&path)));
            class
                .unreadable
                .extend(template.unreadable.into_iter().filter(|_| is_exact).map(|text| text.moved_to(&path)));
        }
    }
}

fn written<'a: 'v, 'v>(patch: &Field<'a, '_>, reading: &Reading<'_>, arena: &'v Arena) -> Option<PatchOutput<'a, 'v>> {
    let value = patch.get("value");
    if let Some(json) = value.json() {
        return Some(PatchOutput { path: value.path, value: *json, is_exact: true });
    }
    let field = patch.at(&["valueFrom", "template"]);
    let template = field.string()?;
    // A comma keeps the branches of a list apart, but can break a map.
    [",", ""].into_iter().find_map(|between_branches| {
        let outline = go_template::outline(template, between_branches)?;
        let value = reading.yaml.documents(&outline.text, arena).ok()?.pop()?;
        Some(PatchOutput { path: field.path, value, is_exact: outline.is_exact })
    })
}

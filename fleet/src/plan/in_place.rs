//! Edits that reach a group and leave its machines where they are.

use model::Change;
use model::manifest::Located;
use model::rollout::Difference;
use model::rollout::in_place::RemainingFields;

use super::declared::Declared;
use super::outcome::Cause;
use super::outcome::cause::{FieldEdit, InPlaceEdit};
use crate::Sourced;

/// The edits to an object's `spec`, labels and annotations. `compared_elsewhere` are pointers from its `spec`.
pub(super) fn of_object(objects: Change<Declared<'_>>, compared_elsewhere: &[&str]) -> Vec<Sourced<Cause>> {
    let specs = objects.map(|object| object.spec());
    let mut causes = of_section(objects, specs.as_ref(), compared_elsewhere, InPlaceEdit::Field);
    causes.extend(of_metadata(objects.after, objects.map(|object| object.labels()), InPlaceEdit::Label));
    causes.extend(of_metadata(objects.after, objects.map(|object| object.annotations()), InPlaceEdit::Annotation));
    causes
}

/// The edits to one section of an object, such as a pool entry. `compared_elsewhere` are pointers from that section.
pub(super) fn of_section(
    objects: Change<Declared<'_>>,
    sections: Change<&Located<'_>>,
    compared_elsewhere: &[&str],
    as_edit: fn(FieldEdit) -> InPlaceEdit,
) -> Vec<Sourced<Cause>> {
    let remaining = RemainingFields {
        values: sections.map(|section| section.value),
        pointer: &sections.after.pointer,
        compared_elsewhere,
        is_converted: objects.map(|object| object.api_version()).differs(),
    };
    causes(objects.after, &remaining, as_edit)
}

/// The edits to labels or annotations. They are the same in every API version, so a conversion hides none.
fn of_metadata(
    object: Declared<'_>,
    maps: Change<Located<'_>>,
    as_edit: fn(FieldEdit) -> InPlaceEdit,
) -> Vec<Sourced<Cause>> {
    let values = maps.as_ref().map(|map| map.value);
    let remaining =
        RemainingFields { values, pointer: &maps.after.pointer, compared_elsewhere: &[], is_converted: false };
    causes(object, &remaining, as_edit)
}

fn causes(
    object: Declared<'_>,
    section: &RemainingFields<'_>,
    as_edit: fn(FieldEdit) -> InPlaceEdit,
) -> Vec<Sourced<Cause>> {
    let as_cause = |difference: Difference| {
        let place = object.place([section.pointer, &difference.inside].concat());
        let edit = if difference.inside.is_empty() {
            // The section is no map, so it is itself the field that differs.
            InPlaceEdit::Field(FieldEdit { pointer: section.pointer.to_owned(), change: difference.change })
        } else {
            as_edit((&difference).into())
        };
        Cause::InPlace(edit).at(place)
    };
    section.differences().into_iter().map(as_cause).collect()
}

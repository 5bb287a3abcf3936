//! Each group's count and limits on both sides, from the model of the fleet.

use std::collections::HashMap;

use node_autoscaling_policy::RequestError;
use serde_json::Value;

use super::documents::{Document, Documents};
use super::sizes::{Number, Scale};
use crate::{CountRange, Fact, Group, ObjectId, Place, ScaledKind, Sourced};

/// A group among those of one object.
pub(super) type Key<'k> = (ScaledKind, &'k str);

/// By the object and the pointer of each group. A name will not do: the model drops a placeholder's default from it.
pub(super) struct Scales(HashMap<(ObjectId, String), Scale>);

impl Scales {
    /// Empty for a controller's copy, and for an object that is being deleted. `live` gives a running count.
    pub(super) fn read(
        [old, new]: &[Option<Document>; 2],
        documents: &Documents<'_>,
        live: &dyn Fn(Key<'_>) -> Option<i32>,
    ) -> Result<Self, RequestError> {
        let (mut scales, mut running) = (HashMap::new(), HashMap::new());
        let place = |group: &Group| (group.place.object, group.place.pointer.clone());
        if let Some(old) = old {
            for group in documents.object(old.id).groups()? {
                let (place, id) = (place(&group), (group.id.kind, group.id.name.clone()));
                let (count, scale) = (live((id.0, &id.1)), scale(group, old, documents));
                let [fewest, most] = scale.running(count);
                running.insert(id, CountRange { fewest, most });
                scales.insert(place, scale);
            }
        }
        if let Some(new) = new {
            let running = |kind, name: &str| running.get(&(kind, name.to_owned())).copied();
            let groups =
                documents.object(new.id).groups_after(old.as_ref().map(|it| documents.object(it.id)), &running)?;
            scales.extend(groups.into_iter().map(|group| (place(&group), scale(group, new, documents))));
        }
        Ok(Self(scales))
    }

    pub(super) fn take(&mut self, places: [Option<Place>; 2]) -> [Option<Scale>; 2] {
        places.map(|place| place.and_then(|it| self.0.remove(&(it.object, it.pointer))))
    }
}

fn scale(group: Group, object: &Document, documents: &Documents<'_>) -> Scale {
    let number = |Sourced { value, place }: Sourced<Fact<i32>>| {
        let written = match value {
            Fact::Known(count) => count.into(),
            Fact::Unset => Value::Null,
            // What is no count is compared as text.
            Fact::Invalid | Fact::Unknown => {
                let holder = if place.object == object.id { object.clone() } else { documents.shared(place.object) };
                holder.json.pointer(&place.pointer).cloned().unwrap_or_default()
            }
        };
        Number { written, value: value.known(), place }
    };
    let initial = group.count.value.known();
    let declared = if group.declares_count { group.count.value } else { Fact::Unset };
    let has_limits = [&group.limits.min, &group.limits.max].iter().all(|it| it.value != Fact::Unset);
    Scale {
        replicas: number(Sourced { value: declared, ..group.count }),
        limits: [group.limits.min, group.limits.max].map(number),
        initial,
        if_omitted: group.count_after.map(|range| [range.fewest, range.most]),
        is_scaled_elsewhere: has_limits || group.is_autoscaled || group.is_managed_elsewhere,
    }
}

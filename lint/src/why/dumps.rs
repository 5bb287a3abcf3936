//! Pods, Nodes and workloads from large dumps. They never become manifests, which would take too much memory.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;

use node_autoscaling_policy::fleet::{self, ObjectId};
use node_autoscaling_policy::why::{Added, Input};

use crate::manifests::{Kinds, Manifests};
use crate::read::{Dump, InputError, Parsed, Part, Place};
use crate::report::PassedOver;

/// Past this, a reason points at its object's first line, and not at the field.
const MAX_KEPT_BYTES: usize = 64 << 20;

pub struct Dumps {
    pub(super) input: Input,
    /// Their ids count down from the highest, as those of the manifests count up.
    objects: Vec<Part>,
    kept_bytes: usize,
}

impl Dumps {
    /// None yet, with the namespace for objects that name none.
    pub fn in_namespace(namespace: &str) -> Self {
        Self { input: Input::in_namespace(namespace), objects: Vec::new(), kept_bytes: 0 }
    }

    /// The groups in it, and what they refer to, go to the manifests.
    pub fn add(&mut self, dump: Dump<impl Read>, manifests: &mut Manifests, kinds: &Kinds) {
        let errors = dump.parts(|part, errors| {
            let object_type = part.object_type();
            let read_as = object_type.as_ref().and_then(|(api_version, kind)| Input::reads(api_version, kind));
            let for_manifests = match (read_as, object_type) {
                (Some(kind), _) => self.add_object(part, kind).unwrap_or_else(|error| {
                    errors.push(error);
                    None
                }),
                // A provider has an object for each Machine, and no group refers to one.
                (_, Some((api_version, kind))) if !kinds.may_matter(&api_version) || kind.ends_with("Machine") => {
                    return manifests.pass_over(PassedOver::OtherDocument);
                }
                _ => Some(part),
            };
            for_manifests.into_iter().flat_map(Part::documents).for_each(|document| manifests.add_parsed(document));
            errors.append(&mut manifests.errors);
        });
        manifests.errors.extend(errors);
    }

    /// Gives the part back if it is a group too.
    fn add_object(&mut self, part: Part, kind: &'static str) -> Result<Option<Part>, InputError> {
        let id = ObjectId::MAX - self.objects.len();
        let added = match part.json() {
            Some(json) => self.input.add(id, kind, json),
            None => match part.clone().documents().pop() {
                Some(Parsed { content: Ok(node), .. }) => {
                    self.input.add(id, kind, &serde_json::to_string(&node).expect("every key is a string"))
                }
                Some(Parsed { content: Err(unreadable), location, .. }) => return Err(unreadable.at(&location)),
                None => return Ok(None),
            },
        };
        let added = added.map_err(|error| InputError {
            place: places(&part, [&*error.pointer]).remove(0),
            message: error.message,
        })?;
        let length = part.source().text().len();
        if added == Added::WithPlaces && self.kept_bytes + length <= MAX_KEPT_BYTES {
            self.kept_bytes += length;
            // A copy has no spare room.
            self.objects.push(part.clone());
        } else {
            self.objects.push(part.without_text());
        }
        Ok((added == Added::Group).then_some(part))
    }

    /// Finds those of the places that are in a dump, by object and pointer. Each object is parsed once.
    pub(super) fn locate<'p>(
        &self,
        wanted: impl Iterator<Item = &'p fleet::Place>,
    ) -> HashMap<ObjectId, HashMap<String, Place>> {
        let mut pointers = HashMap::<_, BTreeSet<_>>::new();
        wanted.for_each(|place| _ = pointers.entry(place.object).or_default().insert(&*place.pointer));
        let locate = |(object, pointers): (ObjectId, BTreeSet<&str>)| {
            let found = places(self.objects.get(ObjectId::MAX - object)?, pointers.iter().copied());
            Some((object, pointers.into_iter().map(str::to_owned).zip(found).collect()))
        };
        pointers.into_iter().filter_map(locate).collect()
    }
}

fn places<'p>(part: &Part, pointers: impl IntoIterator<Item = &'p str>) -> Vec<Place> {
    let parsed = part.clone().documents().pop();
    let place = |pointer| match &parsed {
        Some(Parsed { location, content: Ok(node), .. }) => {
            location.place(node.nearest(pointer).0.unwrap_or(location.start))
        }
        _ => part.place(),
    };
    pointers.into_iter().map(place).map(|place| Place { excerpt: None, ..place }).collect()
}

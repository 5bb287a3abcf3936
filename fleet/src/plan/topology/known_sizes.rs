//! Pool entries that are sized alike. Reading a Cluster into the model costs more than the rest of its plan, and a
//! fleet has far fewer ways to size an entry than it has entries.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ptr;

use serde_json::Value;

use super::class;
use super::part::Part;
use crate::Place;
use crate::plan::sizes::Scale;

/// All that an entry's size rests on but the settings: its worker classes, its running count, and its own two fields.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Sizing([*const class::Part; 2], Option<i32>, [[Value; 2]; 2]);

/// With the place of the entry that each was read from.
#[derive(Default)]
pub(super) struct KnownSizes(RefCell<HashMap<Sizing, [(Scale, Place); 2]>>);

impl Sizing {
    /// `None` for an entry that comes or goes, or that lacks its class.
    pub(super) fn of(parts: &[Option<Part<'_>>; 2], running: Option<i32>) -> Option<Self> {
        let [Some(old), Some(new)] = parts else { return None };
        let own = [old, new].map(|it| [&it.json["replicas"], &it.json["metadata"]["annotations"]].map(Value::clone));
        Some(Self([old.class?, new.class?].map(ptr::from_ref), running, own))
    }
}

impl KnownSizes {
    pub(super) fn get(&self, sizing: &Sizing, parts: &[Option<Part<'_>>; 2]) -> Option<[Option<Scale>; 2]> {
        let known = self.0.borrow();
        let known = known.get(sizing)?;
        Some([0, 1].map(|side| Some(moved(&known[side].0, &known[side].1, parts[side].as_ref()?))))
    }

    /// An override may give each Cluster or pool another default, so a count that the policy sets is not kept.
    pub(super) fn add(
        &self,
        sizing: Sizing,
        parts: &[Option<Part<'_>>; 2],
        scales: &[Option<Scale>; 2],
        has_overrides: bool,
    ) {
        let ([Some(old_part), Some(part)], [Some(old), Some(new)]) = (parts, scales) else { return };
        let needs_no_default =
            |scale: &Scale| scale.replicas.value.is_some() || (scale.is_scaled_elsewhere && !new.differs_from(old));
        if !has_overrides || [old, new].into_iter().all(needs_no_default) {
            self.0.borrow_mut().insert(sizing, [(old.clone(), old_part.place("")), (new.clone(), part.place(""))]);
        }
    }
}

fn moved(scale: &Scale, from: &Place, to: &Part<'_>) -> Scale {
    let mut scale = scale.clone();
    for place in scale.limits.iter_mut().chain([&mut scale.replicas]).map(|it| &mut it.place) {
        if let Some(field) = place.pointer.strip_prefix(&from.pointer).filter(|_| place.object == from.object) {
            *place = to.place(field);
        }
    }
    scale
}

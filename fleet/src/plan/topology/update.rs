//! What an update does to one part of a topology, apart from its size.

use model::rollout::node_group::{self, PROVIDER_DECIDES};
use model::rollout::{self, control_plane, has_placeholder};
use serde_json::Value;

use super::both_sides::Topology;
use super::classes::{ENTRY_FIELDS_COMPARED, no_worker_class};
use super::part::{DEFER, HOLD_SEQUENCE, Part};
use super::patches::Holder;
use crate::Place;
use crate::plan::change::Effect;
use crate::plan::documents::{count, text};
use crate::plan::draft::{Draft, Held};
use crate::plan::in_place::Parts;
use crate::plan::{pace, strategy};

impl Topology<'_> {
    /// `draft` has what reaches the whole Cluster.
    pub(super) fn compare(&self, parts: [&Part<'_>; 2], running: Option<i32>, mut draft: Draft) -> Draft {
        let [old, new] = parts;
        self.add_version(parts, &mut draft);
        let halves = self.found[0].zip(self.found[1]).zip(old.class.zip(new.class));
        let halves = halves.map(|(classes, halves)| self.classes.compare_halves(halves.into(), classes.into()));
        if !self.is_untouched || halves.as_ref().is_none_or(|it| !it.has_same_domains) {
            self.add_machine_fields(parts, &mut draft);
        }
        match (self.found, old.class.zip(new.class)) {
            ([Some(before), Some(after)], Some((from, to))) => {
                self.add_templates(parts, [before, after], [from, to], &mut draft)
            }
            ([_, Some(class)], _) if new.class.is_none() && !has_placeholder(&new.json["class"]) => {
                draft.stall(Held::Everything, new.place("/class"), no_worker_class(class, text(&new.json["class"])));
            }
            _ if draft.has(Effect::Stalls) => {}
            _ => self.add_without_class(parts, &mut draft),
        }
        if !self.is_untouched {
            add_in_place(parts, &mut draft);
        }
        draft.extend(halves.iter().flat_map(|it| &it.in_place).cloned());

        match new.holder {
            Holder::MachineDeployment => {
                let ((field, current), count) = (new.strategy(), count(&new.json["replicas"]).or(running));
                strategy::add([old.strategy().1, current], || self.place_of(parts, field), count, &mut draft);
            }
            Holder::MachinePool => draft.pace = Some(pace::BY_PROVIDER.to_owned()),
            Holder::ControlPlane => {
                draft.pace = Some(pace::of_control_plane(new.class.map_or("", |it| it.recipes[0].kind())))
            }
        }
        if new.holder != Holder::MachinePool {
            self.planner.add_extension(new.cluster, &mut draft);
        }
        draft
    }

    fn add_machine_fields(&self, parts: [&Part<'_>; 2], draft: &mut Draft) {
        let [old, new] = parts;
        for difference in node_group::of_entry(&old.with_inherited(), &new.with_inherited()) {
            let is_unknown =
                parts.iter().any(|it| it.class.is_none() && rollout::at(it.json, difference.field).is_null());
            let doubt =
                (is_unknown && difference.field == "/failureDomain").then_some("the class may have the same value");
            let difference =
                difference.doubted(doubt).doubted((new.holder == Holder::MachinePool).then_some(PROVIDER_DECIDES));
            draft.replace(self.place_of(parts, difference.field), "", &difference);
        }
    }

    /// In the entry, unless only the class has had the field.
    fn place_of(&self, parts: [&Part<'_>; 2], field: &str) -> Place {
        let is_own = parts.iter().any(|it| !rollout::at(it.json, field).is_null());
        let inherited = self.found[1].zip(parts[1].class).filter(|_| !is_own);
        inherited.map_or_else(
            || parts[1].place(field),
            |(class, part)| class.document.place([&part.pointer, field].concat()),
        )
    }

    fn add_version(&self, [old, new]: [&Part<'_>; 2], draft: &mut Draft) {
        let Some(version) = node_group::version("/topology/version", old.cluster.spec(), new.cluster.spec()) else {
            if old.is_deferred && !new.is_deferred {
                draft.add(
                    Effect::Unknown,
                    new.place(""),
                    "its upgrade is no longer deferred, so one that waits replaces its machines now",
                );
            }
            return;
        };
        let template = new.class.map(|it| &it.recipes[0]).filter(|_| new.holder == Holder::ControlPlane);
        let doubt = template.and_then(|it| {
            control_plane::doubt_about_upgrades(
                it.kind(),
                it.template.as_ref().map_or(&Value::Null, |it| it.at("/spec/template/spec")),
            )
        });
        draft.replace(new.cluster.place_of("/spec", &version), "", &version.doubted(doubt));
        if new.is_deferred {
            draft.hold(
                Held::Everything,
                new.place("/metadata/annotations"),
                format!("{DEFER} or {HOLD_SEQUENCE} holds it back"),
            );
        }
    }
}

fn add_in_place(parts: [&Part<'_>; 2], draft: &mut Draft) {
    let (values, objects) = (parts.map(|it| it.json), parts.map(|it| it.cluster));
    Parts { values, objects, pointer: &parts[1].pointer, within: "" }.add_differences(&ENTRY_FIELDS_COMPARED, draft);
    if values[0]["class"] != values[1]["class"] && draft.is_empty() {
        let words = rollout::describe("/class", &values[0]["class"], &values[1]["class"]);
        draft.add(Effect::InPlace, parts[1].place("/class"), format!("class {words}, which has the same templates"));
    }
}

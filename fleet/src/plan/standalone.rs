//! Node groups and control planes that no topology manages.

use model::rollout::node_group::{self, BOOTSTRAP, INFRASTRUCTURE, PROVIDER_DECIDES};
use model::rollout::{self, Defaults, Difference, control_plane, kubeadm};
use node_autoscaling_policy::RequestError;
use serde_json::Value;

use super::change::{Change, Effect, Subject};
use super::documents::{Document, count, items, text};
use super::draft::{Draft, Held, sentence};
use super::planner::{Existence, Group, Planner, missing};
use super::scales::Scales;
use super::sizes::{Number, Scale};
use super::{gitops, in_place, pace, strategy};

impl Planner<'_> {
    pub(super) fn node_group(&self, objects: &[Option<Document>; 2]) -> Result<Option<Change>, RequestError> {
        let Some(object) = objects.iter().flatten().last() else { return Ok(None) };
        let (cluster, live) = (text(&object.spec()["clusterName"]), self.running(object));
        let mut draft = Draft::default();
        let existence = self.with_cluster(objects, cluster, &mut draft);
        if let [Some(old), Some(new)] = objects {
            self.compare_groups([old, new], &mut draft);
            if draft.is_empty() && existence.is_none() && old.json == new.json {
                return Ok(None);
            }
        }
        if let [None, Some(new)] = objects {
            self.add_pause([new, new], &mut draft);
        }
        let mut scales = Scales::read(objects, &self.documents, &|_| live)?;
        let scales = scales.take(objects.each_ref().map(|it| Some(it.as_ref()?.place(""))));
        let group = Group { scales, live, subject: &|| self.subject(object, Some(cluster)) };
        Ok(self.finish(&group, existence, draft))
    }

    /// `None` for a hosted one, which has no machines.
    pub(super) fn control_plane(&self, objects: &[Option<Document>; 2], cluster: &str) -> Option<Change> {
        let object =
            objects.iter().flatten().last().filter(|it| !control_plane::infrastructure(it.spec()).1.is_null())?;
        let mut draft = Draft::default();
        let existence = self.with_cluster(objects, cluster, &mut draft);
        if let [Some(old), Some(new)] = objects {
            self.compare_control_planes([old, new], &mut draft);
        }
        let default = kubeadm::is_own(&object.json).then_some(1);
        let scale =
            |it: &Document| Scale::fixed(Number::new(&it.spec()["replicas"], it.place("/spec/replicas")), default);
        let group = Group {
            scales: objects.each_ref().map(|it| it.as_ref().map(scale)),
            live: self.running(object),
            subject: &|| Subject { is_control_plane: true, ..self.subject(object, Some(cluster)) },
        };
        self.finish(&group, existence, draft)
    }

    /// One that no group or control plane owns. Nothing replaces it.
    pub(super) fn machine(&self, objects: &[Option<Document>; 2]) -> Option<Change> {
        let is_copy =
            |it: &Document| items(it.at("/metadata/ownerReferences")).iter().any(|owner| owner["controller"] == true);
        let object = objects.iter().flatten().last().filter(|it| !is_copy(it))?;
        let (cluster, mut draft) = (text(&object.spec()["clusterName"]), Draft::default());
        let existence = self.with_cluster(objects, cluster, &mut draft);
        if let [Some(old), Some(new)] = objects {
            in_place::add_differences([old, new], &[], &mut draft);
        }
        let one = |it: &Document| Scale::fixed(Number::new(&Value::Null, it.place("")), Some(1));
        let scales = objects.each_ref().map(|it| it.as_ref().map(one));
        self.finish(&Group { scales, live: None, subject: &|| self.subject(object, Some(cluster)) }, existence, draft)
    }

    fn running(&self, object: &Document) -> Option<i32> {
        self.live_for(object)?.running_count(object.kind(), self.namespace(object), object.name(), "")
    }

    /// A Cluster that is deleted takes all that it owns along, and one that is paused holds it up.
    fn with_cluster(&self, objects: &[Option<Document>; 2], name: &str, draft: &mut Draft) -> Option<Existence> {
        let find = |it: &Option<Document>| {
            let object = it.as_ref()?;
            self.documents.find([self.api_group, "Cluster", self.namespace(object), name], object.id)
        };
        let existence = self.existence(objects);
        match objects.each_ref().map(find) {
            [Some(old), None]
                if self.removed.contains(&old.id) && existence.as_ref().is_none_or(|it| it.0 != Effect::Delete) =>
            {
                Some(gitops::removal(&old, !self.input.snapshots.after.gaps.may_hide_objects()))
                    .filter(|it| it.0 != Effect::InPlace)
                    .or(existence)
            }
            [old, Some(new)] => {
                self.add_pause([old.as_ref().unwrap_or(&new), &new], draft);
                existence
            }
            _ => existence,
        }
    }

    fn compare_groups(&self, objects: [&Document; 2], draft: &mut Draft) {
        let ([old, new], [before, after]) = (objects, objects.map(Document::spec));
        let is_pool = new.kind() == "MachinePool";
        let differences =
            if is_pool { node_group::of_pool(before, after) } else { node_group::of_deployment(before, after) };
        for difference in &differences {
            let place = new.place_of("/spec", difference);
            if new.kind() == "MachineSet" {
                draft.add(Effect::InPlace, place, format!("{}; only later machines get it", sentence(difference)));
            } else {
                draft.replace(place, "", difference);
            }
        }
        for field in [INFRASTRUCTURE, BOOTSTRAP] {
            self.compare_templates([before, after].map(|it| rollout::at(it, field)), field, objects, draft);
        }
        if before["clusterName"] != after["clusterName"] {
            let message =
                "clusterName cannot change: the update is refused, unless the group is deleted and made again";
            draft.add(Effect::Unknown, new.place("/spec/clusterName"), message);
        }
        let compared = ["/replicas", "/clusterName", "/template/spec/version", INFRASTRUCTURE, BOOTSTRAP];
        self.add_common(objects, &compared, &differences, draft);

        if new.kind() == "MachineDeployment" {
            let (field, current) = node_group::strategy(after);
            let count = count(&after["replicas"]).or_else(|| self.running(old));
            strategy::add(
                [node_group::strategy(before).1, current],
                || new.place(format!("/spec{field}")),
                count,
                draft,
            );
            self.add_extension(new, draft);
        } else {
            draft.pace = Some(pace::BY_PROVIDER.to_owned());
        }
    }

    fn compare_control_planes(&self, objects: [&Document; 2], draft: &mut Draft) {
        let (new, [before, after]) = (objects[1], objects.map(Document::spec));
        let differences = control_plane::differences(new.kind(), before, after);
        differences.iter().for_each(|it| draft.replace(new.place_of("/spec", it), "", it));
        let [(old_field, old_template), (field, template)] = [before, after].map(control_plane::infrastructure);
        self.compare_templates([old_template, template], field, objects, draft);
        self.add_common(objects, &["/replicas", "/version", old_field, field], &differences, draft);
        draft.pace = Some(pace::of_control_plane(new.kind()));
        self.add_extension(new, draft);
    }

    fn add_common(&self, objects: [&Document; 2], compared: &[&str], differences: &[Difference], draft: &mut Draft) {
        let compared: Vec<_> = compared.iter().copied().chain(differences.iter().map(|it| it.field)).collect();
        in_place::add_differences(objects, &compared, draft);
        self.add_pause(objects, draft);
        gitops::hold_updates(objects[1], draft);
    }

    /// What has become of the object that a reference names.
    fn compare_templates(&self, references: [&Value; 2], field: &str, holders: [&Document; 2], draft: &mut Draft) {
        let place = || holders[1].place(format!("/spec{field}/name"));
        let is_moved = node_group::reference("", references[0], references[1]).is_some();
        if self.is_lost(references, holders) {
            // Without a MachineSet for the new template, the controller does not even scale.
            let held = if is_moved { Held::Everything } else { Held::NewMachines };
            return draft.stall(held, place(), format!("{}, so no machine can be made", missing(references[1])));
        }
        let [Some(old), Some(new)] = [0, 1].map(|side| self.documents.follow(references[side], holders[side])) else {
            return;
        };
        if is_moved || old.json == new.json {
            return;
        }
        // Below a MachinePool are the objects themselves, and not templates of them.
        let is_template = new.kind().ends_with("Template");
        let start = if is_template { "/spec/template/spec" } else { "/spec" };
        let [from, to] = [&old, &new].map(|it| it.at(start));
        let found = if kubeadm::is_own(&new.json) {
            kubeadm::differences("", from, to)
        } else {
            rollout::compare("", from, to, Defaults::Unknown)
        };
        let Some(first) = found.into_iter().next() else { return };
        let (place, within) = (new.place_of(start, &first), format!("in {}, ", new.title()));
        if !is_template {
            return draft.replace(place, &within, &Difference { doubt: Some(PROVIDER_DECIDES), ..first });
        }
        let unless = if field == BOOTSTRAP { "" } else { ", if its provider allows the edit" };
        draft.add(Effect::InPlace, place, format!("{within}{}; only later machines get it{unless}", sentence(&first)));
    }
}

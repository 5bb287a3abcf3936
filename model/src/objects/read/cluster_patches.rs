//! Runs the patches of a Cluster's class on its variables, as far as they write labels and sizes.
//!
//! The topology controller is never refused, so this is the one chance to judge what a variable puts on a Node.

use serde_json::Value;

use super::node_patch::{MOST_BYTES_COPIED, NodePatch, PatchValue};
use super::variables::PatchTarget;
use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes, yaml};
use crate::go_template::Allowance;
use crate::objects::Object;
use crate::objects::keys::Keys;
use crate::objects::kubelet::{Flag, Kubelet};
use crate::objects::limits::Limit;
use crate::objects::patched::{NotRun, WhyNotRun};
use crate::objects::providers::{Reading, Role};
use crate::patches::{ClassPatch, TemplateHolder};
use crate::syntax::label;

impl<'a> Object<'a> {
    pub fn run_patches_of(&mut self, class: &'a Json<'a>, keys: &Keys) {
        let allowance = Allowance::of_bytes(MOST_BYTES_COPIED);
        let mut patches = NodePatch::read_all(class);
        // Fixed labels are judged with the class.
        patches.retain(|patch| patch.writes_sizes() || !matches!(patch.value, PatchValue::Literal(_)));
        let external = ClassPatch::all_of(class).find(|patch| patch.external().is_some());
        let Some(control_plane) = PatchTarget::control_plane(self) else { return };
        let run_all = |target: &PatchTarget<'a>, object: &mut Object<'a>| {
            if let Some(patch) = &external {
                object.patched.get_or_insert_default().not_run.push(NotRun {
                    path: target.class_path,
                    patch: patch.name,
                    writes_sizes: target.holder() == TemplateHolder::MachinePool,
                    cause: WhyNotRun::External,
                });
            }
            for patch in patches.iter().filter(|patch| target.is_selected_by(&patch.selector)) {
                let path = target.place_of(&patch.uses);
                if patch.run(target, &path, object, keys, &allowance).is_none() {
                    let cause = if allowance.is_spent() { WhyNotRun::TooMuchWork } else { WhyNotRun::NotUnderstood };
                    let not_run = NotRun { path, patch: patch.name, writes_sizes: patch.writes_sizes(), cause };
                    object.patched.get_or_insert_default().not_run.push(not_run);
                    if cause == WhyNotRun::TooMuchWork {
                        return;
                    }
                }
            }
        };
        for entry in &mut self.entries {
            if let Some(target) = control_plane.for_entry(entry) {
                run_all(&target, entry);
            }
        }
        run_all(&control_plane, self);
    }
}

impl<'a> NodePatch<'a> {
    fn writes_sizes(&self) -> bool {
        self.kind.role == Role::InfrastructurePool
    }

    /// Adds what it writes to `object`. `None` if that is not known.
    fn run(
        &self,
        target: &PatchTarget<'a>,
        path: &Path<'a>,
        object: &mut Object<'a>,
        keys: &Keys,
        allowance: &Allowance,
    ) -> Option<()> {
        let data = target.data(&self.uses, allowance)?;
        match self.is_enabled(&data, allowance) {
            Some(false) => return Some(()),
            // The Cluster's writer can do without a label in doubt, but cannot change a size that the class may give.
            None if self.writes_sizes() => return None,
            Some(true) | None => {}
        }
        let arena = Arena::new();
        let reading = Reading { keys, yaml: yaml::Reader::default() };
        let value = self.output(&data, allowance, &arena)?;
        // The provider reads a template that holds nothing but what this patch adds.
        let added = Json::nested(self.pointer, value, &arena)?;
        let unjudged = WrongTypes::default();
        let mut template = Object::default();
        let root = Field::root(Path::root(&arena), &added, Keep::Everything, &unjudged);
        self.kind.read_into(&root, self.wrapping, &reading, &mut template);

        let patched = object.patched.get_or_insert_default();
        patched.kubelets.extend(template.kubelets.iter().map(|kubelet| self.chosen_labels(kubelet, path)));
        if let Some(limits) = template.limits() {
            let added = added.to_value();
            patched.min_sizes.extend(written_size(&limits.min, &added).map(|size| (*path, size)));
            patched.max_sizes.extend(written_size(&limits.max, &added).map(|size| (*path, size)));
        }
        template.unreadable.is_empty().then_some(())
    }

    /// The labels whose domains come from the Cluster.
    fn chosen_labels(&self, kubelet: &Kubelet<'_>, path: &Path<'a>) -> Kubelet<'a> {
        let is_spelled_out = |key: &str| match self.value {
            PatchValue::Literal(_) => true,
            PatchValue::Variable(_) => false,
            PatchValue::Template { text, .. } => {
                let start = label::domain(key).map_or_else(|| format!("{key}="), |domain| format!("{domain}/"));
                let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-');
                text.match_indices(&start).any(|(at, _)| !text[..at].ends_with(is_in_a_name))
            }
        };
        let mut labels = Vec::new();
        for flag in &kubelet.labels {
            let chosen = flag.labels().into_iter().filter(|(key, _)| !is_spelled_out(key));
            labels.extend(chosen.map(|(key, value)| Flag {
                reaches_node: flag.reaches_node,
                ..Flag::new(*path, format!("{key}={value}"), flag.reader)
            }));
        }
        Kubelet::new(labels, Vec::new())
    }
}

/// Not a provider's default, which the class's own template may replace. The YAML reader gives numbers as text.
fn written_size(limit: &Limit<'_>, added: &Value) -> Option<i32> {
    added.pointer(&limit.path.pointer())?.as_str()?.parse().ok()
}

//! Applies a class's patches to one of its templates, to see the labels and taints that a pool entry's Nodes get.

use serde_json::Value;

use super::node_patch::{MOST_BYTES_COPIED, NodePatch};
use super::variables::PatchTarget;
use crate::document::{Arena, Json, pointer};
use crate::go_template::Allowance;
use crate::objects::Object;
use crate::objects::patched::{NotRun, WhyNotRun};
use crate::patches::ClassPatch;

/// The patches of one Cluster's class. All its pool entries share one allowance.
pub struct TemplatePatches<'a> {
    patches: Vec<NodePatch<'a>>,
    external: Option<&'a str>,
    control_plane: PatchTarget<'a>,
    allowance: Allowance,
}

pub struct PatchedTemplate<'a> {
    pub template: Value,
    /// The name of the last patch that changed it.
    pub patch: &'a str,
}

impl<'a> TemplatePatches<'a> {
    /// `None` until the Cluster's class has been read.
    pub fn of(cluster: &Object<'a>) -> Option<Self> {
        let class = cluster.class_source?;
        Some(Self {
            patches: NodePatch::read_all(class),
            external: ClassPatch::all_of(class).find(|patch| patch.external().is_some()).map(|patch| patch.name),
            control_plane: PatchTarget::control_plane(cluster)?,
            allowance: Allowance::of_bytes(MOST_BYTES_COPIED),
        })
    }

    /// `None` if no patch changes the template for this entry.
    ///
    /// # Errors
    ///
    /// With the first patch whose result is not known.
    pub fn apply(&self, entry: &Object<'a>, template: &Json<'_>) -> Result<Option<PatchedTemplate<'a>>, NotRun<'a>> {
        let Some(target) = self.control_plane.for_entry(entry) else { return Ok(None) };
        let not_run = |patch, cause| NotRun { path: target.class_path, patch, writes_sizes: false, cause };
        if let Some(patch) = self.external {
            return Err(not_run(patch, WhyNotRun::External));
        }
        let mut patched = None;
        for patch in &self.patches {
            let is_for_template = template.get("apiVersion").as_str() == Some(patch.selector.api_version)
                && template.get("kind").as_str() == Some(patch.selector.kind);
            if is_for_template
                && target.is_selected_by(&patch.selector)
                && self.apply_one(patch, &target, template, &mut patched).is_none()
            {
                let cause = if self.allowance.is_spent() { WhyNotRun::TooMuchWork } else { WhyNotRun::NotUnderstood };
                return Err(not_run(patch.name, cause));
            }
        }
        Ok(patched)
    }

    fn apply_one(
        &self,
        patch: &NodePatch<'a>,
        target: &PatchTarget<'a>,
        original: &Json<'_>,
        patched: &mut Option<PatchedTemplate<'a>>,
    ) -> Option<()> {
        let data = target.data(&patch.uses, &self.allowance)?;
        if !patch.is_enabled(&data, &self.allowance)? {
            return Some(());
        }
        let value = patch.output(&data, &self.allowance, &Arena::new())?.to_value();
        let mut template = match patched.take() {
            Some(earlier) => earlier.template,
            None => Some(original.to_value()).filter(|copy| self.allowance.spend_on(copy).is_ok())?,
        };
        pointer::apply(&mut template, patch.op, patch.pointer, value)?;
        *patched = Some(PatchedTemplate { template, patch: patch.name });
        Some(())
    }
}

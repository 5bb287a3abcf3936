//! Looks up the objects that give a group's Nodes their labels and taints, for `nodes.require` and `nodes.taints`.

use std::rc::Rc;

use model::document::{Json, Keep};
use model::objects::identity::Identity;
use model::objects::keys::GroupKind;
use model::objects::kind::Kind;
use model::objects::node_sources::{NodeSources, Sight, Source};
use model::objects::providers::GroupManager;
use model::objects::reference::{Reference, Relation};
use model::objects::{Object, PatchedTemplate, TemplatePatches};

use super::related::{Referrer, Related};
use super::scope::Scopes;
use crate::rules::node_rules;

/// A class may refer to very many objects, and each failure takes a warning's room.
const MOST_FAILURES: usize = 3;

/// Fills in the sources of one object and of its pool entries.
pub(super) struct SourceReader<'s, 'r> {
    pub related: &'s Related<'r>,
    pub referrer: Referrer,
    pub failures: &'s mut Vec<String>,
}

impl<'r> SourceReader<'_, 'r> {
    /// Only for the groups on which a rule runs that needs them.
    pub(super) fn attach(&mut self, object: &mut Object<'r>, identity: Identity<'r>, scopes: &mut Scopes<'r>) {
        let rules = node_rules();
        let mut is_wanted = |identity: Identity<'r>| {
            let layers = scopes.of_pool(identity.pool).for_checks;
            rules.iter().any(|rule| layers.is_active(*rule))
        };
        if object.scalable.is_some() && is_wanted(identity) {
            object.node_sources = Some(Rc::new(self.sources_of(object, None)));
        }
        let patches = self.may_look_up().then(|| TemplatePatches::of(object)).flatten();
        for entry in object.entries.iter_mut().filter(|entry| is_wanted(identity.of_entry(entry))) {
            entry.node_sources = Some(Rc::new(self.sources_of(entry, patches.as_ref())));
        }
    }

    fn may_look_up(&self) -> bool {
        self.related.policy.settings().lookups == Some(true)
    }

    fn sources_of(&mut self, group: &Object<'r>, patches: Option<&TemplatePatches<'r>>) -> NodeSources<'r> {
        let references = group.provider_references();
        let mut source = |relation| {
            let reference = references.iter().find(|it| it.relation == relation)?;
            self.source(*reference, group, patches)
        };
        let of_machine_pool = group.scalable.as_ref().filter(|it| it.kind == GroupKind::MachinePool);
        let pool = of_machine_pool.and_then(|_| source(Relation::InfrastructurePool));
        let seen_pool = pool.as_ref().and_then(|pool| pool.object()?.own_pool.as_deref());
        let is_managed =
            of_machine_pool.and_then(|it| it.infrastructure.pool).is_some_and(|it| it.labels_field.is_some());
        let uses_config = seen_pool.map_or(!is_managed, |pool| pool.uses_bootstrap_config);
        let has_machines = seen_pool.and_then(|pool| pool.has_machines);
        let config = if uses_config { source(Relation::BootstrapConfig) } else { None };
        NodeSources {
            objects: config.into_iter().chain(pool.filter(|_| is_managed)).collect(),
            noted: GroupManager::kubelet_of(group),
            has_machines,
        }
    }

    /// `None` for a kind that the policy does not read.
    fn source(
        &mut self,
        reference: Reference<'r>,
        group: &Object<'r>,
        patches: Option<&TemplatePatches<'r>>,
    ) -> Option<Source<'r>> {
        let kind = Kind::of(reference.group?, reference.kind, self.related.policy.api_group())?;
        let Kind::Provided(provided, wrapping) = kind else { return None };
        let mut version = reference.version.unwrap_or(provided.versions[0]);
        let sight = if self.may_look_up() {
            let fetched = self.related.fetch_once(reference, self.referrer)?;
            match &fetched.outcome {
                Ok(Some((root, json))) => {
                    version = json.get("apiVersion").as_str().and_then(|it| it.rsplit('/').next()).unwrap_or(version);
                    let read = |json| Rc::new(Object::read_at(*root, kind, json, &self.related.policy.keys));
                    match patches.map_or(Ok(None), |patches| patches.apply(group, json)) {
                        Ok(None) => {
                            Sight::Seen { object: Rc::clone(fetched.view.get_or_init(|| read(json))), patch: None }
                        }
                        Ok(Some(PatchedTemplate { template, patch })) => {
                            let patched = Json::read(template, Keep::WholeSpec, root.arena).unwrap_or(Json::Null);
                            Sight::Seen { object: read(root.arena.alloc(patched)), patch: Some(patch) }
                        }
                        Err(not_run) => Sight::Unpatched(not_run),
                    }
                }
                Ok(None) => Sight::Missing,
                Err(cause) => {
                    let failure = fetched.failure(cause);
                    if self.failures.len() < MOST_FAILURES && !self.failures.contains(&failure) {
                        self.failures.push(failure);
                    }
                    Sight::Unreadable
                }
            }
        } else {
            Sight::NotLookedUp
        };
        let fields = provided.node_fields_in(version);
        Some(Source { kind: reference.kind, name: reference.name?, wrapping, fields, sight })
    }
}

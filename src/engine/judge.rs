//! Runs each rule on an object and on its pool entries.

use std::cell::OnceCell;

use super::policy::Policy;
use super::related::{Related, Side, Sources};
use super::request::{Request, RequestError, RequestJson};
use super::scope::Scopes;
use super::verdicts::{Part, Verdicts};
use crate::decision::Decision;
use crate::objects::Object;
use crate::objects::identity::Identity;
use crate::objects::reference::Relation;
use crate::rules::{RULES, Target};

#[derive(Clone, Copy)]
pub(crate) struct Task<'t> {
    pub sources: Sources<'t>,
    pub is_manifest: bool,
    /// How many denials, and how many warnings, to keep. The rest are counted.
    pub most_findings: usize,
}

impl Policy {
    pub(crate) fn decide(&self, request: &RequestJson<'_>, task: Task<'_>) -> Result<Decision, RequestError> {
        let Some(request) = Request::read(request, self.settings())? else { return Ok(Decision::default()) };
        let related = Related::new(self, &request, task.sources);
        let mut object = Object::read(request.kind, request.object, &self.keys);
        Ok(self.run_rules(&request, &related, &mut object, task).decision)
    }

    /// Leaves `object` as its fixes make it.
    pub(super) fn run_rules<'a>(
        &'a self,
        request: &'a Request<'a>,
        related: &'a Related<'a>,
        object: &mut Object<'a>,
        task: Task<'a>,
    ) -> Verdicts<'a> {
        let lookup_failures = related.attach(object, Side::New, |relation| self.needs(relation));
        // The stored object is judged even if it is a copy, or orphaning a MachineSet would hang a deletion.
        let read_old = |is_wanted: fn(Relation) -> bool| {
            let mut old = Object::read(request.kind, request.old_object?, &self.keys);
            related.attach(&mut old, Side::Stored, |relation| is_wanted(relation) && self.needs(relation));
            Some(old)
        };
        let old = read_old(|relation| relation == Relation::Class);
        let old_entries = old.as_ref().map(|old| object.stored_entries(old)).unwrap_or_default();
        let old_in_full = OnceCell::new();

        let identity = identity_of(request, object);
        let mut scopes = Scopes::new(self, &identity, &request.user_groups);
        let scope = scopes.of_pool(identity.pool);
        let entry_scopes: Vec<_> = object.entries.iter().map(|it| scopes.of_pool(identity.of_entry(it).pool)).collect();

        let (target, is_readable) = (Target::of(request.kind), object.wrong_types.is_empty());
        let mut verdicts = Verdicts::new(self, request, task, is_readable, lookup_failures);
        for (rule_position, rule) in RULES.iter().enumerate() {
            // What cannot be read in full is never edited, and a copy is its controller's to edit.
            if (rule.is_fix() && (!is_readable || request.is_copy)) || (rule.is_for_manifests_only && !task.is_manifest)
            {
                continue;
            }
            let earlier_fixes = verdicts.decision.fixes.len();
            if rule.judges.contains(&target) {
                let (old, old_in_full) = (old.as_ref(), &|| old_in_full.get_or_init(|| read_old(|_| true)).as_ref());
                verdicts.run(rule_position, &Part { target, identity, scope: &scope, object, old, old_in_full });
            }
            if !object.entries.is_empty() && rule.judges.contains(&Target::PoolEntry) {
                for (position, (object, scope)) in object.entries.iter().zip(&entry_scopes).enumerate() {
                    let (target, identity) = (Target::PoolEntry, identity.of_entry(object));
                    let old = old_entries.get(position).copied().flatten();
                    verdicts.run(rule_position, &Part { target, identity, scope, object, old, old_in_full: &|| old });
                }
            }
            for (_, edit) in &verdicts.decision.fixes[earlier_fixes..] {
                edit.apply(object);
            }
        }
        verdicts
    }
}

/// A Scale says nothing of its cluster or pool, but the group behind it does.
fn identity_of<'a>(request: &Request<'a>, object: &Object<'a>) -> Identity<'a> {
    let group = object.scale.as_ref().and_then(|scale| scale.group.found());
    group.map_or(request.identity, |group| Identity { cluster: group.cluster, pool: group.pool, ..request.identity })
}

//! Runs each rule on an object and on its pool entries.

use std::cell::OnceCell;

use model::objects::identity::Identity;
use model::objects::reference::Relation;
use model::objects::{Object, StoredEntries};

use super::node_sources::SourceReader;
use super::policy::Policy;
use super::related::{Referrer, Related};
use super::request::{Request, RequestError, RequestJson};
use super::scope::{Scope, Scopes};
use super::task::Task;
use super::verdicts::{Judged, Verdicts};
use crate::decision::Decision;
use crate::rules::{Context, RULES, Rule, Target, total_rule};
use crate::totals::Totals;

impl Policy {
    pub(crate) fn decide(&self, request: &RequestJson<'_>, task: Task<'_>) -> Result<Decision, RequestError> {
        Ok(Request::read(request, self)?.map(|request| self.judge(&request, task)).unwrap_or_default())
    }

    pub(super) fn judge(&self, request: &Request<'_>, task: Task<'_>) -> Decision {
        let related = Related::new(self, request, task.sources);
        let mut object = Object::read(request.kind, request.object, &self.keys, request.arena);
        if request.is_deletion {
            // All that matters of it is whether it has machines.
            object.entries.clear();
            object.references.clear();
        }
        self.run_rules(request, &related, &mut object, task).decision
    }

    /// Leaves `object` as its fixes make it.
    pub(super) fn run_rules<'a>(
        &'a self,
        request: &'a Request<'a>,
        related: &Related<'a>,
        object: &mut Object<'a>,
        task: Task<'a>,
    ) -> Verdicts<'a> {
        // Of a class, a Cluster without pool entries takes only its control plane's labels.
        let is_class_used = !object.entries.is_empty() || self.settings().may_restrict_domains();
        let needs = |relation| (relation != Relation::Class || is_class_used) && self.needs(relation);
        let mut lookup_failures = related.attach(object, Referrer::New, needs);
        // The stored object is judged even if it is a copy, or orphaning a MachineSet would hang a deletion.
        let read_old = |is_wanted: fn(Relation) -> bool| {
            let mut old = Object::read(request.kind, request.old_object?, &self.keys, request.arena);
            related.attach(&mut old, Referrer::Stored, |relation| is_wanted(relation) && needs(relation));
            Some(old)
        };
        let mut old = read_old(|relation| relation == Relation::Class);

        let identity = identity_of(request, object);
        let mut scopes = Scopes::new(self, identity, &request.writer.groups, task.is_manifest);
        // Nothing that these rules find can stop a controller, so its writes do not wait for their lookups.
        let is_held_to_bounds = self.holds_tenants && task.most_findings > 0 && !request.writer.is_controller();
        if is_held_to_bounds && self.settings().may_describe_nodes() {
            let mut reader = SourceReader { related, referrer: Referrer::New, failures: &mut lookup_failures };
            reader.attach(object, identity, &mut scopes);
            let mut reader = SourceReader { related, referrer: Referrer::Stored, failures: &mut Vec::new() };
            old.iter_mut().for_each(|old| reader.attach(old, identity, &mut scopes));
        }
        let StoredEntries { kept: old_entries, removed } =
            old.as_ref().map(|old| object.stored_entries(old)).unwrap_or_default();

        let scope = scopes.of_pool(identity.pool);
        let entry_scopes: Vec<_> = object.entries.iter().map(|it| scopes.of_pool(identity.of_entry(it).pool)).collect();
        let removed_scopes: Vec<_> = removed.iter().map(|it| scopes.of_pool(identity.of_entry(it).pool)).collect();
        let old_scope = former_identity(request)
            .map(|old| Scopes::new(self, old, &request.writer.groups, task.is_manifest).of_pool(old.pool));
        // The labels that name a pool are the writer's to choose, so changing them must not end a freeze.
        let frozen_scope = old_scope.clone().filter(|old| old.is_frozen() && !scope.is_frozen());
        let leaves_freeze = frozen_scope.is_some();
        let scope = frozen_scope.unwrap_or(scope);

        let target = if request.is_deletion { Target::Deletion } else { Target::of(request.kind) };
        let is_readable = object.wrong_types.is_empty();
        let mut verdicts = Verdicts::new(self, request, task, is_readable, lookup_failures);
        let undetermined = entry_scopes.iter().chain([&scope]).flat_map(|it| &it.for_checks.undetermined);
        verdicts.decision.undetermined_overrides.extend(undetermined);
        let is_run = |(_, rule): &(usize, &Rule)| task.is_manifest || !rule.is_for_manifests_only;

        // What cannot be read in full is never edited, and a copy is its controller's to edit.
        let fixes = RULES.iter().enumerate().take_while(|(_, rule)| rule.is_fix() && is_readable && !request.is_copy);
        for (position, _) in fixes.filter(is_run).filter(|(_, rule)| rule.judges.contains(&target)) {
            let (layers, earlier_fixes) = (&scope.for_fixes, verdicts.decision.fixes.len());
            let cx = verdicts.context(&scope, layers, object, old.as_ref());
            verdicts.run(position, &Judged { target, identity, layers, old_layers: None, cx, old_in_full: None });
            verdicts.decision.fixes[earlier_fixes..].iter().for_each(|(_, edit)| edit.apply(object));
        }

        if task.most_findings == 0 {
            return verdicts;
        }
        let old_in_full = OnceCell::new();
        let read_old_in_full = || {
            let node_sources = old.as_ref()?.node_sources.clone();
            Some(Object { node_sources, ..read_old(|_| true)? })
        };
        let old_in_full = &|| old_in_full.get_or_init(read_old_in_full).as_ref();

        let censuses = OnceCell::new();
        let take_census = &|| censuses.get_or_init(|| self.censuses(request, task.sources.current)).clone();
        let has_total = |scope: &Scope<'_>| scope.for_checks.is_active(total_rule());
        let may_be_totalled = is_held_to_bounds && self.has_totals() && !request.is_deletion;
        let is_totalled = may_be_totalled && entry_scopes.iter().chain([&scope]).any(has_total);
        let totals = is_totalled.then(|| {
            let own = self.own_parts(request, identity, object, old.as_ref(), take_census);
            Totals::new(&self.totalled_resources, own, take_census)
        });
        let shares = totals.as_ref().map(Totals::shares).unwrap_or_default();

        let total = shares.first().copied();
        let cx = Context { leaves_freeze, total, ..verdicts.context(&scope, &scope.for_checks, object, old.as_ref()) };
        let (layers, old_layers) = (&*scope.for_checks, old_scope.as_ref().map(|it| &*it.for_checks));
        let whole = Judged { target, identity, layers, old_layers, cx, old_in_full: Some(old_in_full) };
        let mut entries = Vec::with_capacity(object.entries.len());
        for (position, (entry, scope)) in object.entries.iter().zip(&entry_scopes).enumerate() {
            let (target, identity, layers) = (Target::PoolEntry, identity.of_entry(entry), &scope.for_checks);
            let cx = verdicts.context(scope, layers, entry, old_entries.get(position).copied().flatten());
            let cx = Context { total: shares.get(position).copied(), ..cx };
            entries.push(Judged { target, identity, layers, old_layers: None, cx, old_in_full: None });
        }
        let removed = removed.iter().zip(&removed_scopes).map(|(entry, scope)| {
            let (target, identity, layers) = (Target::RemovedEntry, identity.of_entry(entry), &scope.for_checks);
            let cx = verdicts.context(scope, layers, object, Some(entry));
            Judged { target, identity, layers, old_layers: None, cx, old_in_full: None }
        });
        let removed: Vec<_> = removed.collect();
        for (position, rule) in RULES.iter().enumerate().filter(is_run).filter(|(_, rule)| !rule.is_fix()) {
            if rule.judges.contains(&target) {
                verdicts.run(position, &whole);
            }
            if !entries.is_empty() && rule.judges.contains(&Target::PoolEntry) {
                entries.iter().for_each(|entry| verdicts.run(position, entry));
            }
            if rule.judges.contains(&Target::RemovedEntry) {
                removed.iter().for_each(|entry| verdicts.run(position, entry));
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

/// The stored object's identity, if its cluster or pool was another. A copy that is orphaned only seems to move.
fn former_identity<'a>(request: &Request<'a>) -> Option<Identity<'a>> {
    let (old, new) = (request.old_object?, request.identity);
    let former = Identity::read(request.kind, new.kind, old, new.namespace.unwrap_or_default(), new.name);
    ((former.cluster, former.pool) != (new.cluster, new.pool) && !request.kind.is_copy(old)).then_some(former)
}

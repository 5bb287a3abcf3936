//! What the object that is written adds to its namespace's totals, before and after.

use model::Change;
use model::objects::Object;
use model::objects::identity::Identity;
use model::objects::infrastructure::InfrastructurePool;
use model::objects::kind::Kind;

use super::policy::Policy;
use super::request::Request;
use super::scope::Scopes;
use crate::totals::{Holder, Part, TakeCensus};

impl Policy {
    /// One for a group, and one for each entry of a Cluster.
    pub(super) fn parts_of(&self, object: &Object<'_>, identity: Identity<'_>) -> Vec<Part> {
        let mut scopes = None;
        let mut part_of = |object: &Object<'_>, pool| {
            let mut default_count = || {
                let scope = scopes.get_or_insert_with(|| Scopes::new(self, identity, &[], false)).of_pool(pool);
                scope.for_fixes.profile.settings.replicas.default.map_or(1, |count| count.0)
            };
            Part::of(object, identity, &self.totalled_resources, self.settings(), &mut default_count)
        };
        let mut parts = Vec::from_iter(part_of(object, identity.pool));
        for entry in &object.entries {
            parts.extend(part_of(entry, identity.of_entry(entry).pool));
        }
        parts
    }

    pub(super) fn own_parts(
        &self,
        request: &Request<'_>,
        identity: Identity<'_>,
        object: &Object<'_>,
        old: Option<&Object<'_>>,
        take_census: &TakeCensus<'_>,
    ) -> Change<Vec<Part>> {
        if object.scale.is_some() {
            let kind = if let Kind::Scale(kind) = request.kind { kind.name() } else { "NodePool" };
            let group = object.or_scaled_group().map(|group| self.parts_of(group, Identity { kind, ..identity }));
            let with_count_of = |scale: Option<&Object<'_>>| {
                let mut parts = group.clone().unwrap_or_default();
                parts.iter_mut().for_each(|part| part.count = scale.and_then(Object::written_count).unwrap_or(0));
                parts
            };
            return Change { before: with_count_of(old), after: with_count_of(Some(object)) };
        }
        if let Some(pool) = &object.own_pool {
            return of_cloud_pool(identity, pool, old.and_then(|old| old.own_pool.as_deref()), take_census);
        }
        let after = self.parts_of(object, identity);
        let mut before = old.map(|old| self.parts_of(old, identity)).unwrap_or_default();
        // The stored group's pool is not looked up, and this write does not change it.
        if let ([old], [new]) = (&mut *before, &*after)
            && let Some((old_pool, new_pool)) = old.cloud_pool.as_mut().zip(new.cloud_pool.as_ref())
            && old_pool.holder == new_pool.holder
            && let Some(found) = object.pool.found()
        {
            old_pool.follow(found);
        }
        Change { before, after }
    }
}

/// A cloud's own pool counts as the MachinePool that refers to it.
fn of_cloud_pool(
    identity: Identity<'_>,
    pool: &InfrastructurePool<'_>,
    old: Option<&InfrastructurePool<'_>>,
    take_census: &TakeCensus<'_>,
) -> Change<Vec<Part>> {
    let max_of = |pool: &InfrastructurePool<'_>| pool.limits.as_ref()?.max.count;
    let starts_scaling = pool.scales_itself && !old.is_some_and(|old| old.scales_itself);
    if max_of(pool) <= old.and_then(max_of) && !starts_scaling {
        return Change::default();
    }
    let (census, holder) =
        (take_census().after, Holder { kind: identity.kind.to_owned(), name: identity.name.to_owned() });
    let group = census.parts.iter().find(|part| part.cloud_pool.as_ref().is_some_and(|it| it.holder == holder));
    let following = |pool: Option<&InfrastructurePool<'_>>| {
        let mut parts = Vec::from_iter(group.cloned());
        for cloud_pool in parts.iter_mut().filter_map(|part| part.cloud_pool.as_mut()) {
            cloud_pool.follow(pool.unwrap_or(&InfrastructurePool::default()));
        }
        parts
    };
    Change { before: following(old), after: following(Some(pool)) }
}

//! Shows each group in an object as the policy would admit it.

mod counts;
mod group;

pub use group::Admitted;
use model::document::Arena;
use model::objects::Object;
use model::objects::kind::Kind;
use model::objects::reference::Relation;

use super::lookup::Lookup;
use super::policy::Policy;
use super::related::{Referrer, Related};
use super::request::{Request, RequestError};
use super::scope::Scopes;
use super::task::{Sources, Task};
use super::write::Write;
use crate::rules::Target;

/// How far a group's references are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// To what decides its count and its limits: its class, and its cloud's pool.
    Counts,
    /// Also to all that shapes its Nodes.
    Nodes,
}

impl Policy {
    /// Shows the node group, the NodePool or the pool entries that an object is or holds.
    ///
    /// It looks objects up even without `lookups: true`. `previous` answers the old object's lookups.
    ///
    /// # Errors
    ///
    /// If the object is too large to read.
    pub fn each_group(
        &self,
        write: Write<'_>,
        lookup: &dyn Lookup,
        previous: Option<&dyn Lookup>,
        depth: Depth,
        visit: &mut dyn FnMut(Admitted<'_, '_>),
    ) -> Result<(), RequestError> {
        let (arena, reads_nodes) = (Arena::new(), depth == Depth::Nodes);
        let Some(request) = Request::of_write(write, self, &arena)?.filter(holds_groups) else { return Ok(()) };
        let sources = Sources { current: lookup, previous };
        let related = Related::new(self, &request, sources);
        let read = |json, side| {
            let mut object = Object::read(request.kind, json, &self.keys, request.arena);
            let has_entries = !object.entries.is_empty();
            related.attach(&mut object, side, |relation| relation == Relation::Class && has_entries);
            object
        };
        let (mut fixed, mut written) = (read(request.object, Referrer::New), read(request.object, Referrer::New));
        let task = Task { sources, is_manifest: true, most_findings: 0 };
        let verdicts = self.run_rules(&request, &related, &mut fixed, task);
        let old = request.old_object.map(|json| read(json, Referrer::Stored));
        let old_entries = old.as_ref().map(|old| fixed.stored_entries(old).kept).unwrap_or_default();
        if reads_nodes {
            written.read_way_to_nodes(request.object, request.arena);
        }

        let mut scopes = Scopes::new(self, request.identity, &request.writer.groups, true);
        let wrong_types = std::mem::take(&mut written.wrong_types);
        let entries = std::mem::take(&mut fixed.entries).into_iter().zip(std::mem::take(&mut written.entries));
        let entries = entries.enumerate().map(|(at, (fixed, written))| {
            (request.identity.of_entry(&fixed), fixed, written, old_entries.get(at).copied().flatten())
        });
        let is_group = matches!(request.kind, Kind::Group(_) | Kind::NodePool);
        let own = is_group.then_some((request.identity, fixed, written, old.as_ref()));
        for (identity, mut fixed, mut written, old) in own.into_iter().chain(entries) {
            let is_predicted = fixed.limits().is_some_and(|limits| limits.scale_from_zero());
            related.attach(&mut fixed, Referrer::New, |relation| is_predicted && self.needs(relation));
            let of_entry = written.references.iter().find(|it| it.relation == Relation::InfrastructurePool);
            let own = written.scalable.as_ref().and_then(|it| it.infrastructure_reference);
            let infrastructure = own.or(of_entry).copied().filter(|_| reads_nodes);
            related.attach(&mut written, Referrer::New, |relation| {
                reads_nodes || relation == Relation::InfrastructurePool
            });

            let scope = scopes.of_pool(identity.pool);
            let cx = verdicts.context(&scope, &scope.for_fixes, &fixed, old);
            visit(Admitted {
                identity,
                cx,
                written: &written,
                infrastructure,
                json: request.object,
                wrong_types: &wrong_types,
            });
        }
        Ok(())
    }
}

/// A class's entries are patterns, and no groups.
fn holds_groups(request: &Request<'_>) -> bool {
    let targets = [Target::NodeGroup, Target::Cluster, Target::NodePool];
    !request.is_copy && !request.is_deletion && targets.contains(&Target::of(request.kind))
}

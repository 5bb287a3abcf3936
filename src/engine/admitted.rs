//! Shows each group in an object as the policy would admit it.

use super::policy::Policy;
use super::related::{Related, Side};
use super::request::{Request, RequestError, RequestJson};
use super::scope::Scopes;
use super::task::{Sources, Task};
use crate::document::{Arena, Json, WrongType};
use crate::objects::Object;
use crate::objects::identity::Identity;
use crate::objects::kind::Kind;
use crate::objects::reference::{Reference, Relation};
use crate::rules::{Context, Target};

/// A node group, a pool entry or a NodePool.
pub(crate) struct Admitted<'g, 'a> {
    pub identity: Identity<'a>,
    /// Its object is as the fixes leave it, with the lookups that the settings ask for.
    pub cx: Context<'g, 'a>,
    /// Without the fixes, and with its lookups whatever the settings say.
    pub written: &'g Object<'a>,
    /// The provider's template or pool, if the way to the Nodes was read.
    pub infrastructure: Option<Reference<'a>>,
    /// The whole object that holds it, and that object's fields of the wrong type.
    pub json: &'a Json<'a>,
    pub wrong_types: &'g [WrongType<'a>],
}

impl Policy {
    /// A class is looked up even without `lookups: true`. With `reads_nodes`, so is all that shapes a Node.
    pub(crate) fn each_group(
        &self,
        request: &str,
        sources: Sources<'_>,
        reads_nodes: bool,
        visit: &mut dyn FnMut(Admitted<'_, '_>),
    ) -> Result<(), RequestError> {
        let arena = Arena::new();
        let json = RequestJson::parse(request, &arena)?;
        let Some(request) = Request::read(&json, self)?.filter(holds_groups) else { return Ok(()) };
        let related = Related::new(self, &request, sources);
        let read = |json, side| {
            let mut object = Object::read(request.kind, json, &self.keys, request.arena);
            let has_entries = !object.entries.is_empty();
            related.attach(&mut object, side, |relation| relation == Relation::Class && has_entries);
            object
        };
        let (mut fixed, mut written) = (read(request.object, Side::New), read(request.object, Side::New));
        let task = Task { sources, is_manifest: true, most_findings: 0 };
        let verdicts = self.run_rules(&request, &related, &mut fixed, task);
        let old = request.old_object.map(|json| read(json, Side::Stored));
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
            related.attach(&mut fixed, Side::New, |relation| is_predicted && self.needs(relation));
            let of_entry = written.references.iter().find(|it| it.relation == Relation::InfrastructurePool);
            let own = written.scalable.as_ref().and_then(|it| it.infrastructure_reference);
            let infrastructure = own.or(of_entry).copied().filter(|_| reads_nodes);
            related.attach(&mut written, Side::New, |relation| reads_nodes || relation == Relation::InfrastructurePool);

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

//! Lists an object's node groups.

use super::judge::Task;
use super::lookup::Lookup;
use super::policy::Policy;
use super::related::{Related, Side, Sources};
use super::request::{Request, RequestError, RequestJson};
use super::scope::Scopes;
use crate::decision::Subject;
use crate::document::Arena;
use crate::objects::Object;
use crate::objects::identity::Identity;
use crate::objects::marker::List;
use crate::objects::reference::Relation;
use crate::rules::Outlook;

/// A node group, or a pool entry merged with its class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeGroupInfo {
    /// Which group it is.
    pub subject: Subject,
    /// The declared count, or else the one that a new group gets. `None` if that is not known.
    pub count: Option<i32>,
    /// The min size, if it is set and is a count.
    pub min: Option<i32>,
    /// The max size, if it is set and is a count.
    pub max: Option<i32>,
    /// Set for a group that can scale from zero.
    pub prediction: Option<Prediction>,
}

/// What the autoscaler will take a group's first Node to have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prediction {
    /// The capacity annotations, by their names, as in `("cpu", "4")`.
    pub capacity: Vec<(String, String)>,
    /// Each as `key=value`.
    pub labels: Vec<String>,
    /// Each as `key=value:Effect`.
    pub taints: Vec<String>,
}

impl Policy {
    /// The node group that an `AdmissionRequest` creates, or its pool entries, as the policy's fixes leave them.
    ///
    /// A Cluster's class is looked up even without `lookups: true`.
    ///
    /// # Errors
    ///
    /// If the request cannot be read.
    pub fn node_groups(&self, request: &str, lookup: &dyn Lookup) -> Result<Vec<NodeGroupInfo>, RequestError> {
        let arena = Arena::new();
        let json = RequestJson::parse(request, &arena)?;
        let Some(request) = Request::read(&json, self.settings())?.filter(|it| !it.is_copy) else {
            return Ok(Vec::new());
        };
        let sources = Sources { current: lookup, previous: None };
        let task = Task { sources, is_manifest: true, most_findings: 0 };
        let related = Related::new(self, &request, sources);
        let mut object = Object::read(request.kind, request.object, &self.keys, request.arena);
        related.attach(&mut object, Side::New, |relation| relation == Relation::Class);
        let verdicts = self.run_rules(&request, &related, &mut object, task);

        let mut scopes = Scopes::new(self, &request.identity, &request.user_groups);
        let mut describe = |object: &Object<'_>, identity: Identity<'_>| {
            let scope = scopes.of_pool(identity.pool);
            let cx = verdicts.context(&scope, &scope.for_fixes, object, None);
            let outlook = Outlook { cx, scalable: object.scalable.as_ref()? };
            let limits = &outlook.scalable.limits;
            let prediction = limits.scale_from_zero().then(|| Prediction {
                capacity: outlook.capacity(),
                labels: outlook.items(List::Labels),
                taints: outlook.items(List::Taints),
            });
            let (count, min, max) = (outlook.count(), limits.min.count, limits.max.count);
            Some(NodeGroupInfo { subject: identity.into(), count, min, max, prediction })
        };
        let mut groups = Vec::from_iter(describe(&object, request.identity));
        for entry in std::mem::take(&mut object.entries) {
            // Each entry has templates of its own, and so a cache of its own.
            let templates = Related::new(self, &request, sources);
            let mut entry = entry;
            let is_predicted = entry.limits().is_some_and(|limits| limits.scale_from_zero());
            templates.attach(&mut entry, Side::New, |relation| is_predicted && self.needs(relation));
            groups.extend(describe(&entry, request.identity.of_entry(&entry)));
        }
        Ok(groups)
    }
}

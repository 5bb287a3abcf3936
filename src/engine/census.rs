//! Lists the groups of a namespace, for `limits.total`.

use std::rc::Rc;

use model::Change;
use model::document::Json;
use model::objects::Object;
use model::objects::identity::Identity;
use model::objects::keys::GroupKind;
use model::objects::kind::Kind;
use model::objects::providers::{ProvidedKind, Role};
use model::objects::reference::Relation;
use model::text::printable;
use serde_json::Value;

use super::lookup::{Lookup, ObjectRef};
use super::policy::Policy;
use super::related::{Referrer, Related, without_backtrace};
use super::request::Request;
use super::task::Sources;
use crate::totals::Census;

/// Always in this order, as the host keeps a watch for each version that it is asked for.
const CLUSTER_API_VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

struct ListedKind<'k> {
    group: String,
    name: &'k str,
    versions: &'k [&'k str],
}

impl Policy {
    /// Before the write, and after it.
    pub(super) fn censuses(&self, request: &Request<'_>, source: &dyn Lookup) -> Change<Rc<Census>> {
        if self.settings().lookups == Some(false) {
            let gap = Some("the other groups were not read, as lookups is false".to_owned());
            let census = Rc::new(Census { parts: Vec::new(), gap });
            return Change { before: Rc::clone(&census), after: census };
        }
        let (kinds, namespace) =
            (self.kinds_counted_with(request.kind), request.identity.namespace.unwrap_or_default());
        let census = |name: &str, take: &dyn Fn(&dyn Lookup) -> Census| {
            let key = format!("{} {namespace} {name}", kinds[0].group);
            source.remembered_census(&key, take).unwrap_or_else(|| Rc::new(take(source)))
        };
        if !matches!(request.kind, Kind::ClusterClass) {
            let census = census("", &|source| self.take_census(request, &kinds, source));
            return Change { before: Rc::clone(&census), after: census };
        }
        let name = request.identity.name;
        let with_class = |side: &str, class: Option<&Json<'_>>| {
            census(&format!("{name} {side}"), &|source| {
                let with_this_class = |wanted: ObjectRef<'_>| {
                    let is_it = (wanted.kind, wanted.namespace, wanted.name) == ("ClusterClass", namespace, name);
                    if is_it { Ok(class.map(|class| class.to_value())) } else { source.get(wanted) }
                };
                self.take_census(request, &kinds, &with_this_class)
            })
        };
        Change { before: with_class("before", request.old_object), after: with_class("after", Some(request.object)) }
    }

    fn kinds_counted_with(&self, written: Kind) -> Vec<ListedKind<'static>> {
        let mut kinds = Vec::new();
        match written {
            Kind::NodePool | Kind::NodePoolScale => {
                return vec![ListedKind { group: "karpenter.sh".to_owned(), name: "NodePool", versions: &["v1"] }];
            }
            Kind::Provided(kind @ ProvidedKind { role: Role::Cluster(_), .. }, _) => {
                kinds.push(ListedKind { group: kind.group(), name: kind.name, versions: kind.versions });
            }
            _ => {}
        }
        for name in GroupKind::ALL.map(GroupKind::name).into_iter().chain(["Cluster"]) {
            kinds.push(ListedKind { group: self.api_group().to_owned(), name, versions: CLUSTER_API_VERSIONS });
        }
        kinds
    }

    fn take_census(&self, request: &Request<'_>, kinds: &[ListedKind<'_>], source: &dyn Lookup) -> Census {
        let (namespace, arena) = (request.identity.namespace.unwrap_or_default(), request.arena);
        let related = Related::new(self, request, Sources { current: source, previous: None });
        let is_wanted = |relation| {
            relation == Relation::Class || (relation == Relation::InfrastructurePool && self.needs(relation))
        };
        let mut census = Census::default();
        for listed in kinds {
            let Some(kind) = Kind::of(&listed.group, listed.name, self.api_group()) else { continue };
            let keep = Kind::fields_to_keep(&listed.group, listed.name);
            let mut note_gap = |cause: &str| {
                let cause = printable(without_backtrace(cause), 100);
                census.gap.get_or_insert_with(|| format!("the {}s could not be read ({cause})", listed.name));
            };
            let (version, items) = list(source, listed, namespace).inspect_err(|it| note_gap(it)).unwrap_or_default();
            for item in items {
                let Ok(json) = Json::read(item, keep, arena).inspect_err(|it| note_gap(&it.to_string())) else {
                    continue;
                };
                let json = &*arena.alloc(json);
                let mut object = Object::read(kind, json, &self.keys, arena);
                if object.is_copy || (matches!(kind, Kind::Cluster) && object.entries.is_empty()) {
                    continue;
                }
                for reference in object.references.iter_mut().filter(|it| it.relation == Relation::Class) {
                    reference.version = Some(version);
                }
                if let Some(failure) = related.attach(&mut object, Referrer::Listed, is_wanted).first() {
                    note_gap(failure);
                }
                census.parts.extend(self.parts_of(&object, Identity::read(kind, listed.name, json, namespace, "")));
            }
        }
        census
    }
}

/// The first version that is served, and the objects.
fn list<'k>(source: &dyn Lookup, kind: &ListedKind<'k>, namespace: &str) -> Result<(&'k str, Vec<Value>), String> {
    let mut first_error = None;
    for version in kind.versions {
        let api_version = &format!("{}/{version}", kind.group);
        match source.get(ObjectRef { api_version, kind: kind.name, namespace, name: "" }) {
            Ok(Some(mut list)) => {
                if let Some(Value::Array(items)) = list.get_mut("items").map(Value::take) {
                    return Ok((version, items));
                }
            }
            Ok(None) => {}
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| "no list was given".to_owned()))
}

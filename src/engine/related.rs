//! Looks up the objects that a view refers to, and adds what they say to the view.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use model::document::{Arena, Json, ObjectName, Path};
use model::objects::identity::Identity;
use model::objects::infrastructure::InfrastructurePool;
use model::objects::kind::{Kind, is_being_deleted};
use model::objects::pool_entry::{ClassState, ClassUse};
use model::objects::providers::Role;
use model::objects::reference::{Answer, Reference, Relation};
use model::objects::{Object, ScaledGroup};
use model::text::{Quoted, printable};

use super::lookup::{Lookup, ObjectRef};
use super::policy::Policy;
use super::request::Request;
use super::task::Sources;

/// Whose references are being followed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Referrer {
    New,
    Stored,
    /// Another object of the namespace, which counts toward a total.
    Listed,
}

/// A reference with nothing left to the request.
#[derive(PartialEq)]
struct Query {
    /// `Stored` only if the previous source is asked.
    referrer: Referrer,
    api_versions: Vec<String>,
    kind: String,
    namespace: String,
    name: String,
}

/// The object with the path of its root, or `None` if there is none, or why it could not be read.
type Reply<'a> = Result<Option<(Path<'a>, &'a Json<'a>)>, String>;

pub(super) struct Fetched<'a> {
    query: Query,
    relation: Relation,
    kind: Kind,
    pub outcome: Reply<'a>,
    /// For the many pool entries that share one template.
    pub view: OnceCell<Rc<Object<'a>>>,
}

impl Fetched<'_> {
    pub(super) fn failure(&self, cause: &str) -> String {
        let (kind, name, cause) = (&self.query.kind, Quoted(&self.query.name), printable(cause, 200));
        format!("judged without {kind} {name}, which could not be read: {cause}")
    }
}

pub(super) struct Related<'r> {
    pub policy: &'r Policy,
    request: &'r Request<'r>,
    sources: Sources<'r>,
    cache: RefCell<Vec<Rc<Fetched<'r>>>>,
}

impl<'r> Related<'r> {
    pub(super) fn new(policy: &'r Policy, request: &'r Request<'r>, sources: Sources<'r>) -> Self {
        Self { policy, request, sources, cache: Default::default() }
    }

    /// Follows the references that are wanted, and says which could not be read. Not found is no failure, since
    /// objects arrive in any order.
    pub(super) fn attach(
        &self,
        object: &mut Object<'r>,
        referrer: Referrer,
        is_wanted: impl Fn(Relation) -> bool,
    ) -> Vec<String> {
        let mut failures = Vec::new();
        let wanted: Vec<_> = object.references.extract_if(.., |it| is_wanted(it.relation)).collect();
        for reference in wanted {
            let Some(fetched) = self.fetch_once(reference, referrer) else { continue };
            let merged = self.merge(&fetched, object, referrer);
            failures.extend(merged.as_ref().err().map(|cause| fetched.failure(cause)));
            // What cannot be read may well be like the new object's, which stands in so that old faults stay old.
            if referrer == Referrer::Stored
                && merged.is_err()
                && let Some(stand_in) = self.cache.borrow().iter().find(|other| other.relation == reference.relation)
            {
                _ = self.merge(stand_in, object, referrer);
            }
        }
        failures
    }

    /// `None` for a reference that leads to nothing that the policy can read.
    pub(super) fn fetch_once(&self, reference: Reference<'_>, referrer: Referrer) -> Option<Rc<Fetched<'r>>> {
        let previous = self.sources.previous.filter(|_| referrer == Referrer::Stored);
        let (kind, query) = self.query(reference, if previous.is_some() { referrer } else { Referrer::New })?;
        if let Some(known) = self.cache.borrow().iter().find(|fetched| fetched.query == query) {
            return Some(Rc::clone(known));
        }
        let outcome = fetch(previous.unwrap_or(self.sources.current), &query, self.request.arena);
        let fetched = Rc::new(Fetched { query, relation: reference.relation, kind, outcome, view: OnceCell::new() });
        self.cache.borrow_mut().push(Rc::clone(&fetched));
        Some(fetched)
    }

    fn query(&self, reference: Reference<'_>, referrer: Referrer) -> Option<(Kind, Query)> {
        let (request, api_group) = (self.request, self.policy.api_group());
        let group = reference.group.unwrap_or(api_group);
        let kind = Kind::of(group, reference.kind, api_group)?;
        let served = match (reference.relation, kind) {
            (Relation::Class | Relation::ScaledGroup, _) => std::slice::from_ref(&request.version),
            (Relation::BootstrapConfig, Kind::Provided(kind, _)) if kind.role == Role::Bootstrap => kind.versions,
            (Relation::InfrastructurePool, Kind::Provided(kind, _)) if kind.role == Role::InfrastructurePool => {
                kind.versions
            }
            _ => return None,
        };
        let versions = reference.version.as_ref().map_or(served, std::slice::from_ref);
        let query = Query {
            referrer,
            api_versions: versions.iter().map(|version| format!("{group}/{version}")).collect(),
            kind: reference.kind.to_owned(),
            namespace: reference.namespace.or(request.identity.namespace).unwrap_or_default().to_owned(),
            name: Some(reference.name.unwrap_or(request.identity.name)).filter(|name| !name.is_empty())?.to_owned(),
        };
        Some((kind, query))
    }

    /// Gives the view its answer. The error says why that is a failure.
    fn merge(&self, fetched: &Fetched<'r>, object: &mut Object<'r>, referrer: Referrer) -> Result<(), String> {
        let (keys, arena) = (&self.policy.keys, self.request.arena);
        let (answer, outcome) = match self.view(fetched, object) {
            Ok(Some(related)) => (Answer::Found(related), Ok(())),
            Ok(None) => (Answer::Missing, Ok(())),
            Err(cause) => (Answer::Failed, Err(cause)),
        };
        match (fetched.relation, answer, &mut object.scale) {
            (Relation::Class, Answer::Found((class, json)), _) => {
                object.merge_class(&class, arena.alloc_str(&fetched.query.namespace), keys)?;
                note_class(object, ClassState::Found);
                object.class_source = Some(json);
                if self.policy.holds_tenants && referrer != Referrer::Listed {
                    object.run_patches_of(json, keys);
                }
            }
            (Relation::Class, Answer::Missing, _) => note_class(object, ClassState::Missing),
            (Relation::BootstrapConfig, answer, _) => {
                object.bootstrap.set(answer.map(|(mut config, _)| config.kubelets.pop().unwrap_or_default().into()));
            }
            (Relation::InfrastructurePool, answer, _) => {
                object.pool.set(answer.map(|(mut related, _)| {
                    let kubelet = related.kubelets.pop().unwrap_or_default();
                    Box::new(InfrastructurePool { kubelet, ..*related.own_pool.unwrap_or_default() })
                }));
            }
            (Relation::ScaledGroup, answer, Some(scale)) => {
                scale.group.set(answer.map(|(group, json)| {
                    let Identity { cluster, pool, .. } =
                        Identity::read(fetched.kind, "", json, "", arena.alloc_str(&fetched.query.name));
                    let is_judged =
                        !(is_being_deleted(json) || (group.is_copy && self.request.writer.may_write_copies()));
                    ScaledGroup { cluster, pool, is_judged, stored: group }
                }));
            }
            _ => {}
        }
        outcome
    }

    fn view(&self, fetched: &Fetched<'r>, asker: &Object<'r>) -> Result<Option<(Object<'r>, &'r Json<'r>)>, String> {
        let Some((root, json)) = fetched.outcome.clone()? else { return Ok(None) };
        if json.get("kind").as_str() != Some(&fetched.query.kind) {
            return Err("the answer is not an object of that kind".to_owned());
        }
        let related = match fetched.relation {
            Relation::Class => asker.read_own_class(root, json, &self.policy.keys),
            _ => Object::read_at(root, fetched.kind, json, &self.policy.keys),
        };
        match (related.wrong_types.first(), related.unreadable.first()) {
            (Some(wrong), _) => Err(format!("its {:#} {wrong}", wrong.path)),
            (_, Some(text)) => Err(format!("its {:#} {}", text.path, text.cause)),
            _ => Ok(Some((related, json))),
        }
    }
}

fn note_class(cluster: &mut Object<'_>, state: ClassState) {
    if let Some(class) = cluster.class {
        cluster.set_class(ClassUse { state, ..*class });
    }
}

/// A version that cannot be read is no failure while another version gives an answer.
fn fetch<'a>(source: &dyn Lookup, query: &Query, arena: &'a Arena) -> Reply<'a> {
    let Query { kind, namespace, name, .. } = query;
    let mut errors = Vec::new();
    for api_version in &query.api_versions {
        match source.get(ObjectRef { api_version, kind, namespace, name }) {
            Ok(Some(value)) => {
                let keep = Kind::fields_to_keep(api_version.split('/').next().unwrap_or_default(), kind);
                let json = Json::read(value, keep, arena).map_err(|error| error.to_string())?;
                let [api_version, kind, namespace, name] =
                    [api_version, kind, namespace, name].map(|it| &*arena.alloc_str(it));
                let root = Path::in_object(ObjectName { api_version, kind, namespace, name }, arena);
                return Ok(Some((root, arena.alloc(json))));
            }
            Ok(None) => {}
            Err(error) => errors.push(without_backtrace(&error).to_owned()),
        }
    }
    if errors.len() == query.api_versions.len() { Err(errors.swap_remove(0)) } else { Ok(None) }
}

/// A host that runs with `RUST_BACKTRACE=1` adds one to each error.
pub(super) fn without_backtrace(error: &str) -> &str {
    error.split("Stack backtrace:").next().unwrap_or_default().trim_end()
}

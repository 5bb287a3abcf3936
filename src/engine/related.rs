//! Finds the one other object that the rules need, and adds what it says to the view.

use std::cell::OnceCell;

use serde::Deserialize;

use super::lookup::{Lookup, ObjectRef};
use super::policy::Policy;
use super::request::Request;
use crate::document::{Field, Json, WrongTypes};
use crate::objects::Object;
use crate::objects::kind::{Kind, is_being_deleted};
use crate::objects::node_group::Bootstrap;
use crate::rules;
use crate::text::{Quoted, printable};

/// A `v1beta2` reference names no version.
const BOOTSTRAP_VERSIONS: [&str; 2] = ["v1beta2", "v1beta1"];

#[derive(PartialEq)]
struct Wanted {
    kind: Kind,
    kind_name: String,
    api_versions: Vec<String>,
    namespace: String,
    name: String,
}

type Answer = Result<Option<Json<'static>>, String>;

pub(super) struct Related<'r> {
    policy: &'r Policy,
    request: &'r Request<'r>,
    lookup: &'r dyn Lookup,
    /// The new object's, and the old object's if that refers to another.
    answers: [OnceCell<(Wanted, Answer)>; 2],
}

impl<'r> Related<'r> {
    pub(super) fn new(policy: &'r Policy, request: &'r Request<'r>, lookup: &'r dyn Lookup) -> Self {
        Self { policy, request, lookup, answers: Default::default() }
    }

    /// Returns a warning if the lookup failed. Not found is no failure, since objects arrive in any order.
    pub(super) fn attach<'a>(&'a self, object: &mut Object<'a>) -> Option<String> {
        let asked = self.answer(self.wanted(object)?);
        let cause = printable(&self.merge(asked, object).err()?, 200);
        let (kind, name) = (&asked.0.kind_name, Quoted(&asked.0.name));
        Some(format!("judged without {kind} {name}, which could not be read: {cause}"))
    }

    /// If what the old object refers to is gone, the new object's stands in, so that old faults do not look new.
    pub(super) fn attach_to_old<'a>(&'a self, old: &mut Object<'a>) {
        let Some(wanted) = self.wanted(old) else { return };
        if self.merge(self.answer(wanted), old) != Ok(true)
            && let Some(stand_in) = self.answers[0].get()
        {
            _ = self.merge(stand_in, old);
        }
    }

    fn wanted(&self, object: &Object<'_>) -> Option<Wanted> {
        let (settings, request) = (&self.policy.settings, self.request);
        if !settings.lookups {
            return None;
        }
        let api_group = settings.api_group.0.as_str();
        let wanted = |group: &str, versions: &[&str], kind: &str, namespace: &str, name: &str| {
            Some(Wanted {
                kind: Kind::of(group, kind, api_group)?,
                kind_name: kind.to_owned(),
                api_versions: versions.iter().map(|version| format!("{group}/{version}")).collect(),
                namespace: namespace.to_owned(),
                name: Some(name).filter(|name| !name.is_empty())?.to_owned(),
            })
        };
        match request.kind {
            Kind::Cluster if !object.topology.entries.is_empty() => {
                let class = object.topology.class_ref.as_ref()?;
                let namespace = class.namespace.unwrap_or(request.namespace);
                wanted(api_group, &[request.version], "ClusterClass", namespace, class.name)
            }
            Kind::Scale(parent) if self.policy.is_active(rules::REPLICAS_OUTSIDE_LIMITS) => {
                wanted(api_group, &[request.version], parent.name(), request.namespace, request.name)
            }
            _ => {
                let group = object.group.as_ref().filter(|group| group.scalable.limits.scale_from_zero())?;
                let readers = [rules::SCALE_FROM_ZERO_SYNC, rules::SCALE_FROM_ZERO_STALE];
                let config =
                    group.bootstrap_ref.as_ref().filter(|_| readers.iter().any(|id| self.policy.is_active(id)))?;
                let versions = config.version.as_ref().map_or(&BOOTSTRAP_VERSIONS[..], std::slice::from_ref);
                wanted(config.group, versions, config.kind, request.namespace, config.name)
                    .filter(|wanted| matches!(wanted.kind, Kind::Bootstrap(..)))
            }
        }
    }

    fn answer(&self, wanted: Wanted) -> &(Wanted, Answer) {
        let [first, second] = &self.answers;
        let slot = if first.get().is_none_or(|(asked, _)| *asked == wanted) { first } else { second };
        slot.get_or_init(|| {
            let answer = self.fetch(&wanted);
            (wanted, answer)
        })
    }

    /// A version that cannot be read is no failure while another version gives an answer.
    fn fetch(&self, wanted: &Wanted) -> Answer {
        let Wanted { kind_name: kind, namespace, name, .. } = wanted;
        let mut errors = Vec::new();
        for api_version in &wanted.api_versions {
            match self.lookup.get(ObjectRef { api_version, kind, namespace, name }) {
                Ok(Some(value)) => return Json::deserialize(value).map(Some).map_err(|error| error.to_string()),
                Ok(None) => {}
                Err(error) => errors.push(error),
            }
        }
        if errors.len() == wanted.api_versions.len() { Err(errors.swap_remove(0)) } else { Ok(None) }
    }

    /// Whether the related object exists.
    fn merge<'a>(&self, (wanted, answer): &'a (Wanted, Answer), object: &mut Object<'a>) -> Result<bool, String> {
        if let Some(group) = &mut object.group {
            group.bootstrap = Bootstrap::Unavailable;
        }
        let Some(json) = answer.as_ref()? else { return Ok(false) };
        if Field::root(json, &WrongTypes::default()).get("kind").string() != Some(&wanted.kind_name) {
            return Err("the answer is not an object of that kind".to_owned());
        }
        let mut related = Object::read(wanted.kind, json, &self.policy.keys);
        if let Some(wrong) = related.wrong_types.first() {
            return Err(format!("its {:#} {wrong}", wrong.path));
        }
        if let (Some(group), Some(joining)) = (&mut object.group, related.kubelets.pop()) {
            group.bootstrap = Bootstrap::Joining(joining);
        } else if let Some(scale) = &mut object.scale {
            let is_judged = !wanted.kind.is_copy(json) && !is_being_deleted(json);
            scale.limits = related.group.filter(|_| is_judged).map(|parent| parent.scalable.limits);
        } else {
            object.topology.merge_class(&related.topology, &self.policy.keys)?;
        }
        Ok(true)
    }
}

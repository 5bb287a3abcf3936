//! A NodePool's requirements against a pod's selector and affinity, as Karpenter combines them.

use std::collections::BTreeMap;

use model::objects::node_pool::cloud::{self, CAPACITY_TYPE, CAPACITY_TYPES, Cloud};
use model::syntax::label;
use model::syntax::requirement::{Allowed, normalized_key};

use super::next_node::{HOSTNAME, is_vendors};
use crate::scheduling::{Expression, Labels, NodeAffinity, Operator};
use crate::why::groups::NodePool;
use crate::{Requirement, Sourced};

pub(super) const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";

const IN_EVERY_CATALOGUE: [&str; 7] = [
    cloud::ARCH,
    cloud::OS,
    CAPACITY_TYPE,
    INSTANCE_TYPE,
    "node.kubernetes.io/windows-build",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
];

pub(super) struct Requirements<'s> {
    class_group: &'s str,
    pub by_key: BTreeMap<&'s str, OnKey<'s>>,
}

pub(super) struct OnKey<'s> {
    pub allowed: Allowed<'s>,
    pub written: Vec<&'s Sourced<Requirement>>,
}

/// What an instance type's labels must be.
pub(super) type Wanted<'a> = BTreeMap<&'a str, Allowed<'a>>;

pub(super) enum Combined<'a> {
    Compatible(Wanted<'a>),
    Incompatible(&'a Expression),
    /// Karpenter's reading of these operators differs from the scheduler's.
    Unknown(&'a Expression),
}

impl<'s> Requirements<'s> {
    /// Fails with a requirement that Karpenter cannot read.
    pub(super) fn new(pool: &'s NodePool) -> Result<Self, &'s Sourced<Requirement>> {
        let mut by_key = BTreeMap::<_, OnKey<'s>>::new();
        for written in &pool.details.requirements {
            let Requirement { key, operator, values, .. } = &written.value;
            let allowed =
                Allowed::new(operator, &Vec::from_iter(values.iter().map(String::as_str))).map_err(|_| written)?;
            let on_key =
                by_key.entry(&**key).or_insert_with(|| OnKey { allowed: Allowed::default(), written: Vec::new() });
            on_key.allowed = std::mem::take(&mut on_key.allowed).intersection(&allowed);
            on_key.written.push(written);
        }
        Ok(Self { class_group: &pool.class[0], by_key })
    }

    /// Whether an instance type brings the label. Karpenter itself sets any other that the pool names.
    pub(super) fn is_in_catalogue(&self, key: &str) -> bool {
        IN_EVERY_CATALOGUE.contains(&key)
            || match Cloud::of_class(self.class_group) {
                _ if label::is_reserved(key) => false,
                Some(cloud) => cloud.may_offer(key),
                None => label::domain(key).is_some_and(|domain| domain == self.class_group || is_vendors(domain)),
            }
    }

    /// A label that every Node has, and for which no value is left.
    pub(super) fn contradiction(&self) -> Option<(&'s str, &OnKey<'s>)> {
        let mut on_keys = self.by_key.iter().map(|(key, on_key)| (*key, on_key));
        on_keys.find(|(key, on_key)| {
            cloud::is_on_every_node(key, Some(self.class_group)) && is_impossible(key, &on_key.allowed)
        })
    }

    /// One result for each of the pod's terms.
    pub(super) fn combine<'a>(&'a self, affinity: &'a NodeAffinity) -> impl Iterator<Item = Combined<'a>> {
        // Karpenter passes over the whole pod for one of these.
        let refused = affinity.expressions().find(|it| it.is_field || it.key == HOSTNAME);
        affinity
            .alternatives()
            .map(move |term| refused.map_or_else(|| self.combine_term(&term), Combined::Incompatible))
    }

    fn combine_term<'a>(&'a self, term: &[&'a Expression]) -> Combined<'a> {
        let mut asked = BTreeMap::<_, Vec<&Expression>>::new();
        term.iter().for_each(|it| asked.entry(normalized_key(&it.key)).or_default().push(it));
        let in_catalogue = self.by_key.iter().filter(|(key, _)| self.is_in_catalogue(key));
        let mut wanted: Wanted<'a> = in_catalogue.map(|(key, on_key)| (*key, on_key.allowed.clone())).collect();
        let mut unknown = None;
        for (key, expressions) in asked {
            let first = expressions[0];
            let Some(by_pod) = all_of(&expressions) else { return Combined::Incompatible(first) };
            let by_pool = self.by_key.get(key);
            let both = by_pool.map_or_else(Allowed::default, |it| it.allowed.clone()).intersection(&by_pod);
            if self.is_in_catalogue(key) {
                let may_be_absent = both.allows_absence() && !cloud::is_on_every_node(key, Some(self.class_group));
                if is_impossible(key, &both) && !may_be_absent {
                    return Combined::Incompatible(first);
                }
                wanted.insert(key, both);
                continue;
            }
            // Karpenter takes anything with a NotIn, and no list of values, for one that a missing label satisfies.
            let fits = match by_pool {
                None if by_pod.allows_absence() => Some(true),
                None if label::domain(key) == Some("karpenter.sh") => None,
                None if by_pod.listed().is_none() && expressions.iter().any(|it| it.operator == Operator::NotIn) => {
                    None
                }
                None => Some(false),
                Some(_) if both.count() != Some(0) => Some(true),
                Some(_) if !by_pod.allows_absence() => Some(false),
                Some(OnKey { allowed, .. }) if allowed.allows_absence() => Some(true),
                // Its Nodes have the label if the template does, and lack it if only requirements disagree.
                Some(OnKey { allowed, .. }) if allowed.count() == Some(0) => None,
                Some(OnKey { allowed, written }) => {
                    let has_not_in = written.iter().any(|it| it.value.operator == "NotIn");
                    (allowed.listed().is_some() || !has_not_in).then_some(false)
                }
            };
            match fits {
                Some(true) => {}
                Some(false) => return Combined::Incompatible(first),
                None => unknown = Some(first),
            }
        }
        unknown.map_or(Combined::Compatible(wanted), Combined::Unknown)
    }
}

/// `None` if Karpenter cannot read one of them.
fn all_of<'a>(expressions: &[&'a Expression]) -> Option<Allowed<'a>> {
    expressions.iter().try_fold(Allowed::default(), |all, it| {
        let values: Vec<_> = it.values.iter().map(String::as_str).collect();
        Some(all.intersection(&Allowed::new(&format!("{:?}", it.operator), &values).ok()?))
    })
}

fn is_impossible(key: &str, allowed: &Allowed<'_>) -> bool {
    let real = if key == CAPACITY_TYPE { Some(&CAPACITY_TYPES[..]) } else { cloud::real_values(key) };
    allowed.count() == Some(0) || real.is_some_and(|real| !real.iter().any(|value| allowed.allows(value)))
}

/// Whether a Node shows that the catalogue has an instance type with these labels.
pub(super) fn is_shown_by(wanted: &Wanted<'_>, labels: &Labels) -> bool {
    wanted.iter().all(|(key, allowed)| labels.get(*key).map_or(allowed.allows_absence(), |value| allowed.allows(value)))
}

//! The labels that a NodePool allows, against a pod's selector and affinity.
//!
//! Karpenter chooses a new Node's labels to suit the pod, so this takes the place of the filter for node affinity.

use std::collections::BTreeMap;

use model::objects::node_pool::cloud::{ARCH, CAPACITY_TYPE, INSTANCE_TYPE, OS, POOL_LABEL, REGION, ZONE};
use model::objects::node_pool::{Constraint, Flaw};
use model::syntax::label;
use model::syntax::requirement::Allowed;

use super::pool::KarpenterPool;
use crate::Place;
use crate::scheduling::{Expression, HOSTNAME, NodeAffinity, Operator};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::{FitReason, LabelFix, NodePoolReason};
use crate::why::scalers::added_labels::is_vendors;
use crate::why::waiting::WaitingPod;

const IN_EVERY_CATALOGUE: [&str; 7] =
    [ARCH, OS, CAPACITY_TYPE, INSTANCE_TYPE, "node.kubernetes.io/windows-build", REGION, ZONE];

/// What each label may be, by its current key.
pub(super) type AllowedLabels<'a> = BTreeMap<&'a str, Allowed<'a>>;

pub(super) struct PoolLabels<'c> {
    pool: KarpenterPool<'c>,
    constraints: BTreeMap<&'c str, Constraint<'c, 'c>>,
    /// What the constraints allow, and the label with the pool's own name.
    pub allowed: AllowedLabels<'c>,
}

/// How one of a pod's terms goes with a NodePool.
pub(super) enum Compatibility<'a> {
    /// It takes an instance type with such labels.
    Compatible(AllowedLabels<'a>),
    Incompatible(&'a Expression),
    /// Karpenter's reading of these operators differs from the scheduler's.
    Unclear(&'a Expression),
}

/// Whether a pod and a NodePool agree on a label that Karpenter itself sets.
enum Agreement {
    Yes,
    No,
    Unclear,
}

/// All that one term asks of one label.
struct AskedLabel<'a> {
    key: &'a str,
    allowed: Allowed<'a>,
    has_not_in: bool,
}

impl<'c> PoolLabels<'c> {
    /// Fails with the requirement for which the pool can launch nothing.
    pub(super) fn new(pool: KarpenterPool<'c>) -> Result<Self, Box<Obstacle<'c>>> {
        let flawed =
            |key, flaw, path| Box::new(Obstacle::certain(NodePoolReason::Flawed { key, flaw }).at(pool.place_of(path)));
        let constraints = pool.view.requirements.constraints();
        let mut allowed = AllowedLabels::new();
        for constraint in &constraints {
            if let Some(unreadable) = constraint.requirements.iter().find(|it| it.allowed().is_err()) {
                return Err(flawed(constraint.key, Flaw::Unreadable, unreadable.path));
            }
            allowed.extend(constraint.allowed().map(|values| (constraint.key, values)));
        }
        for constraint in &constraints {
            if let Some(flaw) = constraint.flaw().filter(|flaw| flaw.is_fatal()) {
                return Err(flawed(constraint.key, flaw, constraint.first_path()));
            }
        }
        allowed.insert(POOL_LABEL, Allowed::one_of(&[pool.name()]));
        Ok(Self { pool, constraints: constraints.into_iter().map(|it| (it.key, it)).collect(), allowed })
    }

    /// Where the pool first names the label, if it does.
    pub(super) fn place_of(&self, key: &str) -> Option<Place> {
        self.constraints.get(key).map(|constraint| self.pool.place_of(constraint.first_path()))
    }

    /// One result for each of a waiting pod's terms.
    pub(super) fn compare<'a>(&'a self, affinity: &'a NodeAffinity) -> impl Iterator<Item = Compatibility<'a>> {
        // Karpenter passes over the whole pod for one of these, in whichever term it is.
        let refused = affinity.expressions().find(|asked| selects_by_name(asked) || self.is_kept_from_pods(&asked.key));
        // Most providers keep their NodeClass's label from pods.
        let of_class = affinity.expressions().find(|asked| self.pool.view.node_class().has_label(&asked.key));
        self.compare_terms(affinity).map(move |result| match (refused, of_class) {
            (Some(asked), _) => Compatibility::Incompatible(asked),
            (None, Some(asked)) if matches!(result, Compatibility::Compatible(_)) => Compatibility::Unclear(asked),
            (None, _) => result,
        })
    }

    /// The same for a DaemonSet's pod, which may select by any label.
    pub(super) fn compare_terms<'a>(&'a self, affinity: &'a NodeAffinity) -> impl Iterator<Item = Compatibility<'a>> {
        affinity.alternatives().map(|term| self.compare_term(&term))
    }

    fn is_kept_from_pods(&self, key: &str) -> bool {
        let is_karpenters = label::domain(key).is_some_and(|domain| label::is_under(domain, "karpenter.sh"));
        (is_karpenters && key != POOL_LABEL && key != CAPACITY_TYPE)
            || (self.pool.view.requirements.cloud().is_some() && self.pool.view.node_class().has_label(key))
    }

    /// The reason for an expression that is [`Compatibility::Incompatible`].
    pub(super) fn wrong_label<'a>(&'a self, waiting: &WaitingPod<'_>, asked: &'a Expression) -> Obstacle<'a> {
        let key = self.pool.view.requirements.current_key(&asked.key);
        if selects_by_name(asked) {
            Obstacle::certain(NodePoolReason::PodSelectsByName { asked }).at(waiting.place_of(asked))
        } else if self.is_kept_from_pods(key) {
            let reason = NodePoolReason::PodSelectsReservedLabel { asked, pool: self.pool.name() };
            Obstacle::certain(reason).at(waiting.place_of(asked))
        } else if key == POOL_LABEL {
            let reason = NodePoolReason::PodSelectsOtherPool { asked, name: self.pool.name() };
            Obstacle::certain(reason).at(self.pool.place("/metadata/name"))
        } else if let Some(constraint) = self.constraints.get(key) {
            Obstacle::certain(NodePoolReason::LabelNotAllowed { asked, constraint }).at(self.place_of(key))
        } else if self.is_in_catalogue(key) {
            Obstacle::certain(NodePoolReason::NoInstanceTypeHasLabel { asked }).at(waiting.place_of(asked))
        } else {
            let reason = FitReason::WrongLabel { asked, has: None, fix: LabelFix::NodePoolTemplate };
            Obstacle::certain(reason).at(waiting.place_of(asked))
        }
    }

    fn compare_term<'a>(&'a self, term: &[&'a Expression]) -> Compatibility<'a> {
        let mut by_key = BTreeMap::<&str, Vec<&Expression>>::new();
        for asked in term {
            by_key.entry(self.pool.view.requirements.current_key(&asked.key)).or_default().push(asked);
        }
        let in_catalogue = self.allowed.iter().filter(|(key, _)| self.is_in_catalogue(key));
        let mut of_instance_type: AllowedLabels<'a> =
            in_catalogue.map(|(key, values)| (*key, values.clone())).collect();
        let mut unclear = None;
        for (key, expressions) in by_key {
            let first = expressions[0];
            let Some(asked) = AskedLabel::of(key, &expressions) else { return Compatibility::Incompatible(first) };
            if self.is_in_catalogue(key) {
                let both = of_instance_type.remove(key).unwrap_or_default().intersection(&asked.allowed);
                if !self.some_instance_type_may_have(key, &both) {
                    return Compatibility::Incompatible(first);
                }
                of_instance_type.insert(key, both);
                continue;
            }
            match self.agreement_on(&asked) {
                Agreement::Yes => {}
                Agreement::No => return Compatibility::Incompatible(first),
                Agreement::Unclear => unclear = Some(first),
            }
        }
        unclear.map_or(Compatibility::Compatible(of_instance_type), Compatibility::Unclear)
    }

    /// Whether an instance type brings the label. Karpenter itself sets any other that the pool names.
    pub(super) fn is_in_catalogue(&self, key: &str) -> bool {
        if IN_EVERY_CATALOGUE.contains(&key) {
            return true;
        }
        if label::is_reserved(key) {
            return false;
        }
        match self.pool.view.requirements.cloud() {
            Some(cloud) => cloud.may_offer(key),
            None => label::domain(key)
                .is_some_and(|domain| domain == self.pool.view.node_class().group || is_vendors(domain)),
        }
    }

    fn some_instance_type_may_have(&self, key: &str, allowed: &Allowed<'_>) -> bool {
        let requirements = &self.pool.view.requirements;
        let may_be_absent = allowed.allows_absence() && !requirements.is_on_every_node(key);
        may_be_absent || requirements.leaves_a_real_value(key, allowed)
    }

    fn agreement_on(&self, asked: &AskedLabel<'_>) -> Agreement {
        let Some(by_pool) = self.allowed.get(asked.key) else { return agreement_on_unnamed_label(asked) };
        if by_pool.clone().intersection(&asked.allowed).count() != Some(0) {
            return Agreement::Yes;
        }
        // No value suits both, so only a Node without the label can.
        if !asked.allowed.allows_absence() {
            return Agreement::No;
        }
        if by_pool.allows_absence() {
            return Agreement::Yes;
        }
        // A pool that leaves itself no value gives its Nodes the label if its template has it, and else not.
        let pool_leaves_no_value = by_pool.count() == Some(0);
        let constraint = self.constraints.get(asked.key);
        let pool_has_not_in = constraint.is_some_and(|it| it.requirements.iter().any(|it| it.operator == "NotIn"));
        if pool_leaves_no_value || is_mistaken_for_optional(by_pool, pool_has_not_in) {
            Agreement::Unclear
        } else {
            Agreement::No
        }
    }
}

/// For a label that the pool does not name, and that its Nodes therefore lack.
fn agreement_on_unnamed_label(asked: &AskedLabel<'_>) -> Agreement {
    let may_be_set_by_karpenter = label::domain(asked.key) == Some("karpenter.sh");
    if asked.allowed.allows_absence() {
        Agreement::Yes
    } else if may_be_set_by_karpenter || is_mistaken_for_optional(&asked.allowed, asked.has_not_in) {
        Agreement::Unclear
    } else {
        Agreement::No
    }
}

/// Karpenter takes anything with a `NotIn`, and no list of values, for something that a missing label satisfies.
fn is_mistaken_for_optional(allowed: &Allowed<'_>, has_not_in: bool) -> bool {
    has_not_in && allowed.listed().is_none()
}

fn selects_by_name(asked: &Expression) -> bool {
    asked.is_field || asked.key == HOSTNAME
}

impl<'a> AskedLabel<'a> {
    /// `None` if Karpenter cannot read one of the expressions.
    fn of(key: &'a str, expressions: &[&'a Expression]) -> Option<Self> {
        let mut allowed = Allowed::default();
        for asked in expressions {
            let values: Vec<_> = asked.values.iter().map(String::as_str).collect();
            allowed = allowed.intersection(&Allowed::new(asked.operator.name()?, &values).ok()?);
        }
        Some(Self { key, allowed, has_not_in: expressions.iter().any(|asked| asked.operator == Operator::NotIn) })
    }
}

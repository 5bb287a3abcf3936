//! All that one label can be on the Nodes of a NodePool.

use super::NodePool;
use super::cloud::{self, POOL_LABEL};
use super::constraint::Constraint;
use crate::syntax::kubelet::HOSTNAME_LABEL;
use crate::syntax::requirement::Allowed;

pub struct LabelRange<'p> {
    pub values: Allowed<'p>,
    pub may_be_absent: bool,
}

impl<'p> LabelRange<'p> {
    pub fn exactly(value: &'p str) -> Self {
        Self { values: Allowed::one_of(&[value]), may_be_absent: false }
    }

    fn absent() -> Self {
        Self { values: Allowed::one_of(&[]), may_be_absent: true }
    }

    /// Whether every Node matches.
    pub fn meets(&self, wanted: &Allowed<'_>) -> bool {
        self.values.is_within(wanted) && (!self.may_be_absent || wanted.allows_absence())
    }
}

impl<'a> NodePool<'a> {
    /// The value that Karpenter itself gives this label on each Node, whatever the template says.
    pub fn label_from_karpenter(&self, key: &str) -> Option<&'a str> {
        let class = self.node_class();
        match key {
            POOL_LABEL => self.json.key("metadata").key("name").as_str(),
            "karpenter.sh/registered" | "karpenter.sh/initialized" => Some("true"),
            _ => class.has_label(key).then_some(class.name),
        }
    }

    /// Whether the label comes with the instance type, as far as the pool's provider is known.
    pub fn is_chosen_by_cloud(&self, key: &str) -> bool {
        let requirements = &self.requirements;
        key == HOSTNAME_LABEL
            || (requirements.is_well_known(key) && requirements.cloud().is_none_or(|cloud| cloud.may_offer(key)))
    }

    /// `constraint` is all that the pool says of the key. `None` if that cannot be read.
    pub fn label_range<'p>(&self, key: &str, constraint: Option<&Constraint<'p, 'a>>) -> Option<LabelRange<'p>> {
        if let Some(value) = self.label_from_karpenter(key) {
            return Some(LabelRange::exactly(value));
        }
        match constraint {
            Some(constraint) => match constraint.labels.last() {
                // The label is on the Node even where a requirement rules it out.
                Some((_, value)) => Some(LabelRange::exactly(value)),
                None => Some(self.range_under(key, constraint.required()?)),
            },
            None if self.is_chosen_by_cloud(key) => Some(self.range_under(key, Allowed::default())),
            None => Some(LabelRange::absent()),
        }
    }

    /// What the label could be if the pool's requirements on it allowed just this.
    pub fn range_under<'p>(&self, key: &str, allowed: Allowed<'p>) -> LabelRange<'p> {
        // Karpenter forgets that a label must exist once no value is left, and once `NotIn` takes some out.
        let is_optional = allowed.allows_absence() || allowed.count() == Some(0) || allowed.is_open_with_exceptions();
        let is_on_every_node = key == HOSTNAME_LABEL || self.requirements.is_on_every_node(key);
        let offered = cloud::offered_values(key, self.node_class().group).or(self.requirements.real_values(key));
        LabelRange {
            values: match offered {
                Some(offered) => allowed.intersection(&Allowed::one_of(offered)),
                None => allowed,
            },
            may_be_absent: is_optional && !is_on_every_node,
        }
    }
}

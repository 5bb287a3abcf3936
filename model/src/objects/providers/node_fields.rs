//! How to give a Node a label or a taint in a provider's object, for remedies.

use crate::syntax::taint::Taint;

pub struct NodeFields {
    /// The API version that this is for. Empty for any that has no entry before it.
    pub version: &'static str,
    pub labels: Snippet,
    pub taints: Snippet,
}

/// A field, and YAML to put in it.
pub struct Snippet {
    /// Below the kind's own `spec`.
    pub field: &'static str,
    /// With `<key>`, `<value>` and `<effect>` for one item, or `<list>` for all items as kubelet's flags spell them.
    /// `<eks-effect>` is the effect in EKS's spelling.
    pub yaml: &'static str,
}

impl NodeFields {
    /// For a map of labels, and a list of taints that are written as in a Node.
    pub(super) const fn of_maps(labels: &'static str, taints: &'static str) -> Self {
        Self {
            version: "",
            labels: Snippet { field: labels, yaml: r#"{<key>: "<value>"}"# },
            taints: Snippet { field: taints, yaml: r#"[{key: <key>, value: "<value>", effect: <effect>}]"# },
        }
    }
}

impl Snippet {
    /// A label is a taint with no effect. `list` has this item, and the others that must go in the same flag.
    pub fn filled_in(&self, item: Taint<'_>, list: &str) -> String {
        let eks_effect = EKS_EFFECTS.iter().find(|(_, usual)| *usual == item.effect).map_or("", |(eks, _)| eks);
        let parts = [
            ("<key>", item.key),
            ("<value>", item.value),
            ("<effect>", item.effect),
            ("<eks-effect>", eks_effect),
            ("<list>", list),
        ];
        parts.into_iter().fold(self.yaml.to_owned(), |yaml, (mark, text)| yaml.replace(mark, text))
    }
}

/// As an AWSManagedMachinePool spells each effect, and as Kubernetes does.
pub(super) const EKS_EFFECTS: [(&str, &str); 3] =
    [("no-schedule", "NoSchedule"), ("no-execute", "NoExecute"), ("prefer-no-schedule", "PreferNoSchedule")];

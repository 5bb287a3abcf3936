//! Digests of a container's environment variables, which show a change and keep no value.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use model::syntax::template::is_templated;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// Webhooks that inject an agent add to the variables with these in their names, so a Pod may differ from its template.
const EXTENDED_BY_WEBHOOKS: [&str; 7] = ["OPT", "PATH", "PRELOAD", "OTEL_", "DOTNET_", "CORECLR_", "DD_"];

/// The parts of a `valueFrom` that the API server gives no default.
const REFERENCE_PARTS: [&str; 5] =
    ["/configMapKeyRef/name", "/configMapKeyRef/key", "/secretKeyRef/name", "/secretKeyRef/key", "/fieldRef/fieldPath"];

/// One for each variable whose value can be compared.
#[derive(Default)]
pub(crate) struct VariableDigests(Vec<u64>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Variable {
    name: String,
    value: Option<String>,
    #[serde(default)]
    value_from: Value,
}

impl VariableDigests {
    /// Those of several containers.
    pub(super) fn of_all<'v>(parts: impl Iterator<Item = &'v Self>) -> Self {
        let mut all: Vec<_> = parts.flat_map(|part| &part.0).copied().collect();
        all.sort_unstable();
        all.shrink_to_fit();
        Self(all)
    }

    /// Both are a whole pod's. The other may have more, as webhooks and `kubectl set env` add variables.
    pub(crate) fn are_among(&self, other: &Self) -> bool {
        self.0.iter().all(|digest| other.0.binary_search(digest).is_ok())
    }
}

impl Variable {
    fn digest(&self) -> Option<u64> {
        let (name, value) = (&*self.name, self.value.as_deref().unwrap_or_default());
        let reference = REFERENCE_PARTS.map(|part| self.value_from.pointer(part).and_then(Value::as_str));
        let is_known = ![name, value].into_iter().chain(reference.into_iter().flatten()).any(is_templated);
        (is_known && !EXTENDED_BY_WEBHOOKS.iter().any(|part| name.contains(part)))
            .then(|| BuildHasherDefault::<DefaultHasher>::default().hash_one((name, value, reference)))
    }
}

/// A list that cannot be read gives no digest. It is no error, as that would quote the value.
impl<'de> Deserialize<'de> for VariableDigests {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Box::<RawValue>::deserialize(deserializer)?;
        let mut variables: Vec<Variable> = serde_json::from_str(written.get()).unwrap_or_default();
        // Of two with one name, kubectl may send only the last.
        variables.reverse();
        variables.sort_by(|a, b| a.name.cmp(&b.name));
        variables.dedup_by(|a, b| a.name == b.name);
        Ok(Self(variables.iter().filter_map(Variable::digest).collect()))
    }
}

//! YAML that objects hold inside strings.

use std::fmt;

use serde_json::Value;
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};
use serde_saphyr::{budget, options};

use super::{Json, Keep};

/// Both bound the time spent on one object. A whole Talos config has about 500 nodes.
const MAX_BYTES: usize = 1 << 20;
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 64;

pub(crate) enum Error {
    TooLarge,
    /// The line of the text, counted from 1, if it is known.
    Malformed(Option<u64>),
}

/// The end of a sentence that starts with the text.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("is too large or too deep to read"),
            Self::Malformed(Some(line)) => write!(f, "is not YAML at its line {line}"),
            Self::Malformed(None) => f.write_str("is not YAML"),
        }
    }
}

/// Reads all the texts of one object, within one budget.
pub(crate) struct Reader {
    bytes_left: usize,
    nodes_left: usize,
}

impl Default for Reader {
    fn default() -> Self {
        Self { bytes_left: MAX_BYTES, nodes_left: MAX_NODES }
    }
}

impl Reader {
    pub(crate) fn documents(&mut self, text: &str) -> Result<Vec<Json<'static>>, Error> {
        self.bytes_left = self.bytes_left.checked_sub(text.len()).ok_or(Error::TooLarge)?;
        // Only aliases can make more nodes than there are bytes.
        let allowed = self.nodes_left.min(text.len() + 1);
        let options = options! {
            budget: budget! {
                max_depth: MAX_DEPTH,
                max_nodes: allowed,
                max_documents: allowed,
                max_total_scalar_bytes: 4 * text.len(),
            },
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            strict_booleans: true,
            with_snippet: false,
        };
        let parsed: Result<Vec<Value>, _> = serde_saphyr::from_multiple_with_options(text, options);
        let spent = parsed.as_ref().map_or(allowed, |documents| documents.iter().map(count_nodes).sum());
        self.nodes_left = self.nodes_left.saturating_sub(spent);
        let documents = parsed.map_err(|error| match error {
            serde_saphyr::Error::Budget { .. } => Error::TooLarge,
            _ => Error::Malformed(error.location().map(|place| place.line())),
        })?;
        documents.into_iter().map(|value| Json::read(value, Keep::Everything).map_err(|_| Error::TooLarge)).collect()
    }
}

fn count_nodes(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_nodes).sum(),
        Value::Object(members) => members.len() + members.values().map(count_nodes).sum::<usize>(),
        _ => 0,
    }
}

//! Decides a request: skip, look up, fix, check, and excuse.

mod admitted;
mod attribution;
mod census;
mod excuses;
mod judge;
mod lookup;
mod node_sources;
mod own_parts;
mod policy;
mod related;
mod request;
mod scope;
mod task;
mod verdicts;
mod write;
mod writer;

pub use admitted::{Admitted, Depth};
pub use lookup::{Lookup, ObjectRef};
use model::document::Arena;
use model::objects::kind::Kind;
pub use policy::Policy;
use request::Request;
pub use request::RequestError;
pub(crate) use request::{RequestJson, RequestReader};
pub(crate) use task::{Sources, Task};
pub use write::{User, Write};

use crate::decision::Decision;

/// Far more than anyone reads, and few enough to hold.
const MOST_FINDINGS_IN_A_MANIFEST: usize = 1_000;

impl Policy {
    /// Judges an `AdmissionRequest`, given as JSON.
    ///
    /// # Errors
    ///
    /// If the request cannot be read. An object that breaks a rule is a finding, not an error.
    pub fn evaluate(&self, request: &str, lookup: &dyn Lookup) -> Result<Decision, RequestError> {
        let sources = Sources { current: lookup, previous: None };
        self.decide(
            &RequestJson::parse(request, &Arena::new())?,
            Task { sources, is_manifest: false, most_findings: usize::MAX },
        )
    }

    /// As [`evaluate`](Self::evaluate), for an object from a file.
    ///
    /// The rules for manifests run too, and nothing is said that would need a live count. `previous` answers the old
    /// object's lookups. At most 1,000 denials and as many warnings are kept.
    ///
    /// # Errors
    ///
    /// If the object is too large to read.
    pub fn evaluate_manifest(
        &self,
        write: Write<'_>,
        lookup: &dyn Lookup,
        previous: &dyn Lookup,
    ) -> Result<Decision, RequestError> {
        let sources = Sources { current: lookup, previous: Some(previous) };
        let task = Task { sources, is_manifest: true, most_findings: MOST_FINDINGS_IN_A_MANIFEST };
        let arena = Arena::new();
        Ok(Request::of_write(write, self, &arena)?.map(|request| self.judge(&request, task)).unwrap_or_default())
    }

    /// The API group and name of each kind that is judged.
    pub fn kinds(&self) -> Vec<(String, String)> {
        Kind::all(self.api_group())
    }
}

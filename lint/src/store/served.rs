//! Objects that an API server sent. They take the way of a dump's, and their places are their names.

use fleet::cluster::ClusterState;

use super::manifests::Manifests;
use crate::read::{DumpPart, ServedObject};

impl Manifests {
    /// The error names the object, and says why it was left out.
    pub fn add_served(&mut self, api_version: &str, kind: &str, object: ServedObject) -> Result<(), String> {
        let earlier_errors = self.errors.len();
        self.add_part(DumpPart::served(api_version, kind, object), &|_, _| true);
        let error = self.errors.drain(earlier_errors..).next();
        error.map_or(Ok(()), |error| Err(format!("{}: {}", error.place.file, error.message)))
    }

    /// For a Deployment or a Pod of the management cluster, which matters only if it is cluster-autoscaler.
    pub fn add_if_autoscaler(&mut self, api_version: &str, kind: &str, object: ServedObject) -> Result<(), String> {
        let (id, part) = (self.next_id(), DumpPart::served(api_version, kind, object));
        let Some(kind) = ClusterState::reads(api_version, kind) else { return Ok(()) };
        let added = self.cluster.add_if_autoscaler(id, kind, part.source().text());
        self.keep_place(id, &part);
        added.map(|_| ()).map_err(|error| format!("{}: {}", part.place().file, error.message))
    }

    /// For a source that knows what it has not seen, and what time it is.
    pub fn cluster_mut(&mut self) -> &mut ClusterState {
        &mut self.cluster
    }
}

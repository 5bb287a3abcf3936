//! What the engine is asked to do with a request.

use super::lookup::Lookup;

#[derive(Clone, Copy)]
pub(crate) struct Task<'t> {
    pub sources: Sources<'t>,
    pub is_manifest: bool,
    /// How many denials, and how many warnings, to keep. The rest are counted. With 0, only the fixes run.
    pub most_findings: usize,
}

/// Where related objects come from.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'s> {
    pub current: &'s dyn Lookup,
    /// As things stood before the change, if that is known.
    pub previous: Option<&'s dyn Lookup>,
}

//! The autoscaler's limits and options, and the bounds that an owner sets on them.

pub(crate) mod annotation_keys;
pub(crate) mod ceilings;
pub(crate) mod floor;
pub(crate) mod infrastructure_pool;
pub(crate) mod missing_class;
pub(crate) mod options;
pub(crate) mod removal;
pub(crate) mod required;
pub(crate) mod resources;
pub(crate) mod sizes;
pub(crate) mod total;
pub(crate) mod validity;

//! One file for each subject. A scenario that starts with `without_the_policy` shows what goes wrong.

pub(crate) mod audit;
pub(crate) mod chart;
pub(crate) mod fleet_settings;
pub(crate) mod flux;
pub(crate) mod from_zero;
pub(crate) mod installation;
pub(crate) mod labels;
pub(crate) mod limits;
pub(crate) mod outage;
pub(crate) mod protection;
pub(crate) mod replicas;
pub(crate) mod required_nodes;
pub(crate) mod stored;
pub(crate) mod tenants;
pub(crate) mod topology;
pub(crate) mod totals;

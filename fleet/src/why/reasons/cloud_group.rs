//! Reasons that lie in a group which is no object: one of a cloud's, or of a management cluster that is out of sight.

#[derive(Clone)]
pub(crate) enum CloudGroupReason<'a> {
    NotAutoscaled,
    /// Nothing in the input says whether an autoscaler scales it.
    MayNotBeAutoscaled,
    /// An autoscaler runs, and nothing ties this group to one that it reports.
    LimitsUnknown,
    /// `name` is the provider's name for the group.
    AtMax {
        name: &'a str,
        max: usize,
    },
    AtMin {
        name: &'a str,
        min: usize,
    },
    NoNodeToGoBy,
    /// The cluster has groups of Cluster API's too, and only their autoscaler's flags and health are followed.
    OfSecondAutoscaler,
    /// An autoscaler may have groups that the input does not name.
    GroupsMayBeMissing,
}

//! How old a NodePool's Nodes may get.

use model::syntax::duration::Seconds;

use crate::rules::{Context, Observation, Report, rule};

/// Stands for a time that has no end. Two of them still fit in 64 bits.
const FOR_EVER: i64 = 1 << 60;
const LONGEST_ADVISED_GRACE: i64 = 24 * 3600;

rule! {
    /// A NodePool's Nodes can outlive `limits.maxNodeAge`.
    ///
    /// Karpenter starts to drain a Node at `expireAfter`, which is `720h` unless it is written. The drain may last for
    /// `terminationGracePeriod`. The two together must be within the setting. Without a grace period, one protected pod
    /// or one PodDisruptionBudget holds a Node for ever, so that is refused too.
    ///
    /// A change to either field makes Karpenter replace the pool's Nodes, as far as its budgets allow. Cluster API's
    /// groups have no such fields, and this rule does not judge them.
    CEILING = ceiling {
        id: "node-age-ceiling",
        default: Deny,
        judges: [NodePool],
        turned_on_by: |settings| settings.limits.max_node_age.is_some()
    }
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some((pool, ceiling)) = cx.object.node_pool.as_ref().zip(cx.settings.limits.max_node_age) else { return };
    let (lifetime, ceiling) = (pool.lifetime(), ceiling.0);
    let (expiry, grace) = (Seconds::parse(lifetime.expire_after), lifetime.grace_period.and_then(Seconds::parse));
    let age = [expiry, grace].map(|time| time.map_or(FOR_EVER, |time| time.0.min(FOR_EVER))).iter().sum::<i64>();
    if age <= ceiling.0 {
        return;
    }
    let cause = match (expiry, grace) {
        (Some(expiry), Some(grace)) => format!("its Nodes can live for {expiry} + {grace} = {}", Seconds(age)),
        (None, _) => "its Nodes never expire".to_owned(),
        (_, None) => "with no terminationGracePeriod, one protected pod can hold a Node for ever".to_owned(),
    };
    let first_step = if lifetime.can_have_grace_period { "Set" } else { "Move to karpenter.sh/v1, and set" };
    // A time counts as unchanged however it is spelled.
    let spelled = |time: Option<Seconds>, text: &str| time.map_or_else(|| text.to_owned(), |time| time.to_string());
    report.add(Observation {
        excess: Some(age - ceiling.0),
        ..Observation::new(
            &pool.node_path,
            &[&spelled(expiry, lifetime.expire_after), &spelled(grace, lifetime.grace_period.unwrap_or_default())],
            format_args!("{cause}, past the age of {ceiling} (limits.maxNodeAge)."),
            format_args!("{first_step} {{{}}}.", times_within(ceiling.0, expiry, grace)),
        )
    });
}

/// As members of a YAML map. It keeps the grace period if that leaves a Node half its life, and else the expiry.
fn times_within(ceiling: i64, expiry: Option<Seconds>, grace: Option<Seconds>) -> String {
    let usual_grace = LONGEST_ADVISED_GRACE.min(ceiling / 10);
    match (expiry, grace) {
        (_, Some(Seconds(grace))) if grace <= ceiling / 2 => format!("expireAfter: {}", Seconds(ceiling - grace)),
        (Some(Seconds(expiry)), _) if expiry <= ceiling - usual_grace => {
            format!("terminationGracePeriod: {}", Seconds(LONGEST_ADVISED_GRACE.min(ceiling - expiry)))
        }
        _ => {
            format!("expireAfter: {}, terminationGracePeriod: {}", Seconds(ceiling - usual_grace), Seconds(usual_grace))
        }
    }
}

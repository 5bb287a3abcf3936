//! `make test-karpenter`: the policy against the real Karpenter, on loopback.

mod algebra;
mod incidents;
mod judge;
mod plan;
mod scenarios;
mod stage;
mod why;

use e2e_tests::together;
use scenarios::{bounds, dead_pools, own_writes, protection, random, required_nodes, static_pools, unreadable};
use stage::Stage;

#[test]
fn with_and_without_the_policy() {
    Stage::run(|stage| {
        together!(stage;
            dead_pools::without_the_policy_they_are_ready_and_launch_nothing,
            dead_pools::those_that_are_only_warned_of_launch,
            bounds::without_the_policy_pools_outgrow_their_ceilings,
            bounds::without_the_policy_budgets_disrupt_everything_or_nothing,
            unreadable::the_crd_refuses_what_the_policy_cannot_read,
            protection::start_an_unaligned_pod,
            own_writes::store_a_faulty_pool,
        );

        let _server = stage.install(bounds::settings());
        let mut log = stage.follow_writes();
        together!(stage;
            dead_pools::they_are_refused,
            bounds::what_passes_stays_within_the_ceilings,
            bounds::a_static_pool_is_not_scaled_past_its_ceiling,
            static_pools::shrinking_is_warned_of_and_no_budget_stops_it,
            protection::only_the_aligned_pod_keeps_its_node,
            own_writes::karpenter_rewrites_a_faulty_pool,
        );
        own_writes::assert_karpenter_was_never_refused(&mut log);
    });
}

#[test]
fn random_pools() {
    Stage::run(random::none_that_is_refused_launches);
}

#[test]
fn nodes_meet_the_settings() {
    Stage::run(required_nodes::every_node_of_an_admitted_pool_meets_the_settings);
}

#[test]
fn plans_come_true() {
    Stage::run(plan::plans_come_true);
}

#[test]
fn why_agrees_on_launching() {
    Stage::run(why::on_launching);
}

#[test]
fn why_agrees_on_removing() {
    Stage::run(why::on_removing);
}

#[test]
fn why_names_incidents() {
    Stage::run(incidents::are_named);
}

#[test]
#[ignore = "needs CHARTS"]
fn why_judges_charts() {
    Stage::run(why::on_charts);
}

//! The policy behind the real controllers, on loopback. Only the infrastructure is imitated.
//!
//! `make test-controllers` runs every test, behind Kubewarden's own controller and policy-server.
//! `make test-cluster-api` runs those in `cluster_api`, with the module in wasmtime.

mod life;
mod plan;
mod scenarios;
mod stage;
mod why;

/// These need only Cluster API's manager, and Flux's library.
mod cluster_api {
    use e2e_tests::together;

    use crate::life::{self, Demand};
    use crate::plan;
    use crate::scenarios::{
        fleet_settings, flux, labels, outage, replicas, required_nodes, stored, tenants, topology, totals,
    };
    use crate::stage::{Install, Management};

    #[test]
    fn with_and_without_the_policy() {
        Management::run(|management| {
            together!(management;
                replicas::without_the_policy_the_default_is_ignored,
                replicas::without_the_policy_machines_go_in_silence,
                labels::without_the_policy_labels_go_astray,
                labels::without_the_policy_a_label_on_an_owned_machine_reaches_the_node,
                stored::store_groups,
            );

            let server = management.install(&Install::base().with_settings(labels::denied_domain()));
            together!(management;
                replicas::the_default_holds_in_every_version_and_through_a_topology,
                replicas::shrinking_is_warned_of,
                replicas::a_hand_over_keeps_the_machines,
                replicas::removing_a_count_of_one_brings_no_default,
                labels::labels_that_would_go_astray_are_refused,
                topology::replicas_follow_min_and_an_upgrade_completes,
                topology::a_class_edit_can_stall_a_cluster_until_it_is_mended,
                outage::start_a_cluster,
            );
            together!(management; stored::the_guides_command_gives_them_predictions);

            drop(server);
            together!(management; outage::machines_go_on_and_topology_changes_wait);
            let server = management.install(&fleet_settings::install());
            together!(management;
                outage::the_waiting_change_arrives,
                fleet_settings::a_default_and_an_override_hold_through_a_topology,
                fleet_settings::a_shrinking_entry_can_be_refused,
                fleet_settings::copies_are_judged_and_a_rollout_goes_on,
            );
            together!(management;
                tenants::a_claimed_owner_or_a_scale_gets_past_no_bound,
                tenants::a_freeze_keeps_every_machine_and_holds_up_no_autoscaler,
            );

            drop(server);
            together!(management; tenants::without_the_server_machines_are_replaced_and_scaled_down);
        });
    }

    #[test]
    fn applied_by_flux() {
        Management::run(|management| {
            together!(management; flux::store_groups, flux::without_the_policy_a_machine_sets_selector_drifts);
            let server = management.install(&Install::base());
            // A few at a time: all at once, a busy machine lets requests time out.
            together!(management;
                flux::a_default_a_prediction_and_a_scale_are_no_drift,
                flux::a_group_without_limits_gets_its_default_only_once,
                flux::edits_by_kubectl_are_undone_once,
                flux::stored_groups_get_a_prediction_and_only_a_new_fault_stops_flux,
            );
            together!(management;
                flux::limits_changed_in_git_move_the_count_once,
                flux::a_count_leaves_git,
                flux::a_count_in_git_undoes_a_scale_unless_it_is_ignored,
                flux::a_null_count_gets_no_default,
            );
            together!(management;
                flux::a_prediction_follows_git,
                flux::a_prediction_copied_into_git_is_the_users,
                flux::a_prediction_copied_with_its_marker_stays_current,
                flux::machine_sets_and_pools_are_no_drift_either,
            );

            drop(server);
            let _server = management.install(&Install::base().with_component("lookups"));
            // Each write of v1beta1 takes dozens of conversions, which would time out beside the others.
            together!(management;
                flux::a_changed_bootstrap_config_reaches_the_prediction,
                flux::a_v1beta1_group_is_no_drift_at_rest,
            );
        });
    }

    #[test]
    fn nodes_and_totals_hold() {
        Management::run(|management| {
            together!(management; required_nodes::every_node_of_an_admitted_group_meets_the_settings);
            let _server = management.install(&totals::install());
            together!(management; totals::groups_entries_and_scales_share_one_total);
        });
    }

    #[test]
    fn plans_come_true() {
        Management::run(|management| {
            let _server = management.install(&Install::base());
            together!(management; plan::the_table_and_random_changes, plan::changes_to_a_whole_cluster);
        });
    }

    #[test]
    fn life_of_a_fleet() {
        Management::run(|management| life::run(management, &Demand::Scaling));
    }

    #[test]
    fn why_agrees_with_the_scheduler() {
        crate::why::scheduler::agrees();
    }
}

/// These need cluster-autoscaler too.
mod autoscaler {
    use e2e_tests::together;

    use crate::life::{self, Demand};
    use crate::scenarios::{fleet_settings, from_zero, limits, outage, protection};
    use crate::stage::{Install, Management};

    #[test]
    fn with_and_without_the_policy() {
        Management::run(|management| {
            let _autoscaler = management.start_autoscaler();
            together!(management; limits::without_the_policy_one_bad_limit_stops_another_group);
            together!(management;
                from_zero::without_the_policy_a_pod_stays_pending,
                protection::without_the_policy_a_pod_protected_from_karpenter_is_evicted,
            );

            let server = management.install(&Install::base().and("deploy/workloads"));
            together!(management;
                limits::a_bad_limit_is_refused,
                from_zero::a_synced_label_and_a_taint_are_predicted,
                from_zero::a_start_up_taint_is_warned_of_and_never_scales_up,
                protection::a_pod_protected_from_karpenter_stays,
                outage::start_an_autoscaled_cluster,
            );

            drop(server);
            together!(management; outage::autoscaling_goes_on);
            let server = management.install(&fleet_settings::install());
            together!(management;
                from_zero::with_lookups_kubelets_labels_are_predicted_through_a_topology,
                fleet_settings::copies_are_judged_and_a_scale_down_goes_on,
            );
            drop(server);
            together!(management; fleet_settings::without_the_server_the_autoscaler_still_scales_down);
        });
    }

    #[test]
    fn life_of_a_fleet() {
        Management::run(|management| {
            let _autoscaler = management.start_autoscaler();
            life::run(management, &Demand::Pods);
        });
    }

    #[test]
    fn why_agrees_with_it() {
        Management::run(crate::why::agrees_with_the_autoscaler);
    }

    #[test]
    fn why_agrees_on_filters() {
        Management::run(crate::why::agrees_with_the_autoscaler_on_filters);
    }

    #[test]
    fn why_names_incidents() {
        Management::run(crate::why::incidents::are_named);
    }

    #[test]
    #[ignore = "needs CHARTS"]
    fn why_judges_charts() {
        Management::run(crate::why::charts::on_cluster_api);
    }
}

/// These need only cluster-autoscaler, whose kwok provider stands for a cloud's own groups.
mod kwok {
    use crate::why::{charts, kwok};

    #[test]
    fn why_agrees_on_each_kind_of_group() {
        kwok::named::agree();
    }

    #[test]
    fn why_agrees_on_seeded_groups() {
        kwok::seeded::agree();
    }

    #[test]
    fn why_names_incidents() {
        kwok::incidents::are_named();
    }

    #[test]
    #[ignore = "needs CHARTS"]
    fn why_judges_charts() {
        charts::on_kwok();
    }
}

/// This needs Kubewarden's controller, policy-server and audit scanner.
mod kubewarden {
    use e2e_tests::together;

    use crate::scenarios::{audit, chart, installation, totals};
    use crate::stage::Management;

    #[test]
    fn the_chart_goes_through_the_stages() {
        Management::run(|management| together!(management; chart::one_bad_group_is_logged_then_warned_of_then_denied));
    }

    #[test]
    fn the_chart_holds_a_total() {
        Management::run(|management| together!(management; totals::the_chart_grants_all_that_a_total_needs));
    }

    #[test]
    fn installs_and_audits() {
        Management::run(|management| {
            together!(management; installation::every_kustomization_is_accepted, audit::store_faults);
            together!(management; installation::the_guides_stages_follow_each_other);
            let server = management.install(&installation::every_policy());
            together!(management; installation::every_policy_has_its_webhook, audit::the_scanner_reports_them);
            drop(server);
            together!(management; installation::changing_mutating_leaves_a_webhook_that_the_guide_removes);
        });
    }
}

//! `--why` as text.

use corpus::{MAX, MIN};
use serde_json::{Value, json};

use super::list;
use super::objects::*;
use crate::{lint, never_says, on_samples, says, stdout};

fn text_of(objects: &[Value]) -> assert_cmd::assert::Assert {
    lint("--why all", &[("all", &list(&[objects, &[bootstrap("boot=yes"), infrastructure()]].concat()))])
}

#[test]
fn the_text_puts_the_nearest_miss_first_and_folds_the_rest() {
    let run = on_samples("--why why/workload.json why/management.json").code(1);
    says(
        &run,
        "Pod default/full: blocked, as no group can take it\n  full  It is at its max size of 1.  why/management.json:",
    );
    says(&run, "\n  22 other groups do not match on node.cluster.x-k8s.io/pool.\n");
    says(&run, "Is node.cluster.x-k8s.io/pool=typo meant?");
    says(&run, "\n3 Nodes are busy: busy-xcs9j-4f8gj, ");
    says(&run, "Workloads: 10 blocked, 0 unknown, 3 fit. Nodes: 11 stay, 0 unknown, 2 free.\n");

    let hostile = list(&[group("a", 0), pod("1").spec(json!({ "nodeSelector": { "a": "\n::error::\u{1b}[2J" } }))]);
    let run = lint("--why all", &[("all", &hostile)]);
    assert!(!stdout(&run).contains('\u{1b}') && !stdout(&run).contains("\n::error"));
}

#[test]
fn a_reason_for_all_groups_is_given_once() {
    let run = text_of(&[group("a", 0), group("b", 0), pod("1").spec(json!({ "priority": -11 }))]);
    assert_eq!(stdout(&run).matches("The pod's priority is -11").count(), 1);
    never_says(&run, "group does");
    says(&text_of(&[group("a", 0), selecting("team", "x")]), "\n  1 group does not match on team.\n");
}

#[test]
fn a_pod_that_fits_names_its_node_or_the_groups_that_would_grow() {
    let run = text_of(&[group("a", 0), group("b", 0), group("c", 0).annotated(MAX, "0"), pod("1")]);
    says(&run, "Pod default/p: fits, as one of a, b would grow\n\n");
    says(&text_of(&[group("a", 1), node("n", "a"), pod("1")]), "Pod default/p: fits on the Node n\n\n");
    let five = workload("Deployment", "d", &pod("1")).spec(json!({ "replicas": 5 }));
    let run = text_of(&[group("a", 1).annotated(MAX, "1"), node("n", "a"), five]);
    says(&run, "(5 pods): blocked\n  At most 4 of its 5 pods have a place, and 1 can never run");
    says(
        &text_of(&[group("a", 0), pod("${CPU}")]),
        "Pod default/p: unknown\n  The pod's requests, selector or tolerations hold a placeholder.",
    );
}

#[test]
fn nodes_that_are_alike_are_folded() {
    let with_nodes = |count: usize, cpu| {
        let names = (0..count).map(|at| format!("n{at}"));
        let nodes = names.flat_map(|name| [node(&name, "a"), running(&name, &name, cpu)]);
        text_of(&Vec::from_iter(nodes.chain([group("a", count as i32)])))
    };
    says(&with_nodes(1, "3"), "Node n0 of a (75% used): stays\n  Its pods request 75%");
    says(&with_nodes(2, "3"), "2 Nodes are busy: n0, n1\n");
    never_says(&with_nodes(5, "3"), "free to go");
    says(&with_nodes(6, "3"), "6 Nodes are busy: n0, n1, n2, n3, n4, and 1 more\n");
    says(&with_nodes(2, "1"), "2 Nodes are free to go: n0, n1\n");

    let at_min = text_of(&[group("a", 2).annotated(MIN, "2"), node("n0", "a"), node("n1", "a")]);
    says(&at_min, "2 Nodes of a (n0, n1): each stays\n  Its group is at its min size");
}

#[test]
fn nodes_that_no_autoscaler_manages_get_a_line_and_no_advice() {
    let control_plane = bare_node("cp").labelled("node-role.kubernetes.io/control-plane", "");
    let run = text_of(&[group("a", 0), control_plane, bare_node("pet")]);
    assert!(
        stdout(&run).starts_with("2 Nodes stay, as no autoscaler manages them: cp, pet\n\nnote:"),
        "{}",
        stdout(&run)
    );
}

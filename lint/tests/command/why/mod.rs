//! `--why`.

mod autoscaler;
mod cloud_groups;
mod consolidation;
mod daemons;
mod devices;
mod flags;
mod happened;
mod input;
mod karpenter;
mod membership;
mod nodes;
mod objects;
mod partial_input;
mod peers;
mod pods;
mod question;
mod recorded;
mod releases;
mod replicas;
mod running;
mod text;
mod together;
mod unread_kinds;
mod volumes;
mod workloads;

use std::cell::RefCell;

use serde_json::{Value, json};

use crate::{json_of, on_samples, report, transcript};

thread_local! {
    /// Every answer that the running test has been given.
    static ANSWERS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Ends a test: every word and place of its answers must be as its snapshot has them.
fn pin_answers() {
    let thread = std::thread::current();
    let test = thread.name().unwrap().trim_start_matches("why::").replace("::", "__");
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(test, ANSWERS.take().join("\n"));
    });
}

/// With the templates that the groups refer to, unless the test gives its own.
fn answer(objects: &[Value]) -> Value {
    let templates = [objects::bootstrap("boot=yes"), objects::infrastructure()];
    let missing = templates.into_iter().filter(|template| !objects.iter().any(|it| it["kind"] == template["kind"]));
    answer_for_only(&Vec::from_iter(objects.iter().cloned().chain(missing)))
}

fn answer_for_only(objects: &[Value]) -> Value {
    let report = report("--why all.json", &[("all.json", &list(objects))]);
    assert_eq!(report["errors"], json!([]));
    ANSWERS.with_borrow_mut(|answers| answers.push(transcript::of_why(&report)));
    report
}

fn list(objects: &[Value]) -> String {
    format!("{:#}", json!({ "apiVersion": "v1", "items": objects, "kind": "List" }))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The verdict and the codes, as in `blocked taint at-max`. Every reason must say what to do, unless it quotes
/// another program, or is about a Node that no autoscaler manages.
fn verdict_with<'r>(item: &Value, reasons: impl IntoIterator<Item = &'r Value>) -> String {
    let mut words = vec![item["verdict"].as_str().unwrap()];
    for reason in reasons {
        let is_unmanaged_node = reason["code"] == "not-autoscaled" && item.get("used").is_some();
        let is_quote = reason["message"].as_str().unwrap().contains(" last said: ");
        assert!(is_quote || is_unmanaged_node == (reason["remedy"] == ""), "{reason}");
        words.extend(reason["code"].as_str().filter(|code| !words.contains(code)));
    }
    words.join(" ")
}

/// The reasons for all groups, and those of the nearest one.
fn reasons_of_pod(pod: &Value) -> Vec<&Value> {
    let nearest = items(&pod["groups"]).first().filter(|_| pod["node"].is_null());
    items(&pod["reasons"]).iter().chain(nearest.into_iter().flat_map(|it| items(&it["reasons"]))).collect()
}

fn pod_verdict(pod: &Value) -> String {
    verdict_with(pod, reasons_of_pod(pod))
}

/// `expected` is the verdict and the codes, as in `blocked taint at-max`.
///
/// Many things make an answer unknown, so there it must go on to say which, as in `unknown at-max: on its way`. Those
/// words must be in the message of one of its reasons.
#[track_caller]
fn check(expected: &str, item: &Value, reasons: Vec<&Value>) {
    let (verdict, words) = expected.split_once(": ").unwrap_or((expected, ""));
    assert_eq!(verdict_with(item, reasons.iter().copied()), verdict, "{item:#}");
    assert_eq!(verdict.contains("unknown"), !words.is_empty(), "words go with unknown, and only with it: {expected:?}");
    let says_why = |reason: &&Value| reason["message"].as_str().unwrap().contains(words);
    assert!(words.is_empty() || reasons.iter().any(says_why), "it is not unknown for {words:?}: {item:#}");
}

#[track_caller]
fn check_pod(expected: &str, pod: &Value) {
    check(expected, pod, reasons_of_pod(pod));
}

/// [`check`]s the verdict on the first waiting pod.
#[track_caller]
fn pod_is(expected: &str, objects: &[Value]) -> Value {
    let pod = answer(objects)["pods"][0].take();
    check_pod(expected, &pod);
    pod
}

/// [`check`]s the verdict on the Node `n`.
#[track_caller]
fn node_is(expected: &str, objects: &[Value]) -> Value {
    let answer = answer(objects);
    let node = items(&answer["nodes"]).iter().find(|node| node["name"] == "n").unwrap();
    check(expected, node, items(&node["reasons"]).iter().collect());
    node.clone()
}

#[track_caller]
fn mentions(item: &Value, words: &str) {
    assert!(item.to_string().contains(words), "{words:?} is not in {item:#}");
}

#[track_caller]
fn omits(item: &Value, words: &str) {
    assert!(!item.to_string().contains(words), "{words:?} is in {item:#}");
}

/// The dumps are from just before cluster-autoscaler 1.36 started, and these are what it did.
#[test]
fn the_answers_are_what_the_real_autoscaler_did() {
    let run = on_samples("--why --format json why/workload.json why/management.json").code(1);
    let report = json_of(&run);
    let pods: Vec<_> = items(&report["pods"])
        .iter()
        .map(|it| format!("{}: {}", it["name"].as_str().unwrap(), pod_verdict(it)))
        .collect();
    let expected = "crowded: blocked too-small, fixed: blocked not-autoscaled, full: blocked at-max, init: blocked too-small, \
                    lowly: blocked ignored, sizeless: blocked no-capacity, small: blocked too-small, tainted: blocked taint, \
                    typo: blocked label, untold: blocked label-unseen, open: fits, told: fits, tolerated: fits";
    assert_eq!(pods.join(", "), expected);

    let node = |it: &Value| format!("{}: {}", it["group"].as_str().unwrap(), verdict_with(it, items(&it["reasons"])));
    let expected = "bare: stays pod-unmanaged, budgeted: stays pdb, busy: stays busy, empty: free, fixed: stays not-autoscaled, \
                    floor: stays at-min, full: stays at-min busy, light: free, marked: stays disabled, open: stays at-min busy, \
                    protected: stays pod-protected, scratch: stays local-storage, spare: stays at-min";
    assert_eq!(Vec::from_iter(items(&report["nodes"]).iter().map(node)).join(", "), expected);
}

//! The verdict on each document, as the playground shows it.

use corpus::read_text;
use node_autoscaling_lint::{Options, Report, Store, Verdict, check, read_policy};

fn report(text: &str) -> Report {
    let options = Options { wants_fixed_objects: true, ..Options::default() };
    check(&read_policy("settings", "").ok().unwrap(), Store::of_text("pasted", text), &options)
}

#[test]
fn every_document_gets_a_verdict_and_a_broken_one_hides_no_other() {
    let sound = "apiVersion: v1\nkind: Pod\n";
    let text = format!(
        "a: b\n c: d\n---\nhello\n---\n# none\n---\napiVersion: v1\nkind: Secret\n---\n{sound}---\n{}",
        read_text("examples/invalid-limits.yaml")
    );
    let report = report(&text);
    let verdicts: Vec<_> = report.documents.iter().map(|it| (it.place.line.unwrap(), it.verdict)).collect();
    use Verdict::{Accepted, Denied, NotJudged, Unreadable};
    assert_eq!(verdicts, [(2, Unreadable), (4, NotJudged), (8, NotJudged), (11, Accepted), (15, Denied)]);
    assert_eq!(report.documents[4].findings, [0]);
    assert_eq!((report.findings[0].place.line, report.errors[0].place.line), (Some(20), Some(2)));
}

#[test]
fn a_fixed_object_keeps_its_order_its_types_and_its_placeholders() {
    let long = "word ".repeat(40) + "end";
    let pod = format!(
        "kind: Pod\napiVersion: v1\nmetadata:\n  annotations:\n    karpenter.sh/do-not-disrupt: \"true\"\n\
         spec:\n  z: echo ${{A:-b}} {long}\n  texts:\n  - \"08\"\n  - \"y\"\n  - \"1_0\"\n  - \"0X1\"\n"
    );
    let document = report(&pod).documents.remove(0);
    assert_eq!((document.verdict, document.unfixed.as_ref()), (Verdict::Fixed, Some(&pod)));
    let gained = "    cluster-autoscaler.kubernetes.io/safe-to-evict: \"false\"\nspec:";
    assert_eq!(document.fixed, Some(pod.replace("spec:", gained)));
}

#[test]
fn an_object_that_the_policy_would_not_change_has_no_fixed_form() {
    let template = "{metadata: {annotations: {karpenter.sh/do-not-disrupt: 'true'}}}";
    let workload = format!("apiVersion: apps/v1\nkind: Deployment\nspec: {{template: {template}}}");
    for (text, verdict) in
        [(workload, Verdict::Accepted), (read_text("examples/label-not-synced.yaml"), Verdict::Denied)]
    {
        let document = report(&text).documents.remove(0);
        assert_eq!((document.verdict, document.findings.len(), document.fixed), (verdict, 1, None));
    }
}

#[test]
fn settings_in_the_wrong_place_are_an_error() {
    let error = |body: &str| read_policy("s", &format!("kind: ClusterAdmissionPolicy\n{body}")).err();
    for (body, line) in [
        ("spec:\n  setings: {lookups: true}", 3),
        ("spec:\n  Settings:\n  mode: protect", 3),
        ("spec: {}\nsettings: {lookups: true}", 3),
        ("spec.settings: {lookups: true}", 2),
        ("sepc:\n  settings: {lookups: true}", 3),
        ("spec:\n  settings:\n  limits: {maxNodes: 3}", 4),
        ("spec:\n  config: {lookups: true}", 3),
        ("spec:\n  rules:\n    - apiGroups: [a]\n      settings: {lookups: true}", 5),
    ] {
        let error = error(body).unwrap_or_else(|| panic!("accepted: {body}"));
        assert!(error.message.contains("spec.settings") && error.place.line == Some(line), "{body}");
    }
    let stored = "metadata: {managedFields: [{fieldsV1: {'f:settings': {}}}]}\nspec: {rules: [], mutating: true}";
    assert!(error(stored).is_none());
}

#[test]
fn the_fixed_manifest_draws_no_finding_when_it_is_pasted_back() {
    let document = report(&read_text("examples/default-replicas.yaml")).documents.remove(0);
    assert_eq!(report(&document.fixed.unwrap()).findings[0].rule, "replicas-declared");
    assert_eq!(document.fixed_manifest, document.unfixed);

    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {annotations: {karpenter.sh/do-not-disrupt: 'true'}}";
    let document = report(pod).documents.remove(0);
    assert_eq!(document.fixed_manifest, document.fixed);
    assert_eq!(report(&document.fixed_manifest.unwrap()).documents[0].verdict, Verdict::Accepted);
}

#[test]
fn a_fault_in_the_text_is_on_its_document() {
    let warned = report("apiVersion: v1\nkind: Pod\nspec: {}\nspec: {}").documents.remove(0);
    assert_eq!((warned.verdict, warned.findings), (Verdict::Warned, vec![0]));
    let refused = report("apiVersion: v1\nkind: Pod\nMetadata: {name: a}").documents.remove(0);
    assert_eq!((refused.verdict, refused.place.line), (Verdict::Unreadable, Some(3)));
}

//! What a reviewer reads of a change to NodePools. `files/plan/node-pools.yaml` has what the change does.

use super::*;

const POOL: &str = "\
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: apps}
spec:
  limits: {cpu: 64}
  disruption:
    budgets: [{nodes: 10%}]
  template:
    metadata: {labels: {team: a}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: apps}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, c5.large]}
";

const CLASS: &str = "\
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: apps}
spec: {role: nodes, amiSelectorTerms: [{alias: al2023@v20250101}]}
";

/// The text with each first string replaced by the second.
fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

/// Each folder has its text, to which the edits are made.
fn plan_folders(folders: &[(&str, String)], edits: &[(&str, &str)]) -> Assert {
    let sides = |(folder, text): &(&str, String)| {
        [(format!("base/{folder}/a.yaml"), text.clone()), (format!("head/{folder}/a.yaml"), edited(text, edits))]
    };
    let files: Vec<_> = folders.iter().flat_map(sides).collect();
    lint("head --previous base --plan", &files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())
}

fn plan(edits: &[(&str, &str)]) -> Assert {
    plan_folders(&[("prod", format!("{POOL}---\n{CLASS}"))], edits)
}

#[test]
fn the_headlines_say_when_only_limits_or_budgets_change() {
    let (limit, budget, weight) = (("cpu: 64", "cpu: 96"), ("10%", "20%"), ("  limits:", "  weight: 5\n  limits:"));
    for (edits, of_group, of_plan) in [
        (&[limit][..], "new limits", "only limits change"),
        (&[budget], "new budgets", "only budgets change"),
        (&[limit, budget], "new limits; new budgets", "only limits and budgets change"),
        (&[budget, weight], "its Nodes stay", "0 to add, 0 to replace, 0 to delete"),
        (&[limit, weight], "new limits; changed in place", "0 to add, 0 to replace, 0 to delete"),
    ] {
        let run = plan(edits);
        says(&run, &format!("~ apps  {of_group}\n"));
        says(&run, &format!("Plan: {of_plan}, in 1 NodePool.\n"));
    }
}

#[test]
fn the_headline_says_whether_all_nodes_are_replaced() {
    let architecture = (
        "node.kubernetes.io/instance-type, operator: In, values: [m5.large, c5.large]",
        "kubernetes.io/arch, operator: In, values: [amd64]",
    );
    let (image, other_types) = (("v20250101", "v20250601"), (".large", ".xlarge"));
    says(&plan(&[architecture]), "! apps  only Nodes that fail a requirement replaced, if any, 10% at a time\n");
    for edits in [&[image][..], &[other_types], &[architecture, image]] {
        says(&plan(edits), "! apps  all Nodes replaced, 10% at a time\n");
    }
}

#[test]
fn a_group_whose_count_is_not_known_has_all_its_machines_replaced() {
    let spec = json!({ "clusterName": "prod", "template": { "spec": { "version": "v1.34.1" } } });
    let autoscaled = format!("{}spec: {spec}\n", group("'1'", "'9'"));
    let run = plan_folders(&[("prod", autoscaled)], &[("v1.34.1", "v1.34.2")]);
    says(&run, "! a  all machines replaced, 1 at a time\n");
}

#[test]
fn a_change_that_many_folders_share_is_shown_once() {
    let image = [("v20250101", "v20250601")];
    let folders = ["a", "b", "c", "d"].map(|folder| (folder, format!("{POOL}---\n{CLASS}")));
    let run = plan_folders(&folders, &image);
    says(&run, "NodePools, in 4 folders: head/a, head/b, head/c, head/d\n! apps (x4)  ");
    assert_eq!(stdout(&run).matches("v20250601").count(), 1);
    says(&plan_folders(&folders[..2], &image), "NodePools, in head/b\n! apps  ");
}

#[test]
fn folded_pools_keep_their_names() {
    let folders = ["a", "b", "c"].map(|folder| (folder, POOL.replace("{name: apps}", &format!("{{name: {folder}1}}"))));
    let run = plan_folders(&folders, &[("cpu: 64", "cpu: 96")]);
    says(&run, "NodePools, in 3 folders: head/a, head/b, head/c\n~ 3 groups  new limits\n");
    says(&run, "    named: a1, b1, c1\n");
}

#[test]
fn other_kinds_are_folded_too() {
    let pool =
        "apiVersion: hypershift.openshift.io/v1beta1\nkind: NodePool\nmetadata: {name: a}\nspec: {replicas: 2}\n";
    let run = plan_folders(&["a", "b", "c"].map(|folder| (folder, pool.to_owned())), &[("2", "3")]);
    says(&run, "NodePools of 3 namespaces: default (head/a), default (head/b), default (head/c)\n? a (x3)  unknown");
}

#[test]
fn a_dozen_values_that_change_are_all_shown() {
    let labels: Vec<_> = (0..12).map(|number| format!("key{number}: value{number}")).collect();
    let run = plan(&[("team: a", &labels.join(", "))]);
    (0..12).for_each(|number| says(&run, &format!("labels.key{number} is set to \"value{number}\"")));
}

#[test]
fn an_application_beside_a_pool_adds_nothing_to_the_pools_change() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: karpenter}\n";
    let run = plan_folders(&[("prod", format!("{application}---\n{POOL}"))], &[("cpu: 64", "cpu: 96")]);
    says(
        &run,
        "~ apps  new limits\n    limits.cpu changes from 64 to 96; it takes no Node away  head/prod/a.yaml:9\n\n",
    );
}

#[test]
fn a_class_without_its_pool_is_no_all_clear() {
    let run = plan_folders(&[("prod", CLASS.to_owned())], &[("v20250101", "v20250601")]);
    says(&run, "EC2NodeClasses\n? apps  unknown\n");
    says(&run, "Plan: not known");
}

/// Each finding of plain linting, as `rule@line: problem remedy`.
fn warnings(edits: &[(&str, &str)]) -> Vec<String> {
    let report = report("a.yaml", &[("a.yaml", &edited(POOL, edits))]);
    let words = report["findings"].as_array().unwrap().iter().map(|it| [&it["problem"], &it["remedy"]]);
    let words = words.map(|sentences| sentences.map(|it| it.as_str().unwrap()).join(" "));
    rules_and_lines(&report).iter().zip(words).map(|(start, words)| format!("{start}: {words}")).collect()
}

#[test]
fn a_field_that_a_pool_does_not_have_is_named_with_its_remedy() {
    let in_template = |field: &str| format!("    {field}\n    metadata:");
    let in_node = |field: &str| format!("      {field}\n      requirements:");
    for (old, new, line, field, remedy) in [
        ("limits:", "limit:", 5, r#""limit" in spec"#, r#"Write "limits""#),
        ("    metadata:", &in_template("disruption: {}"), 9, r#""disruption" in spec.template"#, "Move it to spec"),
        (
            "    metadata:",
            &in_template("taints: []"),
            9,
            r#""taints" in spec.template"#,
            "Move it to spec.template.spec",
        ),
        ("metadata: {name", "weight: 5\nmetadata: {name", 3, r#""weight" at its top"#, "Move it to spec"),
        (
            "nodes: 10%",
            "nodes: 10%, reason: [Empty]",
            7,
            r#""reason" in spec.disruption.budgets"#,
            r#"Write "reasons""#,
        ),
        (
            "a}}",
            "a}, name: b}",
            9,
            r#""name" in spec.template.metadata"#,
            "Remove it, or write one of labels, annotations",
        ),
        (
            "      requirements:",
            &in_node("kubelet: {}"),
            12,
            r#""kubelet" in spec.template.spec"#,
            "Move it to the spec of the NodeClass",
        ),
    ] {
        let problem = format!("a NodePool has no field {field}, so it would be refused or dropped");
        assert_eq!(warnings(&[(old, new)]), [format!("field-unknown@{line}: {problem}. {remedy}.")]);
    }
}

#[test]
fn each_api_version_has_its_own_fields() {
    let expiry = ("    budgets:", "    expireAfter: 1h\n    budgets:");
    assert!(warnings(&[expiry])[0].ends_with("Move it to spec.template.spec."));
    let older = [("sh/v1", "sh/v1beta1"), ("group: karpenter.k8s.aws", "apiVersion: karpenter.k8s.aws/v1beta1")];
    assert_eq!(warnings(&[older[0], older[1], expiry]), [""; 0]);
    let in_node = ("      requirements:", "      expireAfter: 1h\n      requirements:");
    assert!(warnings(&[older[0], older[1], in_node])[0].ends_with("Move it to spec.disruption."));
}

#[test]
fn only_fields_that_are_known_to_be_lost_are_warned_of() {
    let unknown = ("  limits:", "  other: 1\n  limits:");
    assert_eq!(warnings(&[unknown]).len(), 1);
    for edits in [
        &[unknown, ("sh/v1", "sh/v2")][..],
        &[unknown, ("karpenter.sh/v1", "hypershift.openshift.io/v1beta1")],
        &[unknown, ("{name: apps}", "{name: apps, uid: a1}")],
        &[unknown, ("other: 1", "other: null")],
        &[unknown, ("other: 1", "$patch: replace")],
        &[("metadata: {name", "sops: {}\nmetadata: {name")],
        &[("group: karpenter.k8s.aws, kind: EC2NodeClass", "group: eks.amazonaws.com, kind: NodeClass")],
    ] {
        assert_eq!(warnings(edits), [""; 0], "{edits:?}");
    }
}

#[test]
fn memory_that_was_meant_in_gib_is_warned_of() {
    let with = |key: &str, operator: &str, amount: u32| {
        let requirement =
            format!("requirements:\n        - {{key: {key}, operator: {operator}, values: ['{amount}']}}");
        warnings(&[("requirements:", &requirement)])
    };
    let aws = "karpenter.k8s.aws/instance-memory";
    let words = r#"counts MiB, so no instance type meets this bound. For 256 GiB, write "262144"."#;
    assert_eq!(with(aws, "Lt", 256), [format!("karpenter-requirements-impossible@13: {aws} {words}")]);
    assert!(with("eks.amazonaws.com/instance-memory", "Gt", 16)[0].contains("rules out no instance type"));
    assert_eq!([with(aws, "Lt", 512).len(), with(aws, "Gt", 512).len(), with(aws, "Gt", 0).len()], [1, 0, 0]);
    assert_eq!(with("karpenter.k8s.aws/instance-cpu", "Lt", 256), [""; 0]);
}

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

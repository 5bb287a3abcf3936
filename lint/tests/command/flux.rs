//! The `targetNamespace` of Flux's Kustomizations.

use super::*;

fn kustomization(path: &str, namespace: &str) -> String {
    let head = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n";
    format!("{head}spec:\n  path: {path}\n  targetNamespace: {namespace}\n---\n")
}

/// The group in `base/` is denied only in the namespace `team`.
fn in_repository(arguments: &str, flux: &str) -> Assert {
    let group = group("'1'", "'2'").replace("name: a", "name: a\n  namespace: written");
    let files = [
        ("settings", "overrides: [{match: {namespaces: [team]}, limits: {maxNodes: 1}}]"),
        ("clusters/prod/flux.yaml", flux),
        ("apps/prod/kustomization.yaml", "resources: [../../base]"),
        ("apps/prod/unlisted.yaml", &group.replace("name: a", "name: unlisted")),
        ("base/groups/a.yaml", &group),
        ("-", &group),
    ];
    lint(&format!("{arguments} --settings settings"), &files)
}

#[test]
fn it_replaces_the_namespace_of_all_that_its_path_builds() {
    for path in ["./apps/prod", "base", "/base/groups/"] {
        let run = in_repository(".", &kustomization(path, "team")).code(1);
        says(&run, "in: MachineDeployment team/a,");
        says(&run, "flux.yaml:5:3: this targetNamespace was applied");
        says(&run, "Checked 2 objects: 1 denial");
    }
}

#[test]
fn where_it_is_not_applied_a_note_says_so() {
    let team = kustomization("base", "team");
    for (arguments, flux) in [
        (".", kustomization("./", "team")),
        (".", kustomization("elsewhere", "team")),
        (".", team.clone() + &kustomization("apps/prod", "other")),
        (".", team.clone() + &kustomization("apps/prod", "")),
        ("- clusters", team.clone()),
    ] {
        says(&in_repository(arguments, &flux).code(0), "flux.yaml:5:3: this targetNamespace was not applied");
    }
    never_says(&in_repository(".", &kustomization("base", "")).code(0), "targetNamespace");
    let settings = team + "kind: ClusterAdmissionPolicy";
    says(&lint("- --settings s", &[("-", HEAD), ("s", &settings)]), "s:5:3: this targetNamespace was not applied");
}

#[test]
fn lookups_and_the_base_follow_it() {
    let (flux, faulty) = (kustomization("apps", "team"), group("'3'", "'2'"));
    let class = class(json!({})).replace(r#""name": "base""#, r#""name": "base", "namespace": "team""#);
    let files = [
        ("s", "lookups: true"),
        ("class.json", &class),
        ("flux.yaml", &flux),
        ("apps/cluster.json", &cluster("a", json!({}))),
        ("apps/a.yaml", &faulty),
        (".base/flux.yaml", &flux),
        (".base/apps/a.yaml", &faulty),
    ];
    let run = lint(". --previous .base --settings s", &files).code(0);
    says(&run, "Checked 3 objects: 0 denials, 1 warning.");
    never_says(&run, "judged without");
}

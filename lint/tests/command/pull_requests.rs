//! A change, judged against its base.

use super::*;

#[test]
fn previous_manifests_make_updates_but_tell_no_live_count() {
    let bare = format!("{HEAD}metadata: {{name: a}}\n");
    let five = format!("{bare}spec: {{replicas: 5}}\n");
    let run = lint("new --previous old", &[("new", &bare), ("old", &five)]).code(0);
    assert!(stdout(&run).contains("this shrinks the group from 5 to 1"));
    never_says(&run, "judged as new");

    let changes = |old: &str, new: &str| findings("new --previous old --show-fixes", &[("new", new), ("old", old)]);
    assert_eq!(changes(&five.replace("name: a", "name: a, namespace: other"), &bare), ["replicas-default@1"]);
    assert_eq!(changes(&group("'1'", "'9'"), &group("'5'", "'9'")), [""; 0]);
    let owned_by_nobody = five.replace("name: a", "name: a, managedFields: [{manager: x}]");
    assert_eq!(changes(&five, &owned_by_nobody.replace(": 5", ": 1")), [""; 0]);
}

#[test]
fn removing_a_count_of_one_promises_no_default() {
    let bare = format!("{HEAD}metadata: {{name: a}}\n");
    let after_removing = |count: u8, new: &str| {
        let old = format!("{bare}spec: {{replicas: {count}}}\n");
        let files = [("new", new), ("old", &old), ("settings", "replicas: {default: 3}")];
        findings("new --previous old --settings settings --show-fixes", &files)
    };
    assert_eq!(after_removing(1, &bare), [""; 0]);
    assert_eq!(after_removing(2, &bare), ["replicas-default@1"]);
    assert_eq!(after_removing(1, &group("'2'", "'9'")), ["replicas-default@1"]);
}

#[test]
fn a_repeated_name_is_matched_within_its_own_environment() {
    let class = |max: u8| {
        let entry = json!({ "class": "a", "metadata": { "annotations": { MAX: max.to_string() } } });
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass", "metadata": { "name": "a" }, "spec": { "workers": { "machinePools": [entry] } } }).to_string()
    };
    let entry = json!({ "name": "a", "class": "a", "metadata": { "annotations": { MIN: "5" } } });
    let topology = json!({ "classRef": { "name": "a" }, "workers": { "machinePools": [entry] } });
    let cluster = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": { "name": "a" }, "spec": { "topology": topology } }).to_string();
    let bare = format!("{HEAD}metadata: {{name: a}}\n");
    let five = format!("{bare}spec: {{replicas: 5}}\n");
    let files = [
        ("settings", "lookups: true"),
        ("t/dev/class.json", &class(9)),
        ("t/dev/cluster.json", &cluster),
        ("t/dev/group.yaml", &bare),
        ("t/prod/class.json", &class(2)),
        ("t/prod/group.yaml", &five),
    ];
    assert_eq!(findings("t --settings settings", &files), [""; 0]);
    let copies = files.map(|(name, text)| (format!("old/{name}"), text));
    let files: Vec<_> = copies.iter().map(|(name, text)| (&**name, *text)).chain(files).collect();
    assert_eq!(findings("t --settings settings --previous old/t", &files), [""; 0]);
    let only_in_previous =
        "t/dev/cluster.json --settings settings --previous old/t/dev/cluster.json --previous old/t/prod";
    assert_eq!(findings(only_in_previous, &files), ["limits-invalid@1"]);
}

#[test]
fn a_base_that_is_broken_or_missing_does_not_fail_its_repair() {
    for (base, note) in [("broken-base/base", "broken-base/base/md.yaml:"), ("nowhere", "note: nowhere: ")] {
        let run = on_samples(&format!("broken-base/pr --previous {base} --show-fixes")).code(0);
        says(&run, note);
        says(&run, "fix[replicas-default]");
        never_says(&run, "the base holds no objects");
    }
    says(&lint("a --previous b", &[("a", &group("'1'", "'2'")), ("b", "")]).code(0), "every object is judged as new");
}

#[test]
fn an_old_object_excuses_only_its_own_successor() {
    let levels = |report: Value| -> Vec<_> {
        let findings = report["findings"].as_array().unwrap().iter();
        findings.map(|it| format!("{} {}", it["level"], it["file"]).replace('"', "")).collect()
    };
    let run = on_samples("copied-env/pr --previous copied-env/base --format json").code(1);
    assert_eq!(levels(json_of(&run)), ["warn copied-env/pr/prod/md.yaml", "deny copied-env/pr/staging/md.yaml"]);

    let faulty = &*group("'3'", "'2'");
    let files = ["base/prod/md.yaml", "eu/prod/md.yaml", "prod/md.yaml"].map(|name| (name, faulty));
    assert_eq!(levels(report(". --previous base", &files)), ["deny ./eu/prod/md.yaml", "warn ./prod/md.yaml"]);
    let files = ["base/prod/a.yaml", "pr/dev/a.yaml", "pr/prod/renamed.yaml"].map(|name| (name, faulty));
    assert_eq!(levels(report("pr --previous base", &files)), ["deny pr/dev/a.yaml", "warn pr/prod/renamed.yaml"]);
    assert_eq!(levels(report("new --previous old", &[("new", faulty), ("old", faulty)])), ["warn new"]);
}

#[test]
fn a_file_counts_once_and_on_one_side() {
    let faulty = &*group("'3'", "'2'");
    says(&lint(". --previous base.yaml", &[("base.yaml", faulty), ("md.yaml", faulty)]).code(0), "Checked 1 object");
    let files = ["base/prod/md.yaml", "pr/prod/md.yaml", "pr/staging/md.yaml"].map(|name| (name, faulty));
    for paths in [
        "pr base/../pr/prod --previous base",
        "pr pr/prod ./pr/prod/md.yaml --previous base",
        "pr ./pr/ --previous base --previous base/prod",
    ] {
        says(&lint(paths, &files).code(1), "Checked 2 objects: 1 denial, 1 warning.");
    }
}

#[test]
fn a_file_is_not_its_own_base_by_any_path() {
    says(&lint_in(&samples().join("own-base"), ". --previous .", "").code(2), "a file is not its own base");

    let faulty = &*group("'3'", "'2'");
    let folder = folder_with(&[("pr/a.yaml", faulty), ("linked/README", ""), ("snapshot/README", "")]);
    for (link, target) in [("alias", "pr"), ("linked/b.yaml", "../pr/a.yaml")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    for arguments in [
        "pr/a.yaml --previous pr/a.yaml",
        "pr/a.yaml --previous ./pr",
        "pr --previous linked/../pr/",
        "pr --previous .",
        "pr --previous alias",
        "pr --previous linked",
        "linked --previous pr",
    ] {
        says(&lint_in(folder.path(), arguments, "").code(2), "a file is not its own base");
    }
    // An editor's buffer against the saved file, and a snapshot made with `cp -al`.
    lint_in(folder.path(), "- --stdin-name pr/a.yaml --previous pr/a.yaml", faulty).code(0);
    fs::hard_link(folder.path().join("pr/a.yaml"), folder.path().join("snapshot/a.yaml")).unwrap();
    lint_in(folder.path(), "pr --previous snapshot", "").code(0);
}

#[test]
fn a_base_that_was_passed_over_or_that_nothing_matches_gets_a_note() {
    let (sound, other) = (group("'1'", "'2'"), group("'1'", "'2'").replace("name: a", "name: b"));
    let template = group("{{ min }}", "'2'");
    let notes = |base: &[(&str, &str)]| {
        let files = [base, &[("pr/a.yaml", &*sound), ("pr/b.yaml", &other)]].concat();
        report("pr --previous base", &files)["notes"].to_string()
    };
    assert!(notes(&[("base/a.yaml", &template)]).contains("the base has templates"));
    assert!(notes(&[("base/a.yaml.j2", &template), ("base/b.yaml", &other)]).contains("the base has templates"));
    assert!(notes(&[("base/a.yaml", "apiVersion: v1\nkind: Secret")]).contains("the base holds no objects"));
    let elsewhere = sound.replace("name: a", "name: a\n  namespace: team");
    let sides = "the base has MachineDeployment team/a, and the change has MachineDeployment default/a";
    assert!(notes(&[("base/a.yaml", &elsewhere)]).contains(sides));
    assert_eq!(notes(&[("base/a.yaml", &sound)]), "null");
    assert_eq!(notes(&[("base/a.yaml", &sound), ("base/b.yaml", &other), ("base/c.yaml", &template)]), "null");
}

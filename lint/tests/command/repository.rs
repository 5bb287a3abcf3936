//! A repository as it is, and rendered input.

use super::*;

#[test]
fn a_folder_is_searched_and_a_broken_manifest_does_not_stop_the_rest() {
    let faulty = group("'3'", "'2'");
    let files = [
        ("a/broken.yaml", &*format!("{HEAD}name: '{{{{ ds.meta_data.hostname }}}}'\n spec: {{\n")),
        ("a/b/one.yml", &faulty),
        ("a/two.YAML", &format!("kind: ConfigMap\n---\n- a list\n---\n{faulty}")),
        ("a/.git/hidden.yaml", &faulty),
        ("a/notes.txt", &faulty),
    ];
    let run = lint("a", &files).code(2);
    says(&run, "a/broken.yaml:4:");
    assert!(stdout(&run).ends_with("Checked 2 objects: 2 denials, 0 warnings, 1 unreadable input.\n"));
}

#[test]
fn what_is_no_manifest_of_ours_is_passed_over_and_counted() {
    let faulty = group("'3'", "'2'");
    let folder = folder_with(&[
        ("chart/Chart.yaml", "name: a"),
        ("chart/values.yaml", "kind: Deployment"),
        ("chart/templates/parses.yaml", &group("'{{ .Values.min }}'", "'2'")),
        ("chart/templates/plain.yaml", &group("'1'", "'2'")),
        ("go.yaml", &format!("{HEAD}{{{{- if .x }}}}\na: b\n")),
        ("jinja.yaml", &format!("{{% if x %}}\n{HEAD}")),
        ("value.yaml", &group("{{ min }}", "'2'")),
        ("tsconfig.json", "{ // kind of JSON\n \"a\": [ }"),
        ("env/kustomization.yml", "patchesStrategicMerge: [patches/old.yaml]\npatches: [{path: ./patches/new.yaml}]"),
        ("env/patches/old.yaml", &faulty),
        ("env/patches/new.yaml", &faulty),
        ("vendor/a/b.yaml", &faulty),
        ("env/a.gen.yaml", &faulty),
    ]);
    for (link, target) in [("gone.yaml", "nowhere"), ("env/loop", ".."), ("self", "self")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    lint_in(folder.path(), ". --exclude vendor/ --exclude *.gen.yaml", "").code(0).stdout(
        "Passed over 4 templates, 2 kustomize patches, 4 files with nothing to judge, 3 broken links, \
         2 excluded paths.\nChecked 1 object: 0 denials, 0 warnings.\n",
    );
    says(&lint_in(folder.path(), "env/patches", "").code(0), "2 kustomize patches");
    says(&lint_in(folder.path(), "go.yaml", "").code(2), "helm template");
    lint_in(folder.path(), "tsconfig.json", "").code(2);
    lint_in(folder.path(), "gone.yaml", "").code(2);
    lint_in(folder.path(), "env/patches/new.yaml", "").code(1);
    says(&on_samples("kustomize").code(0), "1 kustomize patch");
}

#[test]
fn rendered_input_points_back_at_its_source() {
    let faulty = group("'3'", "'2'");
    let helm = format!("---\n# Source: name/templates/md.yaml\n{faulty}");
    let kustomize = format!("{faulty}    config.kubernetes.io/origin: |\n      path: ../base/md.yaml\n");
    for (text, flag, place) in [
        (&helm, "", "name/templates/md.yaml"),
        (&helm, "--stdin-name charts/a", "charts/a/templates/md.yaml"),
        (&kustomize, "", "../base/md.yaml"),
        (&kustomize, "--stdin-name ./charts/a", "charts/base/md.yaml"),
        (&kustomize, "--stdin-name .", "../base/md.yaml"),
        (&faulty, "--stdin-name md.yaml", "md.yaml,line=6,col=5"),
    ] {
        let files = [("-", &**text), ("charts/a/Chart.yaml", "")];
        says(&lint(&format!("- --format github {flag}"), &files), &format!("::error file={place},title="));
        says(&lint(&format!("- {flag}"), &files), &format!("--> {}", place.split(',').next().unwrap()));
    }
    // Output that is kept in a file has a line to point at.
    let finding = &report("out.yaml", &[("out.yaml", &helm)])["findings"][0];
    assert_eq!([&finding["file"], &finding["source"]], ["out.yaml", "name/templates/md.yaml"]);
    says(&lint("out.yaml --format github", &[("out.yaml", &helm)]), "file=out.yaml,line=8");
    says(&lint("out.yaml", &[("out.yaml", &helm)]), "rendered from: name/templates/md.yaml");
    never_says(&lint("-", &[("-", &helm)]), "rendered from");
}

#[test]
fn a_pipe_with_no_document_fails() {
    for text in ["", "\n", "---\n# Source: a/templates/b.yaml\n---\n"] {
        says(&lint("-", &[("-", text)]).code(2), "standard input holds no document");
    }
    lint("a --settings -", &[("a", &group("'1'", "'2'"))]).code(2);
}

#[test]
fn a_broken_manifest_is_not_taken_for_a_template() {
    for fault in [
        "name: {{ ds.meta_data.local_hostname }}",
        "run:\n- echo \"host: {{ v1.local_hostname }}\" >a",
        "content: | # a script\n  {{ if a }}\nb: [",
        "${KEY}: ${VALUE}\nb: [",
        "b: [\n}",
    ] {
        says(&lint(".", &[("a.yaml", &format!("{HEAD}{fault}\n"))]).code(2), "a.yaml:");
    }
}

#[test]
fn a_broken_file_is_ours_only_if_it_names_both_a_kind_and_its_group() {
    for head in ["apiVersion: v1\nkind: Secret", "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster"] {
        says(&lint(".", &[("a.yaml", &format!("{head}\nb: ["))]).code(0), "1 file with nothing to judge");
    }
}

#[test]
fn a_charts_templates_are_those_in_its_templates_folder_or_linked_with_it() {
    let text = &*group("'{{ .Values.min }}'", "'2'");
    let names = ["chart/templates/a.yaml", "chart/files/b.yaml", "plain/templates/c.yaml"];
    let folder = folder_with(&[&names.map(|name| (name, text))[..], &[("chart/Chart.yaml", "")]].concat());
    for (link, target) in [("in.yaml", names[0]), ("chart/templates/out.yaml", "../files/b.yaml")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let report = json_of(&lint_in(folder.path(), ". --format json", ""));
    assert_eq!([&report["passedOver"]["template"], &report["checked"]], [3, 2]);
}

#[test]
fn a_folder_that_cannot_be_opened_is_an_error() {
    // Permissions do not stop root, but a path that is too long does.
    let folder = folder_with(&[("deep/a.yaml", "")]);
    let [deep, outer] = ["deep", "outer"].map(|name| folder.path().join(name));
    for _ in 0..20 {
        fs::create_dir(&outer).unwrap();
        fs::rename(&deep, outer.join("x".repeat(250))).and_then(|()| fs::rename(&outer, &deep)).unwrap();
    }
    says(&lint_in(folder.path(), ".", "").code(2), "1 unreadable input");
}

#[test]
fn templates_of_terraform_and_erb_are_passed_over() {
    for action in ["%{ if a ~}", "<% if a %>", "${yamlencode(extra)}"] {
        says(&lint(".", &[("a.yaml", &format!("{HEAD}{action}\nspec: {{}}\n"))]).code(0), "1 template");
    }
}

#[test]
fn a_patch_that_is_also_a_resource_is_judged() {
    let files = [
        ("a/md.yaml", &*group("'3'", "'2'")),
        ("a/kustomization.yaml", "resources: [md.yaml]"),
        ("b/kustomization.yaml", "patches: [{path: ../a/md.yaml}]"),
    ];
    assert_eq!(findings(".", &files), ["limits-invalid@6"]);
}

#[test]
fn an_object_of_our_groups_with_no_kind_is_an_error() {
    let text = group("'3'", "'2'").replace("kind:", "Kind:");
    for path in [".", "a.yaml"] {
        says(&lint(path, &[("a.yaml", &text)]).code(2), "this object has no kind");
        lint(path, &[("a.yaml", &text.replace("cluster.x-k8s.io/v1beta2", "example.com/v1"))]).code(0);
    }
}

#[test]
fn a_templated_document_hides_no_plain_one() {
    let run = on_samples("one-templated-document").code(1);
    says(&run, "Passed over 1 template.\nChecked 1 object: 1 denial");

    let (faulty, quoted) = (group("'3'", "'2'"), group("'{{ min }}'", "'2'"));
    let late = format!("{faulty}    a: '{{{{ ds.meta_data.hostname }}}}'\n");
    for (name, text, templates) in [
        ("a.yaml", format!("{{% if a %}}\n---\n{late}---\n{quoted}"), 2),
        ("chart/templates/a.yaml", format!("{quoted}---\n{faulty}"), 1),
        ("a.yaml", format!("{faulty}#@overlay/match by=overlay.all\n---\n{faulty}"), 1),
    ] {
        let report = report(".", &[(name, &text), ("chart/Chart.yaml", "")]);
        assert_eq!([&report["checked"], &report["passedOver"]["template"]], [1, templates], "{text}");
        assert_eq!(rules_and_lines(&report).len(), 1, "{text}");
    }
    lint(".", &[("a.yaml", &format!("a: {{{{ b }}}}\n---\n{HEAD}a: ["))]).code(2);
}

#[test]
fn ytts_code_makes_a_template_and_other_comments_do_not() {
    says(&on_samples("ytt").code(0), "Passed over 1 template.\nChecked 1 object");
    let faulty = group("'3'", "'2'");
    for (text, status) in [
        (group("#@ data.values.min", "'2'"), 0),
        (format!("#@ if a:\n---\n{faulty}#@ end\n"), 0),
        (format!("#@ if a:\n---\nkind: Secret\n#@ end\n---\n{faulty}"), 1),
        (format!("#@author ada\n{faulty}"), 1),
        (format!("{faulty}    a: 'b #@ c'\n"), 1),
        (format!("{faulty}    a: |\n      #@ load()\n"), 1),
    ] {
        lint(".", &[("a.yaml", &text)]).append_context("text", text).code(status);
    }
}

#[test]
fn links_that_fork_and_join_again_do_not_multiply_the_walk() {
    let folder = folder_with(&[("d20/a.yaml", &group("'1'", "'2'"))]);
    for (step, link) in (0..20).flat_map(|step| [(step, "a"), (step, "b")]) {
        let from = folder.path().join(format!("d{step}"));
        fs::create_dir_all(&from).unwrap();
        std::os::unix::fs::symlink(format!("../d{}", step + 1), from.join(link)).unwrap();
    }
    // Once for each of the first two links, of 2^20 ways.
    let report = json_of(&lint_in(folder.path(), "d0 --format json", ""));
    assert_eq!([&report["checked"], &report["passedOver"]["reachedAgain"]], [2, 38]);
}

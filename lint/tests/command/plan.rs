//! `--plan` on the command line: its flags, its formats, and input that cannot be planned.

use super::*;

const PLAN: &str = "head --previous base --plan";

fn workers(name: &str, replicas: i32, version: &str) -> String {
    let spec = json!({ "clusterName": "prod", "replicas": replicas, "template": { "spec": { "version": version } } });
    object("MachineDeployment", name, spec)
}

fn upgrade(arguments: &str) -> Assert {
    let base = workers("web", 3, "v1.34.1") + &workers("old", 2, "v1.34.1");
    lint(&format!("{PLAN} {arguments}"), &[("base/a.yaml", &base), ("head/a.yaml", &workers("web", 3, "v1.34.2"))])
}

/// Each change as `name is effects: its first cause`.
fn changes(files: &[(&str, &str)]) -> Vec<String> {
    let describe = |change: &Value| {
        let start = format!("{} is {}", change["name"], change["effects"]).replace(['"', '[', ']'], "");
        format!("{start}: {}", change["causes"][0]["message"].as_str().unwrap())
    };
    report(PLAN, files)["changes"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn the_guides_show_what_the_example_prints() {
    let run = lint_in(&corpus::project_path("examples/plan"), "after --previous before --plan --live live.yaml", "")
        .success();
    assert!(read_text("docs/plan.md").contains(stdout(&run)), "docs/plan.md should show:\n{}", stdout(&run));
    let readme = read_text("README.md");
    let shown = readme.split("--plan --live examples/plan/live.yaml\n").nth(1).unwrap().split("```").next().unwrap();
    shown.lines().filter(|line| *line != "…").for_each(|line| says(&run, line));
}

#[test]
fn a_group_without_a_name_is_neither_created_nor_deleted() {
    let nameless = workers("web", 3, "v1.34.1").replace(r#""name""#, r#""generateName""#);
    let on_each_side = " is unknown: it has no name, so nothing says which object it is";
    assert_eq!(changes(&[("base/a.yaml", &nameless), ("head/a.yaml", &nameless)]), [on_each_side; 2]);
}

#[test]
fn only_the_named_effects_fail_the_run() {
    upgrade("").success();
    upgrade("--fail-on grow,inPlace,unknown").success();
    upgrade("--fail-on grow,replace").code(1);
    upgrade("--fail-on grow --fail-on delete").code(1);
    upgrade("--fail-on replaced").code(2);
}

#[test]
fn the_flags_need_each_other() {
    for arguments in [
        "a --plan --list",
        "a --previous b --live c",
        "a --previous b --fail-on delete",
        "a --previous b --plan --format sarif",
    ] {
        lint(arguments, &[("a", ""), ("b", "")]).code(2).stdout("");
    }
}

#[test]
fn without_the_flag_there_is_no_plan() {
    let files = [("base/a.yaml", &*workers("web", 3, "v1")), ("head/a.yaml", &workers("web", 0, "v2"))];
    assert_eq!(report("head --previous base", &files).get("changes"), None);
    never_says(&lint("head --previous base", &files), "Plan");
}

#[test]
fn no_change_is_told_from_nothing_to_plan() {
    let same = workers("web", 3, "v1");
    says(
        &lint(PLAN, &[("base/a.yaml", &same), ("head/moved.yaml", &same)]),
        "Plan: no change to the machines of 1 object.",
    );
    says(&lint(PLAN, &[("base/a.yaml", "a: b"), ("head/a.yaml", "a: b # a comment")]), "Nothing was planned");
    let blind = lint(&format!("{PLAN} --fail-on unknown"), &[("base/a.yaml", "a: b"), ("head/a.yaml", "a: c")]);
    says(&blind.code(1), "no node group, Cluster or NodePool can be seen on either side");
    let broken = format!("{HEAD}metadata: [\n");
    let run = lint(PLAN, &[("base/a.yaml", &same), ("head/a.yaml", &same), ("head/b.yaml", &broken)]);
    says(&run, "Plan: not known, as some input could not be read.");
}

#[test]
fn a_dump_that_is_of_no_use_is_an_error() {
    for dump in ["", r#"{"kind": "List", "items": [{"kind": "Node"}, {"kind": "No"#, "kind: Pod\napiVersion: v1\n"] {
        let group = workers("web", 3, "v1");
        let run =
            lint(&format!("{PLAN} --live dump"), &[("base/a.yaml", &group), ("head/a.yaml", &group), ("dump", dump)]);
        never_says(&run.code(2), "Plan:");
    }
}

#[test]
fn a_dump_is_not_matched_to_one_of_two_environments() {
    let (old, new, live) = (
        workers("web", 3, "v1"),
        workers("web", 3, "v2"),
        workers("web", 9, "v1").replace("\"web\"", r#""web", "namespace": "default""#),
    );
    let files = [
        ("base/a/g.yaml", &*old),
        ("base/b/g.yaml", &old),
        ("head/a/g.yaml", &old),
        ("head/b/g.yaml", &new),
        ("dump", &live),
    ];
    let run = lint(&format!("{PLAN} --live dump"), &files);
    says(&run, "Cluster default/prod, in head/b\n! web  3 machines replaced");
}

#[test]
fn a_file_that_no_longer_parses_is_never_a_deletion() {
    let (group, broken) = (workers("web", 3, "v1"), format!("{HEAD}metadata: [\n"));
    let files = [("base/a.yaml", &*group), ("head/a.yaml", &broken)];
    let may_be_gone =
        r#"web is unknown: MachineDeployment "web" is not among the manifests, but may be in what could not be read"#;
    assert_eq!(changes(&files), [may_be_gone]);
    says(&lint(PLAN, &files).code(2), "Plan: not known, in 1 cluster. 1 change is unknown.");
    assert_eq!(
        changes(&[("base/a.yaml", &broken), ("head/a.yaml", &group)]),
        [
            r#"web is unknown: MachineDeployment "web" is not in the base, but may be in what could not be read"#,
            "base/a.yaml is unknown: this part of the base could not be read, so it was not compared"
        ]
    );

    let template = format!("{HEAD}{{{{- if .Values.on }}}}\nmetadata: {{name: web}}\n{{{{- end }}}}\n");
    assert_eq!(
        changes(&[("base/a.yaml", &group), ("head/a.yaml", &template)]),
        [
            may_be_gone,
            "head/a.yaml is unknown: this names a kind of node group or of its class, and is no plain manifest; \
             render both sides and plan the output, or --exclude it"
        ]
    );
}

#[test]
fn annotations_are_on_the_lines_of_the_pull_request() {
    let run = upgrade("--format github");
    says(
        &run,
        "::warning file=head/a.yaml,line=10,col=7,title=plan::web: 3 machines replaced, 1 at a time (version changes",
    );
    says(&run, "::warning title=plan::old: deleted");
}

#[test]
fn markdown_has_the_plan_and_the_findings() {
    let run = upgrade("--format markdown");
    says(&run, "### Plan: 0 to add, 3 to replace, 2 to delete, in 1 cluster.\n\n```diff\nCluster default/prod\n- old");
    says(&run, "```\n\n### Checked 1 object: 0 denials, 0 warnings.");
    says(
        &lint("a --format markdown", &[("a", &group("'5'", "'3'"))]).code(1),
        "```diff\n- error[limits-invalid]: a:6:5",
    );
}

#[test]
fn users_text_stays_text() {
    let hostile = r"x\n```\n@all <img src=x>\n::error::y ##[error]z\u001b[2J, ```";
    let [old, new] = ["v1", hostile]
        .map(|version| workers(hostile, 3, "V").replace("\"V\"", &format!("\"{version}\"")).replace("prod", hostile));
    let files = [("base/a.json", &*old), ("head/a.json", &new)];
    for format in ["text", "markdown", "github"] {
        let run = lint(&format!("{PLAN} --format {format}"), &files);
        says(&run, "@all");
        never_says(&run, "\u{1b}");
        let starts = |start: &str| stdout(&run).lines().filter(|line| line.trim_start().starts_with(start)).count();
        assert_eq!(
            [starts("@all"), starts("::error"), starts("```")],
            [0, 0, if format == "markdown" { 2 } else { 0 }],
            "{format}"
        );
    }
}

fn fleet(clusters: usize, domain: impl Fn(usize) -> String) -> String {
    let one = |n| {
        cluster(&format!("c{n:04}"), json!({}))
            .replace("\"class\"", &format!("\"replicas\": 2, \"failureDomain\": \"{}\", \"class\"", domain(n)))
    };
    (0..clusters).map(one).collect::<String>() + &class(json!({}))
}

#[test]
fn equal_changes_are_folded() {
    let run = |clusters| {
        lint(
            PLAN,
            &[("base/a.json", &fleet(clusters, |_| "a".into())), ("head/a.json", &fleet(clusters, |_| "b".into()))],
        )
    };
    says(&run(3), "3 Clusters: ");
    never_says(&run(2), "2 Clusters: ");
    let forty = run(40);
    says(&forty, ",\n    default/c00");
    says(&forty, "40 Clusters: default/c0000, ");
    says(&forty, "default/c0039\n! workers (x40)  80 machines replaced, 1 at a time\n");
    let many = run(200);
    says(&many, "and 196 more");
    assert!(stdout(&many).lines().count() < 10, "{}", stdout(&many));
}

#[test]
fn each_headline_says_what_happens_and_the_summary_adds_up() {
    let pool = |label: &str| {
        let spec = json!({ "template": { "metadata": { "labels": { "a": label } } } });
        json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": { "name": "spot" }, "spec": spec })
            .to_string()
    };
    let with = |field: &str, group: String| group.replace("\"replicas\"", &format!("{field}, \"replicas\""));
    let waiting = |count, version| with(r#""strategy": {"type": "OnDelete"}"#, workers("waits", count, version));
    let paused = |version| with(r#""paused": true"#, workers("paused", 1, version));
    let base = [
        workers("less", 3, "v1"),
        workers("more", 1, "v1"),
        workers("same", 1, "v1"),
        waiting(1, "v1"),
        paused("v1"),
        workers("odd", 1, "v1"),
        workers("old", 2, "v1"),
        pool("a"),
    ];
    let slower = |group| with(r#""minReadySeconds": 5"#, group);
    let head = [
        workers("less", 1, "v1"),
        slower(workers("more", 4, "v1")),
        slower(workers("same", 1, "v1")),
        waiting(2, "v2"),
        paused("v2"),
        workers("odd", 2, "${V}"),
        workers("old", 2, "v2"),
        pool("b"),
    ];
    let run = lint(PLAN, &[("base/a.json", &base.concat()), ("head/a.json", &head.concat())]);
    for line in [
        "- less    shrinks from 3 to 1: 2 machines deleted\n",
        "+ more    grows from 1 to 4: 3 machines added; changed in place\n",
        "~ same    its machines stay\n",
        "+ waits   grows from 1 to 2: 1 machine added; the rest stalls\n",
        "# paused  stalls: nothing happens yet\n",
        "+ odd     grows from 1 to 2: 1 machine added; not all is known\n",
        "which may replace machines: it rests on a ${VAR}, whose value is not known",
        "NodePools\n! spot  all Nodes replaced, 10% at a time\n",
        "takes each ${VAR} to have the same value",
        "Plan: 5 to add, 2 or more to replace, 2 to delete, in 1 cluster and 1 NodePool. 1 change is unknown. 2 changes stall.\n",
    ] {
        says(&run, line);
    }
}

#[test]
fn entries_that_are_sized_alike_keep_their_own_lines_and_overrides() {
    let side =
        |annotations: Value| ["a", "b"].map(|name| cluster(name, annotations.clone())).concat() + &class(json!({}));
    let (base, head) = (side(json!({ MIN: "1", MAX: "9" })), side(json!({ MIN: "1", MAX: "2" })));
    let outcome = |settings: &str| {
        let report =
            report(&format!("{PLAN} --settings s"), &[("base/a.json", &base), ("head/a.json", &head), ("s", settings)]);
        [0, 1].map(|at| &report["changes"][at]).map(|it| format!("{} at {}", it["effects"], it["causes"][0]["line"]))
    };
    assert_eq!(outcome("{}"), [r#"["limits"] at 16"#, r#"["limits"] at 41"#]);
    let lowering = "overrides: [{match: {clusters: [b]}, replicas: {lowerToMax: true}}]";
    assert_eq!(outcome(lowering), [r#"["limits"] at 16"#, r#"["shrink","limits"] at 41"#]);
}

#[test]
fn a_freeze_refuses_the_correction_of_a_schedule_that_held_back_drift() {
    let pool = |schedule: &str| {
        let spec = json!({ "disruption": { "budgets": [{ "nodes": "2", "schedule": schedule, "duration": "4h" }] } });
        json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": { "name": "spot" }, "spec": spec })
            .to_string()
    };
    let edit_from = |schedule| {
        let freeze = "rules: {machines-replaced: deny}";
        let files = [("base/a.json", &*pool(schedule)), ("head/a.json", &pool("0 18 * * fri")), ("s", freeze)];
        lint("head --previous base --settings s", &files)
    };
    says(&edit_from("0 18 * * fri-mon").code(1), "it lets through the changes that were waiting");
    never_says(&edit_from("0 18 * * mon"), "machines-replaced");
}

#[test]
fn markdown_fits_in_a_comment() {
    let files = [("base/a.json", &*fleet(600, |_| "a".into())), ("head/a.json", &fleet(600, |n| n.to_string()))];
    let run = lint(&format!("{PLAN} --format markdown"), &files);
    says(&run, "1200 to replace");
    says(&run, "more lines did not fit");
    assert!(stdout(&run).len() < 65_536);
}

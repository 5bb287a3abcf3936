//! `--base` on a repository of many environments, against a shell loop that renders them. It fails if a target is missed.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

const ENVIRONMENTS: usize = 200;
const APPLICATIONS: usize = 10;
const ROUNDS: usize = 3;
/// Of the time that it takes to render each environment once.
const MAX_SHARE_FOR_ONE: f64 = 0.05;
/// Of the time that it takes to render both sides of each.
const MAX_SHARE_FOR_ALL: f64 = 0.75;

const POOL: &str = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: apps}\nspec:\n  template:\n    spec:\n      \
                    nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: apps}\n      requirements: []\n";
const CLASS: &str = "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: apps}\nspec:\n  \
                     role: nodes-v20250101\n  amiSelectorTerms:\n    - alias: al2023@v20250101\n";
const IMAGE_PATCH: &str = "resources: [../../base]\npatches:\n  - target: {kind: EC2NodeClass}\n    patch: |\n      \
                           - {op: replace, path: /spec/amiSelectorTerms/0/alias, value: al2023@v20250101}\n";
const APPLICATION_SET: &str = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: fleet}\nspec:\n  \
                               generators: [{git: {directories: [{path: envs/*}]}}]\n  template:\n    \
                               metadata: {name: '{{path.basename}}'}\n    spec:\n      \
                               destination: {name: '{{path.basename}}'}\n      \
                               source: {path: base, helm: {valueFiles: ['/{{path}}/values.yaml']}}\n";

/// Each file's path and text.
type Files = Vec<(String, String)>;

struct Layout {
    name: &'static str,
    files: fn() -> Files,
    /// Renders the environment in `$folder`.
    command: &'static str,
    /// A file that one environment reads, and one that all do.
    own_file: &'static str,
    shared_file: &'static str,
}

const LAYOUTS: [Layout; 2] = [
    Layout {
        name: "kustomize overlays",
        files: overlays,
        command: "kustomize build \"$folder\"",
        own_file: "envs/e7/kustomization.yaml",
        shared_file: "base/class.yaml",
    },
    Layout {
        name: "an ApplicationSet over a chart",
        files: application_set,
        command: "helm template base --values \"$folder/values.yaml\"",
        own_file: "envs/e7/values.yaml",
        shared_file: "base/templates/class.yaml",
    },
];

fn main() -> Result<()> {
    println!(
        "\n| {ENVIRONMENTS} environments | a loop over one side | a change to one | share | a change to all | share of two loops |"
    );
    println!("| --- | --: | --: | --: | --: | --: |");
    let mut missed = Vec::new();
    for layout in &LAYOUTS {
        let folder = tempfile::tempdir()?;
        let top = folder.path();
        for (name, text) in (layout.files)() {
            top.join(&name).parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(top.join(name), text)?;
        }
        shell("git init -q && git add . && git -c user.name=a -c user.email=a@example.invalid commit -qm a", top, 0)?;

        let render_all = format!("for folder in envs/*; do {}; done", layout.command);
        let (mut looped, mut one, mut all) = (f64::INFINITY, f64::INFINITY, f64::INFINITY);
        for _ in 0..ROUNDS {
            looped = looped.min(shell(&render_all, top, 0)?);
            one = one.min(plan_change_to(layout.own_file, top)?);
            all = all.min(plan_change_to(layout.shared_file, top)?);
        }
        let (share_for_one, share_for_all) = (one / looped, all / (2.0 * looped));
        println!("| {} | {looped:.2} | {one:.2} | {share_for_one:.3} | {all:.2} | {share_for_all:.2} |", layout.name);
        if share_for_one > MAX_SHARE_FOR_ONE || share_for_all > MAX_SHARE_FOR_ALL {
            missed.push(layout.name);
        }
    }
    ensure!(missed.is_empty(), "a target is missed for: {}", missed.join("; "));
    Ok(())
}

/// The change must be found to replace Nodes.
fn plan_change_to(file: &str, top: &Path) -> Result<f64> {
    let text = fs::read_to_string(top.join(file))?;
    fs::write(top.join(file), text.replace("v20250101", "v20250601"))?;
    let linter = env!("CARGO_BIN_EXE_node-autoscaling-lint");
    let seconds = shell(&format!("'{linter}' --base HEAD --plan --fail-on replace"), top, 1);
    fs::write(top.join(file), text)?;
    seconds
}

/// Returns the seconds on the clock.
fn shell(script: &str, folder: &Path, expected: i32) -> Result<f64> {
    let start = Instant::now();
    let status = Command::new("sh").args(["-ec", script]).current_dir(folder).stdout(Stdio::null()).status()?;
    ensure!(status.code() == Some(expected), "{script} ended with {status}");
    Ok(start.elapsed().as_secs_f64())
}

fn applications() -> String {
    let container = "{name: a, image: 'registry.example.invalid/a:1', resources: {requests: {cpu: 100m}}}";
    let deployment = |number| {
        format!(
            "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: a{number}}}\nspec: {{template: {{spec: {{containers: [{container}]}}}}}}\n"
        )
    };
    (0..APPLICATIONS).map(deployment).collect()
}

fn with_environments(shared: &[(&str, &str)], file: &str, text: &str) -> Files {
    let own = (0..ENVIRONMENTS).map(|number| (format!("envs/e{number}/{file}"), text.to_owned()));
    shared.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).chain(own).collect()
}

fn overlays() -> Files {
    let shared = [
        ("base/kustomization.yaml", "resources: [pool.yaml, class.yaml, applications.yaml]"),
        ("base/pool.yaml", POOL),
        ("base/class.yaml", CLASS),
        ("base/applications.yaml", &applications()),
    ];
    with_environments(&shared, "kustomization.yaml", IMAGE_PATCH)
}

fn application_set() -> Files {
    let shared = [
        ("set.yaml", APPLICATION_SET),
        ("base/Chart.yaml", "apiVersion: v2\nname: fleet\nversion: 1.0.0"),
        ("base/templates/pool.yaml", POOL),
        ("base/templates/class.yaml", &CLASS.replace("al2023@v20250101", "al2023@{{ .Values.image }}")),
        ("base/templates/applications.yaml", &applications()),
    ];
    with_environments(&shared, "values.yaml", "image: v20250101")
}

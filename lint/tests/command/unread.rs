//! With `--previous` nothing is rendered, so "no change" needs every changed file to be read, or to be harmless.

use super::*;

const POOL: &str = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: apps}\nspec:\n  template:\n    spec:\n      \
                    nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: apps}\n      requirements: []\n";
const CLASS: &str = "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: apps}\nspec:\n  \
                     amiSelectorTerms:\n    - alias: al2023@${IMAGE}\n";
const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec: ";
const NOTHING: [&str; 0] = [];

/// The head has the base's files, with these edits. An empty text removes a file.
fn planned(arguments: &str, base: &[(&str, &str)], edits: &[(&str, &str)]) -> Assert {
    let kept = base.iter().filter(|(name, _)| edits.iter().all(|(edited, _)| edited != name));
    let head =
        kept.chain(edits).filter(|(_, text)| !text.is_empty()).map(|(name, text)| (format!("head/{name}"), *text));
    let files: Vec<_> = base.iter().map(|(name, text)| (format!("base/{name}"), *text)).chain(head).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), *text)).collect();
    lint(&format!("head --previous base --plan {arguments}"), &files)
}

fn unread(base: &[(&str, &str)], edits: &[(&str, &str)]) -> Vec<String> {
    let report = json_of(&planned("--format json", base, edits));
    report["unread"].as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap().replace("head/", "")).collect()
}

#[test]
fn what_a_kustomization_does_to_machines_is_unknown() {
    let listing =
        |resources: &str| format!("resources: [{resources}]\npatches:\n- path: p.yaml\n  target: {{kind: NodePool}}\n");
    let base = [
        ("k/a.yaml", POOL),
        ("k/app.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: a}"),
        ("k/p.yaml", "- {op: add, path: /spec/weight, value: 3}"),
        ("k/kustomization.yaml", &listing("a.yaml")),
        ("app/kustomization.yaml", "images: []"),
    ];
    for (name, text) in [
        ("k/p.yaml", "- {op: add, path: /spec/weight, value: 4}\r\n"),
        ("k/kustomization.yaml", &listing("")),
        ("k/kustomization.yaml", &(listing("a.yaml") + "namePrefix: new-")),
        // The patch may go by a position that has moved.
        ("k/a.yaml", &POOL.replace("[]", "[{key: a, operator: Exists}]")),
        ("prod/kustomization.yaml", "resources: [../k]\nnamePrefix: prod-\n"),
    ] {
        assert_eq!(unread(&base, &[(name, text)]), [name], "{text}");
    }
    let with_more = listing("a.yaml, b.yaml, app.yaml");
    for edits in [
        &[("k/b.yaml", &*POOL.replace("{name: apps}", "{name: new}")), ("k/kustomization.yaml", &with_more)][..],
        &[(
            "k/kustomization.yaml",
            &format!("# a comment\nkind: Kustomization\nimages: [{{name: a}}]\n{}", listing("'a.yaml'")),
        )],
        &[("prod/kustomization.yaml", "resources: [../app]\nnamePrefix: prod-\n")],
        &[("app/kustomization.yaml", "images: [{name: a}]"), ("notes.md", POOL)],
    ] {
        assert_eq!(unread(&base, edits), NOTHING, "{edits:?}");
    }
}

#[test]
fn a_generators_file_counts_only_where_a_replacement_may_copy_it() {
    let generator = "resources: [a.yaml]\nconfigMapGenerator: [{name: v, envs: [.env]}]\n";
    let copying = format!("{generator}replacements: [{{source: {{kind: ConfigMap}}}}]");
    let base = |kustomization| [("a.yaml", POOL), (".env", "A=1"), ("kustomization.yaml", kustomization)];
    assert_eq!(unread(&base(&copying), &[(".env", "A=2")]), [".env"]);
    assert_eq!(unread(&base(generator), &[(".env", "A=2")]), NOTHING);
}

#[test]
fn a_chart_with_machines_and_what_may_be_its_values_are_unknown() {
    let template = CLASS.replace("${IMAGE}", "{{ .Values.image }}");
    let base = [
        ("pool.yaml", POOL),
        ("chart/Chart.yaml", "name: fleet"),
        ("chart/values.yaml", "role: a"),
        ("chart/templates/a.yaml", &template),
        ("web/Chart.yaml", "name: web"),
        ("web/values.yaml", "replicas: 1"),
    ];
    for (name, text) in [
        ("chart/values.yaml", "role: b"),
        ("envs/prod.yaml", "image: v2"),
        ("east.yaml", "cloud: {nodeGroups: [{count: 1}]}"),
        ("east/values.yaml", "size: 1"),
        (
            "web/Chart.yaml",
            "name: web\ndependencies: [{name: a, version: 1.0.0, repository: 'https://charts.example.invalid'}]",
        ),
    ] {
        assert_eq!(unread(&base, &[(name, text)]), [name]);
    }
    let harmless =
        [("web/values.yaml", "replicas: 2"), ("chart/values.yaml", "role: 'a' # same\r\n"), ("mkdocs.yml", "site: a")];
    assert_eq!(unread(&base, &harmless), NOTHING);
}

#[test]
fn of_terraform_only_what_machines_rest_on_is_unknown() {
    let body = CLASS.replace("${IMAGE}", "${local.image}");
    let class =
        format!("resource \"kubectl_manifest\" \"a\" {{\n yaml_body = <<END\n{body}END\n depends_on = [db.a]\n}}\n");
    let call = "module \"nodes\" {\n  source = \"../modules/nodes\"\n  image = module.images.latest\n  db = \"one\"\n}\n\
                module \"images\" {\n  source = \"../modules/images\"\n}\n";
    let base = [
        ("pool.yaml", POOL),
        ("modules/nodes/class.tf", &class),
        (
            "modules/nodes/locals.tf",
            "locals {\n  image = \"${var.image}${file(\"${path.module}/suffix.txt\")}\"\n  size = 1\n}\n",
        ),
        ("modules/nodes/suffix.txt", "one"),
        ("modules/nodes/db.tf", "resource \"db\" \"a\" {\n  size = local.size\n  name = var.db\n}\n"),
        ("modules/images/main.tf", "output \"latest\" {\n  value = \"v1\"\n}\noutput \"old\" {\n  value = \"v0\"\n}\n"),
        ("prod/main.tf", call),
    ];
    let edited = |name: &str, old: &str, new: &str| {
        let text = base.iter().find(|it| it.0 == name).unwrap().1;
        assert!(text.contains(old));
        unread(&base, &[(name, &text.replace(old, new))])
    };
    for (name, old, new) in [
        ("modules/nodes/class.tf", "al2023", "al2"),
        ("modules/nodes/locals.tf", "size = 1", "size = [1"),
        ("modules/nodes/suffix.txt", "one", "two"),
        ("modules/images/main.tf", "v1", "v2"),
        ("prod/main.tf", "images.latest", "images.old"),
        ("prod/main.tf", "\"nodes\" {", "\"renamed\" {"),
    ] {
        assert_eq!(edited(name, old, new), [name], "{new}");
    }
    for (name, old, new) in [
        ("modules/nodes/locals.tf", "size = 1", "size = 2"),
        ("modules/nodes/db.tf", "local.size", "3"),
        ("modules/images/main.tf", "v0", "v2"),
        ("prod/main.tf", "\"one\"", "\"two\""),
    ] {
        assert_eq!(edited(name, old, new), NOTHING, "{name}");
    }
}

#[test]
fn terraform_may_make_a_clouds_own_groups() {
    let unread_in = |block: &str| {
        let base = [("pool.yaml", POOL), ("main.tf", block), ("size.tf", "locals {\n  size = 1\n}\n")];
        unread(&base, &[("size.tf", "locals {\n  size = 2\n}\n")])
    };
    for block in [
        "resource \"aws_eks_node_group\" \"a\" {\n  size = local.size\n}\n",
        "resource \"aws_launch_template\" \"a\" {\n  image_id = local.size\n}\n",
        "resource \"aws_autoscaling_group\" \"a\" {\n  max_size = local.size\n}\n",
        "resource \"azurerm_kubernetes_cluster\" \"a\" {\n  default_node_pool {\n    size = local.size\n  }\n}\n",
        "module \"a\" {\n  source = \"a/eks/aws\"\n  eks_managed_node_groups = { a = local.size }\n}\n",
    ] {
        assert_eq!(unread_in(block), ["size.tf"], "{block}");
    }
    assert_eq!(unread_in("resource \"db\" \"node_group\" {\n  size = local.size\n}\n"), NOTHING);
}

#[test]
fn what_a_template_with_machines_imports_is_unknown() {
    let base = [
        ("pool.yaml", POOL),
        ("jsonnet/pool.jsonnet", "local sizes = import 'sizes.libsonnet'; { kind: 'NodePool' }"),
        ("jsonnet/sizes.libsonnet", "{}"),
        ("jsonnet/alerts.jsonnet", "{ alerts: lib.kubernetesControlPlane.rules }"),
    ];
    assert_eq!(unread(&base, &[("jsonnet/sizes.libsonnet", "{ a: 1 }")]), ["jsonnet/sizes.libsonnet"]);
    assert_eq!(unread(&base, &[("jsonnet/alerts.jsonnet", "{ alerts: lib.kubernetesControlPlane.all }")]), NOTHING);
}

#[test]
fn flux_variables_are_filled_in() {
    let sync = format!("{FLUX}{{path: ./pools, postBuild: {{substituteFrom: [{{kind: ConfigMap, name: vars}}]}}}}");
    let variables =
        |image| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: vars}}\ndata: {{IMAGE: {image}}}");
    let base =
        [("pools/a.yaml", POOL), ("pools/b.yaml", CLASS), ("sync.yaml", &sync), ("vars.yaml", &variables("v20250101"))];
    let new_image = [("vars.yaml", &*variables("v20250601"))];
    let run = planned("--fail-on replace", &base, &new_image).code(1);
    says(&run, r#"changes from "al2023@v20250101" to "al2023@v20250601""#);
    never_says(&run, "not read");

    // Nothing says which value each environment gets, or that this is one.
    let second = sync.replace("{name: a}", "{name: b}").replace("substituteFrom", "substitute: {X: a}, substituteFrom");
    assert_eq!(unread(&[&base[..], &[("second.yaml", &second)]].concat(), &new_image), ["vars.yaml"]);
    assert_eq!(unread(&[base[0], base[1], base[3]], &new_image), ["vars.yaml"]);
    assert_eq!(unread(&base[..2], &[("prod.env", "export IMAGE=v2"), ("other.env", "COLOUR=red")]), ["prod.env"]);
    assert_eq!(unread(&base, &[("sync.yaml", "")]), ["base/sync.yaml"]);
}

#[test]
fn a_deployer_counts_only_if_what_it_deploys_has_changed() {
    let application = |version: &str, limit: &str| {
        let source = format!("{{repoURL: 'https://charts.example.invalid', chart: a, targetRevision: {version}}}");
        let head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}";
        format!("{head}\nspec: {{source: {source}}}\n---\n{POOL}  limits: {{cpu: {limit}}}\n")
    };
    let base = [
        ("all.yaml", &*application("1.0.0", "64")),
        ("apps/web.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: a}"),
    ];
    assert_eq!(unread(&base, &[("all.yaml", &application("1.0.0", "96"))]), NOTHING);
    assert_eq!(unread(&base, &[("all.yaml", &application("2.0.0", "64"))]), ["all.yaml"]);
    assert_eq!(unread(&base, &[("flux.yaml", &format!("{FLUX}{{path: apps}}"))]), NOTHING);
}

#[test]
fn a_group_inside_another_object_or_in_a_script_is_unknown() {
    let wrapped = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata: {{pool: {POOL:?}}}");
    for (name, text) in
        [("map.yaml", &*wrapped), ("apply.sh", &format!("kubectl apply -f - <<END\n{POOL}END")), ("a.yaml.j2", POOL)]
    {
        assert_eq!(unread(&[("pool.yaml", POOL)], &[(name, text)]), [name]);
    }
}

#[test]
fn a_program_that_makes_a_group_is_unknown() {
    for (name, text) in [
        ("pools.py", r#"NodePool("a", instance_type="m6i.large")"#),
        ("short.py", r#"NodePool(self, "a", size="m6i.large")"#),
        ("cdk.py", r#"cluster.add_nodegroup_capacity("a", instance_types=["m6i.large"])"#),
        ("cdk.ts", "new eks.Nodegroup(this, 'a', {\n  instanceTypes: ['m6i.large'],\n});"),
        ("cdk8s.ts", "new MachineDeploymentV1Beta2(this, 'a', {size: 'm6i.large'});"),
        ("main.go", r#"eks.NewNodeGroup(ctx, "a", &eks.NodeGroupArgs{Size: pulumi.String("m6i.large")})"#),
        ("Pools.java", r#"Ec2NodeClass.Builder.create(this, "a").size("m6i.large").build();"#),
        ("pools.jsonnet", "karpenter.v1.nodePool.new('m6i.large')"),
        ("pools.cue", r#"a: karpenter.#NodePool & {size: "m6i.large"}"#),
        ("Pulumi.yaml", "resources:\n  a:\n    type: aws:eks:NodeGroup\n    properties: {size: m6i.large}"),
        ("stack.json", r#"{"Resources": {"A": {"Type": "AWS::EKS::Nodegroup", "Size": "m6i.large"}}}"#),
        ("aks.bicep", "resource a 'Microsoft.ContainerService/managedClusters/agentPools@2024-01-01' = {a: 'm6i'}"),
    ] {
        let (base, edited) = ([("pool.yaml", POOL), (name, text)], text.replace("m6i", "m7i"));
        assert_eq!(unread(&base, &[(name, &edited)]), [name]);
    }
    let (base, edits) = ([("pool.yaml", POOL), ("pools.py", "NodePool('a')")], [("pools.py", "pass")]);
    says(&planned("--fail-on unknown", &base, &edits).code(1), "this seems to make a node group or its class");
}

#[test]
fn code_and_prose_that_only_mention_a_group_are_harmless() {
    for (name, text) in [
        ("guide.md", r#"NodePool("a", instance_type="m6i.large")"#),
        ("notes.txt", "The Karpenter NodePool (see below) is full."),
        ("arena.ts", "const free = new NodePool(1024);"),
        ("graph.js", "const nodeGroup = createNodeGroup(svg, 'layer');"),
        ("report.py", "import kubernetes\n# Each NodePool (of Karpenter) is a row.\nrows = list_node_pools()"),
        ("client.go", "client.Get(ctx, key, &karpenter.NodePool{})"),
        ("pools.test.ts", "new MachineDeployment(chart, 'a', {});"),
        ("policy.json", r#"{"Type": "Allow", "Action": "eks:DescribeNodegroup"}"#),
    ] {
        assert_eq!(unread(&[("pool.yaml", POOL)], &[(name, text)]), NOTHING, "{name}");
    }
}

#[test]
fn what_gives_such_a_program_its_values_is_unknown() {
    let base = [
        ("pool.yaml", POOL),
        ("infra/cdk.json", "{}"),
        ("infra/bin/app.ts", "import { Pools } from '../lib/pools';\nimport { size } from '../config';"),
        ("infra/lib/pools.ts", "cluster.addNodegroupCapacity('a', read('sizes.toml'));"),
        ("infra/lib/sizes.toml", "max = 1"),
        ("infra/config/index.ts", "export const size = 1;"),
        ("infra/lambda/handler.ts", "export const handler = 1;"),
        ("py/pools.py", "from sizes import SIZE\nNodePool('a', size=SIZE)"),
        ("py/sizes.py", "SIZE = 1"),
        ("py/report.py", "print(1)"),
        ("web/config.ts", "export const size = 1;"),
    ];
    for name in ["infra/cdk.json", "infra/bin/app.ts", "infra/lib/sizes.toml", "infra/config/index.ts", "py/sizes.py"] {
        assert_eq!(unread(&base, &[(name, "[2]")]), [name]);
    }
    says(&planned("--exclude pools.py", &base, &[("py/sizes.py", "SIZE = 2")]), "Plan: no change");
    for name in ["infra/lambda/handler.ts", "py/report.py", "web/config.ts"] {
        assert_eq!(unread(&base, &[(name, "[2]")]), NOTHING, "{name}");
    }
}

#[test]
fn a_definition_in_a_script_is_no_group_and_hides_none() {
    let definition =
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  names:\n    kind: NodePool\n";
    let script = |text: &str| format!("kubectl apply -f - <<END\n{text}END\n");
    assert_eq!(unread(&[("pool.yaml", POOL)], &[("apply.sh", &script(definition))]), NOTHING);
    assert_eq!(unread(&[("pool.yaml", POOL)], &[("apply.sh", &(script(definition) + &script(POOL)))]), ["apply.sh"]);
}

#[test]
fn the_last_line_counts_them_and_exclude_passes_them_over() {
    let (base, edits) = ([("pool.yaml", POOL)], [("a.yaml.j2", POOL), ("gen/b.yaml.j2", POOL)]);
    says(&planned("--fail-on unknown", &base, &edits).code(1), "Plan: not known. 2 changed files were not read.\n");
    says(&planned("--fail-on unknown --exclude gen", &base, &edits).code(1), "1 changed file was not read.\n");
    says(&planned("--fail-on unknown --exclude *.j2", &base, &edits).success(), "Plan: no change");
}

#[test]
fn terraform_may_apply_a_chart_or_a_folder() {
    let release = "resource \"helm_release\" \"a\" {\n  chart = \"${path.module}/chart\"\n  values = [var.image]\n}\n";
    let base = [
        ("main.tf", release),
        ("chart/Chart.yaml", "name: a"),
        ("chart/templates/a.yaml", POOL),
        ("a.tfvars.json", "{}"),
    ];
    assert_eq!(unread(&base, &[("main.tf", "")]), ["base/main.tf"]);
    assert_eq!(unread(&base, &[("a.tfvars.json", r#"{"image": "v2"}"#)]), ["a.tfvars.json"]);
    assert_eq!(unread(&base, &[("a.tfvars.json", r#"{"other": "v2"}"#)]), NOTHING);
}

#[test]
fn a_plain_manifest_in_a_folder_that_terraform_names_is_read() {
    let bootstrap = "resource \"flux_bootstrap_git\" \"a\" {\n  path = \"./cluster\"\n}\n";
    let base = [("main.tf", bootstrap), ("cluster/pool.yaml", POOL)];
    assert_eq!(unread(&base, &[("cluster/web.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: a}")]), NOTHING);
}

#[test]
fn a_kustomization_in_a_folder_that_terraform_names_is_followed() {
    let bootstrap = "resource \"flux_bootstrap_git\" \"a\" {\n  path = \"./cluster\"\n}\n";
    let base =
        [("main.tf", bootstrap), ("cluster/pool.yaml", POOL), ("cluster/kustomization.yaml", "resources: [pool.yaml]")];
    let with =
        |more: &str| unread(&base, &[("cluster/kustomization.yaml", &format!("resources: [pool.yaml]\n{more}"))]);
    assert_eq!(with("images: [{name: a}]"), NOTHING);
    assert_eq!(with("namePrefix: new-"), ["cluster/kustomization.yaml"]);
}

#[test]
fn terraform_may_fill_in_the_files_that_a_data_source_lists() {
    let module = "data \"list\" \"a\" {\n  pattern = \"${path.module}/pools/*.yaml\"\n}\n\
                  resource \"manifest\" \"a\" {\n  for_each = data.list.a.matches\n  body = templatefile(each.key, { cpu = var.cpu })\n}\n";
    let base = [("main.tf", module), ("pools/a.yaml", POOL)];
    assert_eq!(unread(&base, &[("a.tfvars", "cpu = 8\n")]), ["a.tfvars"]);
    assert_eq!(unread(&base, &[("a.tfvars", "other = 8\n")]), NOTHING);
}

#[test]
fn a_deployer_that_only_moves_to_another_file_changes_nothing() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n\
                       spec: {source: {repoURL: 'https://charts.example.invalid', chart: a}}";
    let base = [("pool.yaml", POOL), ("old/a.yaml", application)];
    assert_eq!(unread(&base, &[("old/a.yaml", ""), ("new/a.yaml", application)]), NOTHING);
}

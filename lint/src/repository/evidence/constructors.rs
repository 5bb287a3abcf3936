//! Tells whether a file makes a node group or its class in the spelling of CDK, Pulumi, cdk8s or the like.
//!
//! Everything here compares lower-case letters alone, so that `NodePool`, `nodePool` and `node_pool` are one name.

use crate::repository::path;

/// The endings of names that nothing but machines has.
const SURE_KINDS: [&str; 12] = [
    "machinedeployment",
    "machinepool",
    "machinetemplate",
    "kubeadmconfig",
    "kubeadmconfigtemplate",
    "kubeadmcontrolplane",
    "ec2nodeclass",
    "aksnodeclass",
    "awsnodetemplate",
    "managednodegroup",
    "nodegroupcapacity",
    "autoscalinggroupcapacity",
];
/// Allocators, graphs and editors have these too, so they need one of [`SIGNS_OF_MACHINES`] in the same file.
const COMMON_KINDS: [&str; 6] = ["nodepool", "nodegroup", "nodeclass", "agentpool", "machineset", "clusterclass"];
const SIGNS_OF_MACHINES: [&str; 11] = [
    "karpenter",
    "kubernetes",
    "k8s",
    "cdk",
    "pulumi",
    "awseks",
    "containerservice",
    "instancetype",
    "machinetype",
    "vmsize",
    "clusterapi",
];
/// What generated code puts after a kind.
const SUFFIXES: [&str; 11] =
    ["v1alpha1", "v1beta1", "v1beta2", "v1", "v2", "args", "props", "spec", "builder", "profile", "options"];
/// A name that starts with one of these words makes nothing.
const READING_VERBS: [&str; 9] = ["get", "list", "describe", "find", "fetch", "read", "watch", "is", "has"];
/// What follows a name that is called, or given fields, in Go, Java, Jsonnet, CUE, Dhall and the rest.
const OPENINGS: [&str; 7] = ["(", "{", ".new(", "::new(", ".Builder", "& {", "::{"];

/// For the source of a program.
pub(super) fn is_in_code(text: &str) -> bool {
    let letters = letters_of(text);
    if !SURE_KINDS.iter().chain(&COMMON_KINDS).any(|kind| letters.contains(kind)) {
        return false;
    }
    let is_about_machines = SIGNS_OF_MACHINES.iter().any(|sign| letters.contains(sign));
    code_lines(text).flat_map(names_with_rest).any(|(name, rest)| {
        // Go hands an empty value to a client, for that to fill in.
        let is_made = OPENINGS.iter().any(|it| rest.starts_with(it)) && !rest.starts_with("{}") && !only_reads(name);
        let is_named_pool = name == "NodePool" && rest.split(',').take(2).any(|it| it.contains(['"', '\'']));
        is_made && (is_kind(name, &SURE_KINDS) || (is_kind(name, &COMMON_KINDS) && is_about_machines) || is_named_pool)
    })
}

/// For a file that declares resources by their type, such as `aws:eks:NodeGroup` in Pulumi's YAML,
/// `AWS::EKS::Nodegroup` in CloudFormation or `Microsoft.ContainerService/managedClusters/agentPools` in Bicep.
pub(super) fn is_in_declarations(file: &str, text: &str) -> bool {
    let is_group = |resource_type: &str| {
        let Some((provider, name)) = resource_type.rsplit_once([':', '/']) else { return false };
        let is_type = provider.contains(':') || provider.starts_with("Microsoft.ContainerService");
        is_type && !provider.contains("//") && (is_kind(name, &SURE_KINDS) || is_kind(name, &COMMON_KINDS))
    };
    let is_bicep = path::ends_in(file, &["bicep"]);
    let declares = |line: &&str| is_bicep || line.contains("type") || line.contains("Type");
    let mut words = code_lines(text).filter(declares).flat_map(|line| line.split([' ', '"', '\'', ',', '@', '}']));
    words.any(|word| is_group(word) || (is_bicep && word == "agentPoolProfiles:"))
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !["# ", "//", "/*", "* ", "-- "].iter().any(|it| line.starts_with(it)))
}

/// Each name in a line, with what follows it.
fn names_with_rest(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = &rest[rest.find(is_in_name)?..];
        let (name, after) = start.split_at(start.find(|c| !is_in_name(c)).unwrap_or(start.len()));
        rest = after.trim_start();
        Some((name, rest))
    })
}

fn letters_of(text: &str) -> String {
    text.replace(['_', '-', ':'], "").to_ascii_lowercase()
}

fn is_kind(name: &str, kinds: &[&str]) -> bool {
    let letters = letters_of(name);
    let mut stem = letters.as_str();
    while let Some(shorter) = SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)) {
        stem = shorter;
    }
    kinds.iter().any(|kind| stem.ends_with(kind) || stem.strip_suffix('s').is_some_and(|it| it.ends_with(kind)))
}

fn only_reads(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    let end_of_word = name.bytes().skip(1).position(|c| !c.is_ascii_lowercase()).map_or(name.len(), |at| at + 1);
    READING_VERBS.iter().any(|verb| name[..end_of_word].eq_ignore_ascii_case(verb))
}

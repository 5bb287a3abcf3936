//! The Talos providers. A config is built from a base and patches, some of which are YAML inside strings.

use std::collections::BTreeMap;

use super::node_fields::{NodeFields, Snippet};
use super::provider::{ProvidedKind, Provider, Reading, Role};
use super::talos_node::NodeUpdate;
use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes};
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, Validator, is_labels_or_taints};
use crate::objects::{Object, UnreadableText};
use crate::syntax::template;

pub(super) const PROVIDER: Provider = Provider {
    folder: "talos",
    accounts: &["system:serviceaccount:cabpt-system:default", "system:serviceaccount:cacppt-system:default"],
    kinds: &[
        ProvidedKind {
            name: "TalosConfig",
            role: Role::Bootstrap,
            versions: &["v1beta1", "v1alpha3"],
            has_template: true,
            fields: &["data", "configPatches", "strategicPatches"],
            node_fields: &[NODE_FIELDS],
            read: config,
        },
        ProvidedKind {
            name: "TalosControlPlane",
            role: Role::ControlPlane,
            versions: &["v1alpha3"],
            has_template: false,
            fields: &[
                "controlPlaneConfig.init.data",
                "controlPlaneConfig.init.configPatches",
                "controlPlaneConfig.init.strategicPatches",
                "controlPlaneConfig.controlplane.data",
                "controlPlaneConfig.controlplane.configPatches",
                "controlPlaneConfig.controlplane.strategicPatches",
            ],
            node_fields: &[],
            read: control_plane,
        },
    ],
    ..Provider::NONE
};

/// Through kubelet, as a worker's own `nodeLabels` and `nodeTaints` can be lost.
const NODE_FIELDS: NodeFields = NodeFields {
    version: "",
    labels: Snippet {
        field: "strategicPatches",
        yaml: r#"['machine: {kubelet: {extraArgs: {node-labels: "<list>"}}}']"#,
    },
    taints: Snippet {
        field: "strategicPatches",
        yaml: r#"['machine: {kubelet: {extraConfig: {registerWithTaints: [{key: <key>, value: "<value>", effect: <effect>}]}}}']"#,
    },
};

/// Talos checks only the form of its own labels and taints, and sets them through the API.
const TALOS: Validator =
    Validator { refuses: "Talos refuses a config with", takes_lists: false, refuses_reserved_keys: false, ..KUBELET };

#[derive(Clone, Copy)]
enum Section {
    Labels,
    Taints,
    Arguments,
    RegisteredTaints,
}

/// Each section's place in the `machine` document, and in the documents that Talos 1.14 adds.
const PLACES: [(Section, &str, &str, &str); 4] = [
    (Section::Labels, "/machine/nodeLabels", "KubeNodeConfig", "/labels"),
    (Section::Taints, "/machine/nodeTaints", "KubeNodeConfig", "/taints"),
    (Section::Arguments, "/machine/kubelet/extraArgs", "KubeletConfig", "/extraArgs"),
    (
        Section::RegisteredTaints,
        "/machine/kubelet/extraConfig/registerWithTaints",
        "KubeletConfig",
        "/config/registerWithTaints",
    ),
];

/// The values under each key of a section, with the patch that wrote each. A list has one key, which is empty.
type Values<'a> = BTreeMap<String, Vec<(Path<'a>, String)>>;

#[derive(Default)]
struct Config<'a> {
    sections: [Values<'a>; PLACES.len()],
    is_worker: bool,
    /// Whether it has a document that only Talos 1.14 or later reads. `talosVersion` is just the config's format.
    needs_talos_1_14: bool,
    /// The patches that give a list where Talos needs a map.
    misshapen: Vec<(Path<'a>, &'static str)>,
}

fn control_plane<'a>(spec: &Field<'a, '_>, reading: &Reading<'_>, object: &mut Object<'a>) {
    for role in ["init", "controlplane"] {
        config(&spec.at(&["controlPlaneConfig", role]), reading, object);
    }
}

fn config<'a>(spec: &Field<'a, '_>, reading: &Reading<'_>, object: &mut Object<'a>) {
    let generated_as = spec.text("generateType");
    let mut config = Config { is_worker: matches!(generated_as, Some("worker" | "join")), ..Config::default() };
    let mut apply_text =
        |config: &mut Config<'a>, path: Path<'a>, text: &str| match reading.yaml.documents(text, &Arena::new()) {
            Ok(documents) => documents.iter().for_each(|document| config.apply(document, &path)),
            Err(cause) => {
                object.unreadable.push(UnreadableText { path, cause, is_templated: template::is_templated(text) })
            }
        };

    let data = spec.get("data");
    if let Some(text) = data.string().filter(|_| generated_as.is_none_or(|it| it == "none")) {
        apply_text(&mut config, data.path, text);
    }
    for patch in spec.get("configPatches").items() {
        patch.map().into_iter().for_each(|operation| config.apply_operation(operation, &patch.path));
    }
    for (path, text) in spec.get("strategicPatches").strings_in_list() {
        apply_text(&mut config, path, text);
    }
    object.kubelets.push(config.into_kubelet());
}

impl<'a> Config<'a> {
    /// A list is a JSON patch, and a map is merged.
    fn apply(&mut self, document: &Json<'_>, path: &Path<'a>) {
        match document {
            Json::List(operations) => operations.iter().for_each(|operation| self.apply_operation(operation, path)),
            _ => self.merge(document, path),
        }
    }

    fn apply_operation(&mut self, operation: &Json<'_>, path: &Path<'a>) {
        let pointer = operation.key("path").as_str().unwrap_or_default();
        let (value, replaces) = match operation.key("op").as_str() {
            Some("add") => (*operation.key("value"), false),
            Some("replace") => (*operation.key("value"), true),
            Some("remove") => (Json::Map(&[("$patch", Json::String("delete"))]), true),
            _ => return,
        };
        let is_at_or_under =
            |inner: &str, outer| inner.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('/'));
        for (section, place, ..) in PLACES {
            // Which item of the list a position means is not known, so none of them is relied on.
            let edits_list = replaces && matches!(section, Section::RegisteredTaints) && is_at_or_under(pointer, place);
            if is_at_or_under(place, pointer) || edits_list {
                self.sections[section as usize].clear();
            }
        }
        Json::nested(pointer, value, &Arena::new()).into_iter().for_each(|document| self.merge(&document, path));
    }

    fn merge(&mut self, document: &Json<'_>, path: &Path<'a>) {
        if let Some(role) = document.key("machine").key("type").as_str() {
            self.is_worker = matches!(role, "worker" | "join");
        }
        for (section, in_machine, kind, in_own_document) in PLACES {
            let is_own_document = document.get("kind").as_str() == Some(kind);
            self.needs_talos_1_14 |= is_own_document && !is_deletion(document);
            let pointer = if is_own_document { in_own_document } else { in_machine };
            let values = &mut self.sections[section as usize];
            let found = pointer
                .split('/')
                .skip(1)
                .try_fold(document, |it, name| Some(it.key(name)).filter(|it| !is_deletion(it)));
            match (found, section) {
                (None, _) => values.clear(),
                (Some(list), Section::RegisteredTaints) => {
                    let unjudged = WrongTypes::default();
                    let taints = Flag::of_taints(
                        &Field::root(Path::root(path.arena), list, Keep::Everything, &unjudged),
                        &KUBELET,
                    )
                    .into_iter()
                    .map(|it| it.value);
                    // An item that only says what to delete, or a part of an item, has no key.
                    let taints = taints.filter(|it| !it.starts_with([':', '='])).map(|it| (*path, it));
                    values.entry(String::new()).or_default().extend(taints);
                }
                (Some(Json::Map(members)), Section::Arguments) => {
                    // A list repeats its flag.
                    for (name, value) in members
                        .iter()
                        .filter(|(name, _)| is_labels_or_taints(name.trim_start_matches('-')) && name.len() < 32)
                    {
                        let items = if let Json::List(items) = value { items } else { std::slice::from_ref(value) };
                        values.insert(
                            name.to_string(),
                            items.iter().filter_map(text).map(|text| (*path, text)).collect(),
                        );
                    }
                }
                (Some(Json::Map(members)), _) => {
                    for (key, value) in members.iter().filter(|(key, _)| *key != "$patch") {
                        values.insert(key.to_string(), Vec::from_iter(text(value).map(|text| (*path, text))));
                    }
                }
                (Some(Json::List(_)), _) => self.misshapen.push((*path, pointer)),
                _ => {}
            }
        }
    }

    fn into_kubelet(self) -> Kubelet<'a> {
        let [labels, taints, arguments, registered] = self.sections.map(|values| {
            values
                .into_iter()
                .flat_map(|(key, texts)| texts.into_iter().map(move |(path, text)| (path, key.clone(), text)))
        });
        let labels = labels.map(|(path, key, value)| Flag::new(path, format!("{key}={value}"), &TALOS)).collect();
        let taints: Vec<_> = taints.map(|(path, key, value)| Flag::new(path, as_taint(&key, &value), &TALOS)).collect();
        let registered = registered.map(|(path, _, taint)| Flag::new(path, taint, &KUBELET)).collect();
        let mut kubelet = Kubelet::new(Vec::new(), registered);
        let lists_in_config = kubelet.taints.len();
        kubelet.add_words(arguments.map(|(path, name, value)| (path, format!("--{name}={value}"))));
        let is_misshapen = !self.misshapen.is_empty();
        for (path, pointer) in self.misshapen {
            kubelet.note_ignored(
                path,
                pointer.to_owned(),
                "is a list, so Talos will make no config from this.",
                "Write a map.",
            );
        }
        let has_taints_flag = kubelet.taints.len() > lists_in_config;
        let Self { is_worker, needs_talos_1_14, .. } = self;
        NodeUpdate { labels, taints, is_worker, needs_talos_1_14, has_taints_flag }.add_to(&mut kubelet);
        if is_misshapen {
            kubelet.lose_all();
        }
        kubelet
    }
}

/// Talos writes `value:Effect`, or just `Effect`.
fn as_taint(key: &str, value: &str) -> String {
    if value.contains(':') { format!("{key}={value}") } else { format!("{key}:{value}") }
}

fn is_deletion(json: &Json<'_>) -> bool {
    json.key("$patch").as_str() == Some("delete")
}

/// Talos reads any scalar as text. A deletion has none.
fn text(json: &Json<'_>) -> Option<String> {
    match json {
        Json::Null => Some(String::new()),
        Json::Bool(value) => Some(value.to_string()),
        Json::Number(number) => Some(number.to_string()),
        _ => json.as_str().map(str::to_owned),
    }
}

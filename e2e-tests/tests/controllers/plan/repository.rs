//! The manifests of one Cluster, in which each pool has templates, a worker class and variables of its own.

use std::collections::BTreeMap;

use corpus::{MAX, MIN};
use serde_json::{Value, json};

use crate::stage::{self, VERSION, Workload};

pub(super) const MACHINES: &str = "LoopbackMachineTemplate";
pub(super) const CONFIG: &str = "KubeadmConfigTemplate";

#[derive(Clone)]
pub(super) struct Repository {
    namespace: &'static str,
    pub cluster: Value,
    pub class: Value,
    /// By kind and name. One that nothing refers to any longer stays.
    templates: BTreeMap<(String, String), Value>,
    pub groups: BTreeMap<String, Value>,
    last_number: u32,
}

/// A MachineDeployment, or else an entry of the topology.
pub(super) struct Pool<'r> {
    pub repository: &'r mut Repository,
    pub name: &'r str,
}

impl Repository {
    pub(super) fn new(workload: &Workload<'_>) -> Self {
        let (cluster, class, groups) = (workload.cluster(&[], VERSION), workload.class(&[]), BTreeMap::new());
        let mut repository =
            Self { namespace: workload.name, cluster, class, templates: BTreeMap::new(), groups, last_number: 0 };
        repository.add_worker_class("spare");
        push(&mut repository.class["spec"]["variables"], variable("unused", "string", json!("a")));
        repository
    }

    /// In the order in which they can be applied.
    pub(super) fn objects(&self) -> Vec<Value> {
        self.templates.values().chain([&self.class, &self.cluster]).chain(self.groups.values()).cloned().collect()
    }

    pub(super) fn add_group(&mut self, name: &str) {
        let mut group = stage::Pool::new(name).class(name).replicas(1).as_group(self.namespace);
        group["spec"]["template"]["spec"]["infrastructureRef"]["name"] = name.into();
        self.groups.insert(name.to_owned(), group);
        self.add_templates(name);
    }

    pub(super) fn add_entry(&mut self, name: &str) {
        self.add_worker_class(name);
        let entry = json!({ "name": name, "class": format!("{name}-0"), "replicas": 1 });
        push(&mut self.cluster["spec"]["topology"]["workers"]["machineDeployments"], entry);
    }

    /// Its patch reads `NAME_size`, which the Cluster declares, and `NAME_disk`, which is left to its default.
    fn add_worker_class(&mut self, name: &str) {
        let [config, machines] = self.add_templates(name);
        let spec = &mut self.class["spec"];
        let worker = json!({ "class": format!("{name}-0"), "bootstrap": { "templateRef": config }, "infrastructure": { "templateRef": machines } });
        push(&mut spec["workers"]["machineDeployments"], worker);
        let (size, disk) = (format!("{name}_size"), format!("{name}_disk"));
        push(&mut spec["variables"], variable(&size, "string", json!("default")));
        push(&mut spec["variables"], variable(&disk, "integer", json!(10)));
        let template = format!(
            "{{{{ if hasPrefix \"big\" .{size} }}}}fast{{{{ else }}}}{{{{ printf \"%vGi\" .{disk} | quote }}}}{{{{ end }}}}"
        );
        let operations = json!([
            { "op": "replace", "path": "/spec/template/spec/size", "valueFrom": { "variable": size } },
            { "op": "add", "path": "/spec/template/spec/disk", "valueFrom": { "template": template } },
        ]);
        let classes = json!({ "machineDeploymentClass": { "names": [format!("{name}-*")] } });
        let selector = json!({ "apiVersion": machines["apiVersion"], "kind": MACHINES, "matchResources": classes });
        push(
            &mut spec["patches"],
            json!({ "name": name, "definitions": [{ "selector": selector, "jsonPatches": operations }] }),
        );
        self.set_variable(&size, json!("small"));
    }

    /// Returns the references to them.
    fn add_templates(&mut self, name: &str) -> [Value; 2] {
        let templates = [
            ("bootstrap", CONFIG, json!({})),
            ("infrastructure", MACHINES, json!({ "size": "any", "image": "first" })),
        ];
        templates.map(|(group, kind, spec)| {
            let api_version = format!("{group}.cluster.x-k8s.io/v1beta2");
            let metadata = json!({ "name": name, "namespace": self.namespace });
            let mut template = json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": { "template": { "spec": spec } } });
            if kind == CONFIG {
                template["spec"]["template"]["spec"]["preKubeadmCommands"] = json!(["first"]);
            }
            self.templates.insert((kind.to_owned(), name.to_owned()), template);
            json!({ "apiVersion": api_version, "kind": kind, "name": name })
        })
    }

    pub(super) fn set_variable(&mut self, name: &str, value: Value) {
        let variables = &mut self.cluster["spec"]["topology"]["variables"];
        variables.as_array_mut().into_iter().for_each(|all| all.retain(|it| it["name"] != name));
        push(variables, json!({ "name": name, "value": value }));
    }

    pub(super) fn entries(&mut self) -> &mut Vec<Value> {
        self.cluster["spec"]["topology"]["workers"]["machineDeployments"].as_array_mut().unwrap()
    }
}

impl Pool<'_> {
    pub(super) fn is_entry(&self) -> bool {
        !self.repository.groups.contains_key(self.name)
    }

    /// A number that nothing has yet.
    pub(super) fn fresh(&mut self) -> u32 {
        self.repository.last_number += 1;
        self.repository.last_number
    }

    /// The MachineDeployment, or the entry.
    pub(super) fn whole(&mut self) -> &mut Value {
        if self.is_entry() {
            return find(self.repository.entries(), "name", self.name);
        }
        self.repository.groups.get_mut(self.name).unwrap()
    }

    /// Where its count and its strategy are.
    pub(super) fn spec(&mut self) -> &mut Value {
        if self.is_entry() { self.whole() } else { &mut self.whole()["spec"] }
    }

    /// Where its failure domain, its taints and its timeouts are.
    pub(super) fn machine(&mut self) -> &mut Value {
        if self.is_entry() { self.whole() } else { &mut self.spec()["template"]["spec"] }
    }

    pub(super) fn worker_class(&mut self) -> &mut Value {
        let name = self.whole()["class"].as_str().unwrap().to_owned();
        find(self.repository.class["spec"]["workers"]["machineDeployments"].as_array_mut().unwrap(), "class", &name)
    }

    pub(super) fn reference(&mut self, kind: &str) -> &mut Value {
        match (self.is_entry(), kind) {
            (true, CONFIG) => &mut self.worker_class()["bootstrap"]["templateRef"],
            (true, _) => &mut self.worker_class()["infrastructure"]["templateRef"],
            (false, CONFIG) => &mut self.machine()["bootstrap"]["configRef"],
            (false, _) => &mut self.machine()["infrastructureRef"],
        }
    }

    fn template(&mut self, kind: &str) -> &mut Value {
        let key = (kind.to_owned(), self.reference(kind)["name"].as_str().unwrap().to_owned());
        self.repository.templates.get_mut(&key).unwrap()
    }

    pub(super) fn edit_template(&mut self, kind: &str, field: &str) -> &mut Self {
        let text = format!("edit-{}", self.fresh());
        self.template(kind)["spec"]["template"]["spec"][field] =
            if kind == CONFIG { json!([text]) } else { json!(text) };
        self
    }

    /// Refers to a new template with the same content.
    pub(super) fn copy_template(&mut self, kind: &str) -> &mut Self {
        let (mut copy, name) = (self.template(kind).clone(), format!("copy-{}", self.fresh()));
        copy["metadata"]["name"] = json!(name);
        self.reference(kind)["name"] = json!(name);
        self.repository.templates.insert((kind.to_owned(), name), copy);
        self
    }

    /// Moves the entry to a new worker class with the same content.
    pub(super) fn copy_worker_class(&mut self) -> &mut Self {
        let mut copy = self.worker_class().clone();
        let number = self.fresh();
        copy["class"] = format!("{}-{number}", self.name).into();
        self.whole()["class"] = copy["class"].clone();
        push(&mut self.repository.class["spec"]["workers"]["machineDeployments"], copy);
        self
    }

    pub(super) fn set_variable(&mut self, ending: &str, value: Value) {
        self.repository.set_variable(&format!("{}_{ending}", self.name), value);
    }

    pub(super) fn set_default_disk(&mut self, size: u32) {
        let variables = self.repository.class["spec"]["variables"].as_array_mut().unwrap();
        find(variables, "name", &format!("{}_disk", self.name))["schema"]["openAPIV3Schema"]["default"] = size.into();
    }

    pub(super) fn size(&mut self, count: Option<i32>, limits: Option<[i32; 2]>) {
        self.spec().as_object_mut().unwrap().remove("replicas");
        count.into_iter().for_each(|count| self.spec()["replicas"] = count.into());
        let [min, max] = [0, 1].map(|at| limits.map(|it| it[at].to_string()));
        // Cluster API refuses metadata that is empty.
        json_patch::merge(
            self.whole(),
            &json!({ "metadata": { "annotations": { MIN: min, MAX: max, "sized": "yes" } } }),
        );
    }
}

fn variable(name: &str, kind: &str, default: Value) -> Value {
    json!({ "name": name, "required": false, "schema": { "openAPIV3Schema": { "type": kind, "default": default } } })
}

fn push(list: &mut Value, item: Value) {
    match list.as_array_mut() {
        Some(items) => items.push(item),
        None => *list = json!([item]),
    }
}

fn find<'v>(items: &'v mut [Value], key: &str, name: &str) -> &'v mut Value {
    items.iter_mut().find(|it| it[key] == name).unwrap_or_else(|| panic!("there is no {name}"))
}

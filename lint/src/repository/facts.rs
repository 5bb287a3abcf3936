//! What a file, or a renderer's output, has to do with machines.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde_json::Value;

use super::kinds::{self, Deployer, api_group, is_of_machines, kind};
use crate::gitops::json::{items, members, text};
use crate::read::{self, AsWritten, Location, Node, Source};
use crate::store::{Manifest, group_and_version};

#[derive(Default)]
pub(super) struct Facts {
    pub shape: Shape,
    /// A digest of all that it says, without comments and layout. `None` unless every document is plain, and parses.
    pub content: Option<u64>,
    /// The objects of machines that it holds, and its ConfigMaps and Namespaces.
    pub declares: Vec<Declared>,
    /// What its objects of machines refer to.
    pub refers: Vec<Named>,
    /// Whether it holds an object of machines, in any form.
    pub names_machines: bool,
    /// A digest of each document that holds such an object or a deployer inside it, as values or a ConfigMap may.
    pub wrappers: Vec<u64>,
    /// Its deployers, and what they may read.
    pub gitops: Vec<Arc<Document>>,
    /// Whether a template in it makes a deployer.
    pub has_templated_deployer: bool,
    /// Whether a document has lost its type, or has one that is nearly a deployer's.
    pub has_mistyped_document: bool,
    /// The line of the first document that does not parse.
    pub broken_at: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Shape {
    Manifests,
    /// YAML or JSON with no Kubernetes object, such as a chart's values.
    Data,
    /// A template, a program, or anything else.
    #[default]
    Text,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Named {
    pub kind: String,
    /// `None` where a template or a variable gives it.
    pub name: Option<String>,
}

#[derive(PartialEq)]
pub(super) struct Declared {
    pub object: Named,
    pub digest: u64,
}

pub(super) struct Document {
    pub value: Value,
    pub text: String,
    /// The file that a renderer says it came from, relative to what was rendered.
    pub origin: Option<String>,
}

impl Named {
    pub(super) fn new(kind: &str, name: &str) -> Self {
        let is_fixed = !name.is_empty() && !name.contains(['{', '$']);
        Self { kind: kind.to_owned(), name: is_fixed.then(|| name.to_owned()) }
    }

    pub(super) fn may_be(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.name.is_none() || other.name.is_none() || self.name == other.name)
    }

    pub(super) fn is_of_machines(&self) -> bool {
        !matches!(&*self.kind, "ConfigMap" | "Namespace")
    }
}

pub(super) fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// `None` if some document does not parse.
pub(super) fn values_in(text: &str) -> Option<Vec<Value>> {
    let documents = read::documents(Source::file("", text)).into_iter();
    documents.map(|it| serde_json::to_value(AsWritten(&it.content.ok().filter(|_| !it.is_template)?)).ok()).collect()
}

impl Facts {
    /// Of a file without documents.
    fn empty() -> Self {
        Self { shape: Shape::Data, content: Some(0), ..Self::default() }
    }

    /// `is_chart_template` says that an action counts even where it parses.
    pub(super) fn of_yaml(source: Source, is_chart_template: bool) -> Self {
        let (mut facts, mut has_template) = (Self::empty(), false);
        for document in read::documents(source) {
            let text = document.location.text();
            let is_template = document.is_template || (is_chart_template && text.contains("{{"));
            has_template |= is_template;
            match &document.content {
                Ok(node) if !is_template => facts.add_parsed(node, &document.location),
                content => {
                    facts.broken_at = facts.broken_at.or(content.is_err().then_some(document.location.start.line));
                    facts.content = None;
                    facts.add_unparsed(text);
                    // The reader reports it.
                    if facts.names_machines {
                        facts.shape = Shape::Manifests;
                    }
                }
            }
        }
        if has_template || (facts.broken_at.is_some() && facts.shape == Shape::Data) {
            facts.shape = Shape::Text;
        }
        facts
    }

    /// Of a file that holds these objects, and nothing else.
    pub(super) fn of_objects(objects: &[Manifest]) -> Self {
        let mut facts = Self::empty();
        objects.iter().for_each(|object| facts.add_parsed(&object.node, &object.location));
        facts
    }

    pub(super) fn of_text(text: &str) -> Self {
        let mut facts = Self::default();
        facts.add_unparsed(text);
        facts
    }

    pub(super) fn has_groups(&self) -> bool {
        self.declares.iter().any(|it| kinds::is_group(&it.object.kind))
    }

    fn add_parsed(&mut self, node: &Node, location: &Location) {
        let value = serde_json::to_value(AsWritten(node)).expect("every key is a string");
        if value["kind"].is_string() && value["metadata"].is_object() {
            self.shape = Shape::Manifests;
        }
        let own_digest = digest(&value);
        self.content = self.content.map(|so_far| digest(&(so_far, own_digest)));
        let is_machines = value["apiVersion"].is_string() && is_of_machines(api_group(&value), kind(&value));
        if is_machines || matches!(kind(&value), "ConfigMap" | "Namespace") {
            let object = Named::new(kind(&value), kinds::name(&value));
            self.declares.push(Declared { object, digest: own_digest });
        }
        let lacks_type = value["spec"].is_object() && (value["kind"].is_null() || value["apiVersion"].is_null());
        self.has_mistyped_document |= lacks_type || Deployer::is_nearly(&value);
        if is_machines {
            self.names_machines = true;
            add_references(&value["spec"], &mut self.refers);
        } else if kind(&value) != "CustomResourceDefinition" && Deployer::of(&value).is_none() && wraps_machines(&value)
        {
            self.names_machines = true;
            self.wrappers.push(own_digest);
        }
        if Deployer::of(&value).is_some() || kinds::is_read_by_deployers(&value) {
            let (text, origin) = (location.text().to_owned(), location.origin.as_deref().map(str::to_owned));
            self.gitops.push(Arc::new(Document { value, text, origin }));
        }
    }

    /// Text that is no YAML still has its types as pairs: `kind: A` in a template, `kind = "A"` in Terraform.
    fn add_unparsed(&mut self, text: &str) {
        let code = || text.lines().filter(|line| !line.trim_start().starts_with(['#', '/']));
        let versions = code().flat_map(|line| values_of("apiVersion", line));
        let groups: Vec<_> = versions.map(|it| group_and_version(it).0).filter(|it| !it.is_empty()).collect();
        let has_definitions = groups.contains(&"apiextensions.k8s.io");
        let mut is_in_names = false;
        for line in code() {
            let is_at_top = line.starts_with("kind");
            is_in_names |= has_definitions && values_of("names", line).next().is_some();
            for kind in values_of("kind", line) {
                // The kind that a CustomResourceDefinition defines is no object.
                if std::mem::take(&mut is_in_names) {
                    continue;
                }
                let is_machines = is_of_machines("other", kind) || groups.iter().any(|it| is_of_machines(it, kind));
                self.names_machines |= is_machines;
                self.has_templated_deployer |= is_at_top && Deployer::by_kind(kind).is_some();
                if is_machines && is_at_top {
                    self.declares.push(Declared { object: Named::new(kind, ""), digest: digest(text) });
                } else if is_machines {
                    self.refers.push(Named::new(kind, ""));
                }
            }
            if self.names_machines && line.trim() == "topology:" {
                self.refers.push(Named::new("ClusterClass", ""));
            }
        }
    }
}

/// The words that follow `key:` or `key =`, with or without quotes around either.
fn values_of<'t>(key: &'static str, line: &'t str) -> impl Iterator<Item = &'t str> {
    const AROUND: [char; 4] = [' ', '"', '\'', '\\'];
    line.split(key).skip(1).filter_map(|after| {
        let value = after.trim_start_matches(AROUND).strip_prefix([':', '='])?.trim_start_matches(AROUND);
        value.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '/' | '-')).next()
    })
}

fn add_references(value: &Value, references: &mut Vec<Named>) {
    if value["name"].is_string() && kind(value) != "Cluster" && is_of_machines("", kind(value)) {
        references.push(Named::new(kind(value), text(&value["name"])));
    }
    let topology = &value["topology"];
    let class = topology["class"].as_str().or(topology["classRef"]["name"].as_str());
    references.extend(class.map(|class| Named::new("ClusterClass", class)));
    references.extend(value["clusterName"].as_str().map(|cluster| Named::new("Cluster", cluster)));
    children(value).for_each(|child| add_references(child, references));
}

pub(super) fn wraps_machines(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            text.contains('\n') && text.contains("apiVersion") && Facts::of_text(text).names_machines
        }
        _ if value["apiVersion"].is_string()
            && !value["spec"].is_null()
            && (is_of_machines(api_group(value), kind(value)) || Deployer::of(value).is_some()) =>
        {
            true
        }
        _ => children(value).any(wraps_machines),
    }
}

pub(super) fn children(value: &Value) -> impl Iterator<Item = &Value> {
    items(value).iter().chain(members(value).map(|(_, member)| member))
}

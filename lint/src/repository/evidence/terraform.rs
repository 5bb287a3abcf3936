//! The parts of Terraform's modules that machines rest on: each block that names such a kind or has a cloud's
//! own groups, and all that it refers to.

use std::collections::{BTreeMap, HashMap, HashSet};

use hcl_edit::Span;
use hcl_edit::structure::{Attribute, Block, Body, Structure};
use serde_json::Value;

use crate::read;
use crate::repository::facts::Facts;
use crate::repository::tree::Tree;
use crate::repository::{mentions, path};
use crate::sources::is_cloud_group;

const ENDINGS: [&str; 4] = ["tf", "tofu", "tfvars", "hcl"];
/// The address of what holds for all of a module: whether it is called at all, and a file that does not parse.
const WHOLE_MODULE: &str = "";

/// What a file gives to machines.
#[derive(Default)]
pub(super) struct Share {
    /// The text of each such part, without its layout.
    pub parts: Vec<String>,
    /// The file with the machines.
    pub feeds: String,
}

/// A block, or one attribute of a block whose attributes are used one by one.
struct Part<'t> {
    file: &'t str,
    /// Its references start at this module's folder.
    module: &'t str,
    text: String,
}

/// A module's folder, and an address in it such as `var.image`.
type Address = (String, String);

#[derive(Default)]
struct Modules<'t> {
    parts: Vec<Part<'t>>,
    /// The positions of the parts that set each address.
    setters: HashMap<Address, Vec<usize>>,
    /// The folder that each call of a local module leads to.
    callees: HashMap<Address, String>,
}

/// Each may also be written as JSON.
pub(super) fn is_own_file(file: &str) -> bool {
    path::ends_in(file.trim_end_matches(".json"), &ENDINGS)
}

/// By file. `placeholders` are those of the manifests, which a ConfigMap of Terraform's may fill in.
pub(super) fn shares(tree: &Tree, placeholders: &BTreeMap<String, String>) -> BTreeMap<String, Share> {
    let mut modules = Modules::default();
    let files = tree.paths().iter().filter(|file| is_own_file(file) && !path::is_hidden(file));
    files.for_each(|file| modules.add_file(file, tree));

    let (mut waiting, mut holders) = (Vec::new(), HashSet::new());
    for position in 0..modules.parts.len() {
        let Part { file, module, ref text } = modules.parts[position];
        let has_machines = |file: &String| {
            !is_own_file(file) && !path::is_for_people(file) && Facts::of_text(&tree.text(file)).names_machines
        };
        let is_machines =
            |named: String| !text.starts_with("source") && tree.at_or_below(&named).iter().any(has_machines);
        if Facts::of_text(text).names_machines || mentions::in_text(text, module, tree).into_iter().any(is_machines) {
            waiting.push((position, file.to_owned()));
            holders.insert(position);
        } else if has_cloud_groups(text) {
            waiting.push((position, file.to_owned()));
        } else if ["config_map", "ConfigMap", "kubernetes_secret"].iter().any(|word| text.contains(word)) {
            let setting = |line: &str| placeholders.get(line.split(['=', ':']).next()?.trim().trim_matches('"'));
            let settings: Vec<_> =
                text.lines().filter_map(|line| Some((line.to_owned(), setting(line)?.clone()))).collect();
            for (text, user) in settings {
                waiting.push((modules.parts.len(), user));
                modules.parts.push(Part { file, module, text });
            }
        }
    }

    waiting.extend(modules.appliers(holders).map(|position| (position, modules.parts[position].file.to_owned())));

    let (mut shares, mut reached) = (BTreeMap::<String, Share>::new(), HashSet::new());
    while let Some((position, feeds)) = waiting.pop() {
        if !reached.insert(position) {
            continue;
        }
        let part = &modules.parts[position];
        let named = mentions::in_text(&part.text, part.module, tree).into_iter();
        let data = named.flat_map(|it| tree.at_or_below(&it)).filter(|file| !is_own_file(file));
        let data = data.filter(|_| !part.text.starts_with("source")).map(|file| (file.as_str(), tree.text(file)));
        for (file, text) in data.chain([(part.file, part.text.split_whitespace().collect())]) {
            let share = shares.entry(file.to_owned()).or_default();
            share.parts.push(text);
            share.feeds.clone_from(&feeds);
        }
        waiting.extend(modules.used_by(part).map(|used| (used, feeds.clone())));
    }
    for share in shares.values_mut() {
        share.parts.sort();
        share.parts.dedup();
    }
    shares
}

/// Whether a resource is a cloud's own group, or a module is given some, as by `node_pools = […]`.
fn has_cloud_groups(block: &str) -> bool {
    let is_group = |name: &str| ["node_group", "node_pool"].iter().any(|it| name.trim_end_matches('s').ends_with(it));
    let mut words = block.split(|c: char| c.is_whitespace() || c == '"').filter(|word| !word.is_empty());
    let sets_groups = |line: &str| line.split_once(['=', '{']).is_some_and(|(key, _)| is_group(key.trim_end()));
    match words.next() {
        Some("resource") => words.next().is_some_and(is_cloud_group) || block.lines().any(sets_groups),
        Some("module") => block.lines().any(sets_groups),
        _ => false,
    }
}

fn text_of(part: &impl Span, source: &str) -> String {
    let lines = source[part.span().unwrap_or_default()].lines().map(str::trim);
    // The order of an apply changes no value.
    let mut is_in_list = false;
    let is_ordering = |line: &&str| {
        let is_ordering = is_in_list || line.starts_with("depends_on");
        is_in_list = is_ordering && !line.contains(']');
        !is_ordering
    };
    lines.filter(is_ordering).collect::<Vec<_>>().join("\n")
}

impl<'t> Modules<'t> {
    fn add_file(&mut self, file: &'t str, tree: &Tree) {
        let (module, source) = (path::folder_of(file), tree.text(file));
        let mut add = |modules: &mut Self, in_module: &str, address: &str, text: String| {
            modules.setters.entry((in_module.to_owned(), address.to_owned())).or_default().push(modules.parts.len());
            modules.parts.push(Part { file, module, text });
        };
        if let Some(Value::Object(variables)) = file.ends_with(".tfvars.json").then(|| read::value(&source)).flatten() {
            for ((name, value), folder) in
                variables.iter().flat_map(|it| path::ancestors(file).map(move |folder| (it, folder)))
            {
                add(self, folder, &format!("var.{name}"), value.to_string());
            }
            return;
        }
        let Ok(body) = source.parse::<Body>() else { return add(self, module, WHOLE_MODULE, source) };
        for structure in &body {
            match structure {
                // A file of variables may be given to any module above it.
                Structure::Attribute(attribute) => {
                    for folder in path::ancestors(file) {
                        add(self, folder, &format!("var.{}", attribute.key.as_str()), text_of(attribute, &source));
                    }
                }
                Structure::Block(block) => self.add_block(block, module, &source, &mut add),
            }
        }
        // Terragrunt hands its inputs to the module that it names.
        if path::name_of(file) == "terragrunt.hcl" {
            for named in mentions::in_file(file, tree) {
                add(self, &named, WHOLE_MODULE, source.clone());
            }
        }
    }

    fn add_block(
        &mut self,
        block: &Block,
        module: &str,
        source: &str,
        add: &mut impl FnMut(&mut Self, &str, &str, String),
    ) {
        let labels: Vec<_> = block.labels.iter().map(|label| label.as_str()).collect();
        let named = |prefix: &str, attribute: &Attribute| format!("{prefix}.{}", attribute.key.as_str());
        let called =
            block.body.get_attribute("source").and_then(|it| it.value.as_str()).filter(|it| it.starts_with('.'));
        match (block.ident.as_str(), called.and_then(|it| path::join(module, it))) {
            ("locals", _) => {
                block.body.attributes().for_each(|it| add(self, module, &named("local", it), text_of(it, source)))
            }
            ("module", Some(callee)) => {
                for attribute in block.body.attributes() {
                    let is_about_call = matches!(attribute.key.as_str(), "source" | "count" | "for_each");
                    let address = if is_about_call { WHOLE_MODULE.to_owned() } else { named("var", attribute) };
                    // A call under another name destroys all that the old one made.
                    add(self, &callee, &address, format!("{}\n{}", text_of(attribute, source), labels.concat()));
                }
                self.callees.insert((module.to_owned(), format!("module.{}", labels.concat())), callee);
            }
            (kind, _) => {
                let prefix = match kind {
                    "resource" => None,
                    "variable" => Some("var"),
                    other => Some(other),
                };
                let address: Vec<_> = prefix.into_iter().chain(labels).collect();
                add(self, module, &address.join("."), text_of(block, source));
            }
        }
    }

    /// A data source or a local only holds manifests, or their names. The blocks that take them from it fill them in.
    fn appliers(&self, mut holders: HashSet<usize>) -> impl Iterator<Item = usize> {
        let only_holds = |position: &usize| {
            let text = &self.parts[*position].text;
            !["resource ", "module ", "source"].iter().any(|start| text.starts_with(start))
        };
        let mut found = Vec::new();
        holders.retain(only_holds);
        while !holders.is_empty() {
            let is_user =
                |at: &usize| !found.contains(at) && self.used_by(&self.parts[*at]).any(|it| holders.contains(&it));
            let users: Vec<_> = (0..self.parts.len()).filter(is_user).collect();
            holders = users.iter().copied().filter(only_holds).collect();
            found.extend(users);
        }
        found.into_iter()
    }

    /// The parts that set what this one refers to.
    fn used_by(&self, part: &Part<'_>) -> impl Iterator<Item = usize> {
        let in_own = |address: String| (part.module.to_owned(), address);
        let mut addresses = vec![in_own(WHOLE_MODULE.to_owned())];
        for word in part.text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '.')) {
            let steps: Vec<_> = word.split('.').collect();
            let start = |length| steps.get(..length).map(|it| in_own(it.join(".")));
            addresses.extend(start(2).into_iter().chain(start(3)));
            if let Some(callee) = start(2).and_then(|call| self.callees.get(&call)) {
                let output = format!("output.{}", steps.get(2).unwrap_or(&""));
                let is_used = |it: &&Address| {
                    it.0 == *callee && (it.1 == output || (steps.len() == 2 && it.1.starts_with(&output)))
                };
                addresses.extend(self.setters.keys().filter(is_used).cloned());
            }
        }
        addresses.into_iter().flat_map(|address| self.setters.get(&address).into_iter().flatten().copied())
    }
}

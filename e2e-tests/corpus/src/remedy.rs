//! A user who does exactly what a denial of `nodes.require`, `nodes.taints` or `limits.maxNodeAge` says, and nothing else.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

const VERBS: [&str; 5] = ["Add ", "Change ", "Remove ", "Set ", "Name "];

/// Follows the first way that each denial gives. `objects` start with the one that was denied.
pub fn follow(denials: &[impl AsRef<str>], objects: &mut [Value]) -> Result<()> {
    let mut followed = Vec::new();
    for denial in denials.iter().map(AsRef::as_ref) {
        let path = denial.split(": ").nth(1).context("a denial has a path")?;
        // A path leads through its pool entry, if it has one.
        let entry = path.split_inclusive(']').next().filter(|start| start.contains(".machine")).unwrap_or_default();
        let sentences = denial.split(". ").map(|sentence| sentence.trim_end_matches('.'));
        let orders: Vec<_> = sentences.filter(|it| VERBS.iter().any(|verb| it.starts_with(verb))).collect();
        anyhow::ensure!(!orders.is_empty(), "this says nothing to do: {denial}");
        for order in orders {
            if !followed.contains(&(entry, order)) {
                obey(order, Places { objects, path, entry }).with_context(|| format!("cannot follow {order:?}"))?;
                followed.push((entry, order));
            }
        }
    }
    Ok(())
}

fn obey(order: &str, mut places: Places<'_>) -> Result<()> {
    let (verb, rest) = order.split_once(' ').context("no verb")?;
    let yaml = |text: &str| serde_saphyr::from_str::<Value>(text).context("that is no YAML");
    match verb {
        "Name" => places.objects[0]["metadata"]["name"] = rest.rsplit(' ').next().into(),
        "Add" => {
            let (text, place) = rest.split_once(" to ").context("no place")?;
            match (yaml(text)?, place.strip_prefix("the comma list in ")) {
                (Value::String(item), Some(place)) => edit_list(places.at(place)?, |items| items.push(item))?,
                (Value::Array(items), _) => match places.at(place)? {
                    Value::Array(list) => list.extend(items),
                    absent => *absent = items.into(),
                },
                (members, _) => json_patch::merge(places.at(place)?, &members),
            }
        }
        "Set" => {
            let (text, place) = rest.split_once(" in ").unwrap_or((rest, places.path));
            json_patch::merge(places.at(place)?, &yaml(text)?);
        }
        "Change" => {
            let (key, rest) = rest.split_once(" to ").context("no value")?;
            let (value, place) = rest.split_once(" in ").unwrap_or((rest, places.path));
            change(places.at(place)?, key, value.trim_matches('"'))?;
        }
        _ => match rest.strip_prefix("each requirement and label on ") {
            Some(key) => {
                remove(places.at("spec.template.spec.requirements")?, key)?;
                remove(places.at("spec.template.metadata.labels")?, key)?;
            }
            None => {
                let (key, place) = rest.split_once(" from ").context("no place")?;
                remove(places.at(&place.replace(&format!("[{key}]"), ""))?, key)?;
            }
        },
    }
    Ok(())
}

fn change(field: &mut Value, key: &str, value: &str) -> Result<()> {
    match field {
        Value::Object(taint) => _ = taint.insert("value".to_owned(), value.into()),
        Value::String(list) if list.contains(key) => edit_list(field, |items| {
            for item in items.iter_mut().filter(|item| has_key(item, key)) {
                let effect = item.find(':').map_or("", |at| &item[at..]);
                *item = format!("{key}={value}{effect}");
            }
        })?,
        label => *label = value.into(),
    }
    Ok(())
}

fn remove(field: &mut Value, key: &str) -> Result<()> {
    match field {
        Value::Array(items) => items.retain(|item| item["key"] != key),
        Value::Object(labels) => _ = labels.remove(key),
        Value::Null => *field = json!({}),
        list => edit_list(list, |items| items.retain(|item| !has_key(item, key)))?,
    }
    Ok(())
}

fn has_key(item: &str, key: &str) -> bool {
    item.split(['=', ':']).next() == Some(key)
}

fn edit_list(field: &mut Value, edit: impl FnOnce(&mut Vec<String>)) -> Result<()> {
    let mut items: Vec<_> = field.as_str().context("that is no comma list")?.split(',').map(str::to_owned).collect();
    edit(&mut items);
    *field = items.join(",").into();
    Ok(())
}

struct Places<'p> {
    objects: &'p mut [Value],
    /// The denial's own.
    path: &'p str,
    entry: &'p str,
}

impl Places<'_> {
    /// `words` are a path, perhaps with `of KIND "name"`, and perhaps with a condition after a comma.
    fn at(&mut self, words: &str) -> Result<&mut Value> {
        let words = words.split(", ").next().unwrap_or_default();
        let entry = format!("{}.", self.entry);
        let words = words.replace("this entry's ", &entry).replace("this pool's ", &entry);
        let (path, mut field) = match words.split_once(" of ") {
            Some((path, holder)) => {
                let is_it = |it: &&mut Value| {
                    format!("{} {}", it["kind"].as_str().unwrap_or_default(), it["metadata"]["name"]) == holder
                };
                (path, self.objects.iter_mut().find(is_it).context("there is no such object")?)
            }
            None => (&*words, &mut self.objects[0]),
        };
        // Every other piece is a key in brackets.
        for (position, piece) in path.split(['[', ']']).enumerate() {
            if position % 2 == 0 {
                field = piece.split('.').filter(|name| !name.is_empty()).fold(field, |parent, name| &mut parent[name]);
            } else {
                field = item(field, piece)?;
            }
        }
        Ok(field)
    }
}

fn item<'v>(parent: &'v mut Value, key: &str) -> Result<&'v mut Value> {
    if !parent.is_array() {
        return Ok(&mut parent[key]);
    }
    let items = parent.as_array_mut().context("it was a list just now")?;
    match items.iter().position(|it| it["name"] == key).or(key.parse().ok()) {
        Some(at) if at < items.len() => Ok(&mut items[at]),
        _ => bail!("the list has no item {key}"),
    }
}

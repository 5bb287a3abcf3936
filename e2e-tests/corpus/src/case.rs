//! One request, and what must come of it.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub settings: Value,
    /// An `AdmissionRequest`.
    pub request: Value,
    /// Exactly the lookups that the policy makes, in order.
    pub lookups: Vec<Exchange>,
    pub expect: Expected,
    /// Whether plain manifests can say the same: no subresource, field owners or failing lookup.
    pub is_manifest: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    /// Rule ids, once per finding, in order.
    pub denied: Vec<String>,
    pub warned: Vec<String>,
    /// Rule ids, once each.
    pub fixed: Vec<String>,
    /// A JSON merge patch from the object to the fixed object.
    pub changes: Option<Value>,
    /// Pieces of the message or the warnings.
    pub says: Vec<String>,
    #[serde(rename = "saysNot")]
    pub says_not: Vec<String>,
    /// For a case that only asks whether anything is changed or denied.
    #[serde(skip)]
    pub any_warnings: bool,
}

/// A lookup and its answer. With neither `returns` nor `fails`, the object is not found.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exchange {
    /// The apiVersion, kind, namespace and name. With no name, it returns a List.
    pub get: [String; 4],
    pub returns: Option<Value>,
    pub fails: Option<String>,
}

impl Case {
    /// The payload of a `validate` call.
    pub fn payload(&self) -> Vec<u8> {
        json!({ "request": self.request, "settings": self.settings }).to_string().into_bytes()
    }

    /// The object as it must be stored.
    pub fn result(&self) -> Value {
        let mut object = self.request["object"].clone();
        if let Some(changes) = &self.expect.changes {
            json_patch::merge(&mut object, changes);
        }
        object
    }
}

impl Expected {
    pub fn mentions(&self, rule: &str) -> bool {
        [&self.denied, &self.warned, &self.fixed].into_iter().flatten().any(|id| id == rule)
    }
}

impl Exchange {
    /// The object, or the items of the List, each with its name.
    pub fn objects(&self) -> Vec<(&Value, &str)> {
        match (&self.returns, self.get[3].as_str()) {
            (Some(list), "") => {
                let items = list["items"].as_array().into_iter().flatten();
                items.map(|item| (item, item["metadata"]["name"].as_str().unwrap_or_default())).collect()
            }
            (object, name) => object.iter().map(|object| (object, name)).collect(),
        }
    }

    pub fn answer(&self) -> Result<Option<Value>, String> {
        self.fails.clone().map_or_else(|| Ok(self.returns.clone()), Err)
    }
}

/// Answers a case's lookups, and remembers what was asked.
pub struct Replay {
    exchanges: Vec<Exchange>,
    asked: RefCell<Vec<[String; 4]>>,
}

impl Replay {
    pub fn new(case: &Case) -> Self {
        Self { exchanges: case.lookups.clone(), asked: RefCell::default() }
    }

    pub fn get(&self, object: [&str; 4]) -> Result<Option<Value>, String> {
        self.asked.borrow_mut().push(object.map(str::to_owned));
        self.exchanges.iter().find(|it| it.get == object).map_or(Err("unexpected lookup".to_owned()), Exchange::answer)
    }

    pub fn finish(&self) -> Result<()> {
        let expected: Vec<_> = self.exchanges.iter().map(|it| it.get.clone()).collect();
        let asked = self.asked.borrow();
        ensure!(*asked == expected, "looked up {asked:?}, expected {expected:?}");
        Ok(())
    }
}

/// The error with which `get_resource` reports a missing object.
pub fn not_found([api_version, kind, namespace, name]: [&str; 4]) -> String {
    format!("Cannot find {api_version}/{kind} named '{name}' inside of namespace 'Some({namespace:?})'")
}

/// The request that the API server sends for a CREATE, or with `old` an UPDATE.
pub fn request(object: &Value, old: Option<&Value>) -> Value {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let resource = format!("{}s", object["kind"].as_str().unwrap_or_default().to_lowercase());
    json!({
        "uid": "00000000-0000-0000-0000-000000000000",
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
        "kind": { "group": group, "version": version, "kind": object["kind"] },
        "resource": { "group": group, "version": version, "resource": resource },
        "namespace": object["metadata"]["namespace"].as_str().unwrap_or("default"),
        "name": object["metadata"]["name"].as_str().unwrap_or("workers"),
        "userInfo": { "username": "developer" },
        "object": object,
        "oldObject": old,
    })
}

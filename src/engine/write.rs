//! An object that someone is about to apply.

use serde::Serialize;
use serde_json::Value;

/// The creation or the update of one object, as a tool that reads manifests knows it.
#[derive(Clone, Copy)]
pub struct Write<'w> {
    /// With its `apiVersion` and its `kind`.
    pub object: &'w Value,
    /// What it replaces, if it is not new.
    pub old: Option<&'w Value>,
    /// Where it goes. Empty for a kind that has no namespace.
    pub namespace: &'w str,
    /// Who applies it.
    pub user: &'w User,
}

/// Who applies manifests. The default is nobody in particular.
#[derive(Default, Serialize)]
pub struct User {
    /// As the API server would give it.
    pub username: String,
    /// As the API server would give them.
    pub groups: Vec<String>,
}

impl User {
    /// With the groups that the API server adds to a user whom kubectl impersonates. Given neither, it is nobody.
    pub fn impersonating(username: String, mut groups: Vec<String>) -> Self {
        let account = username.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
        if let Some((namespace, _)) = account.filter(|_| groups.is_empty()) {
            groups = vec!["system:serviceaccounts".to_owned(), format!("system:serviceaccounts:{namespace}")];
        }
        groups.extend((!username.is_empty() || !groups.is_empty()).then(|| "system:authenticated".to_owned()));
        Self { username, groups }
    }
}

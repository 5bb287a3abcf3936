//! Who applies the manifests.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct User {
    pub username: String,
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

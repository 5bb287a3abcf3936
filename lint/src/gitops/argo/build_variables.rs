//! The `$ARGOCD_…` variables that Argo CD expands in a source's parameters.

use serde_json::Value;

use crate::gitops::json::text;

pub(super) struct BuildVariables<'a> {
    pub application: &'a Value,
    pub source: &'a Value,
}

impl BuildVariables<'_> {
    /// As Go's `os.Expand`: a variable that is not set is empty, and `$$` is a dollar sign.
    pub(super) fn expand(&self, written: &str) -> String {
        let (mut expanded, mut rest) = (String::new(), written);
        while let Some((before, after)) = rest.split_once('$') {
            expanded += before;
            let (value, length) = match variable_at(after) {
                Some((name, length)) => (self.value(name), length),
                None => ("$", 0),
            };
            expanded += value;
            rest = &after[length..];
        }
        expanded + rest
    }

    fn value(&self, name: &str) -> &str {
        match name {
            "$" => "$",
            "ARGOCD_APP_NAME" => text(&self.application["metadata"]["name"]),
            "ARGOCD_APP_NAMESPACE" => text(&self.application["spec"]["destination"]["namespace"]),
            "ARGOCD_APP_PROJECT_NAME" => text(&self.application["spec"]["project"]),
            "ARGOCD_APP_SOURCE_REPO_URL" => text(&self.source["repoURL"]),
            "ARGOCD_APP_SOURCE_PATH" => text(&self.source["path"]),
            "ARGOCD_APP_SOURCE_TARGET_REVISION" => text(&self.source["targetRevision"]),
            // The commit that will be synced does not exist yet.
            "ARGOCD_APP_REVISION" | "ARGOCD_APP_REVISION_SHORT" | "ARGOCD_APP_REVISION_SHORT_8" => {
                "${ARGOCD_APP_REVISION}"
            }
            _ => "",
        }
    }
}

/// The name that follows a dollar sign, and how many bytes it takes with its braces.
fn variable_at(after: &str) -> Option<(&str, usize)> {
    if let Some(inside) = after.strip_prefix('{') {
        return Some(inside.split_once('}').map_or(("", 1), |(name, _)| (name, name.len() + 2)));
    }
    let is_special = after.starts_with(|first: char| "*#$@!?-".contains(first) || first.is_ascii_digit());
    let word = after.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'_').count();
    let length = if is_special { 1 } else { word };
    (length > 0).then(|| (&after[..length], length))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn expands_as_go_does() {
        let variables = BuildVariables { application: &json!({ "metadata": { "name": "web" } }), source: &Value::Null };
        assert_eq!(variables.expand("$ARGOCD_APP_NAME-${ARGOCD_APP_NAME}x"), "web-webx");
        assert_eq!(variables.expand("$$a $HOME$1b $ é$"), "$a b $ é$");
    }
}

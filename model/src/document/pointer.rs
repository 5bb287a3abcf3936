//! JSON pointers, as in RFC 6901.

use serde_json::Value;

/// The pointer to a member of what `parent` points to.
pub fn join(parent: &str, key: &str) -> String {
    format!("{parent}/{}", escape(key))
}

pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// The keys and list positions in a pointer.
pub fn steps(pointer: &str) -> impl DoubleEndedIterator<Item = String> {
    let steps = pointer.strip_prefix('/').into_iter().flat_map(|steps| steps.split('/'));
    steps.map(|step| step.replace("~1", "/").replace("~0", "~"))
}

/// Does the `add`, `replace` or `remove` of a JSON patch, which are all that a class may use. `None` if it does not apply.
///
/// The crate `json-patch` would do the same, and take the module past its size.
pub fn apply(document: &mut Value, operation: &str, pointer: &str, value: Value) -> Option<()> {
    let (parent, _) = pointer.rsplit_once('/')?;
    let last = steps(pointer).next_back()?;
    match (operation, document.pointer_mut(parent)?) {
        ("add", Value::Object(members)) => _ = members.insert(last, value),
        ("remove", Value::Object(members)) => _ = members.remove(&last)?,
        ("add", Value::Array(items)) if last == "-" => items.push(value),
        ("add", Value::Array(items)) => items.insert(last.parse().ok().filter(|at| *at <= items.len())?, value),
        ("remove", Value::Array(items)) => _ = items.remove(last.parse().ok().filter(|at| *at < items.len())?),
        ("replace", _) => *document.pointer_mut(pointer)? = value,
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn an_operation_does_what_the_library_does() {
        let original = json!({ "a/b": [1, { "c": 2 }] });
        for operation in ["add", "replace", "remove"] {
            for path in ["/a~1b", "/d", "/d/e", "/a~1b/-", "/a~1b/0", "/a~1b/2", "/a~1b/3", "/a~1b/1/c", "/a~1b/0/c"] {
                let (mut own, mut expected) = (original.clone(), original.clone());
                let step = serde_json::from_value(json!({ "op": operation, "path": path, "value": 9 })).unwrap();
                let applies = json_patch::patch(&mut expected, &[step]).is_ok();
                assert_eq!(super::apply(&mut own, operation, path, json!(9)).is_some(), applies, "{operation} {path}");
                assert_eq!(own, expected, "{operation} {path}");
            }
        }
    }
}

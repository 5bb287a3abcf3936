//! JSON pointers, as in RFC 6901.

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

//! Why it is not known what the devices of dynamic resource allocation come to.

#[derive(Clone)]
pub(crate) enum DeviceReason<'a> {
    /// A pod requests a resource that stands for a DeviceClass.
    ComesFromClass { resource: &'a str },
    /// They may decide how busy a Node is, and the input lacks the objects that `kubectl get` calls `missing`.
    NotShown { missing: &'static str },
    /// Some of a Node's devices are parts of the same hardware.
    Overlap,
}

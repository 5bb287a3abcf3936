//! The ExtensionConfig of a runtime extension.

use super::fields::{at, items, text};
use super::object::AnyObject;

/// Whether the extension offers to update machines in place. `None` until Cluster API has filled in its status.
pub fn updates_in_place(config: AnyObject<'_>) -> Option<bool> {
    let handlers = Some(at(config.json, "/status/handlers")).filter(|handlers| !handlers.is_null())?;
    let mut hooks = items(handlers).iter().map(|handler| text(at(handler, "/requestHook/hook")));
    Some(hooks.any(|hook| hook.starts_with("CanUpdateMachine")))
}

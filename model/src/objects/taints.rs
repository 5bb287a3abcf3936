//! Taints that are written as maps.

use crate::document::{Field, Path};
use crate::syntax::taint::Taint;

#[derive(Clone)]
pub struct ListedTaint<'a> {
    pub path: Path<'a>,
    pub taint: Taint<'a>,
    /// False if Cluster API sets it only once, for something on the Node to remove.
    pub is_lasting: bool,
}

/// Leaves out each taint that has a part of the wrong type.
pub(super) fn read<'a>(list: &Field<'a, '_>) -> Vec<ListedTaint<'a>> {
    let listed = |item: Field<'a, '_>| {
        let is_lasting = item.text("propagation") != Some("OnInitialization");
        let [key, value, effect] = ["key", "value", "effect"].map(|name| {
            let part = item.get(name);
            if part.is_set() { part.string() } else { Some("") }
        });
        let taint = item.map().and(Some(Taint { key: key?, value: value?, effect: effect? }))?;
        Some(ListedTaint { path: item.path, taint, is_lasting })
    };
    list.items().filter_map(listed).collect()
}

//! The Nodes that show a NodeClass's instance types. Many NodePools share a class, so each list is made once.

use std::cell::RefCell;
use std::collections::HashMap;

use model::objects::node_pool::NodeClassRef;

use crate::cluster::{ClusterState, Node};

#[derive(Default)]
pub(crate) struct Catalogues {
    /// The names of the Nodes, by the class's API group and name.
    by_class: RefCell<HashMap<(String, String), Vec<String>>>,
}

impl Catalogues {
    pub(crate) fn of_class<'c>(
        &self,
        class: NodeClassRef<'_>,
        state: &'c ClusterState,
        find: impl FnOnce() -> Vec<&'c Node>,
    ) -> Vec<&'c Node> {
        let mut by_class = self.by_class.borrow_mut();
        let entry = by_class.entry((class.group.to_owned(), class.name.to_owned()));
        let names = entry.or_insert_with(|| find().into_iter().map(|node| node.name().to_owned()).collect());
        names.iter().filter_map(|name| state.nodes.get(name)).collect()
    }
}

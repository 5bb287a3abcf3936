//! What Karpenter reports of a NodePool. No rule reads it.

use crate::document::Json;
use crate::syntax::quantity::Quantity;

pub struct PoolStatus<'a> {
    /// What its Nodes have together. `nodes` is among the resources.
    pub resources: Vec<(&'a str, Quantity)>,
    /// Karpenter's words for why it is not Ready, if it is not.
    pub not_ready: Option<&'a str>,
}

impl<'a> PoolStatus<'a> {
    pub(super) fn read(status: &Json<'a>) -> Self {
        let amounts = if let Json::Map(members) = status.key("resources") { *members } else { &[] };
        let resources = amounts.iter().filter_map(|(name, amount)| match amount {
            Json::Number(number) => Some((*name, Quantity::parse(&number.to_string())?)),
            _ => Some((*name, Quantity::parse(amount.as_str()?)?)),
        });
        let is_not_ready =
            |it: &&Json<'_>| it.key("type").as_str() == Some("Ready") && it.key("status").as_str() == Some("False");
        let condition = status.key("conditions").items().iter().find(is_not_ready);
        let words = |it: &Json<'a>| it.key("message").as_str().or(it.key("reason").as_str()).unwrap_or_default();
        Self { resources: resources.collect(), not_ready: condition.map(words) }
    }
}

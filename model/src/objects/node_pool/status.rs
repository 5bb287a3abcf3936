//! What Karpenter reports of a NodePool. No rule reads it.

use crate::document::Json;
use crate::syntax::quantity::Quantity;

pub struct PoolStatus<'a> {
    /// What its Nodes have together. `nodes` is among the resources.
    pub resources: Vec<(&'a str, Quantity)>,
    pub not_ready: Option<NotReady<'a>>,
}

/// Karpenter's words for why a NodePool is not Ready.
#[derive(Clone, Copy)]
pub struct NotReady<'a> {
    pub reason: &'a str,
    pub message: &'a str,
    /// Whether it finds fault with the NodePool itself, and not with its NodeClass.
    pub is_invalid: bool,
}

impl<'a> PoolStatus<'a> {
    pub(super) fn read(status: &Json<'a>) -> Self {
        let amounts = if let Json::Map(members) = status.key("resources") { *members } else { &[] };
        let resources = amounts.iter().filter_map(|(name, amount)| match amount {
            Json::Number(number) => Some((*name, Quantity::parse(&number.to_string())?)),
            _ => Some((*name, Quantity::parse(amount.as_str()?)?)),
        });
        Self { resources: resources.collect(), not_ready: NotReady::among(status.key("conditions").items()) }
    }
}

impl<'a> NotReady<'a> {
    /// `Unknown` is as bad as `False`. `Ready` only names the conditions that it waits for, so their words come first.
    fn among(conditions: &[Json<'a>]) -> Option<Self> {
        let text = |condition: &Json<'a>, field| condition.key(field).as_str().unwrap_or_default();
        let having = |kind, statuses: &[&str]| {
            conditions.iter().find(|it| text(it, "type") == kind && statuses.contains(&text(it, "status")))
        };
        let ready = having("Ready", &["False", "Unknown"])?;
        let invalid = having("ValidationSucceeded", &["False"]);
        let cause = invalid.or_else(|| having("NodeClassReady", &["False", "Unknown"])).unwrap_or(ready);
        Some(Self { reason: text(cause, "reason"), message: text(cause, "message"), is_invalid: invalid.is_some() })
    }
}

//! An entry of a NodePool's `limits`.

use crate::document::{Field, Json, Path};
use crate::sort::sorted_by;
use crate::syntax::quantity::Quantity;

pub struct ResourceLimit<'a> {
    pub path: Path<'a>,
    pub resource: &'a str,
    /// `None` if it has the wrong type.
    pub text: Option<&'a str>,
    /// `None` unless the text is a quantity.
    pub amount: Option<Quantity>,
}

impl<'a> ResourceLimit<'a> {
    pub(super) fn read_all(limits: &Field<'a, '_>) -> Vec<Self> {
        let all = limits.entries().filter(|(_, limit)| limit.is_set()).map(Self::read).collect();
        sorted_by(all, |a: &Self, b| a.resource.cmp(b.resource))
    }

    fn read((resource, limit): (&'a str, Field<'a, '_>)) -> Self {
        let text = match limit.json() {
            // The CRD takes a string or a whole number.
            Some(Json::Number(number)) if number.as_f64().is_some_and(|it| it.fract() == 0.0) => {
                Some(&*limit.path.arena.alloc_str(&number.to_string()))
            }
            _ => limit.string(),
        };
        Self { path: limit.path, resource, text, amount: text.and_then(Quantity::parse) }
    }
}

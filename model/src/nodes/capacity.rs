//! How much of a resource one Node has, by its group's capacity annotations.

use crate::document::Path;
use crate::objects::keys::capacity;
use crate::objects::metadata::StringMap;
use crate::syntax::label;
use crate::syntax::quantity::Quantity;
use crate::syntax::resource::{CPU, NODES};

pub struct NodeCapacity<'a> {
    pub amount: Quantity,
    /// The annotation that says so.
    pub source: Option<Path<'a>>,
}

impl<'a> NodeCapacity<'a> {
    /// `None` if it is not stated. A group that states its `cpu` and no devices has none.
    pub fn of(annotations: Option<&StringMap<'a>>, resource: &str) -> Option<Self> {
        if resource == NODES {
            return Some(Self { amount: Quantity::ONE, source: None });
        }
        let annotations = annotations?;
        let stated = |name| annotations.iter().find(|(key, _)| label::name_under(key, capacity::DOMAIN) == Some(name));
        let driver = stated("dra-driver").map(|(_, driver)| driver);
        let name = match capacity::name_for(resource) {
            Some(name) => name,
            None if stated("gpu-type").is_some_and(|(_, kind)| kind == resource) => "gpu-count",
            // The vendors name the driver of `nvidia.com/gpu` as `gpu.nvidia.com`.
            None if driver.is_some() => {
                let is_its_driver =
                    driver?.split_once('.') == resource.split_once('/').map(|(vendor, name)| (name, vendor));
                is_its_driver.then_some("gpu-count")?
            }
            None => return stated(CPU).map(|_| Self { amount: Quantity::ZERO, source: None }),
        };
        let (key, text) = stated(name)?;
        Some(Self { amount: Quantity::parse(text)?, source: Some(annotations.path_of(key)) })
    }
}

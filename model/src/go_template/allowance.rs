//! Bounds the time and the memory that templates take. A short one can copy a value many times over.

use std::cell::Cell;

use serde_json::Value;

use super::not_understood::NotUnderstood;

/// About what a value takes in memory, beside its text.
const BYTES_OF_A_VALUE: usize = 32;

/// How many more bytes may be copied.
pub struct Allowance(Cell<usize>);

impl Allowance {
    pub fn of_bytes(bytes: usize) -> Self {
        Self(Cell::new(bytes))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    pub fn spend(&self, bytes: usize) -> Result<(), NotUnderstood> {
        self.0.set(self.0.get().saturating_sub(bytes + BYTES_OF_A_VALUE));
        if self.is_spent() { Err(NotUnderstood::TooMuchWork) } else { Ok(()) }
    }

    pub fn spend_on(&self, value: &Value) -> Result<(), NotUnderstood> {
        self.spend(value.as_str().map_or(0, str::len))?;
        match value {
            Value::Array(items) => items.iter().try_for_each(|item| self.spend_on(item)),
            Value::Object(members) => {
                members.iter().try_for_each(|(key, item)| self.spend(key.len()).and_then(|()| self.spend_on(item)))
            }
            _ => Ok(()),
        }
    }
}

//! Whether two values are the same to Kubernetes.

use serde_json::Value;

/// As the API server sees them: a null is no field, and 3.0 is 3.
pub fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(a), Value::Object(b)) => {
            a.iter().all(|(key, value)| is_same(value, &new[key]))
                && b.iter().all(|(key, value)| value.is_null() || a.contains_key(key))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Number(a), Value::Number(b)) => a == b || ((a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64()),
        _ => old == new,
    }
}

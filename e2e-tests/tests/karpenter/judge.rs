//! What the module says of a NodePool with no CRD in front of it, as in the linter.

use e2e_tests::{no_lookups, policy};
use serde_json::json;

use crate::stage::Pool;

pub(crate) struct Verdict {
    pub is_denied: bool,
    /// The denial and the warnings.
    pub words: String,
}

pub(crate) fn judge(pool: &Pool) -> Verdict {
    let payload = json!({ "request": corpus::request(&pool.manifest, None), "settings": {} }).to_string();
    let answer = policy().validate(payload.as_bytes(), no_lookups()).unwrap();
    Verdict { is_denied: !answer.accepted, words: format!("{:?} {:?}", answer.message, answer.warnings) }
}

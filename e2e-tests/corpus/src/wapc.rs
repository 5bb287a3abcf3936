//! The host's side of one waPC call, for any wasm runtime.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use crate::case::not_found;

/// Answers a call for objects, given the apiVersion, kind, namespace and name. With no name, it gives a List.
pub type Lookup<'l> = dyn Fn([&str; 4]) -> Result<Option<Value>, String> + 'l;

/// A function that the module imports from `wapc`. Its parameters and results are all 32-bit integers.
#[derive(Clone, Copy)]
pub struct Import {
    pub name: &'static str,
    pub parameters: usize,
    pub results: usize,
    /// Takes the module's memory and the arguments. Its result is 0 if it has none.
    pub run: fn(&mut Conversation, &mut [u8], &Lookup<'_>, &[usize]) -> usize,
}

/// All that is linked, so a module with any other import fails to load.
pub const IMPORTS: [Import; 8] = [
    Import { name: "__guest_request", parameters: 2, results: 0, run: Conversation::give_request },
    Import { name: "__guest_response", parameters: 2, results: 0, run: Conversation::take_response },
    Import { name: "__guest_error", parameters: 2, results: 0, run: Conversation::take_error },
    Import { name: "__host_call", parameters: 8, results: 1, run: Conversation::answer_call },
    Import { name: "__host_response_len", parameters: 0, results: 1, run: |it, _, _, _| it.answer.len() },
    Import { name: "__host_error_len", parameters: 0, results: 1, run: |it, _, _, _| it.answer.len() },
    Import { name: "__host_response", parameters: 1, results: 0, run: Conversation::give_answer },
    Import { name: "__host_error", parameters: 1, results: 0, run: Conversation::give_answer },
];

pub struct Conversation {
    operation: String,
    payload: Vec<u8>,
    /// To the module's last call: an object, or an error.
    answer: Vec<u8>,
    outcome: Result<Vec<u8>, String>,
}

impl Conversation {
    pub fn new(operation: &str, payload: &[u8]) -> Self {
        let outcome = Err("no response".to_owned());
        Self { operation: operation.to_owned(), payload: payload.to_owned(), answer: Vec::new(), outcome }
    }

    /// The arguments of `__guest_call`, which is called after `wapc_init`.
    pub fn lengths(&self) -> Result<(u32, u32)> {
        Ok((self.operation.len().try_into()?, self.payload.len().try_into()?))
    }

    pub fn into_response(self) -> Result<Vec<u8>> {
        self.outcome.map_err(|error| anyhow!("the module returned an error: {error}"))
    }

    fn give_request(&mut self, memory: &mut [u8], _: &Lookup<'_>, arguments: &[usize]) -> usize {
        write(memory, arguments[0], self.operation.as_bytes());
        write(memory, arguments[1], &self.payload);
        0
    }

    fn take_response(&mut self, memory: &mut [u8], _: &Lookup<'_>, arguments: &[usize]) -> usize {
        self.outcome = Ok(read(memory, arguments).to_vec());
        0
    }

    fn take_error(&mut self, memory: &mut [u8], _: &Lookup<'_>, arguments: &[usize]) -> usize {
        self.outcome = Err(String::from_utf8_lossy(read(memory, arguments)).into_owned());
        0
    }

    /// The first four arguments are the binding and the namespace.
    fn answer_call(&mut self, memory: &mut [u8], lookup: &Lookup<'_>, arguments: &[usize]) -> usize {
        let found = answer(read(memory, &arguments[4..]), read(memory, &arguments[6..]), lookup);
        self.answer = found.as_ref().map_or_else(ToString::to_string, Value::to_string).into_bytes();
        found.is_ok().into()
    }

    fn give_answer(&mut self, memory: &mut [u8], _: &Lookup<'_>, arguments: &[usize]) -> usize {
        write(memory, arguments[0], &self.answer);
        0
    }
}

fn answer(operation: &[u8], payload: &[u8], lookup: &Lookup<'_>) -> Result<Value> {
    let request: Value = serde_json::from_slice(payload)?;
    let object = ["api_version", "kind", "namespace", "name"].map(|field| request[field].as_str().unwrap_or_default());
    let expected = match object {
        [_, _, "", ""] => "list_resources_all",
        [_, _, _, ""] => "list_resources_by_namespace",
        _ => "get_resource",
    };
    ensure!(operation == expected.as_bytes(), "unexpected host call");
    let mut found = lookup(object).map_err(anyhow::Error::msg)?.with_context(|| not_found(object))?;
    if let Some(masks) = request["field_masks"].as_array() {
        let masks: Vec<_> = masks.iter().filter_map(Value::as_str).chain(["apiVersion", "kind", "metadata"]).collect();
        found["items"].as_array_mut().into_iter().flatten().for_each(|item| keep_only(item, &masks));
    }
    Ok(found)
}

/// `masks` are paths with dots.
fn keep_only(value: &mut Value, masks: &[&str]) {
    let Some(members) = value.as_object_mut() else { return };
    members.retain(|name, member| {
        let below: Vec<_> =
            masks.iter().filter_map(|mask| mask.strip_prefix(name.as_str())?.strip_prefix('.')).collect();
        if !below.is_empty() {
            keep_only(member, &below);
        }
        !below.is_empty() || masks.contains(&name.as_str())
    });
}

/// `place` starts with an address and a length.
fn read<'m>(memory: &'m [u8], place: &[usize]) -> &'m [u8] {
    &memory[place[0]..][..place[1]]
}

fn write(memory: &mut [u8], at: usize, bytes: &[u8]) {
    memory[at..][..bytes.len()].copy_from_slice(bytes);
}

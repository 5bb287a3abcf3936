//! Calls the module's `validate` through waPC, in an interpreter.

use anyhow::{Context, Result};
use serde_json::Value;
use wasmi::{Caller, Engine, Linker, Memory, Module, Store};

/// Answers `get_resource`, given the apiVersion, kind, namespace and name.
type Lookup<'l> = &'l dyn Fn([&str; 4]) -> Option<Value>;

const OPERATION: &str = "validate";

pub(crate) struct Policy(Module);

struct Exchange<'e> {
    payload: &'e str,
    lookup: Lookup<'e>,
    /// The object that was looked up, or the error.
    looked_up: Vec<u8>,
    response: Vec<u8>,
}

type Host<'h, 'e> = Caller<'h, Exchange<'e>>;

impl Policy {
    pub(crate) fn load() -> Result<Self> {
        let bytes = std::fs::read(corpus::project_path("policy.wasm")).context("policy.wasm is missing; run `make`")?;
        Ok(Self(Module::new(&Engine::default(), bytes)?))
    }

    pub(crate) fn validate(&self, payload: &str, lookup: Lookup<'_>) -> Result<Vec<u8>> {
        let mut store =
            Store::new(self.0.engine(), Exchange { payload, lookup, looked_up: Vec::new(), response: Vec::new() });
        let mut linker = Linker::new(self.0.engine());
        linker.func_wrap("wapc", "__guest_request", |mut host: Host<'_, '_>, operation: u32, payload: u32| {
            let (memory, exchange) = memory(&host).data_and_store_mut(&mut host);
            write(memory, operation, OPERATION.as_bytes());
            write(memory, payload, exchange.payload.as_bytes());
        })?;
        for name in ["__guest_response", "__guest_error"] {
            linker.func_wrap("wapc", name, |mut host: Host<'_, '_>, at: u32, length: u32| {
                let (memory, exchange) = memory(&host).data_and_store_mut(&mut host);
                exchange.response = memory[at as usize..][..length as usize].to_vec();
            })?;
        }
        for name in ["__host_response", "__host_error"] {
            linker
                .func_wrap("wapc", &format!("{name}_len"), |host: Host<'_, '_>| host.data().looked_up.len() as u32)?;
            linker.func_wrap("wapc", name, |mut host: Host<'_, '_>, at: u32| {
                let (memory, exchange) = memory(&host).data_and_store_mut(&mut host);
                write(memory, at, &exchange.looked_up);
            })?;
        }
        // The first six arguments name the operation, which is always `get_resource`.
        linker.func_wrap(
            "wapc",
            "__host_call",
            |host: Host<'_, '_>, _: u32, _: u32, _: u32, _: u32, _: u32, _: u32, at: u32, length: u32| {
                u32::from(get_resource(host, at, length))
            },
        )?;

        let instance = linker.instantiate_and_start(&mut store, &self.0)?;
        instance.get_typed_func::<(), ()>(&store, "wapc_init")?.call(&mut store, ())?;
        let lengths = (OPERATION.len().try_into()?, payload.len().try_into()?);
        instance.get_typed_func::<(u32, u32), u32>(&store, "__guest_call")?.call(&mut store, lengths)?;
        Ok(store.into_data().response)
    }
}

fn get_resource(mut host: Host<'_, '_>, at: u32, length: u32) -> bool {
    let (memory, exchange) = memory(&host).data_and_store_mut(&mut host);
    let request: Value = serde_json::from_slice(&memory[at as usize..][..length as usize]).unwrap_or_default();
    let object = ["api_version", "kind", "namespace", "name"].map(|field| request[field].as_str().unwrap_or_default());
    let found = (exchange.lookup)(object);
    exchange.looked_up = found.as_ref().map_or_else(|| corpus::not_found(object), Value::to_string).into_bytes();
    found.is_some()
}

fn memory(host: &Host<'_, '_>) -> Memory {
    host.get_export("memory").and_then(|export| export.into_memory()).expect("the module exports its memory")
}

fn write(memory: &mut [u8], at: u32, bytes: &[u8]) {
    memory[at as usize..][..bytes.len()].copy_from_slice(bytes);
}

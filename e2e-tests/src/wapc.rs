//! A small waPC host on wasmtime. Like policy-server, it makes a new instance for every call.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use corpus::Answer;
use serde_json::Value;
use wasmtime::{Caller, Config, Engine, InstancePre, Linker, Memory, Module, Store, StoreLimits, StoreLimitsBuilder};

/// A module that outgrows this traps, which fails its test.
const MEMORY_CAP: usize = 64 << 20;
/// About what fits in the host's two seconds, and the same on every machine.
const FUEL_CAP: u64 = 10_000_000_000;

/// Answers `get_resource`, given the apiVersion, kind, namespace and name.
pub type Lookup = Rc<dyn Fn([&str; 4]) -> Result<Option<Value>, String>>;

pub fn no_lookups() -> Lookup {
    Rc::new(|object| panic!("the module looked up {object:?}"))
}

pub struct Guest {
    linked: InstancePre<State>,
}

pub struct Call {
    pub response: Vec<u8>,
    /// Instantiation and start-up included.
    pub fuel: u64,
    pub memory_bytes: usize,
}

struct State {
    operation: String,
    payload: Vec<u8>,
    outcome: Result<Vec<u8>, String>,
    lookup: Lookup,
    host_response: Vec<u8>,
    host_error: String,
    limits: StoreLimits,
}

impl Guest {
    pub fn load(path: &Path) -> Result<Self> {
        let engine = Engine::new(Config::new().consume_fuel(true))?;
        let module = Module::from_file(&engine, path)?;
        Ok(Self { linked: linker(&engine)?.instantiate_pre(&module)? })
    }

    pub fn validate(&self, payload: &[u8], lookup: Lookup) -> Result<Answer> {
        Answer::parse(&self.call("validate", payload, lookup)?.response)
    }

    pub fn validate_settings(&self, settings: &[u8]) -> Result<Value> {
        Ok(serde_json::from_slice(&self.call("validate_settings", settings, no_lookups())?.response)?)
    }

    pub fn call(&self, operation: &str, payload: &[u8], lookup: Lookup) -> Result<Call> {
        let state = State {
            operation: operation.to_owned(),
            payload: payload.to_owned(),
            outcome: Err("no response".to_owned()),
            lookup,
            host_response: Vec::new(),
            host_error: String::new(),
            limits: StoreLimitsBuilder::new().memory_size(MEMORY_CAP).build(),
        };
        let mut store = Store::new(self.linked.module().engine(), state);
        store.limiter(|state| &mut state.limits);
        store.set_fuel(FUEL_CAP)?;

        let instance = self.linked.instantiate(&mut store)?;
        instance.get_typed_func::<(), ()>(&mut store, "wapc_init")?.call(&mut store, ())?;
        let entry = instance.get_typed_func::<(u32, u32), u32>(&mut store, "__guest_call")?;
        entry.call(&mut store, (operation.len().try_into()?, payload.len().try_into()?))?;

        let memory_bytes = instance.get_memory(&mut store, "memory").context("no memory")?.data_size(&store);
        let fuel = FUEL_CAP - store.get_fuel()?;
        match store.into_data().outcome {
            Ok(response) => Ok(Call { response, fuel, memory_bytes }),
            Err(error) => bail!("the module returned an error: {error}"),
        }
    }
}

type Host<'a> = Caller<'a, State>;

/// Only waPC is linked, so a module with any other import fails to load.
fn linker(engine: &Engine) -> Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    linker.func_wrap("wapc", "__guest_request", |mut host: Host<'_>, operation: u32, payload: u32| {
        write(&mut host, operation, |state| state.operation.as_bytes());
        write(&mut host, payload, |state| &state.payload);
    })?;
    linker.func_wrap("wapc", "__guest_response", |mut host: Host<'_>, at: u32, length: u32| {
        host.data_mut().outcome = Ok(read(&mut host, at, length));
    })?;
    linker.func_wrap("wapc", "__guest_error", |mut host: Host<'_>, at: u32, length: u32| {
        host.data_mut().outcome = Err(String::from_utf8_lossy(&read(&mut host, at, length)).into_owned());
    })?;
    linker.func_wrap("wapc", "__host_call", host_call)?;
    linker.func_wrap("wapc", "__host_response_len", |host: Host<'_>| host.data().host_response.len() as u32)?;
    linker.func_wrap("wapc", "__host_response", |mut host: Host<'_>, at: u32| {
        write(&mut host, at, |it| &it.host_response)
    })?;
    linker.func_wrap("wapc", "__host_error_len", |host: Host<'_>| host.data().host_error.len() as u32)?;
    linker.func_wrap("wapc", "__host_error", |mut host: Host<'_>, at: u32| {
        write(&mut host, at, |it| it.host_error.as_bytes())
    })?;
    Ok(linker)
}

#[expect(clippy::too_many_arguments, reason = "waPC fixes the signature")]
fn host_call(
    mut host: Host<'_>,
    _binding: u32,
    _binding_length: u32,
    _namespace: u32,
    _namespace_length: u32,
    operation: u32,
    operation_length: u32,
    payload: u32,
    payload_length: u32,
) -> u32 {
    let (operation, payload) = (read(&mut host, operation, operation_length), read(&mut host, payload, payload_length));
    let state = host.data_mut();
    state.host_error.clear();
    match get_resource(&operation, &payload, &state.lookup) {
        Ok(object) => state.host_response = object.to_string().into_bytes(),
        Err(error) => state.host_error = error.to_string(),
    }
    state.host_error.is_empty().into()
}

fn get_resource(operation: &[u8], payload: &[u8], lookup: &Lookup) -> Result<Value> {
    ensure!(operation == b"get_resource", "unexpected host call");
    let request: Value = serde_json::from_slice(payload)?;
    let object = ["api_version", "kind", "namespace", "name"].map(|field| request[field].as_str().unwrap_or_default());
    lookup(object).map_err(anyhow::Error::msg)?.with_context(|| corpus::not_found(object))
}

fn memory(host: &mut Host<'_>) -> Memory {
    host.get_export("memory").and_then(|export| export.into_memory()).expect("the module exports its memory")
}

fn read(host: &mut Host<'_>, at: u32, length: u32) -> Vec<u8> {
    memory(host).data(&*host)[at as usize..][..length as usize].to_vec()
}

fn write(host: &mut Host<'_>, at: u32, bytes: impl Fn(&State) -> &[u8]) {
    let (memory, state) = memory(host).data_and_store_mut(&mut *host);
    let bytes = bytes(state);
    memory[at as usize..][..bytes.len()].copy_from_slice(bytes);
}

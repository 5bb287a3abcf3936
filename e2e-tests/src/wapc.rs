//! Runs a module in wasmtime. Like policy-server, it makes a new instance for every call.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use corpus::Answer;
use corpus::wapc::{self, Conversation, IMPORTS};
use serde_json::Value;
use wasmtime::{
    Caller, Config, Engine, FuncType, InstancePre, Linker, Module, Store, StoreLimits, StoreLimitsBuilder, Val, ValType,
};

/// A module that outgrows this traps, which fails its test.
const MEMORY_CAP: usize = 64 << 20;
/// About what fits in the host's two seconds, and the same on every machine.
const FUEL_CAP: u64 = 10_000_000_000;

pub type Lookup = Rc<wapc::Lookup<'static>>;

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
    conversation: Conversation,
    lookup: Lookup,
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
        let limits = StoreLimitsBuilder::new().memory_size(MEMORY_CAP).build();
        let state = State { conversation: Conversation::new(operation, payload), lookup, limits };
        let mut store = Store::new(self.linked.module().engine(), state);
        store.limiter(|state| &mut state.limits);
        store.set_fuel(FUEL_CAP)?;

        let instance = self.linked.instantiate(&mut store)?;
        instance.get_typed_func::<(), ()>(&mut store, "wapc_init")?.call(&mut store, ())?;
        let entry = instance.get_typed_func::<(u32, u32), u32>(&mut store, "__guest_call")?;
        let lengths = store.data().conversation.lengths()?;
        entry.call(&mut store, lengths)?;

        let memory_bytes = instance.get_memory(&mut store, "memory").context("no memory")?.data_size(&store);
        let fuel = FUEL_CAP - store.get_fuel()?;
        Ok(Call { response: store.into_data().conversation.into_response()?, fuel, memory_bytes })
    }
}

fn linker(engine: &Engine) -> Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    for import in IMPORTS {
        let signature =
            FuncType::new(engine, vec![ValType::I32; import.parameters], vec![ValType::I32; import.results]);
        linker.func_new("wapc", import.name, signature, move |mut host: Caller<'_, State>, arguments, results| {
            let memory = host.get_export("memory").and_then(|it| it.into_memory()).expect("memory is exported");
            let (memory, state) = memory.data_and_store_mut(&mut host);
            let arguments: Vec<_> = arguments.iter().filter_map(Val::i32).map(|it| it as u32 as usize).collect();
            results.fill(Val::I32((import.run)(&mut state.conversation, memory, &*state.lookup, &arguments) as i32));
            Ok(())
        })?;
    }
    Ok(linker)
}

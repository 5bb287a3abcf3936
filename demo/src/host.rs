//! Calls the module's `validate` in an interpreter.

use anyhow::{Context, Result};
use corpus::wapc::{Conversation, IMPORTS, Lookup};
use wasmi::{Caller, Engine, FuncType, Linker, Module, Store, Val, ValType};

pub(crate) struct Policy(Module);

type State<'l> = (Conversation, &'l Lookup<'l>);

impl Policy {
    pub(crate) fn load() -> Result<Self> {
        let bytes = std::fs::read(corpus::project_path("policy.wasm")).context("policy.wasm is missing; run `make`")?;
        Ok(Self(Module::new(&Engine::default(), bytes)?))
    }

    pub(crate) fn validate<'l>(&self, payload: &str, lookup: &'l Lookup<'l>) -> Result<Vec<u8>> {
        let mut store = Store::new(self.0.engine(), (Conversation::new("validate", payload.as_bytes()), lookup));
        let mut linker = Linker::new(self.0.engine());
        for import in IMPORTS {
            let signature = FuncType::new(vec![ValType::I32; import.parameters], vec![ValType::I32; import.results]);
            linker.func_new(
                "wapc",
                import.name,
                signature,
                move |mut host: Caller<'_, State<'l>>, arguments, results| {
                    let memory = host.get_export("memory").and_then(|it| it.into_memory()).expect("memory is exported");
                    let (memory, (conversation, lookup)) = memory.data_and_store_mut(&mut host);
                    let arguments: Vec<_> =
                        arguments.iter().filter_map(Val::i32).map(|it| it as u32 as usize).collect();
                    results.fill(Val::I32((import.run)(conversation, memory, *lookup, &arguments) as i32));
                    Ok(())
                },
            )?;
        }
        let instance = linker.instantiate_and_start(&mut store, &self.0)?;
        instance.get_typed_func::<(), ()>(&store, "wapc_init")?.call(&mut store, ())?;
        let lengths = store.data().0.lengths()?;
        instance.get_typed_func::<(u32, u32), u32>(&store, "__guest_call")?.call(&mut store, lengths)?;
        store.into_data().0.into_response()
    }
}

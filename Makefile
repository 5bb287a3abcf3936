CARGO ?= cargo
E2E = $(CARGO) test --locked --package e2e-tests
WASM_OUT = target/wasm/wasm32-unknown-unknown/wasm

.PHONY: all demo test e2e-tests test-cluster test-publish test-playground
.PHONY: bench fuzz lint generate address publish playground playground-site clean FORCE

all: policy.wasm

# Cargo knows what is out of date. The library is an rlib, as listing both types would turn LTO off.
policy.wasm: FORCE
	scripts/wasm-cargo rustc --locked --package node-autoscaling-policy --lib --crate-type cdylib \
		--features guest --profile wasm
	cp $(WASM_OUT)/node_autoscaling_policy.wasm $@

# FILE and SETTINGS travel in the environment, so that no name needs quoting.
demo: policy.wasm
	@$(CARGO) run --locked --package e2e-tests --example demo -- $${FILE:+"$$FILE"} $${SETTINGS:+"$$SETTINGS"}

test: policy.wasm
	$(CARGO) test --locked --workspace

e2e-tests: policy.wasm
	$(E2E) --test kwctl -- --nocapture

bench: policy.wasm
	scripts/wasm-cargo build --locked --package baseline --profile wasm
	cp $(WASM_OUT)/baseline.wasm target/accept-all.wasm
	scripts/wasm-cargo build --locked --package baseline --profile wasm --features sdk-parse
	cp $(WASM_OUT)/baseline.wasm target/sdk-parse.wasm
	$(CARGO) run --locked --package e2e-tests --example bench
	$(CARGO) bench --locked --package node-autoscaling-lint --bench scale

clean:
	$(CARGO) clean
	rm -rf policy.wasm .tools

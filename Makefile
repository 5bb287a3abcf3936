# CONTRIBUTING.md lists the targets. Variables such as FILE and REGISTRY reach the recipes through the
# environment, so that their values stay text.

E2E_TEST = cargo test --locked --package e2e-tests --test
E2E_RUN = cargo run --locked --package e2e-tests --example
WASM_OUT = target/wasm/wasm32-unknown-unknown
SITE = cargo run --locked --package playground --example site -- $(WASM_OUT)/playground/playground.wasm
OPT_IN_TESTS = --test kwctl --test cluster --test publish
KUBERNETES = 1.34.3
FUZZ_SECONDS ?= 180
PORT ?= 8080

# Puts a program on PATH for the rest of the line, from conda-forge if it is not there yet.
with = folder=$$(scripts/tool $(1) $(2)) && export PATH="$$PATH:$$folder" &&

.PHONY: all demo test e2e-tests test-cluster test-publish test-playground test-reproducible FORCE
.PHONY: lint generate bench fuzz mutants address publish playground playground-site clean

all: policy.wasm

# Cargo knows what is out of date. The library is an rlib, as listing both types would turn LTO off.
policy.wasm: FORCE
	scripts/wasm-cargo rustc --locked --package node-autoscaling-policy --lib --crate-type cdylib \
		--features guest --profile wasm
	cp $(WASM_OUT)/wasm/node_autoscaling_policy.wasm $@

demo: policy.wasm
	@$(E2E_RUN) demo -- $${FILE:+"$$FILE" $${SETTINGS:+"$$SETTINGS"}}

# Not --workspace: other features would be unified, and wasmtime compiled a second time.
test: policy.wasm
	cargo test --locked
	cargo test --locked --package e2e-tests

e2e-tests: policy.wasm
	$(E2E_TEST) kwctl -- --nocapture

test-cluster: policy.wasm
	@$(call with,etcd,etcd) \
	$(call with,kube-apiserver,kubernetes-server=$(KUBERNETES)) \
	$(call with,kubelet,kubernetes-node=$(KUBERNETES)) \
	$(call with,kubectl,kubernetes-client=$(KUBERNETES)) \
	$(E2E_TEST) cluster -- --nocapture --test-threads=1

test-publish: policy.wasm
	@$(call with,oras,oras) $(E2E_TEST) publish -- --nocapture

test-playground: playground-site
	npm --prefix playground test

test-reproducible: policy.wasm
	scripts/check-reproducible

address:
	@scripts/address "$$REGISTRY"

publish: policy.wasm
	@scripts/publish $${REGISTRY:+"$$REGISTRY"}

playground-site: playground/node_modules
	scripts/wasm-cargo build --locked --package playground --profile playground
	$(SITE)
	npm --prefix playground run --if-present bundle

playground: playground-site
	@$(SITE) $(PORT)

playground/node_modules: playground/package-lock.json
	npm --prefix playground ci
	touch $@

lint: playground-site
	cargo fmt --all --check
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --locked --workspace --all-targets $(OPT_IN_TESTS) -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	scripts/wasm-cargo clippy --locked --package node-autoscaling-policy --package baseline --package playground \
		--features node-autoscaling-policy/guest -- -D warnings
	npm --prefix playground run lint
	@$(call with,shellcheck,shellcheck) $(call with,actionlint,actionlint) shellcheck scripts/* .ci/run && actionlint

# The code is safe Rust, so no sanitizer and no nightly compiler are needed.
fuzz:
	@cargo fuzz --version || { echo 'Install it with: cargo install cargo-fuzz' >&2; exit 1; }
	$(E2E_RUN) fuzz_seeds
	for target in $$(cargo fuzz list); do \
		cargo fuzz run --sanitizer none --debug-assertions $$target -- -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

mutants:
	cargo mutants --package node-autoscaling-policy

generate:
	REGENERATE=1 $(E2E_TEST) generated

bench: policy.wasm
	scripts/wasm-cargo build --locked --package baseline --profile wasm
	cp $(WASM_OUT)/wasm/baseline.wasm target/accept-all.wasm
	scripts/wasm-cargo build --locked --package baseline --profile wasm --features sdk-parse
	cp $(WASM_OUT)/wasm/baseline.wasm target/sdk-parse.wasm
	$(E2E_RUN) bench
	cargo bench --locked --package node-autoscaling-lint --bench scale

clean:
	rm -rf policy.wasm target fuzz/target .tools

# CONTRIBUTING.md lists the targets. Variables such as FILE and REGISTRY reach the recipes through the
# environment, so that their values stay text.

# Always the whole workspace, even for one test. Cargo picks features by the packages that are named, and would compile
# the policy and most of its dependencies again for each choice.
CARGO_TEST = cargo test --locked --workspace
E2E_RUN = cargo run --locked --package e2e-tests --example
LINT_BENCH = cargo bench --locked --package node-autoscaling-lint --features cluster
WASM_OUT = target/wasm/wasm32-unknown-unknown
MODULE = $(WASM_OUT)/wasm/node_autoscaling_policy.wasm
SITE = target/debug/examples/site
# --all-targets leaves these out, even when they are named beside it.
OPT_IN_TESTS = --test kwctl --test cluster --test publish --test cron --test tools --test controllers --test karpenter
KUBERNETES = 1.34.3
FUZZ_SECONDS ?= 180
PORT ?= 8080

# With --jobs, cargo would look for make's job server, and warn that it is closed.
unexport MAKEFLAGS MFLAGS
# Go and Kubernetes' programs then collect garbage less often, which leaves the tests more of a small machine.
export GOGC ?= 400

# Puts a program on PATH for the rest of the line, from conda-forge if it is not there yet.
with = folder=$$(scripts/tool $(1) $(2)) && export PATH="$$PATH:$$folder" &&
with_kubernetes = $(call with,etcd,etcd) \
	$(call with,kube-apiserver,kubernetes-server=$(KUBERNETES)) \
	$(call with,kubelet,kubernetes-node=$(KUBERNETES)) \
	$(call with,kubectl,kubernetes-client=$(KUBERNETES))
# Never the Helm on PATH, which may be Helm 3.
with_helm = helm=$$(scripts/conda-install helm 'kubernetes-helm>=4') && export PATH="$$helm:$$PATH" &&
# Never the kubectl on PATH: older versions refuse some files that begin as JSON and go on as YAML.
with_pinned_kubectl = kubectl=$$(scripts/conda-install kubectl kubernetes-client=$(KUBERNETES)) && export PATH="$$kubectl:$$PATH" &&
with_renderers = $(with_helm) $(call with,kustomize,kustomize)
with_flux_build = flux_build=$$(scripts/go-module cluster-api build flux-build ./flux-build) && export PATH="$$PATH:$$flux_build" &&
with_go = $(call with,go,'go-nocgo>=1.26')
with_control_plane = $(with_kubernetes) \
	$(call with,kube-scheduler,kubernetes-server=$(KUBERNETES)) \
	$(call with,kube-controller-manager,kubernetes-server=$(KUBERNETES))
with_cluster_api = $(with_control_plane) \
	manager=$$(scripts/cluster-api manager) && \
	flux=$$(scripts/go-module cluster-api build flux-reconcile ./flux-reconcile) && \
	CLUSTER_API_SOURCE=$$(scripts/cluster-api source) && export CLUSTER_API_SOURCE PATH="$$PATH:$$manager:$$flux" &&
with_karpenter = $(with_control_plane) \
	controller=$$(scripts/go-module karpenter build karpenter-kwok sigs.k8s.io/karpenter/kwok) && \
	oracle=$$(scripts/go-module karpenter build karpenter-oracle ./oracle) && \
	KARPENTER_SOURCE=$$(scripts/go-module karpenter source sigs.k8s.io/karpenter) && \
	export KARPENTER_SOURCE PATH="$$PATH:$$controller:$$oracle" &&

.PHONY: all demo test e2e-tests test-cluster test-chart test-publish test-playground test-reproducible FORCE
.PHONY: test-cluster-api test-controllers test-karpenter test-cron test-crds test-lint-tools lint-archive debug-commands
.PHONY: lint generate bench bench-why bench-kubectl-why fuzz mutants address publish playground playground-site test-tools test-programs soak clean

all: policy.wasm

# Cargo knows what is out of date. The library is an rlib, as listing both types would turn LTO off.
# Compressed relocations make the module a twelfth smaller, and less inlining of serde a further twentieth.
# An equal module is not copied, as a test may be reading it.
policy.wasm: FORCE
	scripts/wasm-cargo rustc --locked --package node-autoscaling-policy --lib --crate-type cdylib \
		--features guest --profile wasm -- -C link-arg=--compress-relocations -C llvm-args=-inlinehint-threshold=50
	cmp -s $(MODULE) $@ || cp $(MODULE) $@

# With these two done, the test targets can run side by side: none installs what another needs, or waits for its build.
test-tools:
	@$(with_pinned_kubectl) $(with_renderers) $(call with,oras,oras) $(with_cluster_api) $(with_flux_build) $(with_karpenter) true

test-programs:
	$(CARGO_TEST) --no-run
	$(CARGO_TEST) --no-run $(OPT_IN_TESTS)

# Both commands, in target/debug. Cargo builds them with any test of their package, and then as the other tests need them.
debug-commands:
	$(CARGO_TEST) --no-run --test plugin

demo: policy.wasm
	@cargo run --locked --package demo -- $${FILE:+"$$FILE" $${SETTINGS:+"$$SETTINGS"}}

test: policy.wasm
	$(CARGO_TEST)

e2e-tests: policy.wasm
	$(CARGO_TEST) --test kwctl -- --nocapture

test-cluster: policy.wasm
	@$(with_kubernetes) $(CARGO_TEST) --test cluster -- --nocapture --test-threads=1 --skip chart:: $${ONLY:+"$$ONLY"}

test-chart: policy.wasm
	@$(with_kubernetes) $(with_helm) $(call with,oras,oras) $(CARGO_TEST) --test cluster -- --nocapture --test-threads=1 "chart::$$ONLY"

# Some controllers listen on every address, so cargo runs their tests in a network namespace of their own.
ON_LOOPBACK = --config 'target."cfg(unix)".runner = ["$(CURDIR)/scripts/loopback-only"]'
WITH_CHARTS = $${CHARTS:+--include-ignored}
CONTROLLERS_TEST = $(with_cluster_api) $(CARGO_TEST) --test controllers $(ON_LOOPBACK) -- --nocapture

# Each test has servers of its own, which mostly wait.
test-cluster-api: policy.wasm debug-commands
	@$(CONTROLLERS_TEST) --test-threads=2 "cluster_api::$$ONLY"

# The autoscaler and Kubewarden have fixed ports, so these take turns.
test-controllers: policy.wasm debug-commands
	@scripts/check-controllers
	@$(with_helm) $(call with,oras,oras) $(CONTROLLERS_TEST) --test-threads=1 $(WITH_CHARTS) $${ONLY:+"$$ONLY"}

test-karpenter: policy.wasm debug-commands
	@$(with_karpenter) $(CARGO_TEST) --test karpenter $(ON_LOOPBACK) -- --nocapture --test-threads=2 $(WITH_CHARTS) $${ONLY:+"$$ONLY"}

test-cron:
	@$(with_go) $(CARGO_TEST) --test cron -- --nocapture

test-crds:
	$(CARGO_TEST) --test agreement -- --ignored --nocapture

test-lint-tools:
	@$(with_pinned_kubectl) $(with_renderers) $(with_flux_build) $(call with,jq,jq) $(call with,curl,curl) \
		$(call with,pre-commit,pre-commit) $(CARGO_TEST) --test tools -- --nocapture $${ONLY:+"$$ONLY"}

test-publish: policy.wasm
	@$(with_helm) $(call with,oras,oras) $(CARGO_TEST) --test publish -- --nocapture

test-playground: playground-site
	npm --prefix playground test

test-reproducible: policy.wasm
	scripts/check-reproducible

soak:
	@scripts/soak $$SUITES

# LINT_TARGET is a Rust target, for the release's static Linux builds.
lint-archive:
	cargo build --locked --release --package node-autoscaling-lint --features cluster $${LINT_TARGET:+--target "$$LINT_TARGET"}
	@scripts/lint-archive "target/$${LINT_TARGET:+$$LINT_TARGET/}release" target/dist

# Artifact Hub's file is generated from the metadata.
address:
	@scripts/address "$$REGISTRY" && scripts/publisher
	@[ -z "$$AUTHOR$$SOURCE$$URL" ] || $(MAKE) --no-print-directory generate

publish: policy.wasm
	@module=$$(scripts/publish $${REGISTRY:+"$$REGISTRY"}) && echo "$$module" && scripts/publish-chart "$$module"

playground-site: playground/node_modules
	scripts/wasm-cargo build --locked --package playground --profile playground
	cargo build --locked --workspace --example site
	$(SITE) assemble $(WASM_OUT)/playground/playground.wasm
	npm --prefix playground run bundle

playground: playground-site
	@$(SITE) serve $(PORT)

playground/node_modules: playground/package-lock.json
	npm --prefix playground ci
	touch $@

lint: playground-site
	cargo fmt --all --check
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --workspace $(OPT_IN_TESTS) -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	scripts/wasm-cargo clippy --locked --package node-autoscaling-policy --package baseline --package playground \
		--features node-autoscaling-policy/guest -- -D warnings
	npm --prefix playground run lint
	@$(with_go) cd tests/cron/oracle && test -z "$$(gofmt -l .)" && go vet .
	scripts/go-module cluster-api lint
	scripts/go-module karpenter lint
	@$(with_helm) helm lint --strict charts/node-autoscaling-policy --set 'repository=host/org,covers={cluster-api,scale}'
	@$(call with,shellcheck,shellcheck) $(call with,actionlint,actionlint) shellcheck scripts/* action/* .ci/run && actionlint

# The code is safe Rust, so no sanitizer and no nightly compiler are needed.
fuzz:
	@cargo fuzz --version || { echo 'Install it with: cargo install cargo-fuzz' >&2; exit 1; }
	$(E2E_RUN) fuzz_seeds
	for target in $$(cargo fuzz list); do \
		cargo fuzz run --sanitizer none --debug-assertions $$target -- -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

# A change to any of these meets the tests of all, as the model and the fleet are tested mostly through their users.
MUTATED = node-autoscaling-model node-autoscaling-policy node-autoscaling-fleet node-autoscaling-lint xtask

# SINCE is a commit: only the lines that changed after it are mutated.
mutants:
	mkdir -p target && git diff "$${SINCE:-HEAD}" -- '*.rs' >target/changed.diff
	cargo mutants $(MUTATED:%=--package %) $(MUTATED:%=--test-package %) $${SINCE:+--in-diff target/changed.diff}

generate:
	cargo run --locked --package xtask -- generate

# The host is optimised, as policy-server is. Otherwise its own work would swamp that of a small request.
bench: policy.wasm
	scripts/wasm-cargo build --locked --package baseline --profile wasm
	cp $(WASM_OUT)/wasm/baseline.wasm target/accept-all.wasm
	scripts/wasm-cargo build --locked --package baseline --profile wasm --features sdk-parse
	cp $(WASM_OUT)/wasm/baseline.wasm target/sdk-parse.wasm
	$(E2E_RUN) bench --release
	$(LINT_BENCH) --bench scale
	$(MAKE) bench-why bench-kubectl-why
	@$(with_renderers) $(LINT_BENCH) --bench repository

bench-why:
	@$(call with,jq,jq) $(LINT_BENCH) --bench why -- $${ONLY:+"$$ONLY"}

# Only the command is optimised. The example just fills the API server, and holds the clock.
bench-kubectl-why:
	$(LINT_BENCH) --bench why --no-run
	cargo build --locked --workspace --example bench_kubectl_why
	@$(with_kubernetes) target/debug/examples/bench_kubectl_why target/release/kubectl-why

clean:
	rm -rf policy.wasm target fuzz/target .tools

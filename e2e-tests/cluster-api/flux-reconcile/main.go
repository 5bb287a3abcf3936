// Command flux-reconcile does what one reconcile of a Flux Kustomization does to the manifests on standard input.
//
// Flux's library asks the API server for a dry run of each object, and applies those whose result differs from what is
// stored. This prints, as JSON, what it did with each: "created", "configured" (it saw drift) or "unchanged". Admission
// warnings go to standard error, as kubectl prints them. KUBECONFIG names the cluster.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/jsondiff"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var owner = ssa.Owner{Field: "kustomize-controller", Group: "kustomize.toolkit.fluxcd.io"}

func main() {
	ignored := flag.String("ignore", "", "a JSON pointer, as in the Kustomization's spec.ignore")
	flag.Parse()
	if err := reconcile(*ignored); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func reconcile(ignored string) error {
	objects, err := utils.ReadObjects(os.Stdin)
	if err != nil {
		return fmt.Errorf("reading the manifests: %w", err)
	}
	if err := normalize.UnstructuredList(objects); err != nil {
		return fmt.Errorf("normalising the manifests: %w", err)
	}
	manager, err := connect(os.Getenv("KUBECONFIG"))
	if err != nil {
		return fmt.Errorf("connecting to the cluster that KUBECONFIG names: %w", err)
	}
	manager.SetOwnerLabels(objects, "fleet", "flux-system")
	changes, err := manager.ApplyAllStaged(context.Background(), objects, applyOptions(ignored))
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(changes.ToMap())
}

func connect(kubeconfig string) (*ssa.ResourceManager, error) {
	// Unlike the usual loader, this never falls back on another cluster.
	file, err := clientcmd.LoadFromFile(kubeconfig)
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	config.WarningHandler = rest.NewWarningWriter(os.Stderr, rest.WarningWriterOptions{Deduplicate: true})
	cluster, err := client.New(config, client.Options{})
	if err != nil {
		return nil, err
	}
	poller := polling.NewStatusPoller(cluster, cluster.RESTMapper(), polling.Options{})
	return ssa.NewResourceManager(cluster, poller, owner), nil
}

// kustomize-controller takes over the fields that kubectl wrote, so that its apply removes those that Git lacks.
func applyOptions(ignored string) ssa.ApplyOptions {
	options := ssa.DefaultApplyOptions()
	options.Cleanup.Annotations = []string{corev1.LastAppliedConfigAnnotation}
	options.Cleanup.FieldManagers = []ssa.FieldManager{{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationApply}}
	for _, name := range []string{"kubectl", "before-first-apply", owner.Field} {
		updater := ssa.FieldManager{Name: name, OperationType: metav1.ManagedFieldsOperationUpdate}
		options.Cleanup.FieldManagers = append(options.Cleanup.FieldManagers, updater)
	}
	if ignored != "" {
		options.DriftIgnoreRules = []jsondiff.IgnoreRule{{Paths: []string{ignored}}}
	}
	return options
}

// Command flux-build prints what Flux would apply for one Kustomization.
//
// Usage: flux-build ROOT KUSTOMIZATION [FILE...]
//
// ROOT is a copy of the repository, as Flux's generator writes into it. KUSTOMIZATION is a file that starts with a Flux
// Kustomization. The ConfigMaps and Secrets in each FILE stand for those in the cluster.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fluxcd/pkg/kustomize"
	"github.com/fluxcd/pkg/ssa/utils"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "Usage: flux-build ROOT KUSTOMIZATION [FILE...]")
		os.Exit(2)
	}
	if err := build(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func build(root, kustomizationFile string, clusterFiles []string) error {
	objects, err := readObjects(kustomizationFile)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return errors.New(kustomizationFile + " holds no object")
	}
	flux := *objects[0]
	stored, err := readObjects(clusterFiles...)
	if err != nil {
		return err
	}

	path, _, _ := unstructured.NestedString(flux.Object, "spec", "path")
	folder := filepath.Join(root, path)
	if _, err := kustomize.NewGenerator(root, flux).WriteFile(folder); err != nil {
		return fmt.Errorf("generating the kustomization: %w", err)
	}
	const allowRemoteBases = false
	built, err := kustomize.SecureBuild(root, folder, allowRemoteBases)
	if err != nil {
		return fmt.Errorf("building: %w", err)
	}

	if postBuild, isSet, _ := unstructured.NestedMap(flux.Object, "spec", "postBuild"); isSet {
		always := kustomize.SubstituteWithAlways(postBuild["substituteStrategy"] == "Always")
		for _, resource := range built.Resources() {
			// It changes the resource in place.
			_, err := kustomize.SubstituteVariables(context.Background(), cluster{objects: stored}, flux, resource, always)
			if err != nil {
				return fmt.Errorf("substituting in %s: %w", resource.CurId(), err)
			}
		}
	}

	text, err := built.AsYaml()
	if err != nil {
		return err
	}
	applied, err := utils.ReadObjects(bytes.NewReader(text))
	if err != nil {
		return fmt.Errorf("reading what was built: %w", err)
	}
	labels, _, _ := unstructured.NestedStringMap(flux.Object, "spec", "commonMetadata", "labels")
	annotations, _, _ := unstructured.NestedStringMap(flux.Object, "spec", "commonMetadata", "annotations")
	utils.SetCommonMetadata(applied, labels, annotations)
	printed, err := utils.ObjectsToYAML(applied)
	if err != nil {
		return err
	}
	_, err = fmt.Print(printed)
	return err
}

func readObjects(files ...string) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		objects, err := utils.ReadObjects(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, fmt.Errorf("reading %s: %w", name, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// cluster answers Get, which is all that the substitution calls.
type cluster struct {
	client.Client
	objects []*unstructured.Unstructured
}

func (c cluster) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	wanted, err := apiutil.GVKForObject(into, scheme.Scheme)
	if err != nil {
		return err
	}
	for _, object := range c.objects {
		if object.GroupVersionKind() == wanted && client.ObjectKeyFromObject(object) == key {
			return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, into)
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: wanted.Kind}, key.Name)
}

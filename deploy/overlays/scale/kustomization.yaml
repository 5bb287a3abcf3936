# A policy of its own: apply it beside the base, or beside another overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [policy.yaml, rbac.yaml]

# For ../../command/secrets/planted.rs. It puts a marker in the place of each SECRET, and a harmless value in that of each SHOWN.
anchors:
  - &capi cluster.x-k8s.io/v1beta2
  - &machines {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
  - &configs {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
  - &planes {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate}
  - &talos {apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, kind: TalosConfigTemplate}
  - &nodeadm {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
  - &lookalikes {name: SECRET, value: SECRET, image: SECRET, version: SECRET, labels: {a: SECRET}}
  - &kubeadm
    files: [{path: SECRET, content: SECRET, contentFrom: {secret: {name: SECRET, key: SECRET}}}]
    preKubeadmCommands: [docker login -p SECRET]
    users: [{name: SECRET, passwd: SECRET, sshAuthorizedKeys: [SECRET]}]
    joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: SECRET, value: SECRET}]}}
  - &machine
    instanceType: SHOWN
    ami: {id: SHOWN}
    image: https://ci:SECRET@r.example/node
    sshKeyName: SECRET
    additionalTags: *lookalikes
manifests:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {name: kubeadm, labels: {team: SHOWN}, annotations: {version: SECRET, name: SECRET}}
    spec:
      replicas: 3
      version: SHOWN
      machineTemplate: {spec: {infrastructureRef: {<<: *machines, name: plain}}}
      kubeadmConfigSpec:
        <<: *kubeadm
        initConfiguration: {bootstrapTokens: [{token: SECRET}]}
        clusterConfiguration:
          etcd: {local: {imageTag: SHOWN}}
          apiServer: {extraArgs: [{name: oidc-client-secret, value: SECRET}], extraEnvs: [*lookalikes]}
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: RKE2ControlPlane
    metadata: {name: rke2}
    spec:
      replicas: 3
      version: SHOWN
      machineTemplate: {infrastructureRef: {<<: *machines, name: SHOWN}}
      agentConfig: {kubelet: {extraArgs: [token=SECRET], extraEnv: {image: SECRET}}, additionalUserData: {config: SECRET}}
      privateRegistriesConfig: {mirrors: {r.example: {endpoint: [SECRET]}}}
  - apiVersion: *capi
    kind: MachineDeployment
    metadata: {name: talos, annotations: {example.com/token: SECRET}}
    spec:
      clusterName: plain
      replicas: 2
      template:
        metadata: {annotations: {image: SECRET}}
        spec: {version: SHOWN, infrastructureRef: {<<: *machines, name: plain}, bootstrap: {configRef: {<<: *talos, name: talos}}}
  - apiVersion: *capi
    kind: MachinePool
    metadata: {name: eks}
    spec: {clusterName: plain, replicas: 2, template: {spec: {bootstrap: {configRef: {<<: *nodeadm, name: eks}}}}}
  - {<<: *machines, metadata: {name: plain}, spec: {template: {spec: *machine}}}
  - <<: *talos
    metadata: {name: talos}
    spec: {template: {spec: {data: SECRET, strategicPatches: ["machine: {token: SECRET}"], configPatches: [{op: add, path: /cluster/secret, value: SECRET}]}}}
  - {<<: *nodeadm, metadata: {name: eks}, spec: {template: {spec: {preNodeadmCommands: [SECRET], containerd: {config: SECRET}}}}}

  - apiVersion: *capi
    kind: ClusterClass
    metadata: {name: standard}
    spec:
      controlPlane: {templateRef: {<<: *planes, name: plane}, machineInfrastructure: {templateRef: {<<: *machines, name: classed}}}
      workers:
        machineDeployments:
          - class: general
            metadata: {annotations: {version: SECRET}}
            bootstrap: {templateRef: {<<: *configs, name: boot}}
            infrastructure: {templateRef: {<<: *machines, name: classed}}
      variables:
        - {name: fallback, schema: {openAPIV3Schema: {type: string, default: SECRET}}}
      patches:
        - name: login
          definitions:
            - selector: {<<: *configs, matchResources: &general {machineDeploymentClass: {names: [general]}}}
              jsonPatches:
                - {op: add, path: /spec/template/spec/postKubeadmCommands, valueFrom: {template: '["login SECRET {{ .stored }} {{ .fallback }}"]'}}
                - {op: add, path: /spec/template/spec/ignition, value: {containerLinuxConfig: {additionalConfig: SECRET}}}
                - {op: add, path: /spec/template/spec/bootCommands, valueFrom: {template: "[{{ quote .version }}, {{ quote .registry.image }}, {{ quote .own }}]"}}
            - selector: {<<: *machines, matchResources: *general}
              jsonPatches:
                - {op: add, path: /spec/template/spec/tenancy, valueFrom: {variable: password}}
                - {op: add, path: /spec/template/spec/userData, valueFrom: {variable: instanceType}}
        - name: broken
          definitions:
            - selector: {<<: *machines, matchResources: {controlPlane: true}}
              jsonPatches:
                - {op: add, path: /spec/template/spec/cloudInit, valueFrom: {template: "{{ SECRET }}"}}
                - {op: replace, path: /spec/template/spec/absent/field, value: SECRET}
  - {<<: *machines, metadata: {name: classed}, spec: {template: {metadata: {annotations: {name: SECRET}}, spec: *machine}}}
  - {<<: *configs, metadata: {name: boot}, spec: {template: {spec: *kubeadm}}}
  - {<<: *planes, metadata: {name: plane}, spec: {template: {spec: {kubeadmConfigSpec: *kubeadm}}}}
  - apiVersion: *capi
    kind: Cluster
    metadata: {name: prod}
    spec:
      topology:
        classRef: {name: standard}
        version: SHOWN
        controlPlane: {replicas: 3}
        variables:
          - {name: version, value: SECRET}
          - {name: instanceType, value: SECRET}
          - {name: registry, value: {image: SECRET}}
          - {name: password, value: SHOWN}
        workers:
          machineDeployments:
            - {name: web, class: general, replicas: 4, failureDomain: SHOWN, metadata: {annotations: {size: SECRET}}, variables: {overrides: [{name: own, value: SECRET}]}}
  - apiVersion: *capi
    kind: Cluster
    metadata: {name: classless}
    spec:
      topology:
        classRef: {name: elsewhere}
        version: v1.34.1
        variables: [{name: class, value: SECRET}, {name: name, value: SECRET}, {name: topology, value: {version: SECRET}}]
        workers: {machineDeployments: [{name: web, class: SHOWN, replicas: 1}]}

  - apiVersion: provisioning.cattle.io/v1
    kind: Cluster
    metadata: {name: rancher}
    spec:
      kubernetesVersion: SHOWN
      agentEnvVars: [{name: SECRET, value: SECRET}]
      rkeConfig:
        machineGlobalConfig: {token: SECRET}
        machinePools: [{name: web, quantity: 2, machineConfigRef: {kind: Amazonec2Config, name: web}}]
  - {apiVersion: rke-machine-config.cattle.io/v1, kind: Amazonec2Config, metadata: {name: web}, instanceType: SHOWN, secretKey: SECRET}

  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        metadata: {labels: {team: SHOWN}, annotations: {version: SECRET}}
        spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: web}, requirements: []}
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: web}
    spec:
      amiSelectorTerms: [{id: SHOWN}]
      blockDeviceMappings: [{ebs: {volumeSize: SHOWN, kmsKeyID: SECRET}}]
      userData: SECRET
      tags: {name: SECRET}
live:
  - apiVersion: *capi
    kind: Cluster
    metadata: {name: prod, namespace: default, annotations: {version: SECRET}}
    spec: {topology: {variables: [{name: stored, value: SECRET}]}}
  - apiVersion: *capi
    kind: Cluster
    metadata: {name: classless, namespace: default}
    spec: {topology: {variables: [{name: image, value: SECRET}]}}
  - {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: node-a, labels: {karpenter.sh/nodepool: web}, annotations: {name: SECRET}}}

# Labels and taints that a boot command fills in.
cases:
  - name: sed fills in a value
    object: {<<: *kc, spec: {preKubeadmCommands: [&sed 'sed -i "s/@@ZONE@@/$(cat /etc/zone)/" /run/kubeadm/kubeadm-join-config.yaml'], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "topology.kubernetes.io/zone=@@ZONE@@"}}}}}
  - {name: or a taint's, object: {<<: *kc, spec: {preKubeadmCommands: [*sed], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {register-with-taints: "zone=@@ZONE@@:NoSchedule"}}}}}}
  - {name: envsubst need not name its variables, object: {<<: *kc, spec: {preKubeadmCommands: [envsubst < /etc/kubeadm.yml > /tmp/filled], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "a=$ZONE,b=rack-$RACK"}}}}}}
  - name: a script among the files
    object: {<<: *kc, spec: {preKubeadmCommands: [/fill.sh], files: [{path: /fill.sh, content: "fill A B C __D__"}], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "a=%A%,b=<B>,c={C},d=__D__"}}}}}
  - name: with no command, nothing fills it in
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "a=@@ZONE@@,b=$ZONE"}}}}}
    expect: {denied: [kubelet-label-refused, kubelet-label-refused]}
  - name: a script in the image may
    object: {<<: *kc, spec: {preKubeadmCommands: [/opt/prepare.sh], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "a=@@ZONE@@,b=@@ZONE@@"}}}}}
    expect: {warned: [provider-value-ignored], says: ['"@@ZONE@@" is named by no boot command']}
  - {name: other malformed values are still refused, object: {<<: *kc, spec: {preKubeadmCommands: [*sed], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "a=ops@example.com,b=5%,c=5$"}}}}}, expect: {denied: [kubelet-label-refused, kubelet-label-refused, kubelet-label-refused]}}
  - {name: so is a reserved key, object: {<<: *kc, spec: {preKubeadmCommands: [*sed], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "node-role.kubernetes.io/a=@@ZONE@@"}}}}}, expect: {denied: [kubelet-label-refused], says: [reserved key]}}
  - name: and a denied domain
    settings: {nodeLabels: {deniedDomains: [pci.example.com]}}
    object: {<<: *kc, spec: {preKubeadmCommands: [*sed], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "pci.example.com/a=@@ZONE@@,@@ZONE@@.pci.example.com/b=c"}}}}}
    expect: {denied: [label-domain-denied, label-domain-denied]}
  - {name: commands of the wrong type are not judged, object: {<<: *kc, spec: {preKubeadmCommands: [3, a], files: a}}}
  - {name: RKE2, object: {<<: *rke2, spec: {preRKE2Commands: [*sed], agentConfig: &agent {nodeLabels: [a=@@ZONE@@], nodeTaints: ["b=@@ZONE@@:NoSchedule"]}}}}
  - {name: K3s, object: {<<: *kcp, kind: KThreesControlPlane, spec: {kthreesConfigSpec: {preK3sCommands: [*sed], agentConfig: *agent}}}}
  - name: a class's patch does not show the template's commands, and Talos has none
    object:
      <<: *class
      spec:
        patches:
          - name: zone
            definitions:
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
                jsonPatches: [{op: add, path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/node-labels, value: a=@@ZONE@@}]
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: TalosConfigTemplate}
                jsonPatches: [{op: add, path: /spec/template/spec/strategicPatches, value: ["machine: {nodeLabels: {b: '@@ZONE@@'}}"]}]
    expect: {denied: [kubelet-label-refused], says: [Talos refuses]}
  - name: a placeholder that is a sound value is not predicted
    settings: &looking {lookups: true}
    object: &group {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: a}}}}}}
    lookups:
      - get: &get [bootstrap.cluster.x-k8s.io/v1beta2, KubeadmConfig, default, a]
        returns: {<<: *kc, spec: {preKubeadmCommands: ['sed -i -e "s|zone=ZONE|zone=$Z|;s/RACK/$R/" -e "s/provider: external/a/" /run/kubeadm/kubeadm-join-config.yaml', sed -i s/ssd/hdd/ /etc/fstab], joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "zone=ZONE,rack=r-RACK,disk=ssd,net=external,a=b__c__d"}}}}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b__c__d,disk=ssd,net=external", *marker : '{"version":1,"labels":{"value":"a=b__c__d,disk=ssd,net=external","lookedUp":"a=b__c__d,disk=ssd,net=external"}}'}}}
  - name: nor is a value that an unknown one replaces
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "a=b,c=d --node-labels=a={{ ds.a }}"}}}}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "c=d", *marker : '{"version":1,"labels":{"value":"c=d","lookedUp":"c=d"}}'}}}
  - name: a variable that reaches the cluster with no command to fill it in
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "zone=${ZONE}"}}}}}
    request: &in-a-cluster {dryRun: false}
    expect: &unfilled {warned: [provider-value-ignored], says: [nothing here fills in]}
  - {name: a cloud's pool fills in none, object: {<<: *eks-pool, spec: {labels: {team: "{{ .Values.team }}"}}}, request: *in-a-cluster, expect: *unfilled}

// Small manifests for the tests.

const LIMIT = "cluster.x-k8s.io/cluster-api-autoscaler-node-group";

/**
 * A MachineDeployment of 11 lines, with its min on line 6 and its max on line 7.
 * @param {string} name
 * @param {number | string} min
 * @param {number | string} max
 * @returns {string}
 */
export const group = (name, min, max) => `apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: ${name}
  annotations:
    ${LIMIT}-min-size: "${min}"
    ${LIMIT}-max-size: "${max}"
spec:
  clusterName: prod
  selector: {}
  template: {}
`;

/**
 * A group with neither limits nor a fault.
 * @param {string} name
 * @returns {string}
 */
export const soundGroup = (name) => `apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: ${name}}
spec: {clusterName: prod, replicas: 2}
`;

/**
 * A group that is warned of having a max and no min.
 * @param {string} name
 * @returns {string}
 */
export const warnedGroup = (name) => soundGroup(`${name}, annotations: {${LIMIT}-max-size: "4"}`);

/** The class's min is above the Cluster's max. */
export const CLASS_AND_CLUSTER = `apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: standard}
spec:
  workers:
    machineDeployments:
      - class: worker
        metadata:
          annotations:
            ${LIMIT}-min-size: "5"
            ${LIMIT}-max-size: "9"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: prod}
spec:
  topology:
    classRef: {name: standard}
    workers:
      machineDeployments:
        - name: web
          class: worker
          metadata:
            annotations:
              ${LIMIT}-max-size: "3"
`;

/**
 * @param {...string} documents
 * @returns {string}
 */
export const joined = (...documents) => documents.join("---\n");

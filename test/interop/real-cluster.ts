/** Stands in for TKE, the kubelets and the controllers around a real API server. */
import { readFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { parse } from 'yaml';
import type { Simulation } from '../../simulators/simulation.ts';
import type { ClusterUnderTest } from '../tencent/drain-cases.ts';
import { type ApiServer, USER } from './kubernetes.ts';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const BUDGETS = '/apis/policy/v1/namespaces/default/poddisruptionbudgets';

/** The role that the manual gives, which the tests thereby show to be enough. */
const ROLE = parse(/```yaml\n(apiVersion: rbac.*?)```/s.exec(readFileSync('docs/clouds/tencent-tke.md', 'utf8'))[1]);

const ownedBy = (kind, name) => ({
  ownerReferences: [{ apiVersion: 'apps/v1', kind, name, uid: name, controller: true }],
});

export async function bindRole({ admin }: ApiServer): Promise<void> {
  await admin('POST', `${RBAC}/clusterroles`, ROLE);
  await admin('POST', `${RBAC}/clusterrolebindings`, {
    metadata: ROLE.metadata,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: ROLE.metadata.name },
    subjects: [{ kind: 'User', name: USER }],
  });
}

/** Makes the simulated TKE hand out the real server's kubeconfig. */
export function serveKubeconfig(simulation: Simulation, { kubeconfig }: ApiServer): void {
  const { intercept } = simulation;
  simulation.intercept = (call, request) => {
    if (call.action === 'DescribeClusterKubeconfig') {
      call.run = () => ({ status: 200, body: { Response: { Kubeconfig: kubeconfig, RequestId: 'real' } } });
    }
    return intercept?.(call, request);
  };
}

/** Empties the server, and fills it with these machines' nodes and pods. */
export async function realCluster({ admin }: ApiServer, machines: string[]) {
  const nodeOf = (machine) => `10.0.0.${machines.indexOf(machine) + 1}`;
  const pods = async () => (await admin('GET', '/api/v1/pods')).items;
  let allowed: number | undefined;

  async function addPod(machine, namespace, metadata) {
    const path = `/api/v1/namespaces/${namespace}/pods`;
    const spec = { nodeName: nodeOf(machine), containers: [{ name: 'main', image: 'none' }] };
    await admin('POST', path, { metadata, spec });
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    await admin('PATCH', `${path}/${metadata.name}/status`, { status });
  }

  async function grant(rules) {
    await admin('PATCH', `${RBAC}/clusterroles/${ROLE.metadata.name}`, { rules });
    // The authorizer learns of a change a moment later.
    const spec = { user: USER, resourceAttributes: { verb: 'patch', resource: 'nodes' } };
    await vi.waitFor(async () => {
      const { status } = await admin('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec });
      expect(status.allowed).toBe(rules.length > 1);
    }, 10_000);
  }

  async function refillBudget() {
    if (allowed === undefined) return;
    const { length } = machines;
    const health = { expectedPods: length, currentHealthy: length, desiredHealthy: length - allowed };
    const status = { ...health, observedGeneration: 1, disruptionsAllowed: allowed, disruptedPods: null };
    await admin('PATCH', `${BUDGETS}/web/status`, { status });
  }

  const stop = ({ metadata }) =>
    admin('DELETE', `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}?gracePeriodSeconds=0`);

  await Promise.all([...(await pods()).map(stop), admin('DELETE', '/api/v1/nodes'), admin('DELETE', BUDGETS)]);
  await grant(ROLE.rules);
  for (const machine of machines) {
    const metadata = { name: nodeOf(machine), labels: { 'cloud.tencent.com/node-instance-id': machine } };
    await admin('POST', '/api/v1/nodes', { metadata, spec: { providerID: `qcloud:///100003/${machine}` } });
    const suffix = machine.slice(4);
    await addPod(machine, 'kube-system', { name: `kube-proxy-${suffix}`, ...ownedBy('DaemonSet', 'kube-proxy') });
    await addPod(machine, 'default', {
      name: `web-${suffix}`,
      labels: { app: 'web' },
      ...ownedBy('ReplicaSet', 'web'),
    });
  }

  const cluster: ClusterUnderTest = {
    addMirrorPod: (machine) =>
      addPod(machine, 'kube-system', { name: 'static', annotations: { 'kubernetes.io/config.mirror': 'hash' } }),
    async setBudget(count) {
      const spec = { maxUnavailable: count, selector: { matchLabels: { app: 'web' } } };
      await admin('POST', BUDGETS, { metadata: { name: 'web' }, spec });
      allowed = count;
      await refillBudget();
    },
    async settle() {
      await Promise.all((await pods()).filter(({ metadata }) => metadata.deletionTimestamp).map(stop));
      await refillBudget();
    },
    revokeWrites: () => grant(ROLE.rules.slice(0, 1)),
  };
  return {
    ...cluster,
    addPod,
    podNames: async () => (await pods()).map(({ metadata }) => metadata.name),
    async cordoned() {
      const { items } = await admin('GET', '/api/v1/nodes?fieldSelector=spec.unschedulable=true');
      return machines.filter((machine) => items.some(({ metadata }) => metadata.name === nodeOf(machine)));
    },
  };
}

/** Where a cluster's Kubernetes API is, and who may call it. */
import { createHash } from 'node:crypto';
import type { Role } from '../../cloud.ts';
import type { Scope } from '../state.ts';

/** All clusters share one port, so the path names the region and the cluster. */
export const CLUSTER_PATH = /^\/tke\/([a-z-]+)\/(cls-[a-z0-9]+)(\/.*)$/;

/** TKE gives each caller a client certificate. A token stands in for it, since the simulators see no TLS. */
function tokenOf(region: string, clusterId: string, role: Role): string {
  return `simulated-kube-${createHash('sha256').update(`${region} ${clusterId} ${role}`).digest('hex').slice(0, 32)}`;
}

export function roleOf(authorization: string | undefined, region: string, clusterId: string): Role | undefined {
  return (['reader', 'writer'] as const).find((role) => authorization === `Bearer ${tokenOf(region, clusterId, role)}`);
}

/** For an endpoint that is not open, TKE still gives a kubeconfig, with a server that nobody can reach. */
export function kubeconfigFor({ world, region, role = 'writer' }: Scope, clusterId: string, isOpen: boolean): string {
  const port = world.securePort();
  const server = isOpen && port ? `${port.url}/tke/${region}/${clusterId}` : `https://${clusterId}.invalid`;
  const context = `${clusterId}-${role}-context-default`;
  return `apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: ${Buffer.from(port?.ca ?? '').toString('base64')}
    server: ${server}
  name: ${clusterId}
contexts:
- context:
    cluster: ${clusterId}
    user: ${role}
  name: ${context}
current-context: ${context}
kind: Config
preferences: {}
users:
- name: ${role}
  user:
    token: ${tokenOf(region, clusterId, role)}
`;
}

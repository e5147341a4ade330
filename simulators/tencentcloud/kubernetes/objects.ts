/** Machines and pods as Kubernetes shows them. */
import { createHash } from 'node:crypto';
import type { World } from '../../cloud.ts';
import type { Machine, Pod } from '../state.ts';
import { GRACE_SECONDS, podsOf, WORKLOAD } from './workload.ts';

export interface ApiObject {
  metadata: { name: string; namespace?: string; uid: string; labels: Record<string, string> } & Record<string, unknown>;
  spec: { nodeName?: string } & Record<string, unknown>;
  status: object;
}

const AGENT = 'kube-proxy';

/** TKE names a node after its address or its host, never after its machine's id. */
export const nodeNameOf = ({ id }: Machine): string => `vm-${id.slice(4)}`;

function uidOf(name: string): string {
  const digits = createHash('md5').update(name).digest('hex');
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

const readyIs = (ready: boolean): object[] => [{ type: 'Ready', status: ready ? 'True' : 'False' }];

const ownedBy = (kind: string, name: string): object => ({
  ownerReferences: [{ apiVersion: 'apps/v1', kind, name, uid: uidOf(name), controller: true }],
});

export function nodeObject(machine: Machine): ApiObject {
  const name = nodeNameOf(machine);
  const labels = { 'kubernetes.io/hostname': name, 'cloud.tencent.com/node-instance-id': machine.id };
  return {
    metadata: { name, uid: uidOf(name), labels },
    spec: { providerID: `qcloud:///100003/${machine.id}`, ...(machine.cordoned && { unschedulable: true }) },
    status: { conditions: readyIs(true) },
  };
}

function podObject(machine: Machine, pod: Pod, world: World, namespace: string, metadata: object): ApiObject {
  const { name, readyAt, goneAt } = pod;
  const deletion = goneAt && {
    deletionTimestamp: new Date(goneAt).toISOString().replace(/\.\d+/, ''),
    deletionGracePeriodSeconds: GRACE_SECONDS,
  };
  return {
    metadata: { name, namespace, uid: uidOf(name), labels: {}, ...metadata, ...deletion },
    spec: { nodeName: nodeNameOf(machine) },
    status: { phase: 'Running', conditions: readyIs(readyAt <= world.now()) },
  };
}

export function podObjects(machine: Machine, world: World): ApiObject[] {
  const agent = { name: `${AGENT}-${machine.id.slice(4)}`, readyAt: machine.readyAt };
  const mirrored = { annotations: { 'kubernetes.io/config.mirror': uidOf(machine.id) } };
  const replica = { labels: { app: WORKLOAD }, ...ownedBy('ReplicaSet', WORKLOAD) };
  return [
    podObject(machine, agent, world, 'kube-system', ownedBy('DaemonSet', AGENT)),
    ...podsOf(machine, world).map((pod) =>
      pod.mirror
        ? podObject(machine, pod, world, 'kube-system', mirrored)
        : podObject(machine, pod, world, 'default', replica),
    ),
  ];
}

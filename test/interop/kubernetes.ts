/** A real kube-apiserver and etcd on loopback, with no kubelet and no controllers. */
import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { generate } from 'selfsigned';
import { vi } from 'vitest';
import { stringify } from 'yaml';
import { exchange } from '../../clouds/tencentcloud/kubernetes/transport.ts';
import { issueCertificates } from '../../simulators/certificates.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';

export const HOW_TO_INSTALL =
  'kube-apiserver and etcd, on the PATH or in the folder that DROVER_KUBERNETES names. Install them with: ' +
  'micromamba create -y -p DIR -c conda-forge kubernetes-server=1.34 etcd, and set DROVER_KUBERNETES=DIR/bin';

/** The name in the client certificate. TKE's are an account's number and a time. */
export const USER = '100000000001-1700000000';

export interface ApiServer {
  /** As TKE writes one, for a user who has no rights until some are bound. */
  kubeconfig: string;
  /** A request as an administrator. It throws unless it succeeds. */
  admin(method: string, path: string, body?: object): Promise<object>;
  close(): Promise<void>;
}

export function findKubernetes({ DROVER_KUBERNETES, PATH = '' }: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = DROVER_KUBERNETES ? [DROVER_KUBERNETES] : PATH.split(delimiter);
  return folders.find((folder) => ['kube-apiserver', 'etcd'].every((name) => existsSync(join(folder, name))));
}

async function freePorts(count: number): Promise<number[]> {
  const probes = Array.from({ length: count }, () => createServer());
  const ports = await Promise.all(probes.map((probe) => listenOnLoopback(probe, 0)));
  await Promise.all(probes.map(closeServer));
  return ports;
}

async function issueClientCertificate(): Promise<{ ca: string; cert: string; key: string }> {
  const common = { keyType: 'ec', algorithm: 'sha256', notBeforeDate: new Date(Date.now() - 3_600_000) } as const;
  const authority = await generate([{ name: 'commonName', value: 'Test client CA' }], {
    ...common,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  const client = await generate([{ name: 'commonName', value: USER }], {
    ...common,
    ca: { key: authority.private, cert: authority.cert },
    extensions: [{ name: 'extKeyUsage', clientAuth: true }],
  });
  return { ca: authority.cert, cert: client.cert, key: client.private };
}

function kubeconfigOf(server: string, ca: string, { cert, key }: { cert: string; key: string }): string {
  const inline = (pem: string): string => Buffer.from(pem).toString('base64');
  return stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'cluster', cluster: { server, 'certificate-authority-data': inline(ca) } }],
    users: [{ name: USER, user: { 'client-certificate-data': inline(cert), 'client-key-data': inline(key) } }],
    contexts: [{ name: 'default', context: { cluster: 'cluster', user: USER } }],
    'current-context': 'default',
  });
}

export async function startKubernetes(folder: string): Promise<ApiServer> {
  const scratch = mkdtempSync(join(tmpdir(), 'drover-kubernetes-'));
  const children: ChildProcess[] = [];
  let lastWords = '';
  const file = (name: string, content: string): string => {
    writeFileSync(join(scratch, name), content, { mode: 0o600 });
    return join(scratch, name);
  };
  const start = (name: string, flags: Record<string, unknown>): void => {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(join(folder, name), args, { env: {}, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr.on('data', (chunk) => {
      lastWords = `${lastWords}${chunk}`.slice(-2000);
    });
    children.push(child);
  };
  const close = async (): Promise<void> => {
    const running = children.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    rmSync(scratch, { recursive: true });
  };

  const [[port, etcdPort, peerPort], serving, client] = await Promise.all([
    freePorts(3),
    issueCertificates(),
    issueClientCertificate(),
  ]);
  const [server, etcd, peer] = [
    `https://127.0.0.1:${port}`,
    `http://127.0.0.1:${etcdPort}`,
    `http://127.0.0.1:${peerPort}`,
  ];
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const signingKey = file('signing.key', privateKey.export({ type: 'pkcs1', format: 'pem' }).toString());
  start('etcd', {
    'data-dir': join(scratch, 'etcd'),
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
    'log-level': 'error',
  });
  start('kube-apiserver', {
    'etcd-servers': etcd,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    // It would refuse to publish a loopback address.
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '10.0.0.0/24',
    'tls-cert-file': file('server.pem', serving.cert),
    'tls-private-key-file': file('server.key', serving.key),
    'client-ca-file': file('clients.pem', client.ca),
    'token-auth-file': file('tokens.csv', `${token},admin,admin,system:masters\n`),
    'authorization-mode': 'RBAC',
    'service-account-issuer': server,
    'service-account-key-file': signingKey,
    'service-account-signing-key-file': signingKey,
    // No controller makes the service account that every pod would need.
    'disable-admission-plugins': 'ServiceAccount',
  });

  const access = { server: new URL(server), ca: serving.ca, token };
  const admin: ApiServer['admin'] = async (method, path, body) => {
    const reply = await exchange(access, https.globalAgent, { method, path, body }, 30_000);
    if (reply.status > 299) throw new Error(`${method} ${path} answered ${reply.status}: ${reply.body?.message}`);
    return reply.body;
  };
  const ready = ['/readyz', '/api/v1/namespaces/default', '/api/v1/namespaces/kube-system'];
  try {
    await vi.waitFor(() => Promise.all(ready.map((path) => admin('GET', path))), { timeout: 120_000, interval: 500 });
  } catch (error) {
    await close();
    throw new Error(`kube-apiserver did not start: ${lastWords}`, { cause: error });
  }
  return { kubeconfig: kubeconfigOf(server, serving.ca, client), admin, close };
}

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { problemLine } from '../../../cli/failures.ts';
import { processHost } from '../../../cli/host.ts';
import { readManifests } from '../../../cli/manifests/load.ts';
import { plain } from '../../../cli/output/text.ts';

/** A node pool that lacks only a name. */
export const POOL_BASE = `kind: tencentcloud_kubernetes_node_pool
region: ap-guangzhou
spec:
  cluster_id: cls-d2xdg3io
  name: general
  vpc_id: vpc-4owdpnwr
  subnet_ids: [subnet-4o0zd840, subnet-8kf2m1qa]
  min_size: 2
  max_size: 10
  auto_scaling_config:
    instance_type: S5.LARGE8
    key_ids: [skey-b4vakk62]
    orderly_security_group_ids: [sg-cm7fbbf3]
`;

export const pool = (name: string) => `name: ${name}\n${POOL_BASE}`;

/** A folder with these files. What is read from it names them without the folder. */
export function repository(files: Record<string, string>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'drover-reuse-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (path: string) => (path === '-' ? path : join(folder, path));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  }
  const shown = (problem) => plain(problemLine(problem)).replaceAll(`${folder}/`, '');

  async function read({ paths = [''], input = '', varFile = [], ...options }: ReadOptions = {}) {
    const host = { ...processHost, stdin: Readable.from([Buffer.from(input)]), stderr: new PassThrough() };
    const { manifests, problems } = await readManifests(host, paths.map(at), { ...options, varFile: varFile.map(at) });
    const names = manifests.map(({ name }) => name);
    return { manifests, names, manifest: manifests[0]?.manifest, problems: problems.map(shown) };
  }
  return { at, read, shown };
}

interface ReadOptions {
  paths?: string[];
  input?: string;
  var?: string[];
  varFile?: string[];
  allowEmpty?: boolean;
}

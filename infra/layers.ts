import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Stage } from 'aws-cdk-lib';
import { Code, type ILayerVersion, LayerVersion } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import type { Config } from './config.ts';

export interface LayeredFile {
  layer: ILayerVersion;
  /** Where a function that has the layer finds the file. */
  path: string;
}

/** A layer that holds one JSON file. It changes with a function's version, and costs no call to read. */
export function createLayeredFile(scope: Construct, id: string, config: Config, content: unknown): LayeredFile {
  const subject = id.toLowerCase();
  const file = `drover-${subject}.json`;
  const folder = join(Stage.of(scope)?.outdir ?? 'cdk.out', `${subject}.${scope.node.addr}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, file), JSON.stringify(content));
  // The archive keeps the mode, and a function does not run as the file's owner.
  chmodSync(join(folder, file), 0o644);
  const layerVersionName = `${config.name}-${subject}`;
  const layer = new LayerVersion(scope, id, { layerVersionName, code: Code.fromAsset(folder) });
  // Lambda unpacks layers in /opt.
  return { layer, path: `/opt/${file}` };
}

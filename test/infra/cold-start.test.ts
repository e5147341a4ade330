import { execFileSync } from 'node:child_process';
import { join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { built } from '../../bin/built.js';
import { synthesizedTemplate } from '../../local/services.ts';
import { resourcesOf } from '../../local/template.ts';
import { CLOUD_NAMES } from '../../model/accounts.ts';
import { FUNCTION_TIMEOUT_SECONDS } from '../../model/contract/deployment.ts';
import { bundle } from '../../scripts/build/bundle.ts';
import { grantsOfFunction } from './iam.ts';

const SDK_PACKAGES = { alicloud: '@alicloud', azure: '@azure', tencentcloud: 'tencentcloud-sdk-nodejs' };

const cloudsWithSdkIn = (modules) =>
  CLOUD_NAMES.filter((cloud) => modules.some((module) => module.includes(`node_modules/${SDK_PACKAGES[cloud]}/`)));

/** The modules in each file of a built function. A dry run tells, since it gives the files the same names. */
async function modulesByFile(name, folder) {
  const { chunks } = await bundle(folder, { input: `lambdas/handlers/${name}.ts`, write: false });
  return new Map(chunks.map(({ fileName, moduleIds }) => [join(folder, fileName), moduleIds]));
}

function filesLoadedAtStart(name, folder) {
  const functions = resourcesOf(synthesizedTemplate(), 'AWS::Lambda::Function');
  const { Variables } = functions.find(({ Handler }) => Handler === `${name}.handler`).Environment;
  const probe = ['test/infra/loaded-files.mjs', join(folder, `${name}.mjs`)];
  const env = { ...Variables, AWS_REGION: 'eu-west-1', AWS_EC2_METADATA_DISABLED: 'true', NODE_NO_WARNINGS: '1' };
  return execFileSync(process.execPath, probe, { env, encoding: 'utf8' }).trim().split('\n');
}

test.each(Object.keys(FUNCTION_TIMEOUT_SECONDS))(
  "the %s function loads no cloud's SDK at a cold start",
  async (name) => {
    const folder = join(built('handlers'), name);
    const modules = await modulesByFile(name, folder);
    const loaded = filesLoadedAtStart(name, folder);
    expect([...modules.keys()]).toEqual(expect.arrayContaining(loaded));

    const atStart = loaded.flatMap((file) => modules.get(file));
    expect(atStart).toContain(resolve(`lambdas/handlers/${name}.ts`));
    expect(cloudsWithSdkIn(atStart)).toEqual([]);

    const grants = grantsOfFunction(synthesizedTemplate(), name);
    const readsCredentials = grants.some(({ action }) => action === 'secretsmanager:GetSecretValue');
    if (readsCredentials) expect(cloudsWithSdkIn([...modules.values()].flat())).toEqual(CLOUD_NAMES);
  },
);

test("a kind loads no cloud's SDK, since the command line loads it only to check a manifest", async () => {
  const { modules } = await bundle('unwritten', { input: 'clouds/registry.ts', write: false });
  const entries = [...modules].filter(([file]) => /^clouds\/.*\/index\.ts$/.test(file));
  const loaded = new Set(entries.flatMap(([, { dynamicallyImportedIds }]) => dynamicallyImportedIds));
  for (const file of loaded) for (const path of modules.get(relative('.', file))?.importedIds ?? []) loaded.add(path);
  expect([...loaded]).toContain(resolve('clouds/azure/hdinsight/glance.ts'));
  expect(cloudsWithSdkIn([...loaded])).toEqual([]);
});

import { defineConfig } from 'vitest/config';

/** No bed, simulator, browser or build. */
const UNIT = [
  'test/**/unit/**/*.test.ts',
  'test/{layout,manifest,spec}/*.test.ts',
  'test/*/{runbook,validation}.test.ts',
  'test/azure/manifests.test.ts',
  'test/clouds/kit.test.ts',
  'test/infra/config.test.ts',
  'test/tencent/{plan,sizing}.test.ts',
];

/** Whole lives and days of virtual time, long sessions in a browser, and new processes. "npm test" leaves them out. */
const SLOW = [
  'test/{alicloud,alicloud-v1}/scenarios.test.ts',
  'test/azure/lifecycle.test.ts',
  'test/cli/trial-kinds.test.ts',
  'test/console/{accessibility,actions,company,editor,life-cycle,tasks,truth}.test.ts',
  'test/cost/month.test.ts',
  'test/e2e/{fleet,recovery,throttled,tutorial}.test.ts',
  'test/engine/{brakes,crossings,due-work,rebuild,recovery,retry,schedule,week}.test.ts',
  'test/infra/{cold-start,limits,warnings}.test.ts',
  'test/replacing/{abort,create-first,drain,overlap,roll}.test.ts',
  'test/store/item-size.test.ts',
  'test/tencent/life.test.ts',
  'test/terraform/moving.test.ts',
];

/** These run a sample of each kind's cases in "npm test", and the other cases with the slow tests. */
const CONFORMANCE = 'test/conformance/*.test.ts';

/** These stub nothing and import no module that sets a hook as it loads, so they can share the loaded modules. */
const SHARING = [
  'test/{alicloud,alicloud-v1,api,azure,cli,clouds,conformance,cost,engine,generated,stored,terraform}/!(client|new-defaults|bad-values|large-input).test.ts',
];

export const SETTINGS = {
  testTimeout: 120_000,
  hookTimeout: 180_000,
  env: { AWS_EC2_METADATA_DISABLED: 'true', CDK_DISABLE_CLI_TELEMETRY: 'true', CHECKPOINT_DISABLE: '1' },
};

const PROJECTS = [
  { name: 'unit', include: UNIT, isolate: false },
  { name: 'sharing', include: SHARING, exclude: [...UNIT, ...SLOW], isolate: false },
  // A file that no list names runs here.
  { name: 'isolated', include: ['test/**/*.test.ts'], exclude: [...UNIT, ...SLOW, ...SHARING, 'test/interop/**'] },
  { name: 'slow', include: [...SLOW, CONFORMANCE], provide: { slow: true } },
];

export default defineConfig({
  test: {
    projects: PROJECTS.map((project) => ({ test: { ...SETTINGS, ...project } })),
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
  },
});

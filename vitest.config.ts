import { defineConfig } from 'vitest/config';

/** These stub nothing and open a fresh bed for each test, so they can share the loaded and compiled modules. */
const SHARING = 'test/{conformance,engine,alicloud,alicloud-v1,azure,api,cli,terraform,manifest}/!(client).test.ts';

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'sharing', include: [SHARING], isolate: false } },
      {
        extends: true,
        test: { name: 'isolated', include: ['test/**/*.test.ts'], exclude: ['test/interop/**', SHARING] },
      },
    ],
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 180_000,
    env: { AWS_EC2_METADATA_DISABLED: 'true', CDK_DISABLE_CLI_TELEMETRY: 'true', CHECKPOINT_DISABLE: '1' },
  },
});

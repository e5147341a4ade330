import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

export default defineConfig({
  test: {
    ...base.test,
    projects: undefined,
    include: ['test/interop/**/*.test.ts'],
    exclude: [],
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});

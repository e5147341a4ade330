import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, type Target } from '../../bin/built.js';
import { FUNCTION_TIMEOUT_SECONDS } from '../../model/contract/deployment.ts';
import { type BundleOptions, bundle } from './bundle.ts';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** What an installed package finds in node_modules. Everything else is bundled. */
const INSTALLED = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
});

function node(...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr || stdout);
  return stdout;
}

async function inputsOfBundle(outdir: string, options: BundleOptions): Promise<string[]> {
  return [...(await bundle(outdir, options)).modules.keys()];
}

/** Each fills a folder, and returns the files that it read. */
export const TARGETS: Record<Target, (outdir: string) => Promise<string[]>> = {
  cli(outdir) {
    // zod is installed for the exported types. Bundled, it is one small file instead of a hundred.
    const external = INSTALLED.filter((name) => name !== 'zod');
    // The commands share so much that a plan would otherwise load some sixty small files.
    const gathered = ['cli/program.ts', 'cli/plans/render.ts', 'model/spec/fields.ts', 'cli/plans/changeset.ts'];
    return inputsOfBundle(outdir, { input: 'cli/main.ts', external, gathered });
  },

  async handlers(outdir) {
    const bundles = Object.keys(FUNCTION_TIMEOUT_SECONDS).map((name) =>
      inputsOfBundle(join(outdir, name), { input: `lambdas/handlers/${name}.ts` }),
    );
    return (await Promise.all(bundles)).flat();
  },

  /** The synthesized template that the local stack runs, and the worker that hosts a handler. */
  async local(outdir) {
    const scratch = join(outdir, 'synth');
    const inputs = await Promise.all([
      inputsOfBundle(outdir, { input: 'local/runtime.ts' }),
      inputsOfBundle(scratch, { input: 'scripts/build/synthesize.ts', external: INSTALLED }),
    ]);
    node(join(scratch, 'synthesize.mjs'), join(scratch, 'assembly'), join(outdir, 'template.json'));
    rmSync(scratch, { recursive: true });
    return [...inputs.flat(), 'cdk.json'];
  },

  async console(outdir) {
    const { build } = await import('vite');
    const root = join(ROOT, 'console');
    const modules: string[] = [];
    await build({
      root,
      logLevel: 'error',
      build: { outDir: outdir, emptyOutDir: false },
      plugins: [{ name: 'list-inputs', moduleParsed: ({ id }) => void modules.push(id) }],
    });
    const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((file) => join(root, file));
    return [...files, ...modules.filter((id) => id.startsWith(ROOT)).map((id) => id.replace(/\?raw$/, ''))];
  },

  /** The package's exports, with their types. */
  async package(outdir) {
    const input = { construct: 'infra/index.ts', client: 'client/connect.ts' };
    const inputs = await inputsOfBundle(outdir, { input, external: INSTALLED, readable: true });
    const compiler = join('node_modules', 'typescript', 'bin', 'tsc');
    const listed = node(
      compiler,
      '-p',
      'scripts/build/tsconfig.json',
      '--outDir',
      join(outdir, 'types'),
      '--listFiles',
    );
    return [...inputs, ...listed.trim().split(/\r?\n/)];
  },
};

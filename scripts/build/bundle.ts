import { join, relative } from 'node:path';
import { build, type InputOption, type ModuleInfo, type OutputChunk, type Plugin } from 'rolldown';
import { ROOT } from '../../bin/built.js';

export interface BundleOptions {
  input: InputOption;
  /** Packages that are left to be found in node_modules. */
  external?: string[];
  /** Leaves the code as it was written. */
  readable?: boolean;
  /** Modules that each share one file with all that they import, and that no earlier one has taken. */
  gathered?: string[];
  write?: boolean;
}

export interface Bundle {
  /** Every module that was read, by its path from the project's root. */
  modules: Map<string, ModuleInfo>;
  chunks: OutputChunk[];
}

/** The HTTP libraries under Alibaba's and Tencent's SDKs. */
const OLD_LIBRARIES = /node_modules[\\/](httpx|node-fetch)[\\/]/;

/**
 * Node warns of `url.parse` and `punycode` once their callers are bundled, and Lambda logs a warning as an error.
 * node-fetch loads whatwg-url, and with it `punycode`, only for a `URL` that Node has itself.
 */
const WITHOUT_DEPRECATED_APIS: Plugin = {
  name: 'without-deprecated-apis',
  resolveId: {
    filter: { id: /^(whatwg-)?url$/ },
    handler: (_, importer = '') => (OLD_LIBRARIES.test(importer) ? join(ROOT, 'scripts/build/url-stand-in.ts') : null),
  },
};

/** Each `import()` becomes a file of its own, so what a run does not need is never parsed. */
export async function bundle(dir: string, options: BundleOptions): Promise<Bundle> {
  const { input, external = [], readable = false, gathered = [], write = true } = options;
  const modules: Bundle['modules'] = new Map();
  const groups = gathered.map((file, index) => ({
    name: 'gathered',
    test: (id: string) => id === join(ROOT, file),
    priority: gathered.length - index,
  }));
  const { output } = await build({
    cwd: ROOT,
    input,
    external: external.map((name) => new RegExp(`^${name}(/|$)`)),
    platform: 'node',
    transform: { target: 'node20.19' },
    // ES builds let unused code be dropped. yaml's also spares a look at the environment for each token.
    resolve: { mainFields: ['module', 'main'], alias: { yaml: join(ROOT, 'node_modules/yaml/browser/index.js') } },
    // What an entry shares with its later imports then stays in its own file, which is quicker to load than many.
    preserveEntrySignatures: readable ? 'strict' : 'allow-extension',
    logLevel: 'silent',
    plugins: [
      WITHOUT_DEPRECATED_APIS,
      { name: 'list-modules', moduleParsed: (module) => void modules.set(relative(ROOT, module.id), module) },
    ],
    write,
    output: {
      dir,
      entryFileNames: '[name].mjs',
      chunkFileNames: 'chunks/[name]-[hash].mjs',
      codeSplitting: { groups },
      comments: { legal: true, annotation: readable, jsdoc: false },
      // Names stay, so that a logged stack trace can be read without a source map.
      minify: readable ? 'dce-only' : { mangle: false, compress: true, codegen: { asciiOnly: true } },
    },
  });
  return { modules, chunks: output.filter((file) => file.type === 'chunk') };
}

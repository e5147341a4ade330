// What each folder may import. "npm run generate" writes it to biome.imports.json, which biome.json extends.
import { posix } from 'node:path';

const AWS_SDK = ['@aws-sdk/**', '@smithy/**'];
const CDK = ['aws-cdk-lib', 'aws-cdk-lib/**'];
const CLOUD_SDKS = ['@alicloud/**', '@azure/**', 'tencentcloud-sdk-nodejs', 'tencentcloud-sdk-nodejs/**'];
/** Any other package may be imported anywhere. */
const SDKS = [...AWS_SDK, ...CDK, ...CLOUD_SDKS];

/** All that the rest of Drover sees of the clouds. */
const KINDS = ['clouds/registry.ts', 'clouds/validate.ts'];

/** Besides its own files. Where two entries match a file, the later one holds. */
export const MAY_IMPORT: Record<string, string[]> = {
  model: [],
  clouds: ['model'],
  'clouds/*': ['model', 'clouds/kit', ...CLOUD_SDKS],
  'clouds/kit': ['model'],
  'lambdas/store': ['model'],
  'lambdas/engine': ['model', ...KINDS, 'lambdas/store'],
  'lambdas/api': ['model', ...KINDS, 'lambdas/store', 'lambdas/engine'],
  'lambdas/aws': ['model', 'lambdas/store', 'lambdas/engine', ...AWS_SDK],
  'lambdas/handlers': ['model', 'lambdas/engine', 'lambdas/api', 'lambdas/aws'],
  statemachines: ['model'],
  infra: ['model', 'statemachines', 'bin', ...CDK],
  client: ['model', ...AWS_SDK],
  console: ['model', ...KINDS, 'client', 'schemas'],
  cli: ['model', ...KINDS, 'client', 'local', 'simulators', 'bin', 'package.json'],
  local: ['model', 'statemachines', 'infra/config.ts', 'simulators', 'bin', ...AWS_SDK],
  // A simulator that shared code with Drover would share its mistakes.
  simulators: [],
  scripts: ['model', ...KINDS, 'statemachines', 'infra', 'simulators', 'bin', 'package.json', ...CDK],
  bin: [],
};

/** Biome matches an import as it is spelled, so each level of subfolders needs a rule of its own. */
const LEVELS = [0, 1, 2, 3, 4];
const SOURCE = 'scripts/generate/import-rules.ts';

function override(includes: string[], group: string[], message: string): object {
  const noRestrictedImports = { level: 'error', options: { patterns: [{ group, message }] } };
  return { includes, linter: { rules: { style: { noRestrictedImports } } } };
}

/** Refuses every path that leaves the folder and every SDK, and then excepts what is allowed. */
function ruleAt(level: number, folder: string, allowed: string[]): object {
  const directory = folder + '/*'.repeat(level);
  const paths = allowed.filter((each) => !SDKS.includes(each));
  const outside = `${'../'.repeat(level + 1)}**`;
  const exceptions = paths.map((path) => `!${posix.relative(directory, path)}${posix.extname(path) ? '' : '/**'}`);
  return override(
    [`${directory}/*`],
    [outside, './../**', ...SDKS.filter((sdk) => !allowed.includes(sdk)), ...exceptions],
    `${folder} may import only ${['its own files', ...allowed].join(', ')}. See ${SOURCE}.`,
  );
}

export function importRules(): string {
  const overrides = [
    override(['*/**', '!test/**'], ['../**', './../**', ...SDKS], `This folder has no rule yet. Add one to ${SOURCE}.`),
    ...Object.entries(MAY_IMPORT).flatMap(([folder, allowed]) => LEVELS.map((level) => ruleAt(level, folder, allowed))),
  ];
  return `{"overrides":[\n${overrides.map((each) => JSON.stringify(each)).join(',\n')}\n]}\n`;
}
